import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import { groupBy, toError } from "@faultline-mcp/core/internal";
import { buildTree, findFailures, type Step, type Trace } from "@faultline-mcp/traces";
import {
  type LangfuseApi,
  type Observation,
  type ObservationQuery,
  observationKey,
} from "../api/index.ts";
import { toStep } from "./steps.ts";

const MOST_TRACES_CHECKED = 200;

interface ErrorsRead {
  /** Newest first. */
  errors: Observation[];
  hasMore: boolean;
  /** Why the reading stopped early. */
  failure?: Failure;
}

export async function readErrors(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  limit: number,
): Promise<ErrorsRead> {
  // A list by page number repeats rows when new ones arrive.
  const found = new Map<string, Observation>();
  const read = await attempt(async () => {
    for await (const page of api.observations(call, {
      ...query,
      level: "ERROR",
      pageSize: limit,
    })) {
      for (const each of page.observations) found.set(observationKey(each), each);
      if (found.size >= limit) return page.hasMore || found.size > limit;
    }
    return false;
  });
  const errors = [...found.values()].slice(0, limit);
  if (read.ok) return { errors, hasMore: read.value };
  if (errors.length === 0) throw toError(read.failure);
  return { errors, hasMore: true, failure: read.failure };
}

/**
 * The traces of some errors. Where the errors alone do not tell whether one is another passed up,
 * the steps around them are read too. `unchecked` counts the traces for which that was not done.
 */
export async function tracesOfErrors(
  call: Call,
  api: LangfuseApi,
  errors: Observation[],
): Promise<{ traces: Trace[]; unchecked: number }> {
  const traces = groupBy(errors, ({ traceId }) => traceId).map((group) => ({
    id: group[0].traceId,
    steps: group.map(toStep),
  }));
  const unclear = traces.filter(isUnclear).map(({ id }) => id);
  const read = await attempt(() => api.wholeTraces(call, unclear.slice(0, MOST_TRACES_CHECKED)));
  const whole = new Map((read.ok ? read.value : []).map((each) => [each.trace.id, each]));
  return {
    traces: traces.map(({ id, steps }) => ({
      id,
      steps: [...steps, ...stepsAround(steps, whole.get(id)?.observations)],
    })),
    unchecked: unclear.length - whole.size,
  };
}

function isUnclear(trace: Trace): boolean {
  const tree = buildTree(trace);
  return tree.roots.length > 1 || findFailures(tree).some(({ inferred }) => inferred);
}

/** They only give the tree its shape: an error outside the query must not be counted. */
function stepsAround(errors: Step[], observations: Observation[] = []): Step[] {
  const ids = new Set(errors.map(({ id }) => id));
  return observations
    .filter(({ id }) => !ids.has(id))
    .map((each) => ({ ...toStep(each), status: "ok" }));
}
