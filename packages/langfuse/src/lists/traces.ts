import { attempt, formatNumber, type TimeRange, type ToolContext } from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import type { TracePage, TraceQuery, TraceRecord } from "../client/model.ts";
import type { Langfuse } from "../service.ts";
import { type CostBounds, isWithin, type Scan, scan } from "./scan.ts";

const MOST_SCANNED = 5000;
/** Where more than this many reach `minCost`, a scan finds them in fewer requests. */
const MOST_READ_BY_ID = 250;
const READ_AT_ONCE = 50;
/** A trace that began in the window may go on spending after it. */
const OVERRUN_MS = HOUR;

type Context = ToolContext<Langfuse>;

interface Order extends CostBounds {
  orderBy: "timestamp" | "totalCost" | "name";
  orderDirection: "asc" | "desc";
}

interface TraceSearch extends Order {
  query: TraceQuery & { window: TimeRange };
  /** How many are needed from the start of the order. */
  enough: number;
}

/** Only a search for dear traces spends a metrics request. */
export function usesRanking(order: Order): boolean {
  return isCostliestFirst(order) || Boolean(order.minCost);
}

/** The first traces in an order. Langfuse lists only the newest first, and ranks only by cost. */
export async function findTraces(
  context: Context,
  search: TraceSearch,
): Promise<Scan<TraceRecord>> {
  const ranked = usesRanking(search) ? await attempt(() => byRanking(context, search)) : undefined;
  if (ranked?.ok && ranked.value) return ranked.value;
  const found = await byScan(context, search);
  if (!found.incomplete || ranked?.ok !== false) return found;
  return {
    ...found,
    incomplete: `${found.incomplete} Ranking them all failed: ${ranked.failure.message}`,
  };
}

/** Nothing where the ranking does not reach as far as the search. */
async function byRanking(
  context: Context,
  search: TraceSearch,
): Promise<Scan<TraceRecord> | undefined> {
  const { api, metrics } = context.service;
  const { window, ...filters } = search.query;
  const range = { start: window.start, end: window.end + OVERRUN_MS };
  const { shares, isCut, scan: covered } = await metrics.rankTraces(context, { ...filters, range });
  if (covered?.complete === false) return undefined;
  const hasAll = !isCut || (shares.at(-1)?.cost ?? 0) < (search.minCost ?? 0);
  const ids = shares.flatMap(({ key, cost }) => (key && isWithin(cost, search) ? key : []));
  if (!isCostliestFirst(search) && (!hasAll || ids.length > MOST_READ_BY_ID)) return undefined;

  const enough = isCostliestFirst(search) ? search.enough : Infinity;
  const traces: TraceRecord[] = [];
  while (ids.length > 0 && traces.length < enough) {
    const read = await api.wholeTraces(context, ids.splice(0, READ_AT_ONCE));
    traces.push(...read.map(({ trace }) => trace).filter((trace) => matches(trace, search)));
  }
  if (hasAll || traces.length >= enough) {
    return { items: inOrder(traces, search), isWhole: hasAll && ids.length === 0 };
  }
  if (traces.length === 0) return undefined;
  const incomplete = `Langfuse ranks only the dearest ${formatNumber(shares.length)} traces. Narrow the window for cheaper ones.`;
  return { items: inOrder(traces, search), isWhole: false, incomplete };
}

async function byScan(context: Context, search: TraceSearch): Promise<Scan<TraceRecord>> {
  const isListOrder = search.orderBy === "timestamp" && search.orderDirection === "desc";
  const found = await scan(context, {
    noun: "traces",
    pages: context.service.api.traces(context, search.query),
    itemsOf: (page: TracePage) => page.traces,
    keyOf: ({ id }) => id,
    timeOf: ({ timestamp }) => timestamp,
    keep: ({ totalCost }) => isWithin(totalCost, search),
    enough: isListOrder ? search.enough : Infinity,
    most: MOST_SCANNED,
  });
  return isListOrder ? found : { ...found, items: inOrder(found.items, search) };
}

function isCostliestFirst({ orderBy, orderDirection }: Order): boolean {
  return orderBy === "totalCost" && orderDirection === "desc";
}

function matches({ timestamp, totalCost }: TraceRecord, search: TraceSearch): boolean {
  const { start, end } = search.query.window;
  return timestamp >= start && timestamp < end && isWithin(totalCost, search);
}

function inOrder(traces: TraceRecord[], { orderBy, orderDirection }: Order): TraceRecord[] {
  const sign = orderDirection === "asc" ? 1 : -1;
  return traces.toSorted((a, b) => {
    const [left, right] = [a[orderBy] ?? "", b[orderBy] ?? ""];
    if (left !== right) return left < right ? -sign : sign;
    // As the ranking breaks ties, so that pages follow on from each other.
    return a.id < b.id ? -1 : 1;
  });
}
