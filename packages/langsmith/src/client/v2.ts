// The API of LangSmith Cloud, and of self-hosted servers from 0.16.
import { type Call, DAY, type HttpClient, type TimeRange } from "@faultline-mcp/core";
import type { Usage } from "@faultline-mcp/traces";
import * as z from "zod";
import { QUERY_RUNS_V2, QUERY_TRACES_V2, TRACE_RUNS_V2 } from "./connection.ts";
import { commonFields, type RunPage, type RunQuery } from "./query.ts";
import { type Run, runReply, usageFields } from "./run.ts";

const MAX_PAGE = 1000;
export const MAX_TRACES = 100;

/** The longest that a query may span, and that LangSmith keeps a trace. */
export const LONGEST_WINDOW_MS = 400 * DAY;

const pageReply = z.object({ items: z.array(runReply), next_cursor: z.string().nullish() });

const aggregatesReply = z.object({
  items: z.array(
    z.object({
      root_run: z.object({ id: z.string() }),
      trace_aggregates: z.object(usageFields).nullish(),
    }),
  ),
});

function selects(content: boolean | undefined): string[] {
  const fields = [
    ...commonFields(content),
    "project_id",
    ...(content ? ["metadata", "manifest"] : []),
  ];
  return fields.map((field) => field.toUpperCase());
}

/** Left out, the window would silently be the last 24 hours. */
function windowOf(call: Call, range: TimeRange | undefined): Record<string, string> {
  const end = range?.end ?? call.startedAt;
  const start = Math.max(range?.start ?? 0, end - LONGEST_WINDOW_MS);
  return {
    min_start_time: new Date(start).toISOString(),
    ...(range && { max_start_time: new Date(end).toISOString() }),
  };
}

export async function queryRunsV2(
  http: HttpClient,
  call: Call,
  query: RunQuery,
  token?: string,
): Promise<RunPage> {
  const json = {
    project_ids: query.projectIds,
    ...windowOf(call, query.range),
    ids: query.ids,
    trace_id: query.traceId,
    is_root: query.isRoot,
    has_error: query.hasError,
    run_type: query.runType?.toUpperCase(),
    filter: query.filter,
    tree_filter: query.treeFilter,
    selects: selects(query.content),
    page_size: Math.min(query.pageSize ?? MAX_PAGE, MAX_PAGE),
    cursor: token,
  };
  const { items, next_cursor } = await http.json(call, QUERY_RUNS_V2, { json }, pageReply);
  return { runs: items, token, next: next_cursor || undefined };
}

export async function traceRunsV2(
  http: HttpClient,
  call: Call,
  { traceId, projectId }: Pick<Run, "traceId" | "projectId">,
): Promise<Run[]> {
  const input = {
    path: { trace: traceId },
    query: { project_id: projectId, selects: selects(true) },
  };
  return (await http.json(call, TRACE_RUNS_V2, input, pageReply)).items;
}

/** The totals of up to `MAX_TRACES` traces by root id. They lack the split into input and output. */
export async function traceAggregatesV2(
  http: HttpClient,
  call: Call,
  projectId: string,
  traceIds: string[],
): Promise<[string, Usage][]> {
  const json = {
    project_id: projectId,
    ...windowOf(call, undefined),
    trace_ids: traceIds,
    selects: ["ID", "TOTAL_TOKENS", "TOTAL_COST"],
    page_size: MAX_TRACES,
  };
  const { items } = await http.json(call, QUERY_TRACES_V2, { json }, aggregatesReply);
  return items.map(({ root_run, trace_aggregates: totals }) => [
    root_run.id,
    { totalTokens: totals?.total_tokens, costUsd: totals?.total_cost },
  ]);
}
