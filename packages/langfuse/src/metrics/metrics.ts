import { attempt, type Call, type TimeRange } from "@faultline-mcp/core";
import { ByteCache, type WindowArguments } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { requestedRange } from "../window.ts";
import { Censuses } from "./census.ts";
import { V2Joins, withEarlierTraces } from "./joins.ts";
import type { TraceScope } from "./query.ts";
import { type Ranking, Rankings } from "./rankings.ts";
import { CACHE_LIFE_MS, type LangfuseGaps, type Reader, RowSource } from "./source.ts";
import { UnpricedCalls } from "./unpriced.ts";

const WINDOW_BYTES = 64 * 1024;

/** Figures that Langfuse aggregates, the same on both generations of its API. */
export class Metrics {
  readonly unpricedCalls: UnpricedCalls;
  readonly #api: LangfuseApi;
  readonly #source: RowSource;
  readonly #censuses: Censuses;
  readonly #rankings: Rankings;
  readonly #windows = new ByteCache<TimeRange>(WINDOW_BYTES);
  readonly #gaps = new WeakMap<Call, LangfuseGaps>();

  constructor(api: LangfuseApi) {
    this.unpricedCalls = new UnpricedCalls(api);
    this.#api = api;
    this.#source = new RowSource(api);
    this.#censuses = new Censuses(api);
    this.#rankings = new Rankings(api);
  }

  /** A window such as `7d` stays put while answers are cached, so that the reports share them. */
  window(call: Call, { from, to }: WindowArguments): TimeRange {
    const key = JSON.stringify([from, to]);
    const pinned = this.#windows.get(key);
    if (pinned) return pinned;
    const range = requestedRange(call, { from, to });
    this.#windows.set(key, range, CACHE_LIFE_MS);
    return range;
  }

  /** Where all that a call has read so far falls short. */
  gaps(call: Call): LangfuseGaps {
    const gaps = this.#gaps.get(call) ?? {};
    this.#gaps.set(call, gaps);
    return gaps;
  }

  /** Starts over when a reply shows that the server is of the other generation. */
  async read<Result>(call: Call, work: (reader: Reader) => Promise<Result>): Promise<Result> {
    const generation = await this.#api.generation(call);
    const isLegacy = generation === "legacy";
    const gaps = this.gaps(call);
    const joins = new V2Joins(call, this.#source, this.#censuses, gaps);
    const result = work({
      isLegacy,
      gaps,
      rows: (query) =>
        isLegacy ? this.#source.rows(call, withEarlierTraces(query)) : joins.rows(query),
    });
    await attempt(() => result);
    if (generation === (await this.#api.generation(call))) return result;
    this.#gaps.delete(call);
    return this.read(call, work);
  }

  /** The costliest traces of the whole window, by what they cost within it. Keys are trace ids. */
  rankTraces(call: Call, scope: TraceScope): Promise<Ranking> {
    return this.read(call, (reader) => this.#rankings.traces(call, reader, scope));
  }
}
