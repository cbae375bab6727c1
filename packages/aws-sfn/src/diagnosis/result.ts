import type { AwsTarget, EcsTaskReport, LambdaOutcome } from "@faultline-mcp/aws";
import type { Clue } from "@faultline-mcp/clues";
import type { Failure } from "@faultline-mcp/core";
import type { PathStep } from "../history/visit.ts";

export type StepFunctionDiagnosis = ExecutionDiagnosis | MachineDiagnosis | MapRunDiagnosis;

/** An error as AWS reported it, and the innermost state that it came from. */
export interface StateFailure {
  state: string | null;
  error: string | null;
  cause: string | null;
  /** The Map iterations and Parallel branches around the state, outermost first. */
  path: PathStep[];
}

export interface ExecutionDiagnosis {
  kind: "execution";
  name: string;
  arn: string;
  status: string;
  /** What ended this execution, a timeout or an abort included. Null if it succeeded or runs. */
  failure: StateFailure | null;
  started_at?: string;
  stopped_at?: string;
  failed_state?: StateEvidence;
  /** Why no Retry or Catch applied, from the failed state outwards. */
  handling?: StateHandling[];
  /** For a Fail state: the error that was caught before it. */
  led_by?: LeadingError;
  /** Other errors that were caught, the most frequent first, and then the latest. */
  caught: CaughtError[];
  /** Where a running execution waits, or where a timeout or an abort found it. */
  waiting: WaitingState[];
  redrive?: RedriveState;
  below?: StepDown;
  /** Of an execution that did not fail: the Map Runs with failed items, or with unread counts. */
  map_runs?: (MapRunDiagnosis & { state: string })[];
  /** How many earlier Map Runs were not looked at. */
  map_runs_unchecked?: number;
  /** Says how far a history that was rebuilt from a log group can be trusted. */
  note?: string;
  history_failure?: Failure;
  /** Why inputs, outputs, errors and causes are missing. */
  data_failure?: Failure;
  definition_failure?: Failure;
}

export interface StateEvidence {
  type: string;
  /** The cause's message and stack trace, where it is JSON that we know. */
  decoded_cause?: string;
  entered_event_id: number;
  previous_state?: string;
  resource?: string;
  /** The field whose JSONata expression failed. */
  location?: string;
  input?: string;
  /** What the task returned, when the state failed only after that. */
  result?: string;
  /** Since the last redrive. */
  attempts: number;
  /** Errors of its attempts, other than the one reported. */
  other_errors: string[];
  timeout_seconds?: number;
  heartbeat_seconds?: number;
  /** The Maps and Parallels around it that were tried more than once. */
  retried: { state: string; attempts: number }[];
}

/** `listed` means that a rule names the error, and the history shows no reason why it had no effect. */
export interface StateHandling {
  state: string;
  retry: "none" | "no_match" | "exhausted" | "listed";
  retry_errors: string[];
  max_attempts?: number;
  catch: "none" | "no_match" | "listed";
  catch_errors: string[];
}

export interface LeadingError extends StateFailure {
  caught_by: string;
  /** The states between the Catch and the Fail state. */
  states_between: number;
  /** The Catch left no way to end but in a Fail state. Otherwise the link is a guess. */
  is_cause: boolean;
  evidence: StateEvidence;
}

/** The latest of `count` errors with one state and name. */
export interface CaughtError extends StateFailure {
  decoded_cause?: string;
  caught_by: string;
  next?: string;
  attempts: number;
  count: number;
  /** How often the catching state was entered in all. */
  visits: number;
  time?: string;
}

/** The first of `count` visits that wait in one state for the same thing. */
export interface WaitingState {
  state: string;
  path: PathStep[];
  waits_for: string;
  since?: string;
  waited_ms?: number;
  /** The child execution or Map Run that it waits for. */
  arn?: string;
  count: number;
}

export interface RedriveState {
  status?: string;
  reason?: string;
  count: number;
  /** What the last redrive undid. */
  previous?: { state: string | null; error: string | null };
}

/** What lies under the failed state or the error that led to it; or else under the first of `caught`. */
export interface StepDown {
  child?: ExecutionDiagnosis;
  /** Set when the child could not be read. */
  child_arn?: string;
  map_run?: MapRunDiagnosis;
  ecs?: EcsTaskReport;
  lambda?: LambdaEvidence;
  /** Set when what lies below is in another account, and took another profile. */
  read_in?: AwsTarget;
  unread?: { what: string; failure: Failure };
}

export interface LambdaEvidence {
  function_name: string;
  region: string;
  account?: string;
  request_id?: string;
  time?: string;
  /** Only `request_id` is a fact. Absent when the log could not be read. */
  match?: "request_id" | "time" | "none";
  log_group?: string;
  outcome?: LambdaOutcome;
  /** For a match by time: how many other invocations were seen to run then. */
  overlapping?: number;
  /** Its last lines, oldest first. */
  lines: string[];
  earlier_lines?: number;
  /** The last few traces and executions that its earlier lines name, the latest first. */
  earlier_clues?: Clue[];
}

/** Executions that ended in one state with one error. The cause is that of the latest. */
export interface FailureGroup extends StateFailure {
  status: string;
  decoded_cause?: string;
  /** Why the error and cause are missing. */
  data_failure?: Failure;
  /** The error that was caught before a Fail state. */
  after?: Pick<LeadingError, "state" | "error" | "cause" | "is_cause">;
  count: number;
  first_at?: string;
  last_at?: string;
  latest_arn: string;
}

export interface FailureSurvey {
  /** The largest first. */
  groups: FailureGroup[];
  examined: number;
  has_more: boolean;
  unread: { arn: string; failure: Failure }[];
  listing_failure?: Failure;
  note?: string;
}

export interface MachineDiagnosis extends FailureSurvey {
  kind: "state_machine";
  arn: string;
  since: string;
  until?: string;
  /** When none failed: the latest to succeed, if it caught errors or had failed items. */
  latest_success?: ExecutionDiagnosis;
}

export interface MapRunDiagnosis extends FailureSurvey {
  kind: "map_run";
  arn: string;
  status?: string;
  items?: Record<string, number | undefined>;
  tolerated_count?: number;
  tolerated_percentage?: number;
  counts_failure?: Failure;
  /** The latest child of the largest group. */
  example?: ExecutionDiagnosis;
}
