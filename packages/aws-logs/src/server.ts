import { cloudWatchLogs, listLogGroups, targetInput } from "@faultline-mcp/aws";
import { defineServer } from "@faultline-mcp/core";
import * as z from "zod";
import { lookUpGroups } from "./client/groups.ts";
import { awsLogsSettings, LogsService } from "./client/service.ts";
import { analyzeLogGroup } from "./tools/analyze-log-group.ts";
import { cancelLogsInsightQuery } from "./tools/cancel-logs-insight-query.ts";
import { describeLogGroups } from "./tools/describe-log-groups.ts";
import { executeLogInsightsQuery } from "./tools/execute-log-insights-query.ts";
import { getLambdaInvocation } from "./tools/get-lambda-invocation.ts";
import { getLogRecord } from "./tools/get-log-record.ts";
import { getLogsInsightQueryResults } from "./tools/get-logs-insight-query-results.ts";
import { searchLogs } from "./tools/search-logs.ts";

export const awsLogsServer = defineServer({
  name: "aws-logs",
  instructions:
    "For logs on AWS, analyze_log_group says what is wrong, search_logs finds a text or an id, " +
    "and get_lambda_invocation explains one run. Logs Insights queries are billed. Times are UTC.",
  settings: awsLogsSettings,
  enabledBy: ["awsRegion", "awsProfile"],
  carriedArguments: ["profile"],
  tools: [
    describeLogGroups,
    analyzeLogGroup,
    searchLogs,
    getLambdaInvocation,
    getLogRecord,
    executeLogInsightsQuery,
    getLogsInsightQueryResults,
    cancelLogsInsightQuery,
  ],
  startWith: ["analyze_log_group", "search_logs", "get_lambda_invocation"],
  connect: (settings, host) => new LogsService(settings, host),
  close: (service) => service.close(),
  async check(context) {
    const logs = await context.service.client(cloudWatchLogs, {});
    await listLogGroups(logs, context, "", 1);
    return `Reached ${logs.source}.`;
  },
  async lookUp(clue, context, given) {
    if (clue.kind !== "name") return [];
    const logs = await context.service.client(cloudWatchLogs, z.object(targetInput).parse(given));
    return lookUpGroups(logs, context, clue.name);
  },
});
