import { attempt, type Failure, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { groupBy, MINUTE } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import {
  type FunctionLog,
  isSameEvent,
  type ReadInvocation,
  rangesAround,
  readAround,
  requireEvents,
} from "./around.ts";
import {
  type Horizon,
  hasFailed,
  isFailureLine,
  type LambdaInvocation,
  toInvocation,
} from "./invocation.ts";
import { parsePlatformLine } from "./platform.ts";
import { mayStartException, UNHANDLED_PHRASES } from "./runtime-lines.ts";
import type { EventsRead } from "./source.ts";
import { requestIdOf, splitIntoRuns } from "./split.ts";

export interface Attempts {
  /** Oldest first. */
  attempts: ReadInvocation[];
  /** Why there may be more. */
  failure?: Failure;
}

const MAX_ATTEMPTS = 10;
const MAX_LINES_WITH_ID = 50_000;

/** The latest attempt at a request. The lines of its other attempts are sought meanwhile. */
export async function findByRequestId(
  log: FunctionLog,
  requestId: string,
  range: TimeRange,
): Promise<{ invocation?: ReadInvocation; attemptLines?: EventsRead }> {
  const query = { range, phrases: [requestId], keep: isAbout(requestId) };
  const found = await log.read({ ...query, from: "newest", limit: 1 });
  requireEvents(found);
  const [line] = found.events;
  if (!line) return {};
  const [invocation, attemptLines] = await Promise.all([
    readAround(log, line),
    findLinesOfAttempts(log, requestId, [line], line.timestamp),
  ]);
  return invocation?.requestId === requestId ? { invocation, attemptLines } : {};
}

/** Lines that mark the attempts at a request, given some lines of one that ran at `time`. */
function findLinesOfAttempts(
  log: FunctionLog,
  requestId: string,
  lines: readonly Pick<LogEvent, "message">[],
  time: number,
): Promise<EventsRead> {
  // In the text format, `RequestId: ID` finds only START, END and REPORT, not every line with the id.
  const label = `RequestId: ${requestId}`;
  const isText = lines.some(({ message }) => message.startsWith(`REPORT ${label}`));
  const span = log.retrySpanMs;
  return log.read({
    range: { start: Math.max(0, time - log.longestRunMs - span), end: time + span },
    from: "oldest",
    limit: MAX_LINES_WITH_ID,
    phrases: [isText ? label : requestId],
    keep: isAbout(requestId),
  });
}

/** Every attempt at the request of a known invocation, that one included. */
export async function readAttempts(
  log: FunctionLog,
  known: ReadInvocation,
  attemptLines?: EventsRead,
): Promise<Attempts> {
  const { requestId } = known;
  const found =
    attemptLines ?? (await findLinesOfAttempts(log, requestId, known.lines, known.start));
  const attempts = [known];
  let unplaced = found.events.filter((line) => !isPartOf(known, line));
  const read = await attempt(async () => {
    for (let tries = 1; tries < MAX_ATTEMPTS; tries++) {
      const line = unplaced.pop();
      if (!line) return;
      const other = await readAround(log, line);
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
const SAME_INCIDENT_MS = 10 * MINUTE;
const MAX_ERROR_LINES = 200;
/** Each invocation costs two requests, and AWS allows five a second. */
const MAX_CHECKED = 10;

/** Among the invocations that ran during a range, a failed one, and else the best fit. */
export async function findByTime(log: FunctionLog, during: TimeRange): Promise<TimeMatch> {
  const [earlier, later] = rangesAround(during, log.longestRunMs);
  const outline = { phrases: OUTLINE_PHRASES, keep: isOutline, limit: MAX_OUTLINE_LINES };
  const slices = await Promise.all([
    log.read({ ...outline, range: earlier, from: "newest" }),
    log.read({ ...outline, range: later, from: "oldest" }),
  ]);
  requireEvents(...slices);
  const [before, after] = slices;
  const all = invocationsIn([...before.events, ...after.events], {
    readUntil: after.isWhole ? log.now : undefined,
    longestRunMs: log.longestRunMs,
  });
  const gap = (each: LambdaInvocation): number => distance(each, during);
  const ranThen = all.filter((each) => gap(each) === 0);
  const offset = ({ start }: LambdaInvocation): number => Math.abs(start - during.start);
  ranThen.sort((a, b) => suspicionOf(b) - suspicionOf(a) || offset(a) - offset(b));
  const [best = all.sort((a, b) => gap(a) - gap(b))[0], ...overlapping] = ranThen;
  const line = best?.lines.at(-1);
  return {
    invocation: line && (await readAround(log, line)),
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
  return (
    parsePlatformLine(message) !== undefined || isFailureLine(message) || mayStartException(message)
  );
}

function suspicionOf(invocation: LambdaInvocation): number {
  return hasFailed(invocation) ? 2 : Number(invocation.outcome === "possible_exception");
}

function invocationsIn(events: LogEvent[], horizon: Horizon): LambdaInvocation[] {
  return groupBy(events, ({ stream }) => stream)
    .flatMap(splitIntoRuns)
    .map((run) => toInvocation(run, horizon));
}

export interface LatestFailure {
  invocation?: ReadInvocation;
  /** Why a later invocation may have failed unseen. */
  failure?: Failure;
}

/** A certain failure is preferred to a possible one, unless it is too old to be the same incident. */
export async function findLatestFailure(
  log: FunctionLog,
  range: TimeRange,
): Promise<LatestFailure> {
  const certain = await findReportedFailure(log, range);
  const start = certain ? (certain.end ?? certain.start) + SAME_INCIDENT_MS : range.start;
  const later = start <= range.end ? await findFinalException(log, { ...range, start }) : {};
  return { ...later, invocation: later.invocation ?? certain };
}

/** Finds an exception that no one line marks as unhandled, by reading how its invocation ended. */
async function findFinalException(log: FunctionLog, range: TimeRange): Promise<LatestFailure> {
  const keep = ({ message }: LogEvent): boolean =>
    !parsePlatformLine(message) && mayStartException(message);
  const query = { range, phrases: [...UNHANDLED_PHRASES, "ERROR", "fail"], keep };
  const found = await log.read({ ...query, from: "newest", limit: MAX_ERROR_LINES });
  let unchecked = found.events;
  const search = await attempt(async () => {
    for (let checked = 0; checked < MAX_CHECKED; checked++) {
      const line = unchecked.pop();
      if (!line) break;
      const invocation = await readAround(log, line);
      if (invocation && suspicionOf(invocation) > 0) return invocation;
      unchecked = unchecked.filter((each) => !invocation || !isPartOf(invocation, each));
    }
    return undefined;
  });
  if (!search.ok) return { failure: search.failure };
  if (search.value) return { invocation: search.value };
  if (found.isWhole && unchecked.length === 0) return {};
  const message =
    "The latest ones that logged an error ran to their end, and earlier ones were not read. Give time, or use analyze_log_group.";
  return { failure: found.failure ?? { kind: "invalid_input", message } };
}

async function findReportedFailure(
  log: FunctionLog,
  range: TimeRange,
): Promise<ReadInvocation | undefined> {
  const keep = ({ message }: LogEvent): boolean => isFailureLine(message);
  let { end } = range;
  // An init can fail with no request waiting for it, or succeed at its second try.
  while (end >= range.start) {
    const query = { range: { ...range, end }, phrases: FAILURE_PHRASES, keep };
    const found = await log.read({ ...query, from: "newest", limit: 1 });
    requireEvents(found);
    const [line] = found.events;
    if (!line) break;
    const invocation = await readAround(log, line);
    if (invocation && hasFailed(invocation)) return invocation;
    end = line.timestamp - 1;
  }
  return undefined;
}

export async function findLatest(
  log: FunctionLog,
  range: TimeRange,
): Promise<ReadInvocation | undefined> {
  const keep = ({ message }: LogEvent): boolean => requestIdOf(message) !== undefined;
  const phrases = ["RequestId", "requestId", "request_id"];
  const found = await log.read({ range, phrases, keep, from: "newest", limit: 1 });
  requireEvents(found);
  const [line] = found.events;
  return line && readAround(log, line);
}
