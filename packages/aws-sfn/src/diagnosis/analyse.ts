import { formatTime } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { STATUS_AFTER } from "../client/express-log.ts";
import type { ExecutionRecord } from "../client/record.ts";
import { asString, type Flow, type Handler, type State } from "../definition/parse.ts";
import { stateNamedIn } from "../history/event.ts";
import { type Replay, replayRecord } from "../history/replay.ts";
import { innermostFailed, lineage, type StateAttempt, type Visit } from "../history/visit.ts";
import { findCatchBeforeFail, foldCaught, toLeadingError } from "./caught.ts";
import { jsonFields } from "./cause.ts";
import type {
  ExecutionDiagnosis,
  RedriveState,
  StateFailure,
  StateHandling,
  WaitingState,
} from "./result.ts";
import {
  attemptsSinceRedrive,
  type MachineContext,
  numberedPath,
  stateEvidence,
  statesByName,
  toStateFailure,
} from "./state-facts.ts";

const CAN_HANDLE = ["Task", "Map", "Parallel"];
const WILDCARDS = ["States.ALL", "States.TaskFailed"];
const NOT_TASK_FAILURES = ["States.Timeout", "States.HeartbeatTimeout", "States.DataLimitExceeded"];

export const FAILED_STATUSES = ["FAILED", "TIMED_OUT", "ABORTED"] as const;

export interface Analysis {
  diagnosis: ExecutionDiagnosis;
  /** The visit whose failure is worth following down. */
  subject: Visit | undefined;
  /** The Map Run of each Distributed Map's last attempt, oldest first. */
  mapRuns: { state: string; arn: string }[];
}

/** All that one execution's own record tells. */
export function analyse(record: ExecutionRecord, flow: Flow | undefined, now: number): Analysis {
  const { execution, historyFailure } = record;
  const history = replayRecord(record);
  const { ending, redriven } = history;
  const context = { states: statesByName(flow), redrivenAfter: redriven.at(-1)?.event.id ?? 0 };
  // The history is read last, so it knows of an end that the description does not.
  const status = (ending && STATUS_AFTER[ending.event.type]) ?? execution.status;
  const reported = {
    error: ending?.event.error ?? execution.error,
    cause: ending?.event.cause ?? execution.cause,
  };
  const hasFailed = status === "PENDING_REDRIVE" || FAILED_STATUSES.some((each) => each === status);
  const failure = hasFailed ? toStateFailure(ending?.visit, reported, context) : null;
  const failed = status === "FAILED" ? ending?.visit : undefined;
  const lead = findCatchBeforeFail(failed, context);
  const others = history.visits.filter((visit) => visit !== lead?.catcher);
  const { caught, origin } = foldCaught(others, context);
  const diagnosis: ExecutionDiagnosis = {
    kind: "execution",
    name: execution.name,
    arn: execution.arn,
    status,
    failure: failure && withNamedState(failure),
    started_at: execution.startDate,
    stopped_at: execution.stopDate,
    failed_state: ending?.visit && stateEvidence(ending.visit, reported, context),
    handling:
      failed && flow && !record.dataFailure
        ? explainHandling(failed, reported.error ?? null, context)
        : undefined,
    led_by: lead && toLeadingError(lead, context),
    caught,
    waiting: historyFailure ? [] : waitingIn(history, status, now, context),
    redrive: redriveState(record, history),
    note: record.log?.note,
    history_failure: historyFailure,
    data_failure: record.dataFailure,
  };
  const mapRuns = history.visits.flatMap(({ name, attempts }) => {
    const arn = attempts.at(-1)?.mapRunArn;
    return arn ? { state: name, arn } : [];
  });
  if (failure)
    return { diagnosis, mapRuns, subject: lead ? innermostFailed(lead.catcher) : failed };
  // A caught Map Run is examined with the other Map Runs.
  return { diagnosis, mapRuns, subject: origin?.attempts.at(-1)?.mapRunArn ? undefined : origin };
}

/** Without a history, a cause can still name its state. */
function withNamedState(failure: StateFailure): StateFailure {
  return { ...failure, state: failure.state ?? stateNamedIn(failure.cause ?? "")?.name ?? null };
}

function waitingIn(
  { ending, running }: Replay,
  status: string,
  now: number,
  context: MachineContext,
): ExecutionDiagnosis["waiting"] {
  if (ending) return foldWaiting(ending.interrupted, ending.event.time, context);
  return status === "RUNNING" ? foldWaiting(running, now, context) : [];
}

function redriveState(
  { execution }: ExecutionRecord,
  { redriven }: Replay,
): RedriveState | undefined {
  const { redriveStatus: status, redriveStatusReason: reason, redriveCount = 0 } = execution;
  const count = Math.max(redriveCount, redriven.length);
  const undone = redriven.at(-1);
  const previous = undone && {
    state: undone.visit?.name ?? null,
    error: undone.event.error ?? null,
  };
  return status || count > 0 ? { status, reason, count, previous } : undefined;
}

/** `until` is now, or when the execution was stopped. */
function foldWaiting(
  visits: Visit[],
  until: number | undefined,
  context: MachineContext,
): WaitingState[] {
  return groupBy(visits, (visit) => JSON.stringify([visit.name, waitsFor(visit)])).map((group) => {
    const [visit] = group;
    const attempt = visit.attempts.at(-1);
    const since = attempt?.last.time ?? visit.enteredAt;
    const waited = since === undefined || until === undefined ? -1 : until - since;
    return {
      state: visit.name,
      path: numberedPath(visit, context),
      waits_for: waitsFor(visit),
      since: since === undefined ? undefined : formatTime(since),
      waited_ms: waited < 0 ? undefined : waited,
      arn: attempt && (attempt.mapRunArn ?? childStartedBy(attempt)),
      count: group.length,
    };
  });
}

export function childStartedBy({ start, submitted }: StateAttempt): string | undefined {
  if (start.resourceType !== "states") return undefined;
  return asString(jsonFields(submitted?.output).ExecutionArn);
}

function waitsFor({ type, attempts }: Visit): string {
  const attempt = attempts.at(-1);
  if (type === "Wait") return "its timer";
  if (!attempt || attempt.succeeded) return "its next step";
  const { start, last, failure, submitted, mapRunArn } = attempt;
  if (failure) return `a retry after ${failure.error ?? "an unnamed error"}`;
  if (mapRunArn) return "its Map Run";
  if (type !== "Task") return "its next step";
  if (last.type === "ActivityScheduled") return "a worker to take the activity";
  if (last.type === "ActivityStarted") return "the activity's worker to answer";
  if (submitted && start.resource?.endsWith(".waitForTaskToken")) {
    return "its task token to come back (SendTaskSuccess or SendTaskFailure)";
  }
  if (childStartedBy(attempt)) return "its child execution";
  const service = start.resourceType ?? (start.type.startsWith("Lambda") ? "lambda" : "the task");
  return submitted ? `its ${service} job to end` : `${service} to answer`;
}

/** Why an error passed each state that could have had a Retry or a Catch for it. */
function explainHandling(
  visit: Visit,
  error: string | null,
  context: MachineContext,
): StateHandling[] {
  return [...lineage(visit)].flatMap((each) => {
    const state = context.states.get(each.name)?.state;
    if (!state || !CAN_HANDLE.includes(state.type)) return [];
    return handlingIn(state, error, attemptsSinceRedrive(each, context).length);
  });
}

function handlingIn(state: State, error: string | null, attempts: number): StateHandling {
  const matches = (handler: Handler): boolean =>
    handler.errorEquals.some((name) => covers(name, error));
  // AWS's guide says that no wildcard covers this one, but a retry shows that one did.
  const wasRetried = (handler: Handler): boolean =>
    error === "States.DataLimitExceeded" &&
    attempts > 1 &&
    handler.errorEquals.some((name) => WILDCARDS.includes(name));
  const missed = (handlers: Handler[]): "none" | "no_match" =>
    handlers.length === 0 ? "none" : "no_match";
  const retrier = state.retry.find(matches) ?? state.retry.find(wasRetried);
  const retried = retrier && (attempts > retrier.maxAttempts ? "exhausted" : "listed");
  return {
    state: state.name,
    retry: retried ?? missed(state.retry),
    retry_errors: state.retry.flatMap(({ errorEquals }) => errorEquals),
    max_attempts: retrier?.maxAttempts,
    catch: state.catch.some(matches) ? "listed" : missed(state.catch),
    catch_errors: state.catch.flatMap(({ errorEquals }) => errorEquals),
  };
}

function covers(name: string, error: string | null): boolean {
  if (error === "States.Runtime") return false;
  switch (name) {
    case error:
      return true;
    case "States.ALL":
      return error !== "States.DataLimitExceeded";
    case "States.TaskFailed":
      return !NOT_TASK_FAILURES.includes(error ?? "");
    case "States.Timeout":
      return error === "States.HeartbeatTimeout";
    default:
      return false;
  }
}
