import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { readField, renderField, type TraceField } from "@faultline-mcp/traces";
import { offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { fieldCalls, placeInput, resolvePlace } from "../backend.ts";
import type { LangfuseAddress } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { withAllFields } from "../traces/loader.ts";
import { topStep } from "../traces/steps.ts";

export interface LangfuseTraceField extends LangfuseAddress, TraceField {}

/** These are the trace's own, wherever other paths start. */
const TRACE_FIELD = /^trace(?:Input|Output|Metadata)\b/;

export const getTraceField = defineTool({
  name: "get_trace_field",
  description: "Langfuse: read one value of a trace whole. Use it for what another result cut.",
  effect: "read",
  input: {
    ...placeInput,
    field_path: z
      .string()
      .min(1)
      .describe("Such as input.messages.0, children.2.statusMessage or traceOutput."),
    offset: offsetInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseTraceField> {
    const { place, loaded, scope } = await resolvePlace(context, args);
    const trace = withAllFields(loaded);
    const stepId = TRACE_FIELD.test(args.field_path) ? topStep(trace)?.id : scope.stepId;
    return { ...place, ...readField({ ...scope, trace, stepId }, args.field_path, args.offset) };
  },

  render: (field) => renderField(field, fieldCalls(field)),
});
