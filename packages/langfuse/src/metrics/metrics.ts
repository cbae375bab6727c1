import { attempt, type Call, type TimeRange } from "@faultline-mcp/core";
import {
  ByteCache,
  hasStatus,
  MINUTE,
  type WindowArguments,
  withDeadline,
} from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { allObservations } from "../client/model.ts";
import { requestedRange } from "../window.ts";
import { DISTINCT_TRACES, type Query, type Row, type Scope, type TraceScope } from "./query.ts";
import { type Ranking, Rankings } from "./rankings.ts";
import { CACHE_LIFE_MS, type Reader, RowSource } from "./source.ts";
import type { Slice } from "./usage.ts";

const WINDOW_BYTES = 64 * 1024;

/** Figures that Langfuse aggregates, the same on both generations of its API. */
export class Metrics {
  readonly #api: LangfuseApi;
  readonly #source: RowSource;
  readonly #rankings: Rankings;
  readonly #windows = new ByteCache<TimeRange>(WINDOW_BYTES);
  readonly #overnight: Overnight;
  #countsRoots = false;

  constructor(api: LangfuseApi) {
    this.#api = api;
    this.#source = new RowSource(api);
    this.#rankings = new Rankings(api);
    this.#overnight = new Overnight(api);
  }

  /** A window such as `7d` stays put while a tool's answers are cached, or none would be reused. */
  window(call: Call, tool: string, { from, to }: WindowArguments): TimeRange {
    const key = JSON.stringify([tool, from, to]);
    const pinned = this.#windows.get(key);
    if (pinned) return pinned;
    const range = requestedRange(call, { from, to });
    this.#windows.set(key, range, CACHE_LIFE_MS);
    return range;
  }

  get countsRoots(): boolean {
    return this.#countsRoots;
  }

  /**
   * Counts roots where the server will not count distinct traces, which its docs do not promise.
   * A 400's text varies, so the work is run again without that measure, to see if it was the cause.
   */
  async read<Result>(call: Call, work: (reader: Reader) => Promise<Result>): Promise<Result> {
    let refusal: unknown;
    const first = this.#read(call, (reader) => {
      const rows = async (query: Query): Promise<Row[]> => {
        // The work will start over, so any more requests would waste the quota.
        if (refusal) throw refusal;
        return reader.rows(query).catch((error: unknown) => {
          if (hasStatus(error, 400) && query.measures.includes(DISTINCT_TRACES)) refusal = error;
          throw error;
        });
      };
      return work({ ...reader, rows });
    });
    await attempt(() => first);
    if (!refusal) return first;
    const result = await this.#read(call, (reader) => work({ ...reader, countsRoots: true }));
    this.#countsRoots = true;
    return result;
  }

  /** Has each trace of a daily series count on the day it began. Nothing where that fails. */
  async byFirstDay(call: Call, scope: Scope, days: Slice[]): Promise<Slice[] | undefined> {
    const isSoAlready = this.#countsRoots || (await this.#api.generation(call)) === "legacy";
    return isSoAlready ? days : this.#overnight.byFirstDay(call, scope, days);
  }

  /** The costliest traces of the whole window, by what they cost within it. Keys are trace ids. */
  rankTraces(call: Call, scope: TraceScope): Promise<Ranking> {
    return this.#read(call, (reader) => this.#rankings.traces(call, reader, scope));
  }

  rankUsers(call: Call, scope: Scope): Promise<Ranking> {
    return this.#read(call, (reader) => this.#rankings.users(call, reader, scope));
  }

  /** Starts over when a reply shows that the server is of the other generation. */
  async #read<Result>(call: Call, work: (reader: Reader) => Promise<Result>): Promise<Result> {
    const generation = await this.#api.generation(call);
    const result = work({
      isLegacy: generation === "legacy",
      countsRoots: this.#countsRoots,
      rows: (query) => this.#source.rows(call, query),
    });
    await attempt(() => result);
    return generation === (await this.#api.generation(call)) ? result : this.#read(call, work);
  }
}

/** Each day takes a request, of the 30 a minute that the free plan allows. */
const MAX_DAYS = 15;
/** Above this, a day's first minutes are more than a page or two. */
const MAX_DAILY_OBSERVATIONS = 300_000;
const FIRST_MINUTES = 5 * MINUTE;
/** The report is sound without the look-up, so it does not wait out a rate limit. */
const MAX_WAIT_MS = 8000;
const CACHE_BYTES = 64 * 1024;

/**
 * v2's metrics count a trace on each day that it ran, and cannot tell when it began. So the traces
 * at work in a day's first minutes are looked up, and taken off that day if they began earlier.
 */
class Overnight {
  readonly #api: LangfuseApi;
  readonly #cache = new ByteCache<number[]>(CACHE_BYTES);

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  /** Nothing where there is too much to look up, or the look-up fails. */
  async byFirstDay(call: Call, scope: Scope, slices: Slice[]): Promise<Slice[] | undefined> {
    const days = slices.filter(({ observations }) => observations > 0);
    const isBusy = days.some(({ observations }) => observations > MAX_DAILY_OBSERVATIONS);
    if (days.length > MAX_DAYS || isBusy) return undefined;
    const starts = days.map(({ day = 0 }) => Math.max(day, scope.range.start));
    const timeoutMs = Math.min(MAX_WAIT_MS, call.remainingMs());
    const carried = await attempt(() =>
      withDeadline({ timeoutMs, signal: call.signal }, (own) =>
        this.#carriedInto(own, scope, starts),
      ),
    );
    if (!carried.ok) return undefined;
    return days.map((day, at) => ({
      ...day,
      traces: Math.max(0, day.traces - (carried.value[at] ?? 0)),
    }));
  }

  /** For each time, how many traces began before it and went on after it. */
  async #carriedInto(call: Call, scope: Scope, starts: number[]): Promise<number[]> {
    const key = JSON.stringify([scope, starts]);
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const suspects = await Promise.all(starts.map((start) => this.#suspects(call, scope, start)));
    const traces = await this.#api.wholeTraces(call, [...new Set(suspects.flat())]);
    const began = new Map(traces.map(({ trace }) => [trace.id, trace.timestamp]));
    const counts = starts.map(
      (start, at) => suspects[at]?.filter((id) => (began.get(id) ?? start) < start).length ?? 0,
    );
    this.#cache.set(key, counts, CACHE_LIFE_MS);
    return counts;
  }

  /** The traces that have a step in the minutes from `start`, but not their root. */
  async #suspects(call: Call, { range, environment }: Scope, start: number): Promise<string[]> {
    const window = { start, end: Math.min(start + FIRST_MINUTES, range.end) };
    const steps = await allObservations(this.#api.observations(call, { window, environment }));
    const rooted = new Set(steps.filter(({ parentId }) => !parentId).map(({ traceId }) => traceId));
    return [...new Set(steps.map(({ traceId }) => traceId))].filter((id) => !rooted.has(id));
  }
}
