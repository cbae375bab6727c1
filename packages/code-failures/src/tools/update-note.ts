import { join } from "node:path";
import { defineTool, FaultlineError, paragraph, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { refuseSecrets, requiredText } from "../filing.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { amendNote } from "../notes/amend.ts";
import { type NoteSummary, obsoleteNotice, propertiesLine, summaryOf } from "../results.ts";

export interface UpdatedNote extends NoteSummary {
  path: string;
}

export const updateNote = defineTool({
  name: "update_note",
  description:
    "Knowledge base: add text to a section of a note, or change its status. Use it when a bug comes back, or a fix no longer holds.",
  effect: "write",
  input: {
    id: z.string().trim().min(1).describe("The note's file"),
    section: requiredText.optional().describe("Such as Fix. Added if missing. Default: the end"),
    text: requiredText.optional().describe("Markdown to append"),
    status: requiredText.optional().describe("Such as fixed, obsolete or superseded by <file>"),
  },
  async run(args, { service, signal }: ToolContext<KnowledgeBase>): Promise<UpdatedNote> {
    refuseSecrets(service, args);
    if (!args.text && (args.section || !args.status)) {
      throw new FaultlineError(
        "invalid_input",
        `Give the text to append${args.section ? "" : ", or a status"}. Nothing was written.`,
      );
    }
    await service.refresh();
    const { id } = service.get(args.id);
    await service.change(id, (saved) => amendNote(saved, args), signal);
    return { ...summaryOf(service.get(id)), path: join(service.root, id) };
  },
  render: (note) => [
    paragraph(`Updated ${note.path}.`),
    obsoleteNotice(note),
    propertiesLine(note),
  ],
});
