import { again, defineTool, type ToolContext } from "@faultline-mcp/core";
import { diffTraces, renderDiff, type TraceDiff } from "@faultline-mcp/traces";
import { diffClues } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { readRunField, renderOrigin, resolveRun, sharedInput } from "../backend.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithComparison extends TraceDiff {
  origins: { a: LangSmithOrigin; b: LangSmithOrigin };
}

export const compareLangSmithRuns = defineTool({
  name: "compare_langsmith_runs",
  description:
    "LangSmith: show where two runs first part, and what changed in prompt, model, tools, output, time and cost. Use it on a good run and a bad one.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    run_id_a: z.string().min(1).describe("The good or earlier run: id, link or reference_id."),
    run_id_b: z.string().min(1),
    offset: sharedInput.offset,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithComparison> {
    const options = { environment: args.environment };
    const [a, b] = await Promise.all([
      resolveRun(context, args.run_id_a, options),
      resolveRun(context, args.run_id_b, options),
    ]);
    return { ...diffTraces(a.scope, b.scope, args.offset), origins: { a: a.origin, b: b.origin } };
  },

  render(diff) {
    const { a, b } = diff.origins;
    return [
      renderOrigin(a),
      b.environment_note !== a.environment_note && renderOrigin(b),
      renderDiff(diff, {
        field: (side, stepId, path) => readRunField(diff.origins[side], stepId, path),
        resume: (offset) => again({ offset }),
      }),
    ];
  },

  clues: (diff) => diffClues(diff, "langsmith"),
});
