import type { LogEvent } from "@faultline-mcp/aws";
import { parsePlatformLine } from "@faultline-mcp/aws/internal";
import { LONGEST_RECORD_GAP_MS, type LogRecord, RecordJoiner } from "@faultline-mcp/clues";
import type { TimeRange } from "@faultline-mcp/core";
import type { Tally, WeightedSlice } from "./tally.ts";

/** Also the bars of the histogram. */
const SLICES = 12;
const LONGEST_MARGIN_MS = 1000;

/** Parts of a range that are as even as can be, and share no millisecond. */
export function splitRange({ start, end }: TimeRange): TimeRange[] {
  const count = Math.max(1, Math.min(SLICES, end - start));
  const edge = (index: number): number => start + Math.floor(((end - start) * index) / count);
  return Array.from({ length: count }, (_, index) => ({
    start: edge(index),
    end: index === count - 1 ? end : edge(index + 1) - 1,
  }));
}

export function spanOf({ start, end }: TimeRange): number {
  return end - start + 1;
}

export function holds({ start, end }: TimeRange, time: number): boolean {
  return time >= start && time <= end;
}

/** A part of a window, read from its start and digested page by page. */
export class Slice implements WeightedSlice {
  readonly range: TimeRange;
  /** A little more than `range`, so that a trace across its edge is whole, and counted once. */
  readonly fetched: TimeRange;
  readonly lastLogged = new Map<string, string>();
  weight = 1;
  events = 0;
  isDone = false;
  firstTime = Number.POSITIVE_INFINITY;
  #readUntil: number;
  readonly #tally: Tally;
  readonly #joiner = new RecordJoiner<LogEvent>((record) => this.#count(record));

  constructor(range: TimeRange, tally: Tally) {
    const margin = Math.min(LONGEST_MARGIN_MS, Math.floor(spanOf(range) / 100));
    this.range = range;
    this.fetched = { start: Math.max(0, range.start - margin), end: range.end + margin };
    this.#readUntil = range.start - 1;
    this.#tally = tally;
  }

  /** The share of its time that has been read. */
  get share(): number {
    if (this.isDone) return 1;
    return Math.min(1, spanOf({ ...this.range, end: this.#readUntil }) / spanOf(this.range));
  }

  addPage(events: readonly LogEvent[], isLast: boolean): void {
    for (const event of events) this.#add(event);
    this.isDone = isLast;
    this.#joiner.flush(this.#readUntil - LONGEST_RECORD_GAP_MS);
  }

  close(): void {
    this.#joiner.flush();
  }

  #add(event: LogEvent): void {
    const isOwn = holds(this.range, event.timestamp);
    if (isOwn) {
      this.events += 1;
      this.firstTime = Math.min(this.firstTime, event.timestamp);
    }
    this.#readUntil = Math.max(this.#readUntil, event.timestamp);
    const platform = parsePlatformLine(event.message);
    if (!platform) {
      this.#joiner.add(event);
      return;
    }
    if (platform.type !== "other") this.#joiner.end(event.stream);
    if (isOwn) this.#tally.addPlatformLine(platform, event, this);
  }

  #count(record: LogRecord<LogEvent>): void {
    if (holds(this.range, record.events[0].timestamp)) this.#tally.addRecord(record, this);
  }
}
