import { describeScan, describeTarget } from "@faultline-mcp/aws/internal";
import {
  abbreviate,
  again,
  type Blocks,
  type Continuation,
  cards,
  code,
  countOf,
  failed,
  formatTime,
  heading,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { formatRange, oneLine } from "@faultline-mcp/core/internal";
import { nameGroups } from "../client/groups.ts";
import { type EventData, indentMessage, type LineData, wholeEvent } from "../event.ts";
import { type Match, type SearchResult, searchCursor } from "./result.ts";

interface Asked {
  text?: string;
  filter_pattern?: string;
  log_stream_name_prefix?: string;
  cursor?: string;
}

export function renderSearch(result: SearchResult, asked: Asked): Blocks {
  const { events, stray_events: strays = [], next_cursor: cursor } = result;
  const paging = {
    noun: "events",
    resume: (event: EventData) => again({ cursor: cursorOf(event, result) }),
    more: cursor && again({ cursor }),
  };
  const contextFailure = events.find((event) => event.context_failure)?.context_failure;
  return [
    paragraph(summary(result, asked)),
    result.billed && paragraph(billingNote(result.billed)),
    result.partial && partial(partialReason(result.partial)),
    result.failed_log_groups?.map((failure) => failed(failure.log_group, failure)),
    contextFailure && failed("some surrounding lines", contextFailure),
    events.some((event) => event.before)
      ? cards(events, { ...paging, card: (event) => eventCard(event, result) })
      : quotedLines(events, { ...paging, ...eventLines(events, result) }),
    section(
      "Seen in the part that was not finished",
      quotedLines(strays, { noun: "events", ...eventLines(strays, result) }),
    ),
  ];
}

function summary(result: SearchResult, asked: Asked): string {
  const { events, log_groups: groups } = result;
  const conditions = [
    asked.text && ` containing ${code(abbreviate(asked.text, 200))}`,
    asked.filter_pattern && ` matching ${code(abbreviate(asked.filter_pattern, 200))}`,
    asked.log_stream_name_prefix &&
      ` from streams starting with ${code(asked.log_stream_name_prefix)}`,
  ].filter(Boolean);
  const place = `${nameGroups(groups)} (${describeTarget(result)}), ${formatRange(result.range)}`;
  const ending = events.length > 0 ? ", newest first." : ".";
  const isNone = events.length === 0 && !result.partial;
  const hint = isNone && (asked.text || asked.filter_pattern) ? " Matching is case-sensitive." : "";
  return `${amount(result, asked)}${conditions.join(",")} in ${place}${ending}${hint}`;
}

/** A number is given only when it is the total. */
function amount({ events, partial, next_cursor }: SearchResult, { cursor }: Asked): string {
  if (partial) return "Unfinished search for events";
  if (events.length === 0) return cursor ? "No more events" : "No events";
  if (cursor) return "More events";
  return next_cursor ? "The latest events" : countOf(events.length, "event");
}

function billingNote(billed: NonNullable<SearchResult["billed"]>): string {
  const guard =
    billed.estimate_basis === "stored_size"
      ? " AWS gave no estimate, so the cost guard used the stored size."
      : "";
  return (
    `**Billed:** Logs Insights scanned ${describeScan(billed.bytes_scanned)} to read Infrequent Access ` +
    `logs (${nameGroups(billed.log_groups)}). Each further page scans again.${guard}`
  );
}

function partialReason({ complete_from, message }: NonNullable<SearchResult["partial"]>): string {
  const covered = complete_from
    ? `The search is complete back to ${complete_from}.`
    : "No part of the range is complete: search a shorter one.";
  return `${covered} ${message}`;
}

function cursorOf(event: EventData, { range }: SearchResult): string {
  return searchCursor.encode({
    range: { start: Date.parse(range.start), end: Date.parse(range.end) },
    timestamp: Date.parse(event.timestamp),
    id: event.event_id,
    group: event.log_group,
  });
}

const MAX_EVENT_CHARS = 4000;

interface EventLines {
  maxItemChars: number;
  line(event: EventData, index: number): string;
  whole(event: EventData): Continuation;
}

/** One line for each event. A stream is named only where it changes, as `tail` names files. */
function eventLines(events: readonly EventData[], result: SearchResult): EventLines {
  return {
    maxItemChars: MAX_EVENT_CHARS,
    whole: (event) => wholeEvent(event, result),
    line(event, index) {
      const [source, previous] = [event, events[index - 1]].map(
        (each) => each && sourceOf(each, result),
      );
      return source === previous ? lineOf(event) : `==> ${source} <==\n${lineOf(event)}`;
    },
  };
}

/** An event between its neighbours. Each part is cut by itself, so they never crowd it out. */
function eventCard(event: Match, result: SearchResult): Blocks {
  const neighbours = (lines: LineData[] = []): Blocks =>
    quote(lines.map(lineOf).join("\n"), {
      madeFrom: lines,
      whole: wholeLines(lines, event, result),
    });
  return [
    heading(`${event.timestamp} in ${code(sourceOf(event, result))}`),
    neighbours(event.before),
    quote(event.message, {
      language: "match",
      maxChars: MAX_EVENT_CHARS,
      whole: wholeEvent(event, result),
    }),
    neighbours(event.after),
  ];
}

function sourceOf({ log_group, log_stream }: EventData, { log_groups }: SearchResult): string {
  return oneLine(log_groups.length > 1 ? `${log_group} ${log_stream}` : log_stream);
}

function lineOf({ timestamp, message }: LineData): string {
  return `${timestamp} ${indentMessage(message)}`;
}

function wholeLines(
  lines: LineData[],
  event: EventData,
  { region, profile }: SearchResult,
): Continuation {
  const [first = event, last = event] = [lines[0], lines.at(-1)];
  return {
    tool: "search_logs",
    arguments: {
      log_group_names: [event.log_group],
      log_stream_name_prefix: event.log_stream,
      start_time: first.timestamp,
      // A range must end after it starts.
      end_time: formatTime(Date.parse(last.timestamp) + 1),
      region,
      profile,
    },
  };
}
