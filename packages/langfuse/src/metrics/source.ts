import type { Call, Failure } from "@faultline-mcp/core";
import { ByteCache, MINUTE, untilAborted } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { checkRows, type Query, type Row, toRequest } from "./query.ts";

export const CACHE_LIFE_MS = MINUTE;
/** A report can go on without its look-ups, so each gets this share of the time that is left. */
export const LOOK_UP_TIME_SHARE = 0.5;
const CACHE_BYTES = 16 * 1024 * 1024;

interface Pending {
  rows: Promise<Row[]>;
  signal: AbortSignal;
}

/** Answers metrics queries, sparing a quota that may be 100 requests a day. */
export class RowSource {
  readonly #api: LangfuseApi;
  readonly #cache = new ByteCache<Row[]>(CACHE_BYTES);
  readonly #pending = new Map<string, Pending>();

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  async rows(call: Call, query: Query): Promise<Row[]> {
    const key = JSON.stringify(toRequest(query));
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const pending = this.#pending.get(key);
    if (!pending || pending.signal.aborted) return this.#send(call, key, query);
    try {
      return await untilAborted(pending.rows, call.signal);
    } catch (error) {
      // The call that sent the query has ended, but this one still wants the answer.
      if (pending.signal.aborted && !call.signal.aborted) return this.rows(call, query);
      throw error;
    }
  }

  async #send(call: Call, key: string, query: Query): Promise<Row[]> {
    const pending = { rows: this.#api.metrics(call, toRequest(query)), signal: call.signal };
    this.#pending.set(key, pending);
    try {
      const rows = await pending.rows;
      checkRows(rows, query);
      this.#cache.set(key, rows, CACHE_LIFE_MS);
      return rows;
    } finally {
      if (this.#pending.get(key) === pending) this.#pending.delete(key);
    }
  }
}

/** Where a report's figures fall short. */
export interface LangfuseGaps {
  /** Set when traces were counted by their roots, which misses those that have none. */
  counts_roots?: true;
  /** Set when not all usage could be given to its trace's name, user, session or tags. */
  incomplete?: string;
  /** Why the observations that are matched to their traces could not all be read. */
  observations_failure?: Failure;
}

/**
 * What a report reads through, within one call. On either generation an observation has its
 * trace's attributes, and the `traces` view counts a trace where it began.
 */
export interface Reader {
  isLegacy: boolean;
  /** Filled in as rows are read. */
  gaps: LangfuseGaps;
  rows(query: Query): Promise<Row[]>;
}
