import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { countOf, defineServer } from "@faultline-mcp/core";
import { expandHome, isFolder } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { listNoteFiles } from "./folder/read.ts";
import { KnowledgeBase } from "./knowledge-base.ts";
import { fileBug } from "./tools/file-bug.ts";
import { fileReference } from "./tools/file-reference.ts";
import { getDocument } from "./tools/get-document.ts";
import { listDocuments } from "./tools/list-documents.ts";
import { searchAllKnowledge } from "./tools/search-all-knowledge.ts";
import { searchPastBugs } from "./tools/search-past-bugs.ts";
import { searchReferences } from "./tools/search-references.ts";
import { updateNote } from "./tools/update-note.ts";

const FOLDER_NAME = "code_failures";

export const codeFailuresServer = defineServer({
  name: "code-failures",
  instructions:
    "Before debugging an error, call search_past_bugs with the message or the whole stack trace. After a hard fix, offer to record it with file_bug.",
  settings: {
    brainPath: {
      description:
        "The folder of notes. Default: ./code_failures if it has notes, else ~/.faultline/code_failures",
      schema: z.string().optional(),
      env: ["BRAIN_PATH", "CODE_FAILURES_PATH"],
      placeholder: "FOLDER",
    },
  },
  local: true,
  ownText: true,
  connectEarly: true,
  tools: [
    searchPastBugs,
    searchReferences,
    searchAllKnowledge,
    getDocument,
    listDocuments,
    fileBug,
    fileReference,
    updateNote,
  ],
  startWith: ["search_past_bugs"],
  connect({ brainPath }, host): KnowledgeBase {
    const base = new KnowledgeBase({
      root: brainPath ? expandHome(brainPath) : defaultRoot(),
      isNamed: Boolean(brainPath),
      holdsCredential: (text) => host.holdsCredential(text),
    });
    // Starts indexing early. The first call refreshes again, and reports any failure.
    base.refresh().catch(() => undefined);
    return base;
  },
  async check({ service }): Promise<string> {
    await service.refresh();
    const { root, notes, skipped } = service;
    if (!existsSync(root)) return `No notes yet: ${root} is created when the first one is filed.`;
    const problems =
      skipped.length > 0
        ? ` ${countOf(skipped.length, "file")} not indexed: see list_documents.`
        : "";
    return `${countOf(notes.length, "note")} in ${root}.${problems}`;
  },
  close: (base) => base.close(),
});

/** `./code_failures` if it exists, unless it is empty and the home folder has notes. */
function defaultRoot(): string {
  const inHome = join(homedir(), ".faultline", FOLDER_NAME);
  if (!isFolder(FOLDER_NAME)) return inHome;
  return isEmpty(FOLDER_NAME) && !isEmpty(inHome) ? inHome : FOLDER_NAME;
}

function isEmpty(folder: string): boolean {
  try {
    return listNoteFiles(folder).next().done === true;
  } catch {
    // It may hold notes. If it is chosen, the first call says why it cannot be read.
    return false;
  }
}
