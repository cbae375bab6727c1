import type { Continuation } from "@faultline-mcp/core";
import type { FieldNames, Step } from "../model.ts";
import type { StepPayload } from "../payload/read.ts";
import type { SuspiciousStep } from "../signs/sign.ts";
import type { StepTotals } from "../tree/build.ts";
import type { FailureOutcome } from "../tree/failures.ts";

/** The vendor's calls that go further into a trace. */
export interface TraceLinks {
  fields: FieldNames;
  /** Opens a step. */
  step(id: string): Continuation;
  /** The call being answered, with another `offset`. */
  page(offset: number): Continuation;
  /** Reads a step's field whole. `path` is one of `fields`. */
  field(stepId: string, path: string): Continuation;
}

export interface StepLabel {
  id: string;
  name: string;
  kind: string;
}

/** Names from the top down. A long path keeps its two ends. */
export interface StepPath {
  names: string[];
  /** How many steps are left out after the first name. */
  skipped: number;
}

/** One step, or several alike. Then the label is the first one's, and the figures are sums. */
export interface OutlineRow extends StepLabel {
  status: Step["status"];
  /** The `offset` at which the list of all steps starts with this one. */
  offset: number;
  depth: number;
  count: number;
  model?: string;
  detached?: "orphan" | "cycle";
  has_warning?: true;
  duration_ms?: number;
  own_ms?: number;
  total_tokens?: number;
  cost_usd?: number;
  /** Some of its tokens have no price. */
  unpriced?: true;
  /** The start of what one call of a tool or a retriever was given, and of what it returned. */
  arguments?: string;
  result?: string;
  /** The steps beneath it that no row stands for. */
  hidden?: StepTotals;
}

/** Errors that are alike, at the steps where they arose. The label is the first one's. */
export interface OutlineFailure extends StepLabel {
  outcome: FailureOutcome;
  count: number;
  headline: string;
}

export interface LeadingFailure extends StepLabel {
  outcome: FailureOutcome;
  /** Only timing ties it to the error of a step above it. */
  inferred: boolean;
  error: string;
  /** The error of the highest step that it failed, where that reads differently. */
  surfaced_as?: string;
  path: StepPath;
  input?: StepPayload;
}

/** One call made again and again with the same input. The label is the first one's. */
export interface OutlineLoop extends StepLabel {
  count: number;
  failed: number;
  same_output: boolean;
  input?: StepPayload;
}

export interface SlowestPath {
  path: StepPath;
  /** The step on the path with the most time of its own. */
  step: StepLabel;
  own_ms: number;
}

/** With an `offset`, it has only the totals and a page of rows. */
export interface TraceOutline {
  trace_id: string;
  /** The root's. Unknown when there is none, or when it may hide a failure beneath it. */
  status: Step["status"] | "paused" | "unknown";
  root?: StepLabel;
  start_time?: string;
  duration_ms?: number;
  totals: StepTotals;
  incomplete?: string;
  /** It is the cause only where its outcome is `reached_root`. */
  failure?: LeadingFailure;
  /** Signs of trouble that did not fail the run, the most telling first. */
  suspicious: SuspiciousStep[];
  /** Entries beyond those listed. */
  more_suspicious?: number;
  /** Where the run waits for a person, and what it asked. */
  pause?: StepLabel & { question: string };
  /** How many framework steps have no row. */
  wrappers_folded?: number;
  other_failures: OutlineFailure[];
  /** Errors beyond those listed. */
  more_failures: number;
  loops: OutlineLoop[];
  slowest?: SlowestPath;
  /** The root's, where it did not fail. */
  input?: StepPayload;
  output?: StepPayload;
  offset: number;
  rows: OutlineRow[];
  /** Where the list of all steps goes on. It is 1 after an overview that folds any. */
  next_offset: number | null;
}

/** With an `offset`, it has no content, only a further page of children. */
export interface OpenedStep {
  trace_id: string;
  step: OutlineRow;
  parent_id?: string;
  path: StepPath;
  start_time?: string;
  /** Over itself and all beneath it. */
  totals: StepTotals;
  incomplete?: string;
  error?: string;
  warning?: string;
  /** The step beneath it where its error arose. */
  error_from?: StepLabel & { inferred: boolean };
  input?: StepPayload;
  output?: StepPayload;
  /** The names of its further fields. */
  detail_keys: string[];
  offset: number;
  child_count: number;
  children: OutlineRow[];
  next_offset: number | null;
}
