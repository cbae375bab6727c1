import type { LambdaMetrics, LogEvent, PlatformFault, PlatformLine } from "@faultline-mcp/aws";
import { SECOND } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { codesIn, type Problem } from "./problem.ts";

/** A part of a window. Each event read in it stands for `weight` events. */
export interface WeightedSlice {
  weight: number;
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
}

export interface Report extends Sighting {
  requestId: string;
  metrics: LambdaMetrics;
}

const NUMBERS = /\b(?=[a-f]*\d)[\da-f]+\b|\b\d+/g;
/** Lambda may report one failure on two lines. A retry with the same id comes much later. */
const SAME_FAULT_MS = 10 * SECOND;
const FAULT_TITLES: Record<PlatformFault, string> = {
  timeout: "Lambda invocation timed out",
  out_of_memory: "Lambda ran out of memory",
  runtime_error: "Lambda runtime failed",
};

/** What is kept of a window's events: a small entry for each problem, and one text for each kind. */
export class Tally {
  readonly occurrences: Occurrence[] = [];
  readonly reports: Report[] = [];
  keptChars = 0;
  readonly #problems = new Map<string, Problem>();
  readonly #faults = new Map<string, Occurrence>();

  addProblem(problem: Problem, slice: WeightedSlice): Occurrence {
    const { timestamp: time, stream } = problem.example;
    const occurrence = { time, stream, slice, problem: this.#shared(problem) };
    this.occurrences.push(occurrence);
    return occurrence;
  }

  addPlatformLine(line: PlatformLine, event: LogEvent, slice: WeightedSlice): void {
    if (line.type === "report") {
      const { requestId, metrics } = line;
      this.reports.push({ time: event.timestamp, stream: event.stream, slice, requestId, metrics });
    }
    if (!("fault" in line) || !line.fault) return;
    if (line.type === "init_report") {
      this.addProblem(platformProblem(`${FAULT_TITLES[line.fault]} during init`, event), slice);
    } else {
      this.#addFault(line.fault, line.requestId, event, slice);
    }
  }

  #addFault(fault: PlatformFault, requestId: string, event: LogEvent, slice: WeightedSlice): void {
    const problem = platformProblem(FAULT_TITLES[fault], event);
    const known = this.#faults.get(requestId);
    if (!known || Math.abs(known.time - event.timestamp) > SAME_FAULT_MS) {
      const occurrence = Object.assign(this.addProblem(problem, slice), { fault, requestId });
      this.#faults.set(requestId, occurrence);
    } else if (known.fault === "runtime_error") {
      // The other line may know why the runtime ended.
      Object.assign(known, { fault, problem: this.#shared(problem) });
    }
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

/** How many events some sightings stand for. */
export function estimateOf(sightings: readonly Sighting[]): number {
  return Math.round(sumBy(sightings, ({ slice }) => slice.weight));
}
