import {
  bullets,
  countOf,
  defineTool,
  paragraph,
  section,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { continueByOffset, offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { SkippedFile } from "../folder/mirror.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { type NoteSummary, noteColumns, summaryOf } from "../results.ts";
import { describeFilters, filterInput, passesFilters, severityFilter } from "../searching.ts";

export interface DocumentList {
  root: string;
  /** How many notes pass the filters, whatever the offset. */
  total: number;
  documents: NoteSummary[];
  skipped: SkippedFile[];
}

export const listDocuments = defineTool({
  name: "list_documents",
  description:
    "Knowledge base: list the notes by type, and any file that could not be indexed. Use it to browse.",
  effect: "read",
  input: {
    type: z.string().optional().describe("Such as bug or research"),
    ...filterInput,
    severity: severityFilter,
    offset: offsetArgument(10_000_000),
  },
  async run(args, { service }: ToolContext<KnowledgeBase>): Promise<DocumentList> {
    await service.refresh();
    const notes = service.notes.filter((note) => passesFilters(note, args)).sort(byTypeAndId);
    return {
      root: service.root,
      total: notes.length,
      documents: notes.slice(args.offset).map(summaryOf),
      // Offsets run on from the notes into the skipped files.
      skipped: service.skipped.slice(Math.max(0, args.offset - notes.length)),
    };
  },
  render: ({ root, total, documents, skipped }, args) => [
    paragraph(`${countOf(total, "note")}${describeFilters(args)} in ${root}.`),
    total > 0 && args.offset >= total && paragraph(`None is at offset ${args.offset} or later.`),
    table(documents, {
      noun: "notes",
      columns: noteColumns,
      ...continueByOffset(args.offset),
    }),
    section(
      "Not indexed",
      bullets(skipped, {
        noun: "files",
        line: ({ file, reason }) => `${file}: ${reason}`,
        ...continueByOffset(Math.max(args.offset, total)),
      }),
    ),
  ],
  found: ({ documents }) => documents,
});

function byTypeAndId(a: NoteSummary, b: NoteSummary): number {
  const [left, right] = a.type === b.type ? [a.id, b.id] : [a.type, b.type];
  return left < right ? -1 : 1;
}
