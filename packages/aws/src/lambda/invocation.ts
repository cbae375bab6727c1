import { type ErrorClue, findErrors } from "@faultline-mcp/clues";
import { MINUTE } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import { functionOfStream } from "./locate.ts";
import {
  type LambdaMetrics,
  type PlatformFault,
  type PlatformLine,
  parsePlatformLine,
} from "./platform.ts";
import { hasErrorLevel, isUnhandled, mayBeUnhandled } from "./runtime-lines.ts";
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
  /** The exception that ended it, or may have, and the line that holds it. */
  exception?: Omit<ErrorClue, "kind"> & { event: LogEvent };
  /** How many other lines have the level of an error. */
  errorLines: number;
  metrics: LambdaMetrics;
  /** Oldest first, with those of its init. */
  lines: LogEvent[];
}

/** The longest run, with its init and the delay of its lines. */
export const LONGEST_RUN_MS = 16 * MINUTE;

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

/** `readUntil` is the time up to which the stream is known, if it was read to its end. */
export function toInvocation(run: Run, readUntil: number | undefined): LambdaInvocation {
  const [{ event: first }] = run.lines;
  const report = run.lines.find(({ event }) => event === run.report)?.platform;
  const metrics = report?.type === "report" ? report.metrics : {};
  const end = run.report?.timestamp;
  const startByDuration = end && Math.round(end - (metrics.durationMs ?? 0));
  const start = run.start?.timestamp ?? Math.min(first.timestamp, startByDuration ?? Infinity);
  const { outcome = unfinished(run, readUntil), culprit, errorType } = judge(run);
  const others = run.lines.filter(({ event }) => !isUnhandled(event.message) && event !== culprit);
  return {
    requestId: run.requestId,
    ...functionOfStream(first),
    stream: first.stream,
    start,
    end,
    outcome,
    errorType,
    exception: culprit && exceptionIn(culprit),
    errorLines: others.filter(({ event }) => hasErrorLevel(event.message)).length,
    metrics,
    lines: run.lines.map(({ event }) => event),
  };
}

interface Judgement {
  outcome?: LambdaOutcome;
  culprit?: LogEvent;
  errorType?: string;
}

function judge(run: Run): Judgement {
  const faulty = run.lines.flatMap(({ platform }) =>
    platform && faultOf(platform) ? platform : [],
  );
  const fault = FAULTS_BY_WEIGHT.find((each) => faulty.some((line) => faultOf(line) === each));
  const errorType = faulty.flatMap((line) => ("errorType" in line && line.errorType) || []).at(-1);
  const own = functionEvents(run.lines, fault !== undefined);
  const unhandled = own.filter(({ message }) => isUnhandled(message));
  const culprit = unhandled.findLast(({ message }) => holdsError(message)) ?? unhandled.at(-1);
  if (fault === "runtime_error") {
    const isInit = faulty.some(({ type }) => type === "init_report");
    // In the JSON format, a handler's exception can show as a status with no type.
    const outcome = isInit ? "init_error" : culprit && !errorType ? "exception" : fault;
    return {
      outcome,
      errorType,
      culprit: culprit ?? own.slice(-1).find(({ message }) => holdsError(message)),
    };
  }
  if (fault) return { outcome: fault, errorType, culprit };
  if (culprit) return { outcome: "exception", culprit };
  if (!run.report) return {};
  const last = own.at(-1);
  const isDoubtful = last && mayBeUnhandled(last.message);
  return isDoubtful ? { outcome: "possible_exception", culprit: last } : { outcome: "completed" };
}

/** What the function wrote. Its init's lines can explain a fault, but are none by themselves. */
function functionEvents(lines: readonly StreamLine[], withInit: boolean): LogEvent[] {
  const start = withInit ? 0 : lines.findIndex(({ platform }) => platform?.type === "start");
  return lines.slice(Math.max(start, 0)).flatMap(({ event, platform }) => (platform ? [] : event));
}

function unfinished({ start }: Run, readUntil: number | undefined): LambdaOutcome {
  if (!start || readUntil === undefined) return "unknown";
  return readUntil - start.timestamp < LONGEST_RUN_MS ? "running" : "cut_off";
}

export function holdsError(message: string): boolean {
  return findErrors(message).length > 0;
}

/** Of several errors in one line, the one with a stack trace. */
export function mainErrorIn(message: string): ErrorClue | undefined {
  const errors = findErrors(message);
  return errors.find(({ stackTrace }) => stackTrace) ?? errors[0];
}

function exceptionIn(event: LogEvent): LambdaInvocation["exception"] {
  const error = mainErrorIn(event.message);
  const [firstLine = ""] = event.message.split(/[\r\n]/, 1);
  return { signature: error?.signature ?? firstLine, stackTrace: error?.stackTrace, event };
}
