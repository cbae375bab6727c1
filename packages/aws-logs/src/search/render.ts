import { describeScan, describeTarget } from "@faultline-mcp/aws/internal";
import { shortenMessage } from "@faultline-mcp/clues";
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
  type IsoRange,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { formatRange, oneLine } from "@faultline-mcp/core/internal";
import { nameGroups } from "../client/groups.ts";
import { type EventData, indentMessage, type LineData, wholeEvent } from "../event.ts";
import { failedSoFar, type Match, type SearchResult, searchCursor } from "./result.ts";
import { foldFailures } from "./search-groups.ts";
import { type Stop, trailOf } from "./trail.ts";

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
  const recordFailure = events.find((event) => event.record_failure)?.record_failure;
  return [
    paragraph(summary(result, asked)),
    asked.text && !asked.cursor && renderTrail(result),
    result.sweep?.groups_left
      ? partial(`There was no time for ${countOf(result.sweep.groups_left, "more log group")}.`)
      : undefined,
    result.billed && paragraph(billingNote(result.billed)),
    result.partial && partial(partialReason(result.partial)),
    foldFailures(result.failed_log_groups ?? []).map((failure) =>
      failed(failure.log_group, failure),
    ),
    result.failed_earlier
      ? partial(
          `At least ${countOf(result.failed_earlier, "log group")} could not be read on an earlier page, which no later page makes up for.`,
        )
      : undefined,
    contextFailure && failed("some surrounding lines", contextFailure),
    recordFailure && failed("the stack traces that may follow some of these events", recordFailure),
    events.some((event) => event.before)
      ? cards(events, { ...paging, card: (event) => eventCard(event, result) })
      : quotedLines(events, { ...paging, ...eventLines(events, result) }),
    section(
      "Seen in the part that was not finished",
      quotedLines(strays, { noun: "events", ...eventLines(strays, result) }),
    ),
  ];
}

/** Only for a sweep whose matches are all on this page, or the first error may be another. */
function renderTrail(result: SearchResult): Blocks {
  if (!result.sweep || (result.next_cursor && !result.sweep.groups_left)) return undefined;
  const { stops, errors } = trailOf(result);
  const [deepest] = errors;
  return [
    deepest &&
      paragraph(
        `**First error:** ${code(shortenMessage(deepest.title, 300))} in ${code(deepest.match.log_group)} at ${deepest.match.timestamp}.`,
      ),
    stops.length > 1 && paragraph(`In order of their first match: ${describePath(stops)}.`),
  ];
}

export function describePath(stops: readonly Stop[]): string {
  return nameGroups(stops.map(({ group }) => group));
}

export function describeCoverage(result: SearchResult): string {
  const { log_groups: groups, sweep, failed_earlier = 0 } = result;
  if (!sweep) return nameGroups(groups);
  const all = countOf(sweep.total_groups, "log group");
  const covered = Math.min(
    groups.length - (sweep.unfinished ?? 0),
    sweep.total_groups - failed_earlier,
  );
  return covered === sweep.total_groups ? `all ${all}` : `${covered} of ${all}`;
}

function summary(result: SearchResult, asked: Asked): string {
  const { events, from_link: linked } = result;
  const pattern = asked.filter_pattern ?? linked?.filter_pattern;
  const conditions = [
    asked.text && ` containing ${code(abbreviate(asked.text, 200))}`,
    pattern && ` matching ${code(abbreviate(pattern, 200))}`,
    linked?.log_stream && ` from the stream ${code(linked.log_stream)}`,
    asked.log_stream_name_prefix &&
      ` from streams starting with ${code(asked.log_stream_name_prefix)}`,
  ].filter(Boolean);
  const place = `${describeCoverage(result)} (${describeTarget(result)}), ${formatRange(result.range)}`;
  const ending = events.length > 0 ? ", newest first." : ".";
  const isNone = events.length === 0 && !result.partial;
  const hint = isNone && (asked.text || pattern) ? " Matching is case-sensitive." : "";
  return `${amount(result, asked)}${conditions.join(",")} in ${place}${ending}${hint}`;
}

/** A number is given only when it is the total. */
function amount({ events, partial, next_cursor }: SearchResult, { cursor }: Asked): string {
  if (partial) return "Unfinished search for events";
  if (events.length === 0) return cursor ? "No more events" : "No events";
  if (cursor) return "More events";
  if (next_cursor) return "The latest events";
  return countOf(events.length, events.some(({ record }) => record) ? "record" : "event");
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

function cursorOf(event: EventData, result: SearchResult): string {
  const { range, sweep } = result;
  return searchCursor.encode({
    failed: failedSoFar(result),
    from: sweep?.from,
    to: sweep?.to,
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
  whole(event: Match): Continuation;
}

/** One line for each event. A stream is named only where it changes, as `tail` names files. */
function eventLines(events: readonly EventData[], result: SearchResult): EventLines {
  return {
    maxItemChars: MAX_EVENT_CHARS,
    whole: (event) =>
      event.record ? readBetween(event.record, event, result) : wholeEvent(event, result),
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
      whole: readBetween(
        { start: lines[0]?.timestamp, end: lines.at(-1)?.timestamp },
        event,
        result,
      ),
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

/** The call that lists part of an event's stream. */
function readBetween(
  range: Partial<IsoRange>,
  event: EventData,
  { region, profile }: SearchResult,
): Continuation {
  const { start = event.timestamp, end = event.timestamp } = range;
  return {
    tool: "search_logs",
    arguments: {
      log_group_names: [event.log_group],
      log_stream_name_prefix: event.log_stream,
      start_time: start,
      // A range must end after it starts.
      end_time: formatTime(Date.parse(end) + 1),
      region,
      profile,
    },
  };
}
