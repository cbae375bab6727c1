// The API of self-hosted servers before 0.16. The SDK has no typed method for it.
import type { Call, HttpClient } from "@faultline-mcp/core";
import * as z from "zod";
import { allOf, atMost } from "./filters.ts";
import { commonFields, type RunPage, type RunQuery } from "./query.ts";
import { runReply } from "./run.ts";
import { readThroughSdk } from "./sdk.ts";

const MAX_PAGE = 100;

const pageReply = z.object({
  runs: z.array(runReply),
  cursors: z.object({ next: z.string().nullish() }).nullish(),
});

export async function queryRunsV1(
  http: HttpClient,
  call: Call,
  query: RunQuery,
  token?: string,
): Promise<RunPage> {
  const { range, content, pageSize = MAX_PAGE } = query;
  // The `end_time` parameter is about when runs ended, so it would drop unfinished ones.
  const untilEnd = range && atMost("start_time", new Date(range.end).toISOString());
  const body = {
    session: query.projectIds,
    start_time: range && new Date(range.start).toISOString(),
    id: query.ids,
    trace: query.traceId,
    is_root: query.isRoot,
    error: query.hasError,
    run_type: query.runType,
    filter: allOf(query.filter, untilEnd),
    tree_filter: query.treeFilter,
    select: [
      ...commonFields(content),
      "session_id",
      "parent_run_id",
      ...(content ? ["serialized"] : []),
    ],
    limit: Math.min(pageSize, MAX_PAGE),
    cursor: token,
  };
  const { runs, cursors } = await readThroughSdk(
    http,
    call,
    (sdk) => sdk.post("/api/v1/runs/query", { body }),
    pageReply,
  );
  return { runs, token, next: cursors?.next ?? undefined };
}
