import {
  attempt,
  type Call,
  type Failure,
  formatNumber,
  type TimeRange,
} from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import type { ScanBudget } from "../insights/budget.ts";
import { containsText, readEventsByQuery } from "../insights/events.ts";
import { MAX_QUERY_ROWS } from "../insights/query.ts";
import { type LogEvent, logEventPages } from "../logs/events.ts";
import type { LogGroupRef } from "../logs/groups.ts";
import { readNewestEvents } from "../logs/newest.ts";
import type { LogsClient } from "../logs/service.ts";
import { type PlatformLine, parsePlatformLine } from "./platform.ts";
import { requestIdOf } from "./split.ts";

export interface SourceQuery {
  range: TimeRange;
  /** The end of the range to read from. */
  from: "oldest" | "newest";
  limit: number;
  stream?: string;
  /** Narrows the search to events with one of these, which hold no quotes. `keep` decides. */
  phrases?: readonly string[];
  keep?(event: LogEvent): boolean;
}

/** Events from one end of a range, with no gap between them, oldest first. */
export interface EventsRead {
  events: LogEvent[];
  /** Whether they reach the other end. */
  isWhole: boolean;
  failure?: Failure;
}

/** Reads one group. Failures are in the slice. */
export type EventSource = (query: SourceQuery) => Promise<EventsRead>;

export function directSource(logs: LogsClient, call: Call, group: LogGroupRef): EventSource {
  return async ({ range, from, limit, stream, phrases, keep = () => true }) => {
    const query = { group, range, stream, filterPattern: phrases && anyOf(phrases) };
    if (from === "newest") {
      const read = await readNewestEvents(logs, call, { ...query, wanted: limit, keep });
      const events = read.events.filter(({ timestamp }) => timestamp >= read.completeFrom);
      const isWhole = !read.failure && events.length < limit;
      return { events: events.reverse(), isWhole, failure: read.failure };
    }
    const events: LogEvent[] = [];
    const read = await attempt(async () => {
      for await (const page of logEventPages(logs, call, query, { pageSize: pageSizeFor(limit) })) {
        events.push(...page.events.filter(keep));
        if (page.next && events.length >= limit) return false;
      }
      return true;
    });
    return read.ok
      ? { events, isWhole: read.value }
      : { events, isWhole: false, failure: read.failure };
  };
}

function pageSizeFor(limit: number): number {
  return Math.min(limit, 10_000);
}

function anyOf(phrases: readonly string[]): string {
  return phrases.map((phrase) => `${phrases.length > 1 ? "?" : ""}"${phrase}"`).join(" ");
}

const LINE_ORDER: Partial<Record<PlatformLine["type"], number>> = {
  init_start: -3,
  init_report: -2,
  start: -1,
  end: 1,
  report: 2,
};

/** Reads through Logs Insights. A query costs the same whatever its limit, so each takes all it can. */
export function billedSource(
  logs: LogsClient,
  call: Call,
  group: LogGroupRef,
  budget: ScanBudget,
): EventSource {
  const read = async (query: SourceQuery): Promise<EventsRead> => {
    const { range, from, stream, phrases } = query;
    const conditions = phrases && [phrases.map(containsText).join(" or ")];
    const ask = (newestFirst: boolean): ReturnType<typeof readEventsByQuery> =>
      readEventsByQuery(logs, call, { group, range, stream, conditions, newestFirst }, budget);
    // Only an ascending sort is likely to keep the order within a millisecond.
    const ascending = from === "oldest" || stream ? await ask(false) : undefined;
    const { events, isCut } =
      ascending && (from === "oldest" || !ascending.isCut) ? ascending : await ask(true);
    return toEventsRead(inStreamOrder(events), isCut, query);
  };
  return async (query) => {
    const result = await attempt(() => read(query));
    if (result.ok) return result.value;
    const message = `${group.name} is in the Infrequent Access class, which only Logs Insights can read. ${result.failure.message}`;
    return { events: [], isWhole: false, failure: { ...result.failure, message } };
  };
}

function toEventsRead(
  all: LogEvent[],
  isCut: boolean,
  { from, limit, stream, keep }: SourceQuery,
): EventsRead {
  const kept = keep ? all.filter(keep) : all;
  // A search needs only its first hits, but a stream's lines would be paid for again.
  const events = stream ? kept : from === "newest" ? kept.slice(-limit) : kept.slice(0, limit);
  if (!isCut || events.length < kept.length)
    return { events, isWhole: events.length === kept.length };
  const message = `A Logs Insights query returns at most ${formatNumber(MAX_QUERY_ROWS)} rows, and this range has more.`;
  return { events, isWhole: false, failure: { kind: "invalid_input", message } };
}

/** Rows of one millisecond come in no promised order. Where they are one request's, it is known. */
function inStreamOrder(events: readonly LogEvent[]): LogEvent[] {
  const oldestFirst = events.toSorted((a, b) => a.timestamp - b.timestamp);
  return groupBy(oldestFirst, ({ timestamp, stream }) => `${timestamp} ${stream}`).flatMap(
    (moment) => {
      const requests = new Set(moment.flatMap(({ message }) => requestIdOf(message) ?? []));
      return requests.size === 1 ? moment.sort((a, b) => orderOf(a) - orderOf(b)) : moment;
    },
  );
}

function orderOf({ message }: LogEvent): number {
  return LINE_ORDER[parsePlatformLine(message)?.type ?? "other"] ?? 0;
}
