import { defineTool, type ToolContext } from "@faultline-mcp/core";
import * as z from "zod";
import { fileNote, filingInput, refuseSecrets, renderFiled, requiredText } from "../filing.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { composeBug, reviseBug } from "../notes/compose.ts";
import { bugId } from "../notes/ids.ts";
import { SEVERITIES } from "../notes/note.ts";

export const fileBug = defineTool({
  name: "file_bug",
  description:
    "Knowledge base: record a solved bug so that it is found next time. Use it after a hard fix, once the user agrees.",
  effect: "write",
  input: {
    library: requiredText.describe("The package or service at fault"),
    shortName: requiredText.describe("For the file name, such as pool-leak"),
    title: requiredText,
    symptom: requiredText.describe("What was seen, with the exact error and stack trace"),
    rootCause: requiredText,
    fix: requiredText.describe("What worked, with the code"),
    prevention: z.string().optional(),
    versionsAffected: z.string().optional(),
    severity: z.enum(SEVERITIES).optional().describe("A new note's default is medium"),
    ...filingInput,
  },
  async run(bug, context: ToolContext<KnowledgeBase>) {
    refuseSecrets(context.service, bug);
    return fileNote(context, {
      id: bugId(bug.library, bug.shortName),
      text: await composeBug(bug),
      revise: bug.overwrite ? (older) => reviseBug(older, bug) : undefined,
    });
  },
  render: renderFiled,
});
