import type { Call, TimeRange } from "@faultline-mcp/core";

/** `v2` is Cloud and self-hosted v4. `legacy` is self-hosted v3. */
export type Generation = "v2" | "legacy";

/** What belongs to a trace, and is repeated on its observations. */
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
  userId?: string;
  sessionId?: string;
  environment?: string;
  traceName?: string;
  /** The trace has all of them. */
  tags?: string[];
  /** A part of the model's name, in the same case. */
  model?: string;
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
