import { functionOfStream, lastKeyLines } from "@faultline-mcp/aws/internal";
import { type Clue, isOnlyStatus, readMainError, shortenMessage } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  type Evidence,
  type FailureFinding,
  type Finding,
  formatNumber,
  type Impact,
  type Lead,
  type SignalFinding,
} from "@faultline-mcp/core";
import { errorKeyLines, gapFrom, keyLines, toSummaryLine } from "@faultline-mcp/core/internal";
import { sortBy } from "es-toolkit";
import { cluesInEvents, placeOfGroup } from "../event.ts";
import { describeAnalysis, describeLastLogged, describeRise, onVersion } from "./render.ts";
import type { LogAnalysis, LogPattern } from "./result.ts";
import { FAULT_TITLES } from "./tally.ts";

const ECS_STREAM = /\/[\da-f]{32}$/;
const OTHER_PATTERNS = 2;
const LAST_WORDS_CHARS = 160;
const FOLLOWED = ["lambda_request", "trace", "execution", "error"];
/** Fewer of one error than this may be chance. */
const FEWEST_IN_PATTERN = 3;
/** An error that was as frequent before is background, unless it is in this share of the work. */
const FREQUENT_SHARE = 0.05;
/** Work logs several records, so an error in a larger share of them may be in all of it. */
const MINOR_SHARE = 0.3;
/** As one invocation's log names it. */
const TIMED_OUT = "Task timed out";
const TELLS_OF_FAILURE =
  /fail|\berr(?:or)?\b|exception|exceed|time[ds]? ?out|denied|refused|reject|throttl|unable|cannot|could not|status\W{1,3}[45]\d\d\b/i;

/** Nothing but time ties a group's errors to an incident, so each is a guess. */
export function evidenceInAnalysis(analysis: LogAnalysis): Evidence {
  const { window, patterns, log_group: group } = analysis;
  const summary = toSummaryLine(describeAnalysis(analysis));
  const gaps = gapFrom(`all of ${code(group)}`, window.failure);
  const errors = patterns.filter(({ level }) => level === "error");
  const top = dominantOf(errors, analysis);
  const findings: Finding[] = [
    ...slownessIn(analysis),
    ...(top ? [showPattern(top, errors, analysis)] : []),
  ];
  if (findings.length > 0) {
    const onset = top && excessOf(top) >= FEWEST_IN_PATTERN ? top.onset : undefined;
    return { findings, gaps, ...(onset && { window: { onset } }) };
  }
  // A silent group, or a sample of one, does not show that all is well.
  const isCalm = window.coverage === "complete" && window.events !== 0;
  const isAllShown = analysis.next_offset === undefined || errors.length > 0 || window.errors === 0;
  if (isCalm && isAllShown) return { findings: [{ role: "healthy", summary }], gaps };
  return { findings: [], gaps: [summary, ...gaps] };
}

/**
 * The error that grew most. Or else, if it is in much of the work, a warning of a failure that grew
 * or an error that did not. Or else a rare new error.
 */
function dominantOf(errors: readonly LogPattern[], analysis: LogAnalysis): LogPattern | undefined {
  const work = analysis.lambda?.invocations ?? analysis.window.events ?? Infinity;
  const grown = errors.filter((each) => !isStanding(each));
  const isFrequent = ({ count }: LogPattern): boolean =>
    count >= Math.max(FEWEST_IN_PATTERN, work * FREQUENT_SHARE);
  const standing = errors.filter((each) => isStanding(each) && each.count >= work * FREQUENT_SHARE);
  const warnings = analysis.patterns.filter(
    (each) =>
      each.level === "warning" &&
      each.onset &&
      isFrequent(each) &&
      TELLS_OF_FAILURE.test(each.example.message) &&
      // A runtime's own, such as a DeprecationWarning, may be logged under the word ERROR.
      !/\wWarning: /.test(each.template),
  );
  const rivals = [
    grown.filter((each) => excessOf(each) >= FEWEST_IN_PATTERN),
    warnings,
    standing,
    grown,
  ].find(({ length }) => length > 0);
  const ranked = sortBy(rivals ?? [], [(each) => -excessOf(each)]);
  const most = ranked[0] ? excessOf(ranked[0]) : 0;
  // One failure often leaves an exception, a line about it and a 500. The exception says most.
  const leaders = ranked.filter((each) => excessOf(each) >= most / 2);
  return (
    leaders.find(({ example }) => readMainError(example.message)?.stackTrace) ??
    leaders.find(({ example }) => !isOnlyStatus(example.message)) ??
    leaders[0]
  );
}

/** It was as frequent in the window before, and did not begin there. */
function isStanding({ trend, onset }: LogPattern): boolean {
  return trend === "ongoing" && !onset;
}

function excessOf({ trend, count, count_before: before = 0 }: LogPattern): number {
  return trend === "ongoing" ? count : count - before;
}

function slownessIn({ durations, log_group: group }: LogAnalysis): SignalFinding[] {
  if (!durations?.rise) return [];
  const { field, unit } = durations;
  const { percentile, ...moved } = durations.rise;
  return [
    {
      role: "signal",
      summary: `In ${code(group)}, ${describeRise(durations)}.`,
      time: moved.onset,
      signal: { what: `${percentile} of ${field} in ${group}`, symptom: "latency", unit, ...moved },
    },
  ];
}

function showPattern(
  pattern: LogPattern,
  errors: readonly LogPattern[],
  analysis: LogAnalysis,
): FailureFinding {
  const { level, example, template, trend, onset, count, invocations } = pattern;
  const clues = [...invocationOf(pattern, analysis), ...cluesInEvents([example], analysis)];
  const error = clues.find((clue) => clue.kind === "error");
  const also = errors
    .filter((other) => other !== pattern && other.trend !== "ongoing")
    .slice(0, OTHER_PATTERNS)
    .map((other) => `Also ${formatNumber(other.count)}×: ${other.template}`);
  const last = template === FAULT_TITLES.timeout && analysis.lambda?.logged_before_timeout;
  const impact: Impact = invocations?.failed
    ? { ...invocations, noun: "invocations" }
    : { failed: count, ...totalIfDwarfed(pattern, analysis), noun: "log events" };
  const amount = invocations?.failed
    ? `in ${formatNumber(invocations.failed)} of ${countOf(invocations.total, "invocation")}`
    : countOf(count, "time");
  const sort =
    trend === "new" || trend === "spiking"
      ? `a ${trend} ${level}`
      : level === "error"
        ? "an error"
        : "a warning";
  const usual = isStanding(pattern) ? ", about as often as before" : "";
  const since = onset ? ` since ${onset}` : usual;
  const before = isStanding(pattern) ? ", and it also occurred before" : "";
  const lastWords = last
    ? ` ${describeLastLogged(last)}: ${code(shortenMessage(`${lastKeyLines([last.message])}`, LAST_WORDS_CHARS))}.`
    : "";
  const place = code(analysis.function_name ?? analysis.log_group);
  return {
    role: "failure",
    summary: `${place} logged ${sort} ${amount}${since}${onVersion(pattern)}.${lastWords}`,
    via: "in the same log",
    guess: `the group's leading ${level}, found by time alone${before}`,
    error:
      template === FAULT_TITLES.timeout ? TIMED_OUT : keyLines([error?.signature ?? template])[0],
    impact,
    lines: [...(error ? errorKeyLines(error) : keyLines([example.message])), ...keyLines(also)],
    time: onset ?? example.timestamp,
    leads: [
      ...FOLLOWED.flatMap((kind) => clues.find((clue) => clue.kind === kind) ?? []).map((clue) => ({
        clue,
        why: "in the first event with that error",
      })),
      ...serviceOf(pattern, analysis),
    ],
  };
}

/** The size of the log, where it shows that a standing error is in little of the work. */
function totalIfDwarfed(pattern: LogPattern, { window }: LogAnalysis): Pick<Impact, "total"> {
  const { events: total = 0 } = window;
  const { count, example } = pattern;
  const traceLines = count * (example.message.trim().split("\n").length - 1);
  return isStanding(pattern) && count < (total - traceLines) * MINOR_SHARE ? { total } : {};
}

/** ECS names a task's stream by its id, and the group is mostly named after the service. */
function serviceOf({ example }: LogPattern, where: LogAnalysis): Lead[] {
  if (!ECS_STREAM.test(example.log_stream)) return [];
  const { name, ...place } = placeOfGroup(example.log_group, where);
  const [, service] = /^\/(?:aws\/)?ecs\/(?:.+\/)?([\w-]+)$/.exec(name) ?? [];
  if (!service) return [];
  const clue = { kind: "ecs_service", service, ...place } as const;
  return [{ clue, why: "the group is named after it", isSameIncident: true }];
}

function invocationOf({ request_id: requestId, example }: LogPattern, where: LogAnalysis): Clue[] {
  if (!requestId) return [];
  const { name: logGroup, ...place } = placeOfGroup(example.log_group, where);
  const { functionName } = functionOfStream({ group: logGroup, stream: example.log_stream });
  const time = example.timestamp;
  return [{ kind: "lambda_request", requestId, functionName, logGroup, time, ...place }];
}
