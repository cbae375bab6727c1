import {
  defineTool,
  formatNumber,
  formatTime,
  paragraph,
  partial,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import * as z from "zod";
import type { WholeTrace } from "../client/model.ts";
import { observationTotals } from "../client/whole-trace.ts";
import { resolveWindow, windowInput } from "../input.ts";
import {
  continuations,
  describeCost,
  describeFilters,
  describePage,
  type LangfusePosition,
  pageStart,
  pagingInput,
  takePage,
} from "../lists/paging.ts";
import { checkBounds, costBoundsInput } from "../lists/scan.ts";
import { findTraces, usesRanking } from "../lists/traces.ts";
import type { Langfuse } from "../service.ts";

export interface LangfuseTraceRow {
  id: string;
  name: string | null;
  timestamp: string;
  /** Of the whole trace, without its `unpriced_count` observations that have no price. */
  totalCost: number;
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
    limit: z.int().min(1).max(100).default(25),
    ...pagingInput,
    orderBy: z.enum(["timestamp", "totalCost", "name"]).default("timestamp"),
    orderDirection: z.enum(["asc", "desc"]).default("desc"),
    userId: z.string().optional(),
    name: z.string().optional(),
    tags: z.array(z.string()).optional(),
    ...costBoundsInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseTraceList> {
    checkBounds(args);
    const { api, metrics } = context.service;
    const { userId, name, tags, environment } = args;
    const window = usesRanking(args)
      ? metrics.window(context, "get_traces", args)
      : resolveWindow(context, args);
    const query = { window, userId, name, tags, environment };
    const [projectId, found] = await Promise.all([
      api.projectId(context),
      findTraces(context, { ...args, query, enough: pageStart(args) + args.limit + 1 }),
    ]);
    const { items, ...position } = takePage(found.items, found.isWhole, args);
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
          Cost: (trace) => describeCost(trace.totalCost, trace.unpriced_count > 0),
          Tokens: ({ totalTokens }) => (totalTokens > 0 ? formatNumber(totalTokens) : undefined),
          User: (trace) => trace.userId,
          Session: (trace) => trace.sessionId,
          Tags: (trace) => trace.tags.join(", "),
        },
        ...continuations<LangfuseTraceRow>(args, next_offset, { from, to }),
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
    totalCost,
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
