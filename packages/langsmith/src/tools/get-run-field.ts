import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { readField, renderField, type TraceField } from "@faultline-mcp/traces";
import * as z from "zod";
import { fieldCalls, referenceTo, renderOrigin, resolveRun, sharedInput } from "../backend.ts";
import { withRunFacts } from "../runs/summary.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithRunField extends LangSmithOrigin, TraceField {
  reference_id: string;
}

export const getRunField = defineTool({
  name: "get_run_field",
  description: "LangSmith: read one value of a run whole. Use it for what another result cut.",
  effect: "read",
  input: {
    reference_id: sharedInput.reference_id,
    field_path: z
      .string()
      .min(1)
      .describe('Such as inputs.messages.0, children.2.error_message or metadata["a.b"].'),
    offset: sharedInput.offset,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithRunField> {
    const run = await resolveRun(context, args.reference_id);
    return {
      ...run.origin,
      reference_id: referenceTo(run.origin, run.step.id),
      ...readField(withRunFacts(run), args.field_path, args.offset),
    };
  },

  render: (field) => [renderOrigin(field), renderField(field, fieldCalls(field.reference_id))],
});
