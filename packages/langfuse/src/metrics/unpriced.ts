import type { Call } from "@faultline-mcp/core";
import { ByteCache, groupBy, withDeadline } from "@faultline-mcp/core/internal";
import { sumBy, uniqBy } from "es-toolkit";
import type { LangfuseApi } from "../client/api.ts";
import { type Observation, type ObservationQuery, observationKey } from "../client/model.ts";
import type { Scope } from "./query.ts";
import { CACHE_LIFE_MS, LOOK_UP_TIME_SHARE } from "./source.ts";

/** A model with tokens that have no cost, which no total of costs includes. */
export interface LangfuseUnpricedModel {
  model: string;
  tokens: number;
  /** Set when its other calls have a price. */
  partly?: true;
  /** Set when there were more such calls than were read. */
  at_least?: true;
}

const MOST_MODELS = 50;
const MOST_CALLS = 1000;
const CACHE_BYTES = 256 * 1024;

/** A sum of costs hides the calls that have none, such as those from before a price was set. */
export class UnpricedCalls {
  readonly #api: LangfuseApi;
  readonly #cache = new ByteCache<LangfuseUnpricedModel[]>(CACHE_BYTES);

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  /** Among the first of some models that have a cost. */
  async of(call: Call, scope: Scope, priced: string[]): Promise<LangfuseUnpricedModel[]> {
    if (priced.length === 0) return [];
    const models = priced.slice(0, MOST_MODELS);
    const query = {
      window: scope.range,
      environment: scope.environment,
      models,
      hasTokens: true,
    } as const;
    const key = JSON.stringify(query);
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const timeoutMs = call.remainingMs() * LOOK_UP_TIME_SHARE;
    // A missing cost is null or 0, depending on the server's version.
    const lists = await withDeadline({ timeoutMs, signal: call.signal }, (own) =>
      Promise.all([
        this.#list(own, { ...query, lacksCost: true }),
        this.#list(own, { ...query, maxCost: 0 }),
      ]),
    );
    const at_least = lists.some(({ length }) => length >= MOST_CALLS) || undefined;
    const calls = uniqBy(lists.flat(), observationKey).filter(
      ({ cost, usage }) => cost === null && usage.total > 0,
    );
    const found = groupBy(calls, ({ model }) => model).map((group) => ({
      model: group[0].model ?? "",
      tokens: sumBy(group, ({ usage }) => usage.total),
      partly: true as const,
      at_least,
    }));
    this.#cache.set(key, found, CACHE_LIFE_MS);
    return found;
  }

  async #list(call: Call, query: ObservationQuery): Promise<Observation[]> {
    const calls: Observation[] = [];
    for await (const { observations } of this.#api.observations(call, query)) {
      if (calls.push(...observations) >= MOST_CALLS) break;
    }
    return calls;
  }
}
