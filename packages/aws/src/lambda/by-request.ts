import { attempt, type Failure, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import type { LogEvent } from "../logs/events.ts";
import { isSameEvent, type ReadInvocation, readAround, requireEvents } from "./around.ts";
import { LONGEST_RUN_MS } from "./invocation.ts";
import type { EventSource, Slice } from "./source.ts";
import { requestIdOf } from "./split.ts";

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
): Promise<{ invocation?: ReadInvocation; marks?: Slice }> {
  const query = { range, phrases: [requestId], keep: isAbout(requestId) };
  const found = await source({ ...query, from: "newest", limit: 1 });
  requireEvents(found);
  const [line] = found.events;
  if (!line) return {};
  const [invocation, marks] = await Promise.all([
    readAround(source, line, now),
    findMarks(source, requestId, [line], line.timestamp),
  ]);
  return invocation?.requestId === requestId ? { invocation, marks } : {};
}

/** Lines that mark the attempts at a request, given some lines of one that ran at `time`. */
function findMarks(
  source: EventSource,
  requestId: string,
  lines: readonly Pick<LogEvent, "message">[],
  time: number,
): Promise<Slice> {
  // In the text format, this phrase spares us every line that the function stamped.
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
  marks?: Slice,
): Promise<Attempts> {
  const { requestId } = known;
  const found = marks ?? (await findMarks(source, requestId, known.lines, known.start));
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
