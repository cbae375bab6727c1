// The API of LangSmith Cloud, and of self-hosted servers from 0.16.

import type { Call, HttpClient, TimeRange } from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import type { Usage } from "@faultline-mcp/traces";
import type { RunQueryV2Params, RunSelectField, TraceQueryParams } from "langsmith/resources";
import * as z from "zod";
import { type Content, commonFields, type RunPage, type RunQuery } from "./query.ts";
import { type Run, runReply, usageFields } from "./run.ts";
import { readThroughSdk } from "./through-sdk.ts";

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

function selects(content: Content | undefined): RunSelectField[] {
  const fields = [
    ...commonFields(content),
    "project_id",
    ...(content ? (["metadata"] as const) : []),
    ...(content === true ? (["manifest"] as const) : []),
  ] as const;
  return fields.map((field) => upperCase(field));
}

/** v2 spells in capitals the names that v1 has in lower case. */
function upperCase<Name extends string>(name: Name): Uppercase<Name> {
  return name.toUpperCase() as Uppercase<Name>;
}

/** Left out, the window would silently be the last 24 hours. */
function startTimeBounds(
  call: Call,
  range: TimeRange | undefined,
): Pick<RunQueryV2Params, "min_start_time" | "max_start_time"> {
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
  const params: RunQueryV2Params = {
    project_ids: query.projectIds,
    ...startTimeBounds(call, query.range),
    ids: query.ids,
    trace_id: query.traceId,
    is_root: query.isRoot,
    has_error: query.hasError,
    run_type: query.runType && upperCase(query.runType),
    filter: query.filter,
    tree_filter: query.treeFilter,
    selects: selects(query.content),
    page_size: Math.min(query.pageSize ?? MAX_PAGE, MAX_PAGE),
    cursor: token,
  };
  const { items, next_cursor } = await readThroughSdk(
    http,
    call,
    (sdk) => sdk.runs.queryV2(params),
    pageReply,
  );
  return { runs: items, token, next: next_cursor || undefined };
}

export async function traceRunsV2(
  http: HttpClient,
  call: Call,
  { traceId, projectId }: Pick<Run, "traceId" | "projectId">,
): Promise<Run[]> {
  const params = { project_id: projectId, selects: selects(true) };
  const { items } = await readThroughSdk(
    http,
    call,
    (sdk) => sdk.traces.listRuns(":trace", params),
    pageReply,
    { trace: traceId },
  );
  return items;
}

/** The totals of up to `MAX_TRACES` traces by root id. They lack the split into input and output. */
export async function traceAggregatesV2(
  http: HttpClient,
  call: Call,
  projectId: string,
  traceIds: string[],
): Promise<[string, Usage][]> {
  const params: TraceQueryParams = {
    project_id: projectId,
    ...startTimeBounds(call, undefined),
    trace_ids: traceIds,
    selects: ["ID", "TOTAL_TOKENS", "TOTAL_COST"],
    page_size: MAX_TRACES,
  };
  const { items } = await readThroughSdk(
    http,
    call,
    (sdk) => sdk.traces.query(params),
    aggregatesReply,
  );
  return items.map(({ root_run, trace_aggregates: totals }) => [
    root_run.id,
    { totalTokens: totals?.total_tokens, costUsd: totals?.total_cost },
  ]);
}
