import type { Failure, TimeRange } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import { type LambdaInvocation, LONGEST_RUN_MS, toInvocation } from "./invocation.ts";
import { parsePlatformLine } from "./platform.ts";
import type { EventSource, EventsRead } from "./source.ts";
import { type Run, splitIntoRuns } from "./split.ts";

export interface ReadInvocation extends LambdaInvocation {
  /** Set when its first or last lines were not read, for their number or for a failure. */
  unread?: { earlier: boolean; later: boolean; failure?: Failure };
}

/** One function's log, as a call reads it. */
export interface FunctionLog {
  read: EventSource;
  now: number;
  /** Going by the function's timeout today. An older run may have been longer. */
  longestRunMs: number;
  /** How far from one attempt at a request the others are sought. */
  retrySpanMs: number;
}

/** Lines on each side. Most invocations fit in the first reading. */
const FIRST_LIMIT = 1000;
const MAX_LINES = 50_000;

/** The stretch before a time, and the stretch after it, in which a run at that time can lie. */
export function rangesAround(
  { start, end }: TimeRange,
  longestRunMs: number,
): [TimeRange, TimeRange] {
  return [
    { start: Math.max(0, start - longestRunMs), end: start },
    { start: start + 1, end: end + longestRunMs },
  ];
}

/** Throws the failure of a reading that brought nothing, so that it cannot pass for "none". */
export function requireEvents(...slices: EventsRead[]): void {
  const failure = slices.find((slice) => slice.failure)?.failure;
  if (failure && slices.every(({ events }) => events.length === 0)) {
    throw toError(failure);
  }
}

/** The invocation that a line is part of, read outwards from that line in its stream. */
export async function readAround(
  log: FunctionLog,
  anchor: LogEvent,
): Promise<ReadInvocation | undefined> {
  const usual = await readWithin(log, anchor, log.longestRunMs);
  const isFramed =
    usual?.end !== undefined &&
    usual.lines.some(({ message }) => parsePlatformLine(message)?.type === "start");
  // Without its START or REPORT, it may have run before the timeout was lowered.
  const mayBeLonger = usual && !isFramed && !usual.unread && log.longestRunMs < LONGEST_RUN_MS;
  return mayBeLonger ? readWithin(log, anchor, LONGEST_RUN_MS) : usual;
}

async function readWithin(
  { read: source, now, longestRunMs }: FunctionLog,
  anchor: LogEvent,
  reachMs: number,
): Promise<ReadInvocation | undefined> {
  const { stream, timestamp } = anchor;
  const [earlier, later] = rangesAround({ start: timestamp, end: timestamp }, reachMs);
  const readBefore = (limit: number): Promise<EventsRead> =>
    source({ stream, range: earlier, from: "newest", limit });
  const readAfter = (limit: number): Promise<EventsRead> =>
    source({ stream, range: later, from: "oldest", limit });

  let [before, after] = await Promise.all([readBefore(FIRST_LIMIT), readAfter(FIRST_LIMIT)]);
  requireEvents(before);
  let found = runWith(anchor, before, after);
  if (found.earlier || found.later) {
    [before, after] = await Promise.all([
      found.earlier ? readFurther(before, readBefore) : before,
      found.later ? readFurther(after, readAfter) : after,
    ]);
    found = runWith(anchor, before, after);
  }
  const { run, ...missing } = found;
  if (!run) {
    const failure = before.failure ?? after.failure;
    if (failure) throw toError(failure);
    return undefined;
  }
  const invocation = toInvocation(run, {
    readUntil: missing.later ? undefined : now,
    longestRunMs,
  });
  if (!missing.earlier && !missing.later) return invocation;
  return { ...invocation, unread: { ...missing, failure: before.failure ?? after.failure } };
}

async function readFurther(
  known: EventsRead,
  read: (limit: number) => Promise<EventsRead>,
): Promise<EventsRead> {
  if (known.failure) return known;
  const more = await read(MAX_LINES);
  return more.events.length >= known.events.length ? more : { ...known, failure: more.failure };
}

/** The anchor's run, and on which sides it may go on beyond what was read. */
function runWith(
  anchor: LogEvent,
  before: EventsRead,
  after: EventsRead,
): { run?: Run; earlier: boolean; later: boolean } {
  const runs = splitIntoRuns([...before.events, ...after.events]);
  const run = runs.find(({ lines }) => lines.some(({ event }) => isSameEvent(event, anchor)));
  const hasBeginning = run?.start && run !== runs[0];
  return { run, earlier: !before.isWhole && !hasBeginning, later: !after.isWhole && !run?.report };
}

/** Not by id, because Logs Insights does not promise an event the same pointer in two queries. */
export function isSameEvent(a: LogEvent, b: LogEvent): boolean {
  return a.timestamp === b.timestamp && a.stream === b.stream && a.message === b.message;
}
