import { attempt, type Call, formatNumber } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import type { ScanBudget } from "../insights/budget.ts";
import { readEventsByQuery } from "../insights/events.ts";
import { MAX_QUERY_ROWS } from "../insights/query.ts";
import { containsText } from "../insights/syntax.ts";
import type { LogEvent } from "../logs/events.ts";
import type { LogGroupRef } from "../logs/groups.ts";
import type { LogsClient } from "../logs/service.ts";
import { parsePlatformLine } from "./platform.ts";
import type { PlatformLine } from "./platform-line.ts";
import type { EventSource, Slice, SliceQuery } from "./source.ts";
import { requestIdOf } from "./split.ts";

const PLACES: Partial<Record<PlatformLine["type"], number>> = {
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
  const read = async (query: SliceQuery): Promise<Slice> => {
    const { range, from, stream, phrases } = query;
    const conditions = phrases && [phrases.map(containsText).join(" or ")];
    const ask = (newestFirst: boolean): ReturnType<typeof readEventsByQuery> =>
      readEventsByQuery(logs, call, { group, range, stream, conditions, newestFirst }, budget);
    // Only an ascending sort is likely to keep the order within a millisecond.
    const ascending = from === "oldest" || stream ? await ask(false) : undefined;
    const { events, isCut } =
      ascending && (from === "oldest" || !ascending.isCut) ? ascending : await ask(true);
    return toSlice(inStreamOrder(events), isCut, query);
  };
  return async (query) => {
    const result = await attempt(() => read(query));
    if (result.ok) return result.value;
    const message = `${group.name} is in the Infrequent Access class, which only Logs Insights can read. ${result.failure.message}`;
    return { events: [], isWhole: false, failure: { ...result.failure, message } };
  };
}

function toSlice(
  all: LogEvent[],
  isCut: boolean,
  { from, limit, stream, keep }: SliceQuery,
): Slice {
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
      return requests.size === 1 ? moment.sort((a, b) => placeOf(a) - placeOf(b)) : moment;
    },
  );
}

function placeOf({ message }: LogEvent): number {
  return PLACES[parsePlatformLine(message)?.type ?? "other"] ?? 0;
}
