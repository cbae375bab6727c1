import { type Call, paginate, type TimeRange } from "@faultline-mcp/core";
import { MINUTE } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { groupInput, type LogGroupRef, logGroupLabel } from "./groups.ts";
import type { LogsClient } from "./service.ts";

export interface LogLine {
  /** Epoch milliseconds. */
  timestamp: number;
  message: string;
}

export interface LogEvent extends LogLine {
  id: string;
  group: string;
  stream: string;
}

export interface EventQuery {
  group: LogGroupRef;
  /** Both ends are included. */
  range: TimeRange;
  /** In CloudWatch's syntax. `literalPattern` makes one from plain text. */
  filterPattern?: string;
  /** One stream, or all with a prefix; not both. */
  stream?: string;
  streamPrefix?: string;
}

export interface EventPage {
  events: LogEvent[];
  next?: string;
}

/** The latest time that a Date can hold. */
const MAX_TIME = 8.64e15;

const logLine = z.object({
  timestamp: z.number().min(0).max(MAX_TIME),
  message: z.string().default(""),
});

const filterReply = z.object({
  events: z.array(logLine.extend({ eventId: z.string(), logStreamName: z.string() })),
  nextToken: z.string().optional(),
});

/** A pattern has at most 1,024 characters. */
const LONGEST_PHRASE = 500;

/**
 * A pattern that every event with this text matches: its longest phrase that needs no escape, in
 * quotes. Emulators misread escapes and find nothing. Check the events for the whole text.
 */
export function literalPattern(text: string): string | undefined {
  const [longest = ""] = text.split(/["\\\p{Cc}]/u).sort((a, b) => b.length - a.length);
  const phrase = longest.slice(0, LONGEST_PHRASE).replace(/[\ud800-\udbff]$/, "");
  return phrase.trim() ? `"${phrase}"` : undefined;
}

/** Pages of events, oldest first unless asked otherwise. An empty page is not the end. */
export function logEventPages(
  logs: LogsClient,
  call: Call,
  { group, range, filterPattern, stream, streamPrefix }: EventQuery,
  { pageSize, newestFirst }: { pageSize?: number; newestFirst?: boolean } = {},
): AsyncGenerator<EventPage, void> {
  const input = {
    ...groupInput(group),
    startTime: range.start,
    endTime: range.end,
    filterPattern,
    logStreamNames: stream && [stream],
    logStreamNamePrefix: streamPrefix,
    limit: pageSize,
    startFromHead: newestFirst ? false : undefined,
    // AWS always interleaves streams. Emulators still need to be asked.
    interleaved: true,
  };
  return paginate(logs.source, async (nextToken) => {
    const reply = await logs.send(call, "FilterLogEvents", { ...input, nextToken }, filterReply);
    const events = reply.events.map(({ eventId, logStreamName, ...line }) => ({
      ...line,
      id: eventId,
      group: logGroupLabel(group),
      stream: logStreamName,
    }));
    return { events, next: reply.nextToken };
  });
}

/** The text of a record whose lines are separate events. */
export function joinMessages(events: readonly LogLine[]): string {
  return events.map(({ message }) => message.trimEnd()).join("\n");
}

export type EventPosition = Pick<LogEvent, "timestamp" | "id" | "group">;

/** A total order, so that paging neither loses nor repeats events of the same millisecond. */
export function compareNewestFirst(a: EventPosition, b: EventPosition): number {
  // An id is a decimal number too long for a double, and grows within a stream.
  const byId = b.id.length - a.id.length || compareText(b.id, a.id);
  return b.timestamp - a.timestamp || byId || compareText(a.group, b.group);
}

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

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
const NEIGHBOURHOOD_MS = 90 * MINUTE;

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
