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
import { groupBy, toError } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { LangfuseApi, Observation } from "../api/index.ts";
import type { TraceScope } from "./query.ts";
import { rounded, type Share, sharesOf } from "./usage.ts";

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

export async function scanShares(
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
  return { shares: sharesBy(covered, field), scan };
}

function sharesBy(observations: Observation[], field: "traceId" | "userId"): Share[] {
  const parts = groupBy(observations, (each) => each[field]).map((group) => ({
    cost: rounded(sumBy(group, ({ cost }) => cost ?? 0)),
    tokens: sumBy(group, ({ usage }) => usage.total),
    observations: group.length,
    traces: new Set(group.map(({ traceId }) => traceId)).size,
    key: group[0][field] ?? null,
  }));
  return sharesOf(parts, ({ key }) => key);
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
