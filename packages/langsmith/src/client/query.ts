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
  /** Also fetch inputs, outputs and metadata. */
  content?: boolean;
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

const CONTENT = ["dotted_order", "inputs", "outputs", "extra", "events", "feedback_stats"] as const;

type Field = (typeof SUMMARY | typeof CONTENT)[number];

/** The fields that both generations name alike. Share links and attachments are never asked for. */
export function commonFields(content: boolean | undefined): readonly Field[] {
  return content ? [...SUMMARY, ...CONTENT] : SUMMARY;
}
