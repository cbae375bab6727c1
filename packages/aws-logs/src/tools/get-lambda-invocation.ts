import { parseLogGroups, readLambdaInvocation, targetInput } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import { type AwsPlace, arnIn, UUID } from "@faultline-mcp/clues";
import {
  defineTool,
  parseTime,
  referenceInput,
  type TimeRange,
  type ToolContext,
} from "@faultline-mcp/core";
import { cursorArgument, DAY, resolveWindow, SECOND } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { rangeOfLinks } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInInvocation, evidenceInInvocation } from "../lambda/evidence.ts";
import { renderInvocation } from "../lambda/render.ts";
import { type LambdaInvocationResult, toResult } from "../lambda/result.ts";

/** The filter of a console link to one request. */
const REQUEST_FILTER = new RegExp(`^"?(${UUID})"?$`);

export const getLambdaInvocation = defineTool({
  name: "get_lambda_invocation",
  description:
    "CloudWatch Logs: one Lambda invocation's outcome, exception, retries and lines. Use it when a function fails. " +
    "Give request_id or time; with neither, the latest failure.",
  effect: "read",
  input: {
    function_name: referenceInput.optional().describe("Name, ARN or console link."),
    log_group_name: referenceInput.optional().describe("If the function is not given."),
    request_id: referenceInput.optional(),
    time: z.string().optional().describe("When it ran: ISO 8601, or an age."),
    start_time: z.string().optional().describe("Without time. Default: 1d."),
    end_time: z.string().optional(),
    allow_billing: z.boolean().default(true).describe("Infrequent Access groups are billed."),
    cursor: cursorArgument,
    ...targetInput,
  },
  follows: {
    lambda_request: (clue, window) =>
      clue.functionName || clue.logGroup
        ? {
            ...argumentsFor(clue, clue.functionName, clue.logGroup),
            request_id: clue.requestId,
            time: clue.time,
            allow_billing: false,
            start_time: window.start,
            end_time: window.end,
          }
        : undefined,
    // Once the onset is known, the pattern that began then says more than the latest failure.
    lambda_function: (clue, window) =>
      window.onset
        ? undefined
        : {
            ...argumentsFor(clue, clue.name),
            end_time: clue.before ?? window.end,
            allow_billing: false,
            start_time: window.start,
          },
  },

  async run(args, context: ToolContext<LogsService>): Promise<LambdaInvocationResult> {
    const { service, startedAt: now } = context;
    const groups =
      args.log_group_name === undefined ? [] : parseLogGroups(args.log_group_name).slice(0, 1);
    const { stream, filterPattern = "" } = groups[0]?.view ?? {};
    const supplied = rangeOfLinks(context, groups);
    // The console shows a stream whenever it was written.
    const defaultSpanMs = stream ? now : DAY;
    const reading = await readLambdaInvocation(service, context, {
      functionName: args.function_name,
      logGroup: args.log_group_name,
      requestId: args.request_id?.trim() ?? REQUEST_FILTER.exec(filterPattern)?.[1],
      stream,
      during: args.time === undefined ? undefined : moment(parseTime(args.time, now, "time")),
      range: resolveWindow(context, args, { defaultSpanMs, supplied }),
      region: args.region,
      profile: args.profile,
      budget: args.allow_billing ? service.scanBudget() : undefined,
    });
    return toResult(reading, args.cursor);
  },

  render: renderInvocation,
  evidence: (result) => ({
    ...notingProfile(result, evidenceInInvocation(result)),
    mentions: cluesInInvocation(result),
  }),
  found: ({ invocation }) => (invocation ? [invocation] : []),
});

/** Where a clue has an account, its names become ARNs, which carry the region too. */
function argumentsFor(
  place: AwsPlace,
  functionName?: string,
  group?: string,
): { function_name?: string; log_group_name?: string; region?: string } {
  return {
    function_name:
      functionName && (arnIn(place, "lambda", `function:${functionName}`) ?? functionName),
    log_group_name: group && (arnIn(place, "logs", `log-group:${group}`) ?? group),
    region: place.account ? undefined : place.region,
  };
}

/** A time without milliseconds stands for its whole second. */
function moment(time: number): TimeRange {
  return { start: time, end: time % SECOND === 0 ? time + SECOND - 1 : time };
}
