import { again, defineTool, type ToolContext } from "@faultline-mcp/core";
import { diffTraces, renderDiff, type TraceDiff, type TraceScope } from "@faultline-mcp/traces";
import { diffClues, offsetInput } from "@faultline-mcp/traces/internal";
import { readTraceField } from "../backend.ts";
import { parseTrace, referenceInput } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { FIELD_NAMES } from "../traces/steps.ts";

export interface LangfuseComparison extends TraceDiff {
  trace_ids: { a: string; b: string };
}

export const compareLangfuseTraces = defineTool({
  name: "compare_langfuse_traces",
  description:
    "Langfuse: show where two traces first part, and what changed in prompt, model, tools, output, time and cost. Use it on a good trace and a bad one.",
  effect: "read",
  input: {
    traceIdA: referenceInput.describe("The good or earlier trace: id or link."),
    traceIdB: referenceInput,
    offset: offsetInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseComparison> {
    const scopeOf = async (given: string): Promise<TraceScope> => {
      const { trace } = await context.service.traces.load(context, parseTrace(given).traceId);
      return { trace, names: FIELD_NAMES };
    };
    const [a, b] = await Promise.all([scopeOf(args.traceIdA), scopeOf(args.traceIdB)]);
    return { ...diffTraces(a, b, args.offset), trace_ids: { a: a.trace.id, b: b.trace.id } };
  },

  render: (diff) =>
    renderDiff(diff, {
      field: (side, observationId, path) =>
        readTraceField({ traceId: diff.trace_ids[side], observationId }, path),
      resume: (offset) => again({ offset }),
    }),

  clues: (diff) => diffClues(diff, "langfuse"),
});
