import { attempt, type Failure, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { groupBy, HOUR } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import {
  isSameEvent,
  type ReadInvocation,
  rangesAround,
  readAround,
  requireEvents,
} from "./around.ts";
import {
  hasFailed,
  isFailureLine,
  type LambdaInvocation,
  LONGEST_RUN_MS,
  toInvocation,
} from "./invocation.ts";
import { parsePlatformLine } from "./platform.ts";
import { UNHANDLED_PHRASES } from "./runtime-lines.ts";
import type { EventSource, EventsRead } from "./source.ts";
import { requestIdOf, splitIntoRuns } from "./split.ts";

export interface Attempts {
  /** Oldest first. */
  attempts: ReadInvocation[];
  /** Why there may be more. */
  failure?: Failure;
}

/** Lambda retries twice, after one minute and after two, and each attempt can take fifteen. */
export const LAMBDA_RETRY_SPAN_MS = HOUR;
const MAX_ATTEMPTS = 10;
const MAX_LINES_WITH_ID = 50_000;

/** The latest attempt at a request. The lines of its other attempts are sought meanwhile. */
export async function findByRequestId(
  source: EventSource,
  requestId: string,
  range: TimeRange,
  now: number,
): Promise<{ invocation?: ReadInvocation; attemptLines?: EventsRead }> {
  const query = { range, phrases: [requestId], keep: isAbout(requestId) };
  const found = await source({ ...query, from: "newest", limit: 1 });
  requireEvents(found);
  const [line] = found.events;
  if (!line) return {};
  const [invocation, attemptLines] = await Promise.all([
    readAround(source, line, now),
    findLinesOfAttempts(source, requestId, [line], line.timestamp),
  ]);
  return invocation?.requestId === requestId ? { invocation, attemptLines } : {};
}

/** Lines that mark the attempts at a request, given some lines of one that ran at `time`. */
function findLinesOfAttempts(
  source: EventSource,
  requestId: string,
  lines: readonly Pick<LogEvent, "message">[],
  time: number,
): Promise<EventsRead> {
  // In the text format, `RequestId: ID` finds only START, END and REPORT, not every line with the id.
  const label = `RequestId: ${requestId}`;
  const isText = lines.some(({ message }) => message.startsWith(`REPORT ${label}`));
  const start = Math.max(0, time - LONGEST_RUN_MS - LAMBDA_RETRY_SPAN_MS);
  return source({
    range: { start, end: time + LAMBDA_RETRY_SPAN_MS },
    from: "oldest",
    limit: MAX_LINES_WITH_ID,
    phrases: [isText ? label : requestId],
    keep: isAbout(requestId),
  });
}

/** Every attempt at the request of a known invocation, that one included. */
export async function readAttempts(
  source: EventSource,
  known: ReadInvocation,
  now: number,
  attemptLines?: EventsRead,
): Promise<Attempts> {
  const { requestId } = known;
  const found =
    attemptLines ?? (await findLinesOfAttempts(source, requestId, known.lines, known.start));
  const attempts = [known];
  let unplaced = found.events.filter((line) => !isPartOf(known, line));
  const read = await attempt(async () => {
    for (let tries = 1; tries < MAX_ATTEMPTS; tries++) {
      const line = unplaced.pop();
      if (!line) return;
      const other = await readAround(source, line, now);
      if (other?.requestId === requestId) attempts.push(other);
      unplaced = unplaced.filter((each) => !other || !isPartOf(other, each));
    }
    if (unplaced.length === 0) return;
    throw new FaultlineError(
      "invalid_input",
      `It has more than the ${MAX_ATTEMPTS} attempts that are read.`,
    );
  });
  attempts.sort((a, b) => a.start - b.start);
  return { attempts, failure: read.ok ? found.failure : read.failure };
}

function isAbout(requestId: string): (event: LogEvent) => boolean {
  return ({ message }) => message.includes(requestId) && requestIdOf(message) === requestId;
}

/** By time as well, since the lines of a very long invocation are not all read. */
function isPartOf({ stream, start, end, lines }: ReadInvocation, line: LogEvent): boolean {
  if (line.stream !== stream) return false;
  const isDuring =
    line.timestamp >= start && line.timestamp <= (end ?? lines.at(-1)?.timestamp ?? start);
  return isDuring || lines.some((each) => isSameEvent(each, line));
}

/** An invocation of which only START, END, REPORT and any failure were read. */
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
  const [earlier, later] = rangesAround(during.start, during.end);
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
