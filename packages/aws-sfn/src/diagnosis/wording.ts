import { shortenMessage } from "@faultline-mcp/clues";
import { abbreviate, code, countOf, formatDuration, formatNumber } from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";
import { formatPath } from "../history/visit.ts";
import { rootError } from "./cause.ts";
import type {
  CaughtError,
  ExecutionDiagnosis,
  MapRunDiagnosis,
  StateFailure,
  StateHandling,
  WaitingState,
} from "./result.ts";

const MAX_NAMES = 6;
const EXCERPT_CHARS = 180;

export function describeState({ state, path }: Pick<StateFailure, "state" | "path">): string {
  return state === null ? "an unknown state" : code(formatPath(path, state));
}

export function errorName(error: string | null): string {
  return error ? code(abbreviate(error, 120)) : "no error name";
}

export function errorNames(list: readonly string[]): string {
  const more = list.length > MAX_NAMES ? ` and ${list.length - MAX_NAMES} more` : "";
  return list.slice(0, MAX_NAMES).map(errorName).join(", ") + more;
}

/** The root cause in a few words, to follow a sentence about its error. */
export function causeExcerpt({ cause }: Pick<StateFailure, "cause">): string {
  const line = rootError(null, cause)?.signature;
  return line ? `: ${code(shortenMessage(line, EXCERPT_CHARS))}` : "";
}

/** How many of a Map Run's items failed or timed out. Without its counts, how many were seen to. */
export function failedItems({ items, examined }: MapRunDiagnosis): number {
  return items ? (items.failed ?? 0) + (items.timed_out ?? 0) : examined;
}

/** What an execution that did not fail went on in spite of, such as ", after catching 2 errors". */
export function describeHandled({ caught, map_runs = [] }: ExecutionDiagnosis): string {
  const count = sumBy(caught, (each) => each.count);
  const maps = map_runs.filter(failedItems).map((run) => {
    const total = run.items?.total;
    const share =
      total === undefined
        ? `at least ${countOf(failedItems(run), "item")}`
        : `${formatNumber(failedItems(run))} of ${countOf(total, "item")}`;
    return `, but **${share} failed** in ${code(run.state)}`;
  });
  return [count > 0 ? `, after catching ${countOf(count, "error")}` : "", ...maps].join("");
}

/** What became of an execution, as the rest of a sentence about it. */
export function describeEnd(execution: ExecutionDiagnosis): string {
  const { status, failure } = execution;
  if (!failure) {
    const despite = describeHandled(execution);
    if (status === "SUCCEEDED") return `**succeeded**${despite}`;
    return status === "RUNNING" ? `**is running**${despite}` : `has the status ${code(status)}`;
  }
  const where = failure.state === null ? "" : ` in ${describeState(failure)}`;
  if (status === "TIMED_OUT") return `**timed out** as a whole${where}`;
  if (status !== "ABORTED" && !failure.error && execution.data_failure) return `**failed**${where}`;
  if (status !== "ABORTED") return `**failed**${where} with ${errorName(failure.error)}`;
  return `**was aborted**${where}${failure.error ? ` with ${errorName(failure.error)}` : ""}`;
}

export function describeHandling(handling: StateHandling): string {
  const { state, retry_errors, catch_errors, max_attempts } = handling;
  if (handling.retry === "none" && handling.catch === "none") {
    return `${code(state)} has no Retry or Catch.`;
  }
  const retry = {
    none: "no Retry",
    no_match: `Retry covers only ${errorNames(retry_errors)}`,
    exhausted: `Retry was used up (MaxAttempts ${max_attempts})`,
    listed: `Retry lists the error (MaxAttempts ${max_attempts}), yet was not used up`,
  }[handling.retry];
  const caught = {
    none: "no Catch",
    no_match: `Catch covers only ${errorNames(catch_errors)}`,
    listed:
      "Catch lists the error, yet the state did not exit: check its ResultPath, Output or Assign",
  }[handling.catch];
  return `${code(state)}: ${retry}; ${caught}.`;
}

export function describeCaught(caught: CaughtError): string {
  const { count, attempts, state, caught_by, next } = caught;
  return [
    count > 1 ? `${formatNumber(count)} times, last in ` : "",
    `${describeState(caught)}: ${errorName(caught.error)}`,
    attempts > 1 ? ` after ${attempts} attempts` : "",
    caught_by === state ? "" : `, caught by ${code(caught_by)}`,
    next ? `, went on to ${code(next)}` : "",
    causeExcerpt(caught),
  ].join("");
}

export function describeWait(wait: WaitingState): string {
  const { count, since, waited_ms: waited, arn } = wait;
  return [
    describeState(wait),
    count > 1 ? ` and ${formatNumber(count - 1)} more like it` : "",
    `: for ${abbreviate(wait.waits_for, 160)}`,
    arn ? ` ${code(arn)}` : "",
    since ? `, since ${since}` : "",
    waited === undefined ? "" : ` (${formatDuration(waited)})`,
  ].join("");
}

export function describeRedrive({ redrive, failure }: ExecutionDiagnosis): string | undefined {
  if (!redrive) return undefined;
  const { status, reason, count, previous } = redrive;
  const undone =
    previous &&
    ` (last after ${errorName(previous.error)} in ${describeState({ ...previous, path: [] })})`;
  const possible: Record<string, string> = {
    REDRIVABLE: "possible",
    REDRIVABLE_BY_MAP_RUN: "possible through its parent",
    NOT_REDRIVABLE: `not possible${reason ? `: ${reason}` : ""}`,
  };
  return [
    count > 0 && `done ${countOf(count, "time")}${undone ?? ""}`,
    failure && status && (possible[status] ?? status),
  ]
    .filter(Boolean)
    .join("; ");
}

export function describePeriod({ since, until }: { since: string; until?: string }): string {
  return until ? `from ${since} to ${until}` : `since ${since}`;
}
