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
  equalTo,
  labelIn,
  type Query,
  ROW_LIMIT,
  type Row,
  type Scope,
  TOKENS,
  type TraceScope,
} from "./query.ts";
import { CACHE_LIFE_MS, type Reader } from "./source.ts";
import { rounded, type Share, sharesByKey, usageIn, usageQuery } from "./usage.ts";

export interface Ranking {
  /** The costliest first. */
  shares: Share[];
  /** Set when cheaper ones, beyond Langfuse's row limit, are left out. */
  isCut: boolean;
  /** Set when Langfuse refused to group, and observations were read instead. */
  scan?: LangfuseScan;
}

const REFUSAL_BYTES = 1024;
const SCAN_BYTES = 4 * 1024 * 1024;

/** Ranks traces, which some servers refuse to group by. */
export class Rankings {
  readonly #api: LangfuseApi;
  readonly #refused = new ByteCache<true>(REFUSAL_BYTES);
  readonly #scans = new ByteCache<Ranking>(SCAN_BYTES);

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  async traces(call: Call, reader: Reader, scope: TraceScope): Promise<Ranking> {
    const { name, userId, tags = [] } = scope;
    const query = usageQuery(scope, ["traceId"]);
    const attributes = equalTo({ traceName: name, userId });
    if (tags.length > 0) {
      attributes.push({ column: "tags", operator: "all of", value: tags, type: "arrayOptions" });
    }
    if (attributes.length > 0) {
      const filters = [...query.filters, ...attributes];
      return ranked(reader, { ...query, measures: [COST, TOKENS], filters }, "traceId");
    }
    try {
      if (!this.#refused.get("traceId")) return await ranked(reader, query, "traceId");
    } catch (error) {
      // Any 400 counts as "cannot group by this": its text varies, and a scan is right either way.
      if (reader.isLegacy || !hasStatus(error, 400)) throw error;
      this.#refused.set("traceId", true, 24 * HOUR);
    }
    return this.#scan(call, scope);
  }

  async #scan(call: Call, scope: Scope): Promise<Ranking> {
    const key = JSON.stringify(scope);
    const cached = this.#scans.get(key);
    if (cached) return cached;
    const ranking = { ...(await scanShares(call, this.#api, scope)), isCut: false };
    if (!ranking.scan.failure) this.#scans.set(key, ranking, CACHE_LIFE_MS);
    return ranking;
  }
}

/** No report shows more users than this. */
const MOST_USERS_SHOWN = 100;

export async function rankUsers(reader: Reader, scope: Scope): Promise<Ranking> {
  const query = { ...usageQuery(scope, ["userId"]), measures: [COST, TOKENS] };
  const counting = { ...query, view: "traces", measures: [COUNT] };
  const [{ shares, isCut }, busiest] = await Promise.all([
    ranked(reader, query, "userId"),
    reader.rows(counting),
  ]);
  // The users with most traces need not include the dearest.
  const value = shares.flatMap(({ key }) => key ?? []).slice(0, MOST_USERS_SHOWN);
  const filters = [
    ...query.filters,
    { column: "userId", operator: "any of", value, type: "stringOptions" },
  ];
  const areMany = busiest.length >= ROW_LIMIT;
  const dearest = areMany && value.length > 0 ? await reader.rows({ ...counting, filters }) : [];
  const traces = new Map(
    [...busiest, ...dearest].map((row) => [keyIn(row, "userId"), amountIn(row, COUNT)]),
  );
  return {
    shares: shares.map((share) => ({ ...share, traces: traces.get(share.key) ?? 0 })),
    isCut: isCut || areMany,
  };
}

async function ranked(reader: Reader, query: Query, field: string): Promise<Ranking> {
  const rows = await reader.rows(query);
  const parts = rows.map((row) => ({ ...usageIn(row), key: keyIn(row, field) }));
  return { shares: sharesByKey(parts, ({ key }) => key), isCut: rows.length >= ROW_LIMIT };
}

function keyIn(row: Row, field: string): string | null {
  return labelIn(row, field)?.toString() ?? null;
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
  { range, environment }: Scope,
): Promise<{ shares: Share[]; scan: LangfuseScan }> {
  const query = { window: range, environment };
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
  return { shares: traceShares(covered), scan };
}

function traceShares(observations: Observation[]): Share[] {
  const parts = groupBy(observations, ({ traceId }) => traceId).map((group) => ({
    cost: rounded(sumBy(group, ({ cost }) => cost ?? 0)),
    tokens: sumBy(group, ({ usage }) => usage.total),
    observations: group.length,
    traces: 0,
    key: group[0].traceId,
  }));
  return sharesByKey(parts, ({ key }) => key);
}

export function renderScan(scan: LangfuseScan | undefined): Blocks {
  if (!scan) return undefined;
  const read = countOf(scan.observations_read, "observation");
  const lead = "This server does not rank traces, so they were added up from";
  return [
    scan.complete
      ? paragraph(`${lead} all ${read} of the window.`)
      : partial(
          `${lead} the newest ${read}, back to ${scan.read_back_to}. Pass that time as \`to\` for the older ones.`,
        ),
    scan.failure && failed("the older observations", scan.failure),
  ];
}
