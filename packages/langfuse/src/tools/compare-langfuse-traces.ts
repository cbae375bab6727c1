import { defineTool } from "@faultline-mcp/core";
import type { TraceDiff } from "@faultline-mcp/traces";
import { compareTool, offsetInput } from "@faultline-mcp/traces/internal";
import { backend } from "../backend.ts";
import { idOrLinkInput, parseTrace } from "../client/references.ts";

export interface LangfuseComparison extends TraceDiff {
  trace_ids: { a: string; b: string };
}

export const compareLangfuseTraces = defineTool({
  name: "compare_langfuse_traces",
  description:
    "Langfuse: show where two traces first part, and what changed in prompt, model, tools, output, time and cost. Use it on a good trace and a bad one.",
  input: {
    traceIdA: idOrLinkInput.describe("The good or earlier trace: id or link."),
    traceIdB: idOrLinkInput,
    offset: offsetInput,
  },

  ...compareTool(backend, {
    // Whole traces are compared, even where a link has an observation open.
    references: (args: { traceIdA: string; traceIdB: string }) => [
      { traceId: parseTrace(args.traceIdA).traceId },
      { traceId: parseTrace(args.traceIdB).traceId },
    ],
    nameSides: (a, b) => ({ trace_ids: { a: a.traceId, b: b.traceId } }),
    side: (diff, side) => ({ origin: {}, traceId: diff.trace_ids[side] }),
  }),
});
