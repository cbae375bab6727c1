import type { LambdaMetrics, LogEvent, PlatformFault, PlatformLine } from "@faultline-mcp/aws";
import { joinMessages } from "@faultline-mcp/aws/internal";
import {
  failureIn,
  LONGEST_RECORD_GAP_MS,
  type LogFailure,
  type LogRecord,
} from "@faultline-mcp/clues";
import { SECOND } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { LAMBDA_DURATION, type Timing, timingIn } from "./durations.ts";

/** A part of a window. Each event read in it stands for `weight` events. */
export interface WeightedSlice {
  weight: number;
  /** By stream, the last record of the current invocation. */
  lastLogged: Map<string, string>;
}

/** An error or a warning. */
export interface Problem extends Omit<LogFailure, "error"> {
  /** The record's first event, with the messages of all. */
  example: LogEvent;
}

export interface Sighting {
  time: number;
  stream: string;
  slice: WeightedSlice;
}

export interface Occurrence extends Sighting {
  /** Shared by the occurrences that differ only in numbers other than codes. */
  problem: Problem;
  /** Set where Lambda itself reported the failure. */
  fault?: PlatformFault;
  requestId?: string;
  /** For a timeout, the last record of its invocation. */
  lastLogged?: string;
}

export interface Report extends Sighting {
  requestId: string;
  metrics: LambdaMetrics;
}

const CODE =
  /\b(?:(?:status|response)(?:[ _]?code)?|HTTP(?: error)?)["':= ]{1,4}[1-5]\d\d\b|\b(?:(?:exit|error)[ _]?(?:code|status)|with code|errno|sqlstate)["':= ]{1,4}-?\d{1,5}\b|\bORA-\d{5}\b/gi;
export const NUMBERS = /\b(?=[a-f]*\d)[\da-f]+\b|\b\d+/g;
/** Lambda may report one failure on two lines. A retry with the same id comes much later. */
const SAME_FAULT_MS = 10 * SECOND;
export const FAULT_TITLES: Record<PlatformFault, string> = {
  timeout: "Lambda invocation timed out",
  out_of_memory: "Lambda ran out of memory",
  runtime_error: "Lambda runtime failed",
};

/** What is kept of a window's events: a small entry for each problem, and one text for each kind. */
export class Tally {
  readonly occurrences: Occurrence[] = [];
  readonly reports: Report[] = [];
  readonly timings: Timing[] = [];
  keptChars = 0;
  readonly #problems = new Map<string, Problem>();
  readonly #faults = new Map<string, Occurrence>();
  /** The last error that each stream's current invocation logged. */
  readonly #lastErrors = new Map<string, Occurrence>();

  addRecord(record: LogRecord<LogEvent>, slice: WeightedSlice): void {
    const [first] = record.events;
    slice.lastLogged.set(first.stream, first.message);
    const timing = timingIn(first);
    if (timing) this.timings.push(timing);
    const failure = failureIn(record);
    if (!failure) return;
    const { level, title, isTemplate } = failure;
    const example = { ...record.events[0], message: joinMessages(record.events) };
    const occurrence = this.#addProblem({ level, title, isTemplate, example }, slice);
    if (level === "error") this.#lastErrors.set(example.stream, occurrence);
  }

  #addProblem(problem: Problem, slice: WeightedSlice): Occurrence {
    const { timestamp: time, stream } = problem.example;
    const occurrence = { time, stream, slice, problem: this.#shared(problem) };
    this.occurrences.push(occurrence);
    return occurrence;
  }

  addPlatformLine(line: PlatformLine, event: LogEvent, slice: WeightedSlice): void {
    if (line.type === "report") {
      const { requestId, metrics } = line;
      this.reports.push({ time: event.timestamp, stream: event.stream, slice, requestId, metrics });
      const value = metrics.durationMs;
      if (value !== undefined)
        this.timings.push({ ...LAMBDA_DURATION, time: event.timestamp, value });
    }
    if (line.type === "start") {
      this.#lastErrors.delete(event.stream);
      slice.lastLogged.delete(event.stream);
    }
    if (!("fault" in line) || !line.fault) return;
    if (line.type === "init_report") {
      if (this.#errorBehind(line.fault, event)) return;
      this.#addProblem(platformProblem(`${FAULT_TITLES[line.fault]} during init`, event), slice);
    } else {
      this.#addFault(line.fault, line.requestId, event, slice);
    }
  }

  #addFault(fault: PlatformFault, requestId: string, event: LogEvent, slice: WeightedSlice): void {
    const problem = platformProblem(FAULT_TITLES[fault], event);
    const known = this.#faults.get(requestId);
    if (!known || Math.abs(known.time - event.timestamp) > SAME_FAULT_MS) {
      const occurrence = this.#errorBehind(fault, event) ?? this.#addProblem(problem, slice);
      const lastLogged = fault === "timeout" ? slice.lastLogged.get(event.stream) : undefined;
      this.keptChars += lastLogged?.length ?? 0;
      this.#faults.set(requestId, Object.assign(occurrence, { fault, requestId, lastLogged }));
    } else if (known.fault === "runtime_error" && fault !== "runtime_error") {
      // The other line may know why the runtime ended.
      Object.assign(known, { fault, problem: this.#shared(problem) });
    }
  }

  /** A panic and the `Runtime.ExitError` just after it are one failure, which the panic names. */
  #errorBehind(fault: PlatformFault, { stream, timestamp }: LogEvent): Occurrence | undefined {
    const error = fault === "runtime_error" ? this.#lastErrors.get(stream) : undefined;
    this.#lastErrors.delete(stream);
    return error && Math.abs(timestamp - error.time) <= LONGEST_RECORD_GAP_MS ? error : undefined;
  }

  /** Keeps the earliest example, so that the result does not depend on the order of replies. */
  #shared(problem: Problem): Problem {
    const { level, title, isTemplate, example } = problem;
    const key = `${level} ${isTemplate ? title : title.replace(NUMBERS, "0") + codesIn(title).join()}`;
    const known = this.#problems.get(key);
    if (!known) {
      this.#problems.set(key, problem);
      this.keptChars += key.length + example.message.length;
      return problem;
    }
    if (example.timestamp >= known.example.timestamp) return known;
    this.keptChars += example.message.length - known.example.message.length;
    return Object.assign(known, problem);
  }
}

function platformProblem(title: string, example: LogEvent): Problem {
  return { level: "error", title, isTemplate: true, example };
}

/** The status and error codes in a title, such as `status 503`. Other numbers are only values. */
export function codesIn(title: string): string[] {
  return title.match(CODE) ?? [];
}

/** How many events some sightings stand for. */
export function estimateOf(sightings: readonly Sighting[]): number {
  return Math.round(sumBy(sightings, ({ slice }) => slice.weight));
}
