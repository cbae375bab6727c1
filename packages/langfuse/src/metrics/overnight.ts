import { attempt, type Call } from "@faultline-mcp/core";
import { ByteCache, MINUTE, withDeadline } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { allObservations } from "../client/whole-trace.ts";
import type { Scope } from "./query.ts";
import { CACHE_LIFE_MS } from "./source.ts";
import type { Slice } from "./usage.ts";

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
export class Overnight {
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
