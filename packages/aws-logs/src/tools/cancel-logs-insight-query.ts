import {
  type Aws,
  type AwsTarget,
  cloudWatchLogs,
  readQuery,
  stopQuery,
  targetInput,
} from "@faultline-mcp/aws";
import { describeTarget, isUnderWay } from "@faultline-mcp/aws/internal";
import {
  defineTool,
  FaultlineError,
  paragraph,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import { aboutQuery, stopReasonOf } from "../query/result.ts";

export interface InsightsCancellation extends AwsTarget {
  query_id: string;
  /** False when the query had already ended. */
  cancelled: boolean;
  status: string;
  /** Why the cost guard had already stopped it. */
  stop_reason?: string;
}

export const cancelLogsInsightQuery = defineTool({
  name: "cancel_logs_insight_query",
  description:
    "CloudWatch Logs: stop a Logs Insights query. Use it when one is still running and no longer needed.",
  effect: "read",
  input: { query_id: referenceInput.min(1), ...targetInput },

  async run(args, context: ToolContext<Aws>): Promise<InsightsCancellation> {
    const id = args.query_id.trim();
    const logs = await context.service.client(cloudWatchLogs, args);
    const query = { ...logs.target, query_id: id };
    let reason = "";
    try {
      const cancelled = await aboutQuery(logs, id, () => stopQuery(logs, context, id));
      if (cancelled) return { ...query, cancelled, status: "Cancelled" };
    } catch (error) {
      // AWS refuses to stop a query that has ended. Its status shows whether that is the reason.
      if (!isErrorOfKind(error, "invalid_input")) throw error;
      reason = ` ${error.message}`;
    }
    const { status } = await aboutQuery(logs, id, () => readQuery(logs, context, id));
    if (!isUnderWay({ status }))
      return { ...query, cancelled: false, status, stop_reason: stopReasonOf({ id, status }) };
    throw new FaultlineError(
      "upstream",
      `${logs.source} did not stop the query ${id}, which is still ${status}. Try again.${reason}`,
    );
  },

  render(result) {
    const query = `${result.query_id} (${describeTarget(result)})`;
    const why = result.stop_reason ? ` The cost guard stopped it: ${result.stop_reason}.` : "";
    return paragraph(
      result.cancelled
        ? `Cancelled query ${query}. What it had scanned is still billed.`
        : `Query ${query} had already ended, with the status ${result.status}.${why}`,
    );
  },
});
