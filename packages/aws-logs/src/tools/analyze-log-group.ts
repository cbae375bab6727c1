import { cloudWatchLogs, parseLogGroups, targetInput } from "@faultline-mcp/aws";
import { notingProfile, preferName } from "@faultline-mcp/aws/internal";
import { arnIn } from "@faultline-mcp/clues";
import { defineTool, FaultlineError, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { HOUR, offsetArgument, resolveWindow } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { evidenceInAnalysis } from "../analyze/evidence.ts";
import { renderAnalysis, searchForPattern } from "../analyze/render.ts";
import type { LogAnalysis } from "../analyze/result.ts";
import { summarise } from "../analyze/summarise.ts";
import { survey } from "../analyze/survey.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInEvents } from "../event.ts";

const PATTERNS_WITH_CLUES = 3;

export const analyzeLogGroup = defineTool({
  name: "analyze_log_group",
  description:
    "CloudWatch Logs: what is wrong in a log group? Use it first. Gives error and warning patterns, which are new or spiking, when they began, and Lambda statistics.",
  effect: "read",
  input: {
    log_group_name: referenceInput.describe("Name, ARN or console link."),
    start_time: z.string().optional().describe("ISO 8601, or an age: 15m, 2d. Default: 1h."),
    end_time: z.string().optional(),
    filter_pattern: z.string().max(1024).optional().describe("CloudWatch syntax."),
    allow_billing: z
      .boolean()
      .default(true)
      .describe("For very large or Infrequent Access groups."),
    offset: offsetArgument(1_000_000),
    ...targetInput,
  },
  follows: {
    log_group: (clue, window) => ({
      log_group_name: arnIn(clue, "logs", `log-group:${clue.name}`) ?? clue.name,
      region: clue.account ? undefined : clue.region,
      allow_billing: false,
      start_time: window.start,
      end_time: window.end,
    }),
  },

  async run(args, context: ToolContext<LogsService>): Promise<LogAnalysis> {
    const now = context.startedAt;
    const asked = resolveWindow(context, args, { defaultSpanMs: HOUR });
    // Time that is still to come would make every rate look lower than before.
    const range = asked.start < now ? { ...asked, end: Math.min(asked.end, now) } : asked;
    const [named, ...others] = parseLogGroups(args.log_group_name);
    if (others.length > 0) {
      const names = [named, ...others].map(({ name }) => name).join(", ");
      throw new FaultlineError("invalid_input", `This link names ${names}. Analyse one at a time.`);
    }
    const logs = await context.service.clientFor(cloudWatchLogs, context, args, [named]);
    const scope = {
      logs,
      call: context,
      group: await preferName(logs, context, named),
      budget: context.service.scanBudget(),
      allowBilling: args.allow_billing,
      filterPattern: args.filter_pattern,
    };
    return summarise(scope, await survey(scope, range), args.offset);
  },

  render: renderAnalysis,
  evidence: (result) => ({
    ...notingProfile(result, evidenceInAnalysis(result)),
    calls: result.patterns.slice(0, 1).map((top) => searchForPattern(result, top)),
    mentions: result.patterns
      .slice(0, PATTERNS_WITH_CLUES)
      .flatMap(({ example }) => cluesInEvents([example], result)),
  }),
  found: ({ patterns }) => patterns,
});
