import { attempt, type Call, type TimeRange } from "@faultline-mcp/core";
import { ByteCache, hasStatus } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { resolveWindow, type WindowArguments } from "../input.ts";
import { Overnight } from "./overnight.ts";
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
    const range = resolveWindow(call, { from, to });
    this.#windows.set(key, range, CACHE_LIFE_MS);
    return range;
  }

  get countsRoots(): boolean {
    return this.#countsRoots;
  }

  /**
   * Counts roots where the server will not count distinct traces, which its docs do not promise.
   * Refusals have no fixed wording, so the proof of one is that the same work passes without.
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

  /** The dearest traces of the whole window, by what they cost within it. Keys are trace ids. */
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
