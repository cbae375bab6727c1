// Queries of runs. The filter functions quote their values, so a caller's text stays text.

import type { TimeRange } from "@faultline-mcp/core";
import type { Run } from "./run.ts";

export const RUN_TYPES = [
  "llm",
  "chain",
  "tool",
  "retriever",
  "embedding",
  "prompt",
  "parser",
] as const;

/** `true` also fetches inputs, outputs and metadata, and `metadata` only the last. */
export type Content = boolean | "metadata";

export interface RunQuery {
  /** Projects that are known to exist, as a 404 would otherwise pass for a missing API. */
  projectIds: string[];
  /** Of the runs' start times. Without it, as far back as the API allows. */
  range?: TimeRange;
  ids?: string[];
  traceId?: string;
  isRoot?: boolean;
  hasError?: boolean;
  runType?: (typeof RUN_TYPES)[number];
  /** Built with the functions of filters.ts. `treeFilter` tests any run of the same trace. */
  filter?: string;
  treeFilter?: string;
  content?: Content;
  /** Cut to what the API allows: 1,000 in v2 and 100 in v1. */
  pageSize?: number;
}

/** Newest first. */
export interface RunPage {
  runs: Run[];
  /** The token that fetched this page. */
  token?: string;
  next?: string;
}

const SUMMARY = [
  "id",
  "trace_id",
  "parent_run_ids",
  "name",
  "run_type",
  "status",
  "start_time",
  "end_time",
  "error",
  "tags",
  "prompt_tokens",
  "completion_tokens",
  "total_tokens",
  "total_cost",
] as const;

const METADATA = ["dotted_order", "extra", "feedback_stats"] as const;
const PAYLOADS = ["inputs", "outputs", "events"] as const;

type Field = (typeof SUMMARY | typeof METADATA | typeof PAYLOADS)[number];

/** The fields that both generations name alike. Share links and attachments are never asked for. */
export function commonFields(content: Content | undefined): readonly Field[] {
  return [...SUMMARY, ...(content ? METADATA : []), ...(content === true ? PAYLOADS : [])];
}

export function equals(field: string, value: string): string {
  return `eq(${field}, ${quoted(value)})`;
}

export function atMost(field: string, value: string): string {
  return `lte(${field}, ${quoted(value)})`;
}

/** The service's own search: whole words, in about the first 250 characters of each field. */
export function searchFor(text: string): string {
  return `search(${quoted(text)})`;
}

export function allOf(...filters: (string | undefined)[]): string | undefined {
  return joined("and", filters);
}

export function anyOf(...filters: (string | undefined)[]): string | undefined {
  return joined("or", filters);
}

/** As many traces as one filter should name. */
export const MOST_TRACES_NAMED = 100;

export function inTraces(traceIds: string[]): string | undefined {
  return anyOf(...traceIds.map((id) => equals("trace_id", id)));
}

/** LangSmith takes any of three metadata keys as a thread's id. */
export function inThread(threadId: string): string | undefined {
  const keys = ["thread_id", "session_id", "conversation_id"];
  return anyOf(
    ...keys.map((key) => allOf(equals("metadata_key", key), equals("metadata_value", threadId))),
  );
}

function joined(operator: string, filters: (string | undefined)[]): string | undefined {
  const given = filters.filter(Boolean);
  return given.length > 1 ? `${operator}(${given.join(", ")})` : given[0];
}

function quoted(value: string): string {
  return JSON.stringify(value);
}
