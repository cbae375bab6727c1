// What search_logs reads beside its matches: the rest of their records, or their neighbours.
import {
  type LogEvent,
  type LogsClient,
  logEventPages,
  parseLogGroups,
  readSurroundingLines,
} from "@faultline-mcp/aws";
import { functionOfStream, joinMessages, parsePlatformLine } from "@faultline-mcp/aws/internal";
import { isTraceLine, joinRecords, LONGEST_RECORD_GAP_MS, readLogLine } from "@faultline-mcp/clues";
import { attempt, type Call, type Failure, type TimeRange } from "@faultline-mcp/core";
import { MINUTE } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import { toEventData, toLineData } from "../event.ts";
import type { Match } from "./result.ts";
import { requestIdIn } from "./trail.ts";

/** A few seconds of one stream, read with one request, and the matches in them. */
interface Stretch {
  range: TimeRange;
  matches: [LogEvent, ...LogEvent[]];
}

/** AWS allows five requests a second. */
const MAX_STRETCHES = 15;
const TOO_MANY: Failure = {
  kind: "invalid_input",
  message: `Only the newest ${MAX_STRETCHES} are read. For the others, search with limit ${MAX_STRETCHES} and page on.`,
};

/** Each match as its whole record, such as a stack trace with an event for each line, and each record once. */
export async function toWholeRecords(
  logs: LogsClient,
  call: Call,
  events: readonly LogEvent[],
): Promise<Match[]> {
  const matches = new Map(events.map((event): [LogEvent, Match] => [event, toEventData(event)]));
  const complete = async (stretch: Stretch, index: number): Promise<void> => {
    const read =
      index < MAX_STRETCHES ? await attempt(() => readStretch(logs, call, stretch)) : undefined;
    if (!read?.ok) {
      const record_failure = read?.failure ?? TOO_MANY;
      for (const event of stretch.matches)
        matches.set(event, { ...toEventData(event), record_failure });
      return;
    }
    for (const { events: whole } of joinRecords(read.value)) {
      if (whole.length === 1) continue;
      const ids = new Set(whole.map(({ id }) => id));
      // The newest match stands for the record, since a later page resumes from a match.
      const [newest, ...others] = stretch.matches.filter(({ id }) => ids.has(id));
      if (newest) matches.set(newest, toRecordMatch(newest, whole));
      for (const other of others) matches.delete(other);
    }
  };
  await Promise.all(stretchesAround(events.filter(mayBePartOfRecord)).map(complete));
  return [...matches.values()];
}

function mayBePartOfRecord({ message }: LogEvent): boolean {
  const { level, text } = readLogLine(message);
  if (level === "info") return false;
  if (!level) return /^\s/.test(text) || isTraceLine(text);
  // A JSON logger keeps the trace in its event. A shipper's `{"log": …}` wraps a single line.
  return !message.startsWith("{") || message.includes('"log":');
}

/** `events` are newest first, and so are the stretches. */
function stretchesAround(events: readonly LogEvent[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const event of events) {
    const { group, stream, timestamp } = event;
    const start = Math.max(0, timestamp - LONGEST_RECORD_GAP_MS);
    const near = stretches.find(
      ({ range, matches: [first] }) =>
        first.group === group && first.stream === stream && timestamp >= range.start,
    );
    if (near) {
      near.range.start = start;
      near.matches.push(event);
    } else {
      stretches.push({
        range: { start, end: timestamp + LONGEST_RECORD_GAP_MS },
        matches: [event],
      });
    }
  }
  return stretches;
}

async function readStretch(
  logs: LogsClient,
  call: Call,
  { range, matches: [{ group: label, stream }] }: Stretch,
): Promise<LogEvent[]> {
  const [group] = parseLogGroups(label);
  const events: LogEvent[] = [];
  for await (const page of logEventPages(logs, call, { group, stream, range }))
    events.push(...page.events);
  return events;
}

function toRecordMatch(match: LogEvent, events: readonly [LogEvent, ...LogEvent[]]): Match {
  const [first, last = first] = [events[0], events.at(-1)];
  return {
    ...toEventData({ ...match, message: joinMessages(events) }),
    record: {
      events: events.length,
      start: toLineData(first).timestamp,
      end: toLineData(last).timestamp,
    },
  };
}

export async function withNeighbours(
  logs: LogsClient,
  call: Call,
  event: LogEvent,
  lines: number,
): Promise<Match> {
  const match = toEventData(event);
  if (lines === 0) return match;
  const [group] = parseLogGroups(event.group);
  const around = await attempt(() => readSurroundingLines(logs, call, group, event, lines));
  if (!around.ok) return { ...match, context_failure: around.failure };
  const { before, after } = around.value;
  return { ...match, before: before.map(toLineData), after: after.map(toLineData) };
}

const MAX_INVOCATIONS = 3;
const LONGEST_INVOCATION_MS = 15 * MINUTE;

/** What a function prints has no request id. The newest such match of a few groups gains it. */
export async function withRequestIds(
  logs: LogsClient,
  call: Call,
  matches: readonly Match[],
): Promise<Match[]> {
  const unnamed = uniqBy(matches, ({ log_group }) => log_group)
    .filter(
      ({ log_group: group, log_stream: stream }) => functionOfStream({ group, stream }).version,
    )
    .filter((match) => !requestIdIn(match))
    .slice(0, MAX_INVOCATIONS);
  return Promise.all(
    matches.map(async (match) => {
      if (!unnamed.includes(match)) return match;
      const found = await attempt(() => readNextReport(logs, call, match));
      return found.ok ? { ...match, request_id: found.value } : match;
    }),
  );
}

/** A stream runs one invocation at a time, so a line belongs to its next REPORT. */
async function readNextReport(
  logs: LogsClient,
  call: Call,
  { log_group, log_stream: stream, timestamp }: Match,
): Promise<string | undefined> {
  const [group] = parseLogGroups(log_group);
  const start = Date.parse(timestamp);
  const range = { start, end: start + LONGEST_INVOCATION_MS };
  const query = { group, stream, range, filterPattern: '?"REPORT RequestId" ?"platform.report"' };
  for await (const { events } of logEventPages(logs, call, query, { pageSize: 10 })) {
    for (const { message } of events) {
      const line = parsePlatformLine(message);
      if (line?.type === "report") return line.requestId;
    }
  }
  return undefined;
}
