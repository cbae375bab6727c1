import {
  attempt,
  defineTool,
  formatNumber,
  formatTime,
  freeNameInput,
  paragraph,
  partial,
  type TimeRange,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { continueByOffset, HOUR, limitArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import {
  observationTotals,
  type TracePage,
  type TraceQuery,
  type TraceRecord,
  type WholeTrace,
} from "../client/model.ts";
import {
  describeCost,
  describeFilters,
  describePage,
  type LangfusePosition,
  numberedSlice,
  pageStart,
  pagingInput,
} from "../lists/paging.ts";
import {
  type CostBounds,
  checkBounds,
  costBoundsInput,
  isWithin,
  type Scan,
  scan,
} from "../lists/scan.ts";
import type { Langfuse } from "../service.ts";
import { requestedRange, windowInput } from "../window.ts";

export interface LangfuseTraceRow {
  id: string;
  name: string | null;
  timestamp: string;
  /** Of the whole trace, without its `unpriced_count` observations that have no price. Null when none has. */
  totalCost: number | null;
  totalTokens: number;
  unpriced_count: number;
  error_count: number;
  userId: string | null;
  sessionId: string | null;
  tags: string[];
  metadata: unknown;
  environment: string | null;
  version: string | null;
  release: string | null;
}

export interface LangfuseTraceList extends LangfusePosition {
  /** Null when the project could not be read. */
  projectId: string | null;
  from: string;
  to: string;
  traces: LangfuseTraceRow[];
  /** What was covered, when that is less than the window. */
  incomplete?: string;
}

const ORDERS = {
  timestamp: { desc: "newest first", asc: "oldest first" },
  totalCost: { desc: "dearest first", asc: "cheapest first" },
  name: { desc: "by name, descending", asc: "by name" },
};

export const getTraces = defineTool({
  name: "get_traces",
  description: "Langfuse: list traces with their cost, tokens and errors. Use it to find a trace.",
  effect: "read",
  input: {
    ...windowInput,
    limit: limitArgument({ byDefault: 25, max: 100 }),
    ...pagingInput,
    orderBy: z.enum(["timestamp", "totalCost", "name"]).default("timestamp"),
    orderDirection: z.enum(["asc", "desc"]).default("desc"),
    userId: freeNameInput.optional(),
    name: z.string().optional(),
    tags: z.array(z.string()).optional(),
    ...costBoundsInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseTraceList> {
    checkBounds(args);
    const { api, metrics } = context.service;
    const { userId, name, tags, environment } = args;
    const window = usesRanking(args)
      ? metrics.window(context, args)
      : requestedRange(context, args);
    const query = { window, userId, name, tags, environment };
    const [projectId, found] = await Promise.all([
      api.projectId(context),
      findTraces(context, { ...args, query, enough: pageStart(args) + args.limit + 1 }),
    ]);
    const { items, ...position } = numberedSlice(found.items, found.isWhole, args);
    const traces = await api.wholeTraces(
      context,
      items.map(({ id }) => id),
      "metadata",
    );
    return {
      projectId,
      from: formatTime(window.start),
      to: formatTime(window.end),
      traces: traces.map(traceRow),
      ...position,
      incomplete: found.incomplete,
    };
  },

  render({ traces, pagination, next_offset, from, to, incomplete }, args) {
    const { userId, name, tags, environment, minCost, maxCost } = args;
    const filters = describeFilters({ userId, name, tags, environment, minCost, maxCost });
    const order = traces.length > 1 ? `, ${ORDERS[args.orderBy][args.orderDirection]}` : "";
    const page = describePage("trace", traces.length, pagination.total, args);
    return [
      incomplete && partial(incomplete),
      paragraph(
        `${page}${filters}${incomplete ? " among those read" : ""}, from ${from} to ${to}${order}.`,
      ),
      table(traces, {
        noun: "traces",
        fenced: true,
        columns: {
          Id: (trace) => trace.id,
          Time: (trace) => trace.timestamp,
          Name: (trace) => trace.name,
          Errors: (trace) => trace.error_count || undefined,
          Cost: (trace) => describeCost(trace.totalCost ?? 0, trace.unpriced_count > 0),
          Tokens: ({ totalTokens }) => (totalTokens > 0 ? formatNumber(totalTokens) : undefined),
          User: (trace) => trace.userId,
          Session: (trace) => trace.sessionId,
          Tags: (trace) => trace.tags.join(", "),
        },
        ...continueByOffset(pageStart(args), next_offset, { from, to }),
      }),
    ];
  },

  clues: ({ traces }) =>
    traces
      .filter(({ error_count }) => error_count > 0)
      .slice(0, 3)
      .map(({ id }) => ({ kind: "trace", id, vendor: "langfuse" })),
  found: ({ traces }) => traces,
});

function traceRow({ trace, observations }: WholeTrace): LangfuseTraceRow {
  const { totalCost, totalTokens, unpriced, errors } = observationTotals(observations);
  return {
    id: trace.id,
    name: trace.name ?? null,
    timestamp: formatTime(trace.timestamp),
    totalCost: totalCost === 0 && unpriced > 0 ? null : totalCost,
    totalTokens,
    unpriced_count: unpriced,
    error_count: errors,
    userId: trace.userId ?? null,
    sessionId: trace.sessionId ?? null,
    tags: trace.tags,
    metadata: trace.metadata ?? null,
    environment: trace.environment ?? null,
    version: trace.version ?? null,
    release: trace.release ?? null,
  };
}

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

/** Only a search for costly traces spends a metrics request. */
function usesRanking(order: Order): boolean {
  return isCostliestFirst(order) || Boolean(order.minCost);
}

/** The first traces in an order. Langfuse lists only the newest first, and ranks only by cost. */
async function findTraces(context: Context, search: TraceSearch): Promise<Scan<TraceRecord>> {
  const ranked = usesRanking(search) ? await attempt(() => byRanking(context, search)) : undefined;
  if (ranked?.ok && ranked.value) return ranked.value;
  const found = await byScan(context, search);
  if (!found.incomplete || ranked?.ok !== false) return found;
  return {
    ...found,
    incomplete: `${found.incomplete} Ranking them all failed: ${ranked.failure.message}`,
  };
}

/** Undefined where the ranking is cut before it covers the search, which then needs a scan. */
async function byRanking(
  context: Context,
  search: TraceSearch,
): Promise<Scan<TraceRecord> | undefined> {
  const { api, metrics } = context.service;
  const { window, ...filters } = search.query;
  const range = { start: window.start, end: window.end + OVERRUN_MS };
  const { shares, isCut, scan: covered } = await metrics.rankTraces(context, { ...filters, range });
  if (covered?.complete === false || metrics.gaps(context).incomplete) return undefined;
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
