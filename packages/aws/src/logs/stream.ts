import { type Call, paginate, type TimeRange } from "@faultline-mcp/core";
import { MINUTE } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type LogEvent, type LogLine, logEventPages, logLine } from "./events.ts";
import { groupInput, type LogGroupRef } from "./groups.ts";
import type { LogsClient } from "./service.ts";

export interface TailQuery {
  group: LogGroupRef;
  stream: string;
  /** Both ends are included. */
  range: TimeRange;
  lines: number;
}

/** Lines of one stream, oldest first. */
export interface SurroundingLines {
  before: LogLine[];
  after: LogLine[];
}

const tailReply = z.object({ events: z.array(logLine), nextBackwardToken: z.string().optional() });

/** How far from an event its neighbours are sought: the longest that a Lambda can run. */
const NEIGHBOURHOOD_MS = 15 * MINUTE;

/** The last lines of one stream, oldest first. */
export async function readStreamTail(
  logs: LogsClient,
  call: Call,
  { group, stream, range, lines }: TailQuery,
): Promise<LogLine[]> {
  const input = {
    ...groupInput(group),
    logStreamName: stream,
    startTime: range.start,
    // This operation leaves out its end time, though emulators do not.
    endTime: range.end + 1,
    limit: lines,
  };
  const pages = paginate(logs.source, async (nextToken) => {
    const reply = await logs.send(call, "GetLogEvents", { ...input, nextToken }, tailReply);
    // At the start of the stream, the token that was sent comes back.
    const next = reply.nextBackwardToken === nextToken ? undefined : reply.nextBackwardToken;
    return { events: reply.events.filter(({ timestamp }) => timestamp <= range.end), next };
  });
  let tail: LogLine[] = [];
  for await (const { events } of pages) {
    tail = [...events, ...tail];
    if (tail.length >= lines) break;
  }
  return tail.slice(-lines);
}

/** Up to `lines` lines on each side of an event, in its own stream. */
export async function readSurroundingLines(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
  event: LogEvent,
  lines: number,
): Promise<SurroundingLines> {
  const { timestamp, stream } = event;
  const earlier = { start: Math.max(0, timestamp - NEIGHBOURHOOD_MS), end: timestamp - 1 };
  const [tail, { before, after }] = await Promise.all([
    readStreamTail(logs, call, { group, stream, range: earlier, lines }),
    readFromSameMillisecond(logs, call, group, event, lines),
  ]);
  return { before: [...tail, ...before].slice(-lines), after: after.slice(0, lines) };
}

/** Only this operation gives ids, which tell the event from others of the same millisecond. */
async function readFromSameMillisecond(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
  { timestamp, stream, id }: LogEvent,
  lines: number,
): Promise<SurroundingLines> {
  const range = { start: timestamp, end: timestamp + NEIGHBOURHOOD_MS };
  const found: SurroundingLines = { before: [], after: [] };
  let side = found.before;
  for await (const page of logEventPages(logs, call, { group, stream, range }, { pageSize: 200 })) {
    for (const event of page.events) {
      if (event.id === id || event.timestamp > timestamp) side = found.after;
      if (event.id !== id) side.push(event);
    }
    if (found.after.length >= lines) break;
  }
  return found;
}
