import { targetInput } from "@faultline-mcp/aws";
import { defineTool, formatTime, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { cursorArgument, limitArgument, toIsoRange } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { chooseGroups, rangeFor } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInEvents, toEventData } from "../event.ts";
import { renderSearch } from "../search/render.ts";
import { type SearchResult, searchCursor } from "../search/result.ts";
import { searchGroups } from "../search/search-groups.ts";
import { toWholeRecords, withNeighbours } from "../search/surroundings.ts";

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
    const { logs, groups } = await chooseGroups(args, context);
    const range = resume?.range ?? (await rangeFor(logs, context, groups, args));
    const views = groups.flatMap(({ view }) => view ?? []);
    const linked = {
      filter_pattern:
        args.text || args.filter_pattern
          ? undefined
          : views.find((view) => view.filterPattern)?.filterPattern,
      log_stream: args.log_stream_name_prefix
        ? undefined
        : views.find((view) => view.stream)?.stream,
    };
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
    const isFiltered = Boolean(args.text || args.filter_pattern || linked.filter_pattern);
    const canJoin = isFiltered && lines === 0 && !billed;
    return {
      ...logs.target,
      log_groups: searched,
      range: toIsoRange(range),
      ...((linked.filter_pattern || linked.log_stream) && { from_link: linked }),
      events: canJoin
        ? await toWholeRecords(logs, context, events)
        : await Promise.all(events.map((event) => withNeighbours(logs, context, event, lines))),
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
