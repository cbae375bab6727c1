import {
  attempt,
  type Blocks,
  type Call,
  countOf,
  type Failure,
  failed,
  formatTime,
  paragraph,
  partial,
} from "@faultline-mcp/core";
import { ByteCache, groupBy, HOUR, hasStatus, toError } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { LangfuseApi } from "../client/api.ts";
import type { Observation } from "../client/model.ts";
import {
  amountIn,
  COST,
  COUNT,
  DISTINCT_TRACES,
  equalTo,
  labelIn,
  type Measure,
  type Query,
  ROW_LIMIT,
  type Scope,
  TOKENS,
  type TraceScope,
} from "./query.ts";
import { CACHE_LIFE_MS, type Reader } from "./source.ts";
import { rounded, type Share, sharesByKey, usageQuery } from "./usage.ts";

export interface Ranking {
  /** The costliest first. */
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
      // Any 400 counts as "cannot group by this": its text varies, and a scan is right either way.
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
  return { shares: sharesByKey(parts, ({ key }) => key), isCut: rows.length >= ROW_LIMIT };
}

/** What a scan covered. It reads the newest observations first. */
export interface LangfuseScan {
  observations_read: number;
  complete: boolean;
  /** When it is not complete, it covers the window from this time on. */
  read_back_to?: string;
  failure?: Failure;
}

/** Bounds the memory. Time or a rate limit usually ends a long scan first. */
const MAX_OBSERVATIONS = 100_000;
/** The share of a call's time that is left for what follows the scan. */
const TIME_KEPT = 0.4;

async function scanShares(
  call: Call,
  api: LangfuseApi,
  { range, name, ...filters }: TraceScope,
  field: "traceId" | "userId",
): Promise<{ shares: Share[]; scan: LangfuseScan }> {
  const query = { ...filters, window: range, traceName: name };
  const keptMs = call.remainingMs() * TIME_KEPT;
  const read: Observation[] = [];
  let complete = false;
  const outcome = await attempt(async () => {
    for await (const { observations, hasMore } of api.observations(call, query)) {
      read.push(...observations);
      complete = !hasMore;
      if (read.length >= MAX_OBSERVATIONS || (read.length > 0 && call.remainingMs() < keptMs))
        break;
      call.progress(`Read ${read.length} observations`);
    }
  });
  const failure = outcome.ok ? undefined : outcome.failure;
  const oldest = read.at(-1);
  if (failure && !oldest) throw toError(failure);
  // A page may end amid the observations of one millisecond, so that one is left to the next scan.
  const since = complete || !oldest ? undefined : oldest.start + 1;
  const covered = read.filter(({ start }) => since === undefined || start >= since);
  const read_back_to = since === undefined ? undefined : formatTime(since);
  const scan = { observations_read: covered.length, complete, read_back_to, failure };
  return { shares: observationShares(covered, field), scan };
}

function observationShares(observations: Observation[], field: "traceId" | "userId"): Share[] {
  const parts = groupBy(observations, (each) => each[field]).map((group) => ({
    cost: rounded(sumBy(group, ({ cost }) => cost ?? 0)),
    tokens: sumBy(group, ({ usage }) => usage.total),
    observations: group.length,
    traces: new Set(group.map(({ traceId }) => traceId)).size,
    key: group[0][field] ?? null,
  }));
  return sharesByKey(parts, ({ key }) => key);
}

export function renderScan(scan: LangfuseScan | undefined, what: "traces" | "users"): Blocks {
  if (!scan) return undefined;
  const read = countOf(scan.observations_read, "observation");
  const lead = `This server does not rank ${what}, so they were added up from`;
  return [
    scan.complete
      ? paragraph(`${lead} all ${read} of the window.`)
      : partial(
          `${lead} the newest ${read}, back to ${scan.read_back_to}. Pass that time as \`to\` for the older ones.`,
        ),
    scan.failure && failed("the older observations", scan.failure),
  ];
}
