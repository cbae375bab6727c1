import {
  type LogEvent,
  type LogsClient,
  parseLogGroups,
  readSurroundingLines,
  targetInput,
} from "@faultline-mcp/aws";
import {
  attempt,
  type Call,
  defineTool,
  formatTime,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  cursorArgument,
  HOUR,
  limitArgument,
  resolveWindow,
  toIsoRange,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import { chooseGroups } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInEvents, toEventData, toLineData } from "../event.ts";
import { renderSearch } from "../search/render.ts";
import { type Match, type SearchResult, searchCursor } from "../search/result.ts";
import { searchGroups } from "../search/search-groups.ts";

/** Surrounding lines cost two requests for each event. */
const MAX_EVENTS_WITH_CONTEXT = 10;

export const searchLogs = defineTool({
  name: "search_logs",
  description:
    "CloudWatch Logs: search log groups, newest first. Use it to find an error or an id, or to read the latest lines.",
  effect: "read",
  input: {
    log_group_names: z.array(referenceInput).optional().describe("Names, ARNs or console links."),
    log_group_name_prefix: z.string().optional(),
    text: z.string().optional().describe("Literal, case-sensitive."),
    filter_pattern: z
      .string()
      .max(1024)
      .optional()
      .describe("CloudWatch syntax: ?ERROR ?WARN, { $.status >= 500 }, %regex%"),
    log_stream_name_prefix: z.string().optional(),
    start_time: z.string().optional().describe("ISO 8601, or an age: 15m, 2d. Default: 1h."),
    end_time: z.string().optional(),
    limit: limitArgument({ byDefault: 50, max: 1000 }),
    context_lines: z.int().min(0).max(50).default(0).describe("Lines around each event."),
    allow_billing: z.boolean().default(true).describe("Infrequent Access groups are billed."),
    cursor: cursorArgument,
    ...targetInput,
  },

  async run(args, context: ToolContext<LogsService>): Promise<SearchResult> {
    const resume = args.cursor ? searchCursor.decode(args.cursor) : undefined;
    const range = resume?.range ?? resolveWindow(context, args, { defaultSpanMs: HOUR });
    const { logs, groups } = await chooseGroups(args, context);
    const lines = args.context_lines;
    const { events, searched, failed, billed, stopped, next } = await searchGroups(logs, context, {
      groups,
      range,
      resume,
      text: args.text,
      filterPattern: args.filter_pattern,
      streamPrefix: args.log_stream_name_prefix,
      limit: lines > 0 ? Math.min(args.limit, MAX_EVENTS_WITH_CONTEXT) : args.limit,
      budget: args.allow_billing ? context.service.scanBudget() : undefined,
    });
    return {
      ...logs.target,
      log_groups: searched,
      range: toIsoRange(range),
      events: await Promise.all(events.map((event) => toMatch(logs, context, event, lines))),
      ...(billed && { billed }),
      ...(failed.length > 0 && { failed_log_groups: failed }),
      ...(stopped && {
        partial: {
          ...stopped.failure,
          complete_from:
            stopped.completeFrom === undefined ? undefined : formatTime(stopped.completeFrom),
        },
        stray_events: stopped.strays.map(toEventData),
      }),
      next_cursor: next && searchCursor.encode({ range, ...next }),
    };
  },

  render: renderSearch,
  clues: (result) => cluesInEvents([...result.events, ...(result.stray_events ?? [])], result),
  found: ({ events }) => events,
});

async function toMatch(
  logs: LogsClient,
  call: Call,
  event: LogEvent,
  lines: number,
): Promise<Match> {
  const match = toEventData(event);
  if (lines === 0) return match;
  const [group] = parseLogGroups(event.group);
  const around = await attempt(() => readSurroundingLines(logs, call, group, event, lines));
  if (!around.ok) return { ...match, context_failure: around.failure };
  const { before, after } = around.value;
  return { ...match, before: before.map(toLineData), after: after.map(toLineData) };
}
