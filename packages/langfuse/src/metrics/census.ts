import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import { ByteCache, groupBy, withDeadline } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../client/api.ts";
import { type Observation, type ObservationQuery, traceFrom } from "../client/model.ts";
import type { Scope } from "./query.ts";
import { CACHE_LIFE_MS, LOOK_UP_TIME_SHARE } from "./source.ts";

/** Observations of a window, each with the attributes of its trace. */
export interface Census {
  observations: Observation[];
  /** The first observation of each trace that began in the window. */
  beginnings: Observation[];
  isWhole: boolean;
  failure?: Failure;
}

// A page has 1,000 observations. These keep a report within the free plan's 30 requests a minute.
export const MOST_READ_WHOLE = 10_000;
const LISTS = {
  all: [{ query: {}, pages: 11 }],
  calls: [
    { query: { rootsOnly: true }, pages: 7 },
    { query: { hasTokens: true }, pages: 14 },
  ],
} as const;
const MOST_LOOKED_UP = 150;

/** `calls` is the roots and what used tokens: all that sums of cost by an attribute need. */
export type Extent = keyof typeof LISTS;

const CACHE_BYTES = 64 * 1024 * 1024;

/** v2 cannot join observations to their trace, so they are read and joined here. */
export class Censuses {
  readonly #api: LangfuseApi;
  readonly #cache = new ByteCache<Census>(CACHE_BYTES);
  readonly #started = new WeakMap<Call, Map<string, Promise<Census>>>();

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  /** What could be read. A call's queries share one reading, even one that failed. */
  async take(call: Call, scope: Scope, extent: Extent): Promise<Census> {
    const key = JSON.stringify([scope.range, scope.environment, extent]);
    const started = this.#started.get(call) ?? new Map<string, Promise<Census>>();
    this.#started.set(call, started);
    const census = this.#cache.get(key) ?? started.get(key);
    if (census) return census;
    const reading = this.#read(call, scope, extent, key);
    started.set(key, reading);
    return reading;
  }

  async #read(
    call: Call,
    { range, environment }: Scope,
    extent: Extent,
    key: string,
  ): Promise<Census> {
    const read: Observation[] = [];
    const timeoutMs = call.remainingMs() * LOOK_UP_TIME_SHARE;
    const outcome = await attempt(() =>
      withDeadline({ timeoutMs, signal: call.signal }, async (own) => {
        const ends = await Promise.all(
          LISTS[extent].map(({ query, pages }) =>
            this.#list(own, { ...query, window: range, environment }, pages, read),
          ),
        );
        if (!ends.every(Boolean)) return false;
        // A trace with no root here began earlier, or has none. The rest of it tells which.
        const strays = rootlessIds(read);
        const whole = await this.#api.wholeTraces(own, strays.slice(0, MOST_LOOKED_UP));
        for (const { observations } of whole) read.push(...observations);
        return strays.length <= MOST_LOOKED_UP;
      }),
    );
    const isInside = ({ start }: Observation): boolean => start >= range.start && start < range.end;
    const traces = groupBy(read, ({ traceId }) => traceId).map(
      (group) => traceFrom(group[0].traceId, group).observations,
    );
    const census = {
      observations: traces.flat().filter(isInside),
      beginnings: traces.flatMap((trace) => trace.slice(0, 1)).filter(isInside),
      isWhole: outcome.ok && outcome.value,
      failure: outcome.ok ? undefined : outcome.failure,
    };
    if (outcome.ok) this.#cache.set(key, census, CACHE_LIFE_MS);
    return census;
  }

  /** Whether the list ended within so many pages. */
  async #list(
    call: Call,
    query: ObservationQuery,
    pages: number,
    into: Observation[],
  ): Promise<boolean> {
    let left = pages;
    for await (const { observations, hasMore } of this.#api.observations(call, query)) {
      into.push(...observations);
      if (hasMore && --left === 0) return false;
    }
    return true;
  }
}

/** The oldest first, since those are the likeliest to have begun before the window. */
function rootlessIds(observations: Observation[]): string[] {
  const rooted = new Set(observations.filter(({ isRoot }) => isRoot).map(({ traceId }) => traceId));
  const ids = observations.toSorted((a, b) => a.start - b.start).map(({ traceId }) => traceId);
  return [...new Set(ids)].filter((id) => !rooted.has(id));
}
