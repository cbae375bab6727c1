import { sumBy } from "es-toolkit";
import type { Observation, ObservationPage, TraceRecord, WholeTrace } from "./model.ts";

interface Totals {
  totalCost: number;
  totalTokens: number;
  /** Observations that used tokens and have no price, so that `totalCost` leaves them out. */
  unpriced: number;
  errors: number;
}

export function observationTotals(observations: Observation[]): Totals {
  const cost = sumBy(observations, (each) => each.cost ?? 0);
  return {
    // Langfuse keeps twelve decimals. Further ones would only show the order of adding.
    totalCost: Number(cost.toFixed(12)),
    totalTokens: sumBy(observations, ({ usage }) => usage.total),
    unpriced: observations.filter((each) => each.cost === null && each.usage.total > 0).length,
    errors: observations.filter(({ level }) => level === "ERROR").length,
  };
}

/** An observation's id is unique only within its trace. */
export function observationKey({ traceId, id }: Observation): string {
  return `${traceId} ${id}`;
}

export async function allObservations(
  pages: AsyncIterable<ObservationPage>,
): Promise<Observation[]> {
  const observations: Observation[] = [];
  for await (const page of pages) observations.push(...page.observations);
  return observations;
}

export function withContext(observation: Observation, trace?: TraceRecord): Observation {
  if (!trace) return observation;
  const { name: traceName, tags, userId, sessionId, release } = trace;
  return { ...observation, traceName, tags, userId, sessionId, release };
}

export function wholeTrace(trace: TraceRecord, unordered: Observation[]): WholeTrace {
  const observations = inOrder(unordered).map((each) => withContext(each, trace));
  return {
    trace: { ...trace, totalCost: observationTotals(observations).totalCost },
    observations,
  };
}

/** v2 has no trace object. The root stands for it, and a trace may have lost its root. */
export function traceFrom(id: string, unordered: Observation[]): WholeTrace {
  const observations = inOrder(unordered);
  const ids = new Set(observations.map((each) => each.id));
  const root = observations.find(({ parentId }) => !parentId);
  const top = root ?? observations.find(({ parentId = "" }) => !ids.has(parentId));
  const first = <Key extends keyof Observation>(key: Key): Observation[Key] | undefined =>
    top?.[key] ?? observations.find((each) => each[key] !== undefined)?.[key];
  const trace = {
    id,
    name: first("traceName") ?? root?.name,
    timestamp: observations[0]?.start ?? 0,
    environment: first("environment"),
    version: top?.version,
    release: first("release"),
    userId: first("userId"),
    sessionId: first("sessionId"),
    tags: [...new Set(observations.flatMap(({ tags }) => tags))].sort(),
    totalCost: 0,
    input: root?.input,
    output: root?.output,
    metadata: root?.metadata,
  };
  return wholeTrace(trace, observations);
}

function inOrder(observations: Observation[]): Observation[] {
  const unique = new Map(observations.map((each) => [each.id, each]));
  return [...unique.values()].sort((a, b) => a.start - b.start || (a.id < b.id ? -1 : 1));
}
