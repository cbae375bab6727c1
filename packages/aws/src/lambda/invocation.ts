import {
  type ErrorClue,
  failureIn,
  joinRecords,
  LONGEST_RECORD_GAP_MS,
  type LogFailure,
  readMainError,
} from "@faultline-mcp/clues";
import { MINUTE } from "@faultline-mcp/core/internal";
import { joinMessages, type LogEvent } from "../logs/events.ts";
import { functionOfStream } from "./locate.ts";
import {
  type LambdaMetrics,
  type PlatformFault,
  type PlatformLine,
  parsePlatformLine,
} from "./platform.ts";
import { isUnhandled, mayBeUnhandled } from "./runtime-lines.ts";
import type { Run, StreamLine } from "./split.ts";

/** No log proves a success, so the best outcome is `completed`: an end with no failure logged. */
export type LambdaOutcome =
  | PlatformFault
  | "init_error"
  | "exception"
  | "possible_exception"
  | "completed"
  | "running"
  | "cut_off"
  | "unknown";

/** One attempt at a request. Times are epoch milliseconds. */
export interface LambdaInvocation {
  requestId: string;
  functionName?: string;
  version?: string;
  stream: string;
  start: number;
  /** The time of its REPORT. */
  end?: number;
  outcome: LambdaOutcome;
  /** Lambda's own name for a fault, such as `Runtime.ExitError`. */
  errorType?: string;
  /** The exception that ended it, or may have, and the first event of its record. */
  exception?: Omit<ErrorClue, "kind"> & { event: LogEvent };
  /** How many other errors it logged. A stack trace counts once. */
  errorLines: number;
  metrics: LambdaMetrics;
  /** Oldest first, with those of its init. */
  lines: LogEvent[];
}

/** What is known of a stream beyond the lines that were read. */
export interface Horizon {
  /** The time up to which the stream is known, if it was read to its end. */
  readUntil?: number;
  /** The longest that a run of this function takes, with its init and the delay of its lines. */
  longestRunMs: number;
}

/** What the function logged at once: one event, or a stack trace with an event for each line. */
export interface Logged {
  events: [LogEvent, ...LogEvent[]];
  text: string;
  isInfo: boolean;
  failure?: LogFailure;
}

/** Lambda's highest timeout, on managed instances, and a minute for the init and late lines. */
export const LONGEST_RUN_MS = 91 * MINUTE;

const FAULTS_BY_WEIGHT: PlatformFault[] = ["out_of_memory", "timeout", "runtime_error"];
const FAILURES: LambdaOutcome[] = [...FAULTS_BY_WEIGHT, "init_error", "exception"];

export function hasFailed({ outcome }: Pick<LambdaInvocation, "outcome">): boolean {
  return FAILURES.includes(outcome);
}

export function isFailureLine(message: string): boolean {
  const platform = parsePlatformLine(message);
  return platform ? faultOf(platform) !== undefined : isUnhandled(message);
}

/** An init that fails ahead of a request is run again, and only that second try counts. */
function faultOf(line: PlatformLine | undefined): PlatformFault | undefined {
  if (line?.type === "init_report" && line.phase === "init") return undefined;
  return line && "fault" in line ? line.fault : undefined;
}

export function toInvocation(run: Run, horizon: Horizon): LambdaInvocation {
  const [{ event: first }] = run.lines;
  const report = run.lines.find(({ event }) => event === run.report)?.platform;
  const metrics = report?.type === "report" ? report.metrics : {};
  const end = run.report?.timestamp;
  const startByDuration = end && Math.round(end - (metrics.durationMs ?? 0));
  const start = run.start?.timestamp ?? Math.min(first.timestamp, startByDuration ?? Infinity);
  const { outcome = unfinished(run, horizon), culprit, errorType } = judge(run);
  const others = functionRecords(run.lines, true).filter(
    ({ events, text, failure }) =>
      failure?.level === "error" && !isUnhandled(text) && events[0] !== culprit?.events[0],
  );
  return {
    requestId: run.requestId,
    ...functionOfStream(first),
    stream: first.stream,
    start,
    end,
    outcome,
    errorType,
    exception: culprit && { ...errorIn(culprit), event: culprit.events[0] },
    errorLines: others.length,
    metrics,
    lines: run.lines.map(({ event }) => event),
  };
}

interface Judgement {
  outcome?: LambdaOutcome;
  culprit?: Logged;
  errorType?: string;
}

function judge(run: Run): Judgement {
  const faulty = run.lines.flatMap(({ platform }) =>
    platform && faultOf(platform) ? platform : [],
  );
  const fault = FAULTS_BY_WEIGHT.find((each) => faulty.some((line) => faultOf(line) === each));
  const errorType = faulty.flatMap((line) => ("errorType" in line && line.errorType) || []).at(-1);
  const own = functionRecords(run.lines, fault !== undefined);
  const culprit = unhandledIn(own);
  if (fault === "runtime_error") {
    const isInit = faulty.some(({ type }) => type === "init_report");
    const last = culprit ?? finalErrorIn(own);
    // In the JSON format, a handler's exception can show as a status with no type.
    const isException = last && !errorType && (culprit || mayBeUnhandled(last.text));
    return {
      outcome: isInit ? "init_error" : isException ? "exception" : fault,
      errorType,
      culprit: last,
    };
  }
  if (fault) return { outcome: fault, errorType, culprit };
  if (culprit) return { outcome: "exception", culprit };
  if (!run.report) return {};
  const last = own.at(-1);
  const isDoubtful =
    last && last.failure?.level !== "warning" && !last.isInfo && mayBeUnhandled(last.text);
  return isDoubtful ? { outcome: "possible_exception", culprit: last } : { outcome: "completed" };
}

/** What the function wrote. Its init's lines can explain a fault, but are none by themselves. */
function functionRecords(lines: readonly StreamLine[], withInit: boolean): Logged[] {
  const start = withInit ? 0 : lines.findIndex(({ platform }) => platform?.type === "start");
  const own = lines.slice(Math.max(start, 0)).filter(({ platform }) => !platform);
  return toRecords(own.map(({ event }) => event));
}

export function toRecords(events: readonly LogEvent[]): Logged[] {
  return joinRecords(events).map((record) => ({
    events: record.events,
    text: joinMessages(record.events),
    isInfo: record.lines[0].level === "info",
    failure: failureIn(record),
  }));
}

/** The last exception that the runtime reported, and not its warning that there was one. */
export function unhandledIn(records: readonly Logged[]): Logged | undefined {
  const unhandled = records.filter(
    ({ text, events }) => isUnhandled(text) || events.some(({ message }) => isUnhandled(message)),
  );
  return unhandled.findLast(({ failure }) => failure?.level === "error") ?? unhandled.at(-1);
}

/** The error that a process died of: one that no ordinary log line follows, and best one with a trace. */
export function finalErrorIn(records: readonly Logged[]): Logged | undefined {
  const ending = records.slice(records.findLastIndex(({ isInfo }) => isInfo) + 1);
  const lastTime = ending.at(-1)?.events.at(-1)?.timestamp ?? 0;
  const errors = ending.filter(
    ({ failure, events }) =>
      failure?.level === "error" && lastTime - events[0].timestamp <= LONGEST_RECORD_GAP_MS,
  );
  return errors.findLast(({ failure }) => failure?.error?.stackTrace) ?? errors.at(-1);
}

/** A record's error, with the title that `analyze_log_group` gives it. */
export function errorIn({ text, failure }: Logged): Omit<ErrorClue, "kind"> {
  const error = failure?.error ?? readMainError(text);
  const [firstLine = ""] = text.split(/[\r\n]/, 1);
  return {
    signature: error?.signature ?? failure?.title ?? firstLine,
    stackTrace: error?.stackTrace,
  };
}

function unfinished({ start, lines }: Run, { readUntil, longestRunMs }: Horizon): LambdaOutcome {
  if (!start || readUntil === undefined) return "unknown";
  // Lines past the limit show that the function had a longer timeout then.
  const isPastLimit = lines.some(({ event }) => event.timestamp - start.timestamp > longestRunMs);
  return readUntil - start.timestamp < (isPastLimit ? LONGEST_RUN_MS : longestRunMs)
    ? "running"
    : "cut_off";
}
