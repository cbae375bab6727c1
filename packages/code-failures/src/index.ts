import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { codeFailuresServer } from "./server.ts";

export type { FiledNote } from "./filing.ts";
export type { NoteSummary } from "./results.ts";
export type { Confidence } from "./search/confidence.ts";
export type { Hit, NoteSearch } from "./searching.ts";
export type { NoteDocument } from "./tools/get-document.ts";
export type { DocumentList } from "./tools/list-documents.ts";
export type { BugHit } from "./tools/search-past-bugs.ts";
export type { ReferenceHit } from "./tools/search-references.ts";
export type { UpdatedNote } from "./tools/update-note.ts";
export { codeFailuresServer };

export function createCodeFailures(
  options?: LibraryOptions<typeof codeFailuresServer>,
): Library<typeof codeFailuresServer> {
  return createLibrary(codeFailuresServer, options);
}
