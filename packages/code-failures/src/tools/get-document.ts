import {
  again,
  defineTool,
  freeNameInput,
  heading,
  paragraph,
  passage,
  type ToolContext,
} from "@faultline-mcp/core";
import { offsetArgument } from "@faultline-mcp/core/internal";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { isBug, type Note } from "../notes/note.ts";
import {
  type NoteSummary,
  obsoleteNotice,
  propertiesLine,
  summaryOf,
  ticketsIn,
  titleOf,
} from "../results.ts";

export interface NoteDocument extends NoteSummary {
  content: string;
}

export const getDocument = defineTool({
  name: "get_document",
  description:
    "Knowledge base: read one note whole. Use it on a file that a search or a list named.",
  effect: "read",
  input: {
    id: freeNameInput.min(1).describe("The note's file, such as bugs/pg-pool-leak.md"),
    offset: offsetArgument(10_000_000),
  },
  async run({ id }, { service }: ToolContext<KnowledgeBase>): Promise<NoteDocument> {
    await service.refresh();
    const note = service.get(id);
    return { ...summaryOf(note), content: contentOf(note) };
  },
  render: (note, { offset }) => [
    heading(titleOf(note), 1),
    obsoleteNotice(note),
    propertiesLine(note),
    note.content === ""
      ? paragraph("The note has no text.")
      : passage(note.content, { offset, resume: (next) => again({ offset: next }), ownText: true }),
  ],
  clues: ({ title, content }) => ticketsIn([title, content]),
});

/** A bug is put together from its sections, which have the text as it was filed, without escapes. */
function contentOf(note: Note): string {
  if (!isBug(note)) return note.body;
  return note.sections
    .map(({ heading, text }) => (heading ? `## ${heading}\n\n${text}` : text))
    .join("\n\n");
}
