import type { Call, TimeRange } from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";

/** `v2` is Cloud and self-hosted v4. `legacy` is self-hosted v3. */
export type Generation = "v2" | "legacy";

/** What belongs to a trace. On v2 its root has it, and other observations only if propagated. */
export interface TraceContext {
  traceName?: string;
  tags: string[];
  userId?: string;
  sessionId?: string;
  release?: string;
}

/** One observation, the same from either generation of the API. */
export interface Observation extends TraceContext {
  id: string;
  traceId: string;
  parentId?: string;
  /** It has no parent, or is an application's root under a span that may not have been exported. */
  isRoot: boolean;
  /** In upper case, such as `GENERATION`. */
  type: string;
  name: string;
  /** Epoch milliseconds. */
  start: number;
  end?: number;
  /** `DEBUG`, `DEFAULT`, `WARNING` or `ERROR`. */
  level: string;
  statusMessage?: string;
  environment?: string;
  version?: string;
  model?: string;
  modelParameters?: unknown;
  promptName?: string;
  promptVersion?: number;
  /** Cached and reasoning tokens count as input and output. */
  usage: { input: number; output: number; total: number };
  usageDetails: Record<string, number>;
  costDetails: Record<string, number>;
  /** In USD. Null when nothing priced it, which is not the same as free. */
  cost: number | null;
  /** Present when the query asked for such content. JSON that came as a string is decoded. */
  input?: unknown;
  output?: unknown;
  metadata?: unknown;
}

export interface TraceRecord extends Omit<TraceContext, "traceName"> {
  id: string;
  name?: string;
  /** Epoch milliseconds. */
  timestamp: number;
  environment?: string;
  version?: string;
  /** In USD, over its priced observations. */
  totalCost: number;
  input?: unknown;
  output?: unknown;
  metadata?: unknown;
}

export interface WholeTrace {
  trace: TraceRecord;
  /** The earliest first. */
  observations: Observation[];
  /** Why observations are missing, when they are. */
  incomplete?: string;
}

export interface Score {
  id: string;
  name: string;
  /** A number, a category or a verdict, by `dataType`. */
  value: number | string | boolean | null;
  dataType: string;
  source?: string;
  comment?: string;
  /** Absent when it scores the trace as a whole. */
  observationId?: string;
}

/** How much to read of what may be large. The default is `none`. */
export type Content = "none" | "metadata" | "all";

export interface ObservationQuery {
  window?: TimeRange;
  id?: string;
  traceId?: string;
  /** At most 50, since they travel in the URL. */
  traceIds?: string[];
  type?: string;
  level?: string;
  name?: string;
  /** Selects every observation of the user's traces. */
  userId?: string;
  sessionId?: string;
  environment?: string;
  traceName?: string;
  /** The trace has all of them. */
  tags?: string[];
  /** Only v2 can select these. */
  rootsOnly?: true;
  /** A part of the model's name, in the same case. */
  model?: string;
  /** The whole name is one of these. */
  models?: string[];
  hasTokens?: true;
  /** Selects a cost that is null. Some servers keep 0 for it, which takes `maxCost`. */
  lacksCost?: true;
  minCost?: number;
  maxCost?: number;
  content?: Content;
  /** Set it to rely on the `TraceContext` fields, which cost the legacy API more requests. */
  traceContext?: boolean;
  /** Lowered to what the API allows. */
  pageSize?: number;
}

export interface ObservationPage {
  observations: Observation[];
  hasMore: boolean;
}

export interface TraceQuery
  extends Pick<ObservationQuery, "window" | "userId" | "sessionId" | "environment" | "tags"> {
  name?: string;
}

export interface TracePage {
  /** Without content. A page may be empty and still have more after it. */
  traces: TraceRecord[];
  hasMore: boolean;
}

/** What differs between the generations. Pages come newest first. */
export interface Adapter {
  observations(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void>;
  traces(call: Call, query: TraceQuery): AsyncGenerator<TracePage, void>;
  /** With all content, or nothing when there is no such trace. */
  trace(call: Call, id: string): Promise<WholeTrace | undefined>;
  /** Those of at most 50 traces that exist, in any order. */
  wholeTraces(call: Call, ids: string[], content: Content): Promise<WholeTrace[]>;
}

export interface Project {
  id: string;
  name: string;
}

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

/** A wrapper, such as the AI SDK's `ai.generateText`, names the model that its child calls. */
export function isModelCall(
  type: string | null,
  usage: { cost: number | null; tokens: number },
): boolean {
  return type === "GENERATION" || type === "EMBEDDING" || usage.tokens > 0 || Boolean(usage.cost);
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
  const ids = new Set(unordered.map(({ id }) => id));
  // v3 does not mark an application's root, but names the trace after it.
  const isTop = ({ parentId, isRoot, name }: Observation): boolean =>
    !parentId || (!ids.has(parentId) && (isRoot || name === trace.name));
  const observations = inOrder(unordered).map((each) => ({
    ...withContext(each, trace),
    isRoot: isTop(each),
  }));
  return {
    trace: { ...trace, totalCost: observationTotals(observations).totalCost },
    observations,
  };
}

/** v2 has no trace object. The root stands for it, and a trace may have lost its root. */
export function traceFrom(id: string, unordered: Observation[]): WholeTrace {
  const observations = inOrder(unordered);
  const ids = new Set(observations.map((each) => each.id));
  const root =
    observations.find(({ parentId }) => !parentId) ?? observations.find(({ isRoot }) => isRoot);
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
