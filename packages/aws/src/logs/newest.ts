import { attempt, type Call, type Failure, type TimeRange } from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import { compareNewestFirst, type EventQuery, type LogEvent, logEventPages } from "./events.ts";
import type { LogsClient } from "./service.ts";

export interface NewestQuery extends EventQuery {
  /** Reading stops once this many events are certain to be the newest. */
  wanted: number;
  /** Matches are rare, so the whole range is asked for at once, which takes the fewest requests. */
  isSparse?: boolean;
  keep?(event: LogEvent): boolean;
}

export interface NewestEvents {
  /** Newest first. Those before `completeFrom` may have gaps between them. */
  events: LogEvent[];
  /** No event from this time to the end of the range is missing. */
  completeFrom: number;
  /** What stopped the reading early, a timeout included. */
  failure?: Failure;
}

/** AWS refuses to read newest first from before this time. */
const NEWEST_FIRST_SINCE = Date.UTC(2024, 0, 1);
const PAGE_SIZE = 1000;
const FIRST_WINDOW_MS = HOUR;
const WINDOW_GROWTH = 8;

/** Reads the newest events of a group, also from a service that can only send the oldest first. */
export async function readNewestEvents(
  logs: LogsClient,
  call: Call,
  query: NewestQuery,
): Promise<NewestEvents> {
  const reader = new NewestReader(logs, call, query);
  const outcome = await attempt(() => reader.read());
  return { ...reader.result(), ...(!outcome.ok && { failure: outcome.failure }) };
}

/** Growing windows from the end backwards, so that a search which is cut short has a place to resume. */
function* windowsOf({ range: { start, end }, isSparse }: NewestQuery): Generator<TimeRange> {
  const firstSpan = isSparse ? Infinity : FIRST_WINDOW_MS;
  for (let last = end, span = firstSpan; last >= start; span *= WINDOW_GROWTH) {
    const first = Math.max(start, last - span, last >= NEWEST_FIRST_SINCE ? NEWEST_FIRST_SINCE : 0);
    yield { start: first, end: last };
    last = first - 1;
  }
}

class NewestReader {
  readonly #logs: LogsClient;
  readonly #call: Call;
  readonly #query: NewestQuery;
  /** By stream and id, since a window that is split is read again. */
  readonly #found = new Map<string, LogEvent>();
  #completeFrom: number;
  /** The order in which events arrive shows whether the service ignores our wish. */
  #sendsOldestFirst = false;

  constructor(logs: LogsClient, call: Call, query: NewestQuery) {
    this.#logs = logs;
    this.#call = call;
    this.#query = query;
    this.#completeFrom = query.range.end + 1;
  }

  async read(): Promise<void> {
    for (const window of windowsOf(this.#query)) await this.#readWindow(window);
  }

  result(): NewestEvents {
    const events = [...this.#found.values()].sort(compareNewestFirst);
    return { events: events.slice(0, this.#query.wanted), completeFrom: this.#completeFrom };
  }

  async #readWindow(range: TimeRange): Promise<void> {
    if (this.#hasEnough()) return;
    const newestFirst = range.start >= NEWEST_FIRST_SINCE;
    const options = { pageSize: PAGE_SIZE, newestFirst };
    let first: number | undefined;
    let count = 0;
    for await (const page of logEventPages(
      this.#logs,
      this.#call,
      { ...this.#query, range },
      options,
    )) {
      this.#add(page.events);
      count += page.events.length;
      first ??= page.events[0]?.timestamp;
      const last = page.events.at(-1)?.timestamp;
      if (!page.next || first === undefined || last === undefined) continue;
      this.#sendsOldestFirst ||= !newestFirst || last > first;
      if (this.#sendsOldestFirst) {
        if (count >= PAGE_SIZE && last < range.end) return this.#readHalves(range, last);
      } else if (last < first) {
        // The next page may hold more events of the last millisecond.
        this.#completeFrom = last + 1;
        if (this.#hasEnough()) return;
      }
    }
    this.#completeFrom = range.start;
  }

  /** The newest events of a crowded window are many pages away, so its later part is read first. */
  async #readHalves({ start, end }: TimeRange, reached: number): Promise<void> {
    const middle = Math.floor((reached + end) / 2);
    await this.#readWindow({ start: middle + 1, end });
    await this.#readWindow({ start, end: middle });
  }

  #add(events: LogEvent[]): void {
    const { keep, streamPrefix = "" } = this.#query;
    for (const event of events) {
      // Emulators ignore the prefix.
      const isWanted = event.stream.startsWith(streamPrefix) && (keep?.(event) ?? true);
      if (isWanted) this.#found.set(`${event.id} ${event.stream}`, event);
    }
  }

  #hasEnough(): boolean {
    const certain = [...this.#found.values()].filter(
      (event) => event.timestamp >= this.#completeFrom,
    );
    return certain.length >= this.#query.wanted;
  }
}
