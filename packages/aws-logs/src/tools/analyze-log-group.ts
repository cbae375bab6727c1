import { parseLogGroups, targetInput } from "@faultline-mcp/aws";
import { locateLogs, notingProfile } from "@faultline-mcp/aws/internal";
import { arnIn } from "@faultline-mcp/clues";
import { defineTool, FaultlineError, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { evidenceInAnalysis } from "../analyze/evidence.ts";
import { renderAnalysis, searchForPattern } from "../analyze/render.ts";
import type { LogAnalysis } from "../analyze/result.ts";
import { summarise } from "../analyze/summarise.ts";
import { survey } from "../analyze/survey.ts";
import { rangeFor } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInEvents } from "../event.ts";

const PATTERNS_WITH_CLUES = 3;
/** As far back as metrics are read, so that an error's onset lies within. */
const LOOK_BACK = "3h";

export const analyzeLogGroup = defineTool({
  name: "analyze_log_group",
  description:
    "CloudWatch Logs: what is wrong in a log group? Use it first. Gives error and warning patterns, new or spiking, their start, and durations.",
  effect: "read",
  input: {
    log_group_name: referenceInput.optional().describe("Name, ARN or console link."),
    function_name: referenceInput.optional(),
    log_stream_name: z.string().optional(),
    start_time: z.string().optional().describe("ISO 8601, or an age: 15m, 2d. Default: 1h."),
    end_time: z.string().optional(),
    filter_pattern: z.string().max(1024).optional().describe("CloudWatch syntax."),
    allow_billing: z.boolean().default(true).describe("For huge or Infrequent Access groups."),
    offset: offsetArgument(1_000_000),
    ...targetInput,
  },
  follows: {
    log_group: (clue, window) => ({
      log_group_name: arnIn(clue, "logs", `log-group:${clue.name}`) ?? clue.name,
      region: clue.account ? undefined : clue.region,
      allow_billing: false,
      log_stream_name: clue.stream,
      filter_pattern: clue.filterPattern,
      start_time: clue.start ?? window.start ?? LOOK_BACK,
      end_time: clue.start ? clue.end : (clue.end ?? window.end),
    }),
    lambda_function: (clue, window) => ({
      function_name: arnIn(clue, "lambda", `function:${clue.name}`) ?? clue.name,
      region: clue.account ? undefined : clue.region,
      allow_billing: false,
      start_time: window.start ?? LOOK_BACK,
      end_time: clue.before ?? window.end,
    }),
  },

  async run(args, context: ToolContext<LogsService>): Promise<LogAnalysis> {
    const { log_group_name: logGroup, function_name: functionName, region, profile } = args;
    const named = logGroup === undefined ? [] : parseLogGroups(logGroup);
    if (named.length > 1) {
      const names = named.map(({ name }) => name).join(", ");
      throw new FaultlineError("invalid_input", `This link names ${names}. Analyse one at a time.`);
    }
    const choice = { logGroup, functionName, region, profile };
    const { logs, ...located } = await locateLogs(context.service, context, choice);
    const { view, name } = located.group;
    const stream = args.log_stream_name ?? view?.stream;
    const group = { ...located.group, view: { ...view, stream } };
    const writer = located.named?.name;
    const asked = await rangeFor(logs, context, [group], args);
    const now = context.startedAt;
    // Time that is still to come would make every rate look lower than before.
    const range = asked.start < now ? { ...asked, end: Math.min(asked.end, now) } : asked;
    const scope = {
      logs,
      call: context,
      group,
      stream,
      functionName: name === `/aws/lambda/${writer}` ? undefined : writer,
      budget: context.service.scanBudget(),
      allowBilling: args.allow_billing,
      filterPattern: args.filter_pattern ?? view?.filterPattern,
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
