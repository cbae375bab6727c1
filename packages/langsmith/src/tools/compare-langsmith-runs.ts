import { defineTool, referenceInput } from "@faultline-mcp/core";
import type { TraceDiff } from "@faultline-mcp/traces";
import { compareTool } from "@faultline-mcp/traces/internal";
import { backend, type RunAddress, sharedInput } from "../backend.ts";
import type { LangSmithOrigin } from "../service.ts";

export interface LangSmithComparison extends TraceDiff {
  origins: { a: LangSmithOrigin; b: LangSmithOrigin };
}

export const compareLangSmithRuns = defineTool({
  name: "compare_langsmith_runs",
  description:
    "LangSmith: show where two runs first part, and what changed in prompt, model, tools, output, time and cost. Use it on a good run and a bad one.",
  input: {
    environment: sharedInput.environment,
    run_id_a: referenceInput.min(1).describe("The good or earlier run: id, link or reference_id."),
    run_id_b: referenceInput.min(1),
    offset: sharedInput.offset,
  },

  ...compareTool(backend, {
    references: (args: { environment?: string; run_id_a: string; run_id_b: string }) => [
      { environment: args.environment, reference_id: args.run_id_a },
      { environment: args.environment, reference_id: args.run_id_b },
    ],
    nameSides: (a, b) => ({ origins: { a: withoutRun(a), b: withoutRun(b) } }),
    side: (diff, side) => ({ origin: diff.origins[side], traceId: diff[side].id }),
  }),
});

function withoutRun({ reference_id, ...origin }: RunAddress): LangSmithOrigin {
  return origin;
}
