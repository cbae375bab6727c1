import type { LogEvent } from "../logs/events.ts";
import { type PlatformLine, parsePlatformLine } from "./platform.ts";
import { stampedRequestId } from "./runtime-lines.ts";

export interface StreamLine {
  event: LogEvent;
  platform?: PlatformLine;
}

/** The lines of one run of a request, in order, from its init to its REPORT. */
export interface Run {
  requestId: string;
  lines: [StreamLine, ...StreamLine[]];
  start?: LogEvent;
  report?: LogEvent;
}

/** How long after its REPORT a stamped line is still that run's, and not a retry's. */
const LATE_LINE_MS = 1000;

/** The request that a line says it is about. One that it only mentions does not count. */
export function requestIdOf(
  message: string,
  platform = parsePlatformLine(message),
): string | undefined {
  if (!platform) return stampedRequestId(message);
  return "requestId" in platform ? platform.requestId : undefined;
}

/** Splits the events of one stream, oldest first, by their order: times are too coarse for it. */
export function splitIntoRuns(events: readonly LogEvent[]): Run[] {
  const splitter = new Splitter();
  for (const event of events) splitter.add({ event, platform: parsePlatformLine(event.message) });
  return splitter.runs;
}

class Splitter {
  readonly runs: Run[] = [];
  readonly #latestById = new Map<string, Run>();
  /** Lines since the last REPORT that belong to whatever runs next, such as those of an init. */
  #waiting: StreamLine[] = [];

  add(line: StreamLine): void {
    const { event, platform } = line;
    const requestId = requestIdOf(event.message, platform);
    let run =
      platform && requestId ? this.#framedBy(platform, requestId) : this.#writer(line, requestId);
    if (run) run.lines.push(line);
    else if (requestId) run = this.#open(requestId, line);
    else this.#waiting.push(line);
    if (run && platform?.type === "start") run.start = event;
    if (run && platform?.type === "report") run.report = event;
  }

  /** A retry has the same id, and may run in the same stream. */
  #framedBy({ type }: PlatformLine, requestId: string): Run | undefined {
    const known = this.#latestById.get(requestId);
    if (type === "start" && known?.start) return undefined;
    return type !== "fault" && known?.report ? undefined : known;
  }

  #writer({ event }: StreamLine, requestId: string | undefined): Run | undefined {
    const stamped = requestId === undefined ? undefined : this.#latestById.get(requestId);
    // On managed instances, several requests run in one stream at once.
    if (stamped && !stamped.report) return stamped;
    const last = this.runs.at(-1);
    // An id with no START, such as API Gateway's, is not a Lambda request's and starts no run.
    if (last && !last.report) return last.start || !requestId ? last : undefined;
    const sinceReport = event.timestamp - (stamped?.report?.timestamp ?? 0);
    return sinceReport <= LATE_LINE_MS ? stamped : undefined;
  }

  #open(requestId: string, line: StreamLine): Run {
    const run: Run = { requestId, lines: [line] };
    run.lines.unshift(...this.#waiting);
    this.#waiting = [];
    this.runs.push(run);
    this.#latestById.set(requestId, run);
    return run;
  }
}
