import {
  type Blocks,
  type Continuation,
  code,
  formatTime,
  heading,
  quote,
} from "@faultline-mcp/core";
import { oneLine } from "@faultline-mcp/core/internal";
import { type EventData, indentMessage, type LineData, wholeEvent } from "../event.ts";
import type { Match, SearchResult } from "./result.ts";

const MAX_EVENT_CHARS = 4000;

interface EventLines {
  maxItemChars: number;
  line(event: EventData, index: number): string;
  whole(event: EventData): Continuation;
}

/** One line for each event. A stream is named only where it changes, as `tail` names files. */
export function eventLines(events: readonly EventData[], result: SearchResult): EventLines {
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
export function eventCard(event: Match, result: SearchResult): Blocks {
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
