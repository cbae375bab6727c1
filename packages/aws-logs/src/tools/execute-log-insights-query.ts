import {
  cloudWatchLogs,
  type LogGroupRef,
  type LogsClient,
  type QueryLanguage,
  runQuery,
  targetInput,
} from "@faultline-mcp/aws";
import { logGroupLabel } from "@faultline-mcp/aws/internal";
import {
  type ArgumentsOf,
  defineTool,
  FaultlineError,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  HOUR,
  limitArgument,
  resolveWindow,
  SECOND,
  toIsoRange,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import { chooseGroups, rangeOfLinks } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInRows, renderQuery, suggestForQuery } from "../query/render.ts";
import { type InsightsResult, toResult } from "../query/result.ts";
import { groupsInQuery, languageOf } from "../query/sources.ts";

const input = {
  log_group_names: z.array(referenceInput).optional().describe("Names, ARNs or console links."),
  log_group_name_prefix: z.string().optional(),
  query_string: z
    .string()
    .min(1)
    .max(10_000)
    .describe("Such as: filter @message like /ERROR/ | stats count() by bin(5m)"),
  query_language: z.enum(["CWLI", "PPL", "SQL"]).optional(),
  start_time: z.string().optional().describe("ISO 8601, or an age: 15m, 2d. Default: 1h."),
  end_time: z.string().optional(),
  limit: limitArgument({ byDefault: 100, max: 100_000 }),
  ...targetInput,
};

export const executeLogInsightsQuery = defineTool({
  name: "execute_log_insights_query",
  description:
    "CloudWatch Logs: run a Logs Insights query. Use it to count, group or parse events. Billed by the GB scanned, so keep the range short.",
  effect: "read",
  billed: true,
  input,

  async run(args, context: ToolContext<LogsService>): Promise<InsightsResult> {
    const { query_string: text, limit } = args;
    const language = args.query_language ?? languageOf(text);
    const { logs, ...sources } = await chooseSources(args, language, context);
    const supplied = rangeOfLinks(context, sources.groups);
    const { start, end } = resolveWindow(context, args, { defaultSpanMs: HOUR, supplied });
    const range = { start: start - (start % SECOND), end: end - (end % SECOND) };
    const query = { ...sources, range, text, language, limit };
    const run = await runQuery(logs, context, query, context.service.scanBudget());
    const result = await toResult(logs, context, run);
    return {
      ...result,
      log_groups: sources.groups.map(logGroupLabel),
      range: toIsoRange(range),
      estimate: run.estimate,
      ...(result.results.length >= limit && { limit_reached: true }),
    };
  },

  render: renderQuery,
  evidence: (result) => ({
    mentions: cluesInRows(result),
    calls: suggestForQuery(result),
  }),
  found: ({ results }) => results,
});

/** AWS takes the groups from the query or from the request, never from both. */
async function chooseSources(
  args: ArgumentsOf<typeof input>,
  language: QueryLanguage,
  context: ToolContext<LogsService>,
): Promise<{ logs: LogsClient; groups: LogGroupRef[]; namesOwnGroups?: boolean }> {
  const { log_group_names: names = [], log_group_name_prefix: prefix, region, profile } = args;
  const own = groupsInQuery(args.query_string, language);
  if (own === undefined) return chooseGroups(args, context);
  const chosen =
    own.length > 0
      ? await chooseGroups({ log_group_names: own, region, profile }, context)
      : { logs: await context.service.client(cloudWatchLogs, args), groups: [] };
  if (prefix !== undefined || names.some((name) => !own.includes(name))) {
    throw new FaultlineError(
      "invalid_input",
      "The query chooses its own log groups, and those in the arguments would not be read. " +
        "Name them in one place only.",
    );
  }
  return { ...chosen, namesOwnGroups: true };
}
