import type { Failure, TimeRange } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import { type ReadInvocation, readAround, requireEvents, sidesOf } from "./around.ts";
import { hasFailed, isFailureLine, type LambdaInvocation, toInvocation } from "./invocation.ts";
import { parsePlatformLine } from "./platform.ts";
import { UNHANDLED_PHRASES } from "./runtime-lines.ts";
import type { EventSource } from "./source.ts";
import { requestIdOf, splitIntoRuns } from "./split.ts";

/** An invocation known only by the lines that frame it or tell of a failure. */
export type LambdaSummary = Omit<LambdaInvocation, "lines" | "errorLines">;

export interface TimeMatch {
  invocation?: ReadInvocation;
  /** False when none ran then, and this one is merely the nearest. */
  isDuring: boolean;
  overlapping: LambdaSummary[];
  /** False when the group is too busy, or the reading failed, for all that ran then to be known. */
  isWhole: boolean;
  failure?: Failure;
}

const FAULT_PHRASES = ["Status: ", "timeout", "timed out", "exited", "Runtime."];
const FAILURE_PHRASES = [...FAULT_PHRASES, ...UNHANDLED_PHRASES];
const OUTLINE_PHRASES = ["RequestId: ", "platform.", ...FAILURE_PHRASES];
const MAX_OUTLINE_LINES = 5000;

/** Among the invocations that ran during a range, a failed one, and else the best fit. */
export async function findByTime(
  source: EventSource,
  during: TimeRange,
  now: number,
): Promise<TimeMatch> {
  const [earlier, later] = sidesOf(during.start, during.end);
  const outline = { phrases: OUTLINE_PHRASES, keep: isOutline, limit: MAX_OUTLINE_LINES };
  const slices = await Promise.all([
    source({ ...outline, range: earlier, from: "newest" }),
    source({ ...outline, range: later, from: "oldest" }),
  ]);
  requireEvents(...slices);
  const [before, after] = slices;
  const all = invocationsIn([...before.events, ...after.events], after.isWhole ? now : undefined);
  const gap = (each: LambdaInvocation): number => distance(each, during);
  const ranThen = all.filter((each) => gap(each) === 0);
  const offset = ({ start }: LambdaInvocation): number => Math.abs(start - during.start);
  ranThen.sort((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)) || offset(a) - offset(b));
  const [best = all.sort((a, b) => gap(a) - gap(b))[0], ...overlapping] = ranThen;
  const line = best?.lines.at(-1);
  return {
    invocation: line && (await readAround(source, line, now)),
    isDuring: ranThen.length > 0,
    overlapping,
    isWhole: before.isWhole && after.isWhole,
    failure: before.failure ?? after.failure,
  };
}

/** How far an invocation is from a range. One with no REPORT counts as going on, unless cut off. */
export function distance(invocation: LambdaInvocation, range: TimeRange): number {
  const { start, end, outcome, lines } = invocation;
  const isOver = outcome === "cut_off" || hasFailed(invocation);
  const last = end ?? (isOver ? lines.at(-1)?.timestamp : undefined) ?? Infinity;
  // A request waits for the init of a cold start.
  const first = start - (invocation.metrics.initDurationMs ?? 0);
  return Math.max(0, first - range.end, range.start - last);
}

function isOutline({ message }: LogEvent): boolean {
  return parsePlatformLine(message) !== undefined || isFailureLine(message);
}

function invocationsIn(events: LogEvent[], readUntil: number | undefined): LambdaInvocation[] {
  return groupBy(events, ({ stream }) => stream)
    .flatMap(splitIntoRuns)
    .map((run) => toInvocation(run, readUntil));
}

export async function findLatestFailure(
  source: EventSource,
  range: TimeRange,
  now: number,
): Promise<ReadInvocation | undefined> {
  const keep = ({ message }: LogEvent): boolean => isFailureLine(message);
  let { end } = range;
  // An init can fail with no request waiting for it, or succeed at its second try.
  while (end >= range.start) {
    const query = { range: { ...range, end }, phrases: FAILURE_PHRASES, keep };
    const found = await source({ ...query, from: "newest", limit: 1 });
    requireEvents(found);
    const [line] = found.events;
    if (!line) break;
    const invocation = await readAround(source, line, now);
    if (invocation && hasFailed(invocation)) return invocation;
    end = line.timestamp - 1;
  }
  return undefined;
}

export async function findLatest(
  source: EventSource,
  range: TimeRange,
  now: number,
): Promise<ReadInvocation | undefined> {
  const keep = ({ message }: LogEvent): boolean => requestIdOf(message) !== undefined;
  const phrases = ["RequestId", "requestId", "request_id"];
  const found = await source({ range, phrases, keep, from: "newest", limit: 1 });
  requireEvents(found);
  const [line] = found.events;
  return line && readAround(source, line, now);
}
