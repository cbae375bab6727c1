import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { fileNote, filingInput, refuseSecrets, renderFiled, requiredText } from "../filing.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { composeReference, reviseReference } from "../notes/compose.ts";
import { referenceId } from "../notes/ids.ts";

export const fileReference = defineTool({
  name: "file_reference",
  description:
    "Knowledge base: save a guide, a working pattern or a design decision. Use it for lasting knowledge that is not a bug.",
  effect: "write",
  input: {
    filename: requiredText.describe("Without extension, such as retrying-http-calls"),
    title: requiredText,
    content: requiredText.describe("Markdown, without front matter"),
    ...filingInput,
  },
  async run(reference, context: ToolContext<KnowledgeBase>) {
    refuseSecrets(context.service, reference);
    return fileNote(context, {
      id: referenceId(reference.filename),
      text: await composeReference(reference),
      revise: reference.overwrite ? (older) => reviseReference(older, reference) : undefined,
    });
  },
  render: renderFiled,
});
