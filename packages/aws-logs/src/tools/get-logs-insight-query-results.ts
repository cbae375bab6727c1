import { type Aws, cloudWatchLogs, readQuery, targetInput, waitForQuery } from "@faultline-mcp/aws";
import { defineTool, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { offsetArgument, SECOND } from "@faultline-mcp/core/internal";
import { cluesInRows, renderQuery, suggestForQuery } from "../query/render.ts";
import { aboutQuery, type InsightsResult, toResult } from "../query/result.ts";

/** Long enough to spare an agent a run of calls, short enough to leave it the choice to cancel. */
const WAIT_MS = 5 * SECOND;

export const getLogsInsightQueryResults = defineTool({
  name: "get_logs_insight_query_results",
  description:
    "CloudWatch Logs: read a Logs Insights query's rows, free. Use it for more rows, or when the query was still running.",
  effect: "read",
  input: {
    query_id: referenceInput.min(1),
    offset: offsetArgument(100_000),
    ...targetInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<InsightsResult> {
    const id = args.query_id.trim();
    const logs = await context.service.client(cloudWatchLogs, args);
    const first = await aboutQuery(logs, id, () => readQuery(logs, context, id));
    const hasWaited = (): boolean => Date.now() - context.startedAt >= WAIT_MS;
    const state = await waitForQuery(logs, context, first, hasWaited);
    return toResult(logs, context, state, args.offset);
  },

  render: renderQuery,
  evidence: (result) => ({
    mentions: cluesInRows(result),
    calls: suggestForQuery(result),
  }),
  found: ({ results }) => results,
});
