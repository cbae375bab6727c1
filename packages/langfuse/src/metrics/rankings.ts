import type { Call } from "@faultline-mcp/core";
import { ByteCache, HOUR, hasStatus } from "@faultline-mcp/core/internal";
import type { LangfuseApi } from "../api/index.ts";
import {
  COST,
  COUNT,
  DISTINCT_TRACES,
  equalTo,
  type Measure,
  type Query,
  ROW_LIMIT,
  type Scope,
  TOKENS,
  type TraceScope,
} from "./query.ts";
import { amountIn, labelIn } from "./rows.ts";
import { type LangfuseScan, scanShares } from "./scan.ts";
import { usageQuery } from "./slices.ts";
import { CACHE_LIFE_MS, type Reader } from "./source.ts";
import { type Share, sharesOf } from "./usage.ts";

export interface Ranking {
  /** The dearest first. */
  shares: Share[];
  /** Set when cheaper ones, beyond Langfuse's row limit, are left out. */
  isCut: boolean;
  /** Set when Langfuse refused to group, and observations were read instead. */
  scan?: LangfuseScan;
}

interface Ranked {
  field: "traceId" | "userId";
  scope: TraceScope;
  query: Query;
  /** The measure that counts traces. Without one, each row is a trace. */
  traces?: Measure;
}

const REFUSAL_BYTES = 1024;
const SCAN_BYTES = 4 * 1024 * 1024;

/** Ranks by fields with many values, which some servers refuse to group by. */
export class Rankings {
  readonly #api: LangfuseApi;
  readonly #refused = new ByteCache<true>(REFUSAL_BYTES);
  readonly #scans = new ByteCache<Ranking>(SCAN_BYTES);

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  traces(call: Call, reader: Reader, scope: TraceScope): Promise<Ranking> {
    const { name, userId, tags = [] } = scope;
    const query = usageQuery(scope, ["traceId"]);
    query.filters.push(...equalTo({ traceName: name, userId }));
    if (tags.length > 0) {
      query.filters.push({ column: "tags", operator: "all of", value: tags, type: "arrayOptions" });
    }
    return this.#rank(call, reader, { field: "traceId", scope, query });
  }

  users(call: Call, reader: Reader, scope: Scope): Promise<Ranking> {
    const [view, traces] = reader.isLegacy ? ["traces", COUNT] : ["observations", DISTINCT_TRACES];
    const query = { ...usageQuery(scope, ["userId"]), view, measures: [COST, TOKENS, traces] };
    return this.#rank(call, reader, { field: "userId", scope, query, traces });
  }

  async #rank(call: Call, reader: Reader, ranked: Ranked): Promise<Ranking> {
    const { field } = ranked;
    try {
      if (!this.#refused.get(field)) return await grouped(reader, ranked);
    } catch (error) {
      // A refusal has no fixed wording, and a scan is right whatever was refused.
      if (reader.isLegacy || !hasStatus(error, 400)) throw error;
      this.#refused.set(field, true, 24 * HOUR);
    }
    return this.#scan(call, ranked);
  }

  async #scan(call: Call, { field, scope }: Ranked): Promise<Ranking> {
    const key = JSON.stringify([field, scope]);
    const cached = this.#scans.get(key);
    if (cached) return cached;
    const ranking = { ...(await scanShares(call, this.#api, scope, field)), isCut: false };
    if (!ranking.scan.failure) this.#scans.set(key, ranking, CACHE_LIFE_MS);
    return ranking;
  }
}

async function grouped(reader: Reader, { field, query, traces }: Ranked): Promise<Ranking> {
  const rows = await reader.rows(query);
  const parts = rows.map((row) => ({
    key: labelIn(row, field)?.toString() ?? null,
    cost: amountIn(row, COST),
    tokens: amountIn(row, TOKENS),
    observations: traces ? 0 : amountIn(row, COUNT),
    traces: traces ? amountIn(row, traces) : 1,
  }));
  return { shares: sharesOf(parts, ({ key }) => key), isCut: rows.length >= ROW_LIMIT };
}
