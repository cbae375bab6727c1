import type { AwsTarget } from "@faultline-mcp/aws";
import type { Failure, IsoRange } from "@faultline-mcp/core";
import type { EventData } from "../event.ts";

/** How a window was read. */
export interface LogWindow {
  range: IsoRange;
  engine: "direct" | "insights";
  /** Whether the server picked out the errors and warnings, as the window was too large. */
  server_filtered: boolean;
  /** Counts of errors and warnings are exact, estimates, or lower bounds, in this order. */
  coverage: "complete" | "sampled" | "partial";
  /** The share of the window's time that was read, from 0 to 1. */
  share_read: number;
  events_read: number;
  /** All the window's events. Absent where they were not counted. */
  events?: number;
  events_estimated?: boolean;
  errors: number;
  warnings: number;
  failure?: Failure;
}

/** Only `complete` lets a pattern be called new. */
export type LogComparison =
  | "complete"
  | "sampled"
  | "failed"
  | "not_read"
  | "beyond_retention"
  | "before_creation"
  | "maybe_expired";

export interface LogPattern {
  level: "error" | "warning";
  /** `unseen` is not in the part of the window before that was read. Absent where it is unknown. */
  trend?: "new" | "spiking" | "unseen" | "ongoing";
  /** The message, or a stack trace's root exception, with `<*>` for each variable part. */
  template: string;
  count: number;
  /** Where `count` is an estimate, the occurrences that were read. */
  count_seen?: number;
  count_before?: number;
  first_seen: string;
  last_seen: string;
  /** When a new or spiking pattern began to be frequent. */
  onset?: string;
  /** In a Lambda group, how many invocations it struck, of those since its onset or else of all. */
  invocations?: { failed: number; total: number };
  /** In a Lambda group, the invocation that logged the example. */
  request_id?: string;
  /** Set when other versions of the function ran, and only this one has it. */
  only_on_version?: string;
  /** The counts in the buckets of the result's histogram. */
  histogram: (number | null)[];
  /** The earliest occurrence. A trace over several events has their messages joined. */
  example: EventData;
}

/** Even buckets from the start of the range. One that was not read to its end is null. */
export interface LogHistogram {
  bucket_ms: number;
  errors: (number | null)[];
  warnings: (number | null)[];
}

export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
  max: number;
}

/** One measure of how long the work took: Lambda's own, or a field of the application's lines. */
export interface LogDurations {
  field: string;
  /** Absent where the log does not name one. */
  unit?: "ms";
  now?: Percentiles;
  before?: Percentiles;
  rise?: { percentile: "p50" | "p95"; from: number; to: number; onset: string };
}

export interface LambdaSummary {
  /** Whether the figures come from a part of the window. */
  estimated: boolean;
  invocations: number;
  /** Invocations that logged an error, or that Lambda ended. */
  errors: number;
  timeouts: number;
  out_of_memory: number;
  cold_starts: number;
  duration_ms?: Percentiles;
  /** What the invocations that timed out most often logged last, and how many of those read did. */
  logged_before_timeout?: { message: string; count: number; of: number };
  max_memory_used_mb?: number;
  memory_size_mb?: number;
}

export interface LogAnalysis extends AwsTarget {
  log_group: string;
  /** Set where the group is shared, and only this function's streams were counted. */
  function_name?: string;
  log_stream?: string;
  filter_pattern?: string;
  window: LogWindow;
  window_before?: LogWindow;
  comparison: LogComparison;
  /** Set where the start of the range is older than the group keeps events. */
  retained_from?: string;
  infrequent_access?: boolean;
  /** Set where Logs Insights, which is billed, was used. */
  bytes_scanned?: number;
  insights_not_used?: string;
  lambda?: LambdaSummary;
  durations?: LogDurations;
  histogram: LogHistogram;
  total_patterns: number;
  new_patterns: number;
  spiking_patterns: number;
  /** New and spiking ones first, then errors before warnings. */
  patterns: LogPattern[];
  next_offset?: number;
}
