import { attempt, type Call } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { buildTree, findFailures, type Step, type Trace } from "@faultline-mcp/traces";
import {
  inTraces,
  type LangSmithApi,
  MOST_TRACES_NAMED,
  type Run,
  type RunQuery,
  toStep,
} from "./client/index.ts";
import type { Position } from "./position.ts";
import { readRuns } from "./read-runs.ts";

const MOST_STEPS = 2000;

/**
 * The traces of some failed runs. Those runs alone tell how most errors were passed up. Where a
 * parent's error is not its child's, only the steps that succeeded tell whether it recovered, so
 * they are read too. `unchecked` counts the traces for which that was not done.
 */
export async function tracesOfFailures(
  call: Call,
  api: LangSmithApi,
  { projectIds, from, failed }: Pick<RunQuery, "projectIds"> & { from: Position; failed: Run[] },
): Promise<{ traces: Trace[]; unchecked: number }> {
  const traces = tracesOf(failed);
  const unclear = traces.filter(isUnclear).map(({ id }) => id);
  if (unclear.length === 0) return { traces, unchecked: 0 };
  const asked = unclear.slice(0, MOST_TRACES_NAMED);
  const query = { projectIds, filter: inTraces(asked) };
  const read = await attempt(() => readRuns(call, api, query, { from, limit: MOST_STEPS }));
  if (!read.ok) return { traces, unchecked: unclear.length };
  const { runs, next } = read.value;
  // Runs come newest first, so a trace whose root has come is whole.
  const whole = next ? runs.filter(({ id, traceId }) => id === traceId).length : asked.length;
  const others = runs.filter(({ status }) => status !== "error");
  return { traces: tracesOf([...failed, ...others]), unchecked: unclear.length - whole };
}

function isUnclear(trace: Trace): boolean {
  return findFailures(buildTree(trace)).some(({ inferred }) => inferred);
}

/** Each run goes under the nearest of these runs that is above it. */
function tracesOf(runs: Run[]): Trace[] {
  const ids = new Set(runs.map(({ id }) => id));
  const stepOf = (run: Run): Step => ({
    ...toStep(run),
    parentId: run.ancestorIds.findLast((id) => ids.has(id)) ?? run.parentId,
  });
  return groupBy(runs, ({ traceId }) => traceId).map((group) => ({
    id: group[0].traceId,
    steps: group.map(stepOf),
  }));
}
