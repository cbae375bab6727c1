import { targetInput } from "@faultline-mcp/aws";
import { notingProfile } from "@faultline-mcp/aws/internal";
import {
  defineTool,
  formatTime,
  type IncidentWindow,
  referenceInput,
  type ToolContext,
} from "@faultline-mcp/core";
import { cursorArgument, DAY, HOUR, limitArgument, toIsoRange } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { chooseGroups, MAX_GROUPS, rangeFor } from "../client/groups.ts";
import type { LogsService } from "../client/service.ts";
import { cluesInEvents, toEventData } from "../event.ts";
import { evidenceInSearch } from "../search/evidence.ts";
import { renderSearch } from "../search/render.ts";
import { failedSoFar, type SearchResult, searchCursor } from "../search/result.ts";
import { searchGroups } from "../search/search-groups.ts";
import { toWholeRecords, withNeighbours, withRequestIds } from "../search/surroundings.ts";
import { groupsIn, placeInLine } from "../search/sweep.ts";

/** Surrounding lines cost two requests for each event. */
const MAX_EVENTS_WITH_CONTEXT = 10;

export const searchLogs = defineTool({
  name: "search_logs",
  description:
    "CloudWatch Logs: search log groups, or all of them, newest first. Use it to find an error or an id, or to read the latest lines.",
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
  takesLong: true,
  // An id with a place has a quicker way to it than through every group.
  follows: {
    id: ({ id }, window) => searchFor(id, window),
    lambda_request: ({ requestId, functionName, logGroup, region, time = "" }, window) =>
      functionName || logGroup || region
        ? undefined
        : searchFor(requestId, window, Date.parse(time)),
    xray_trace: ({ id, region }, window) =>
      region ? undefined : searchFor(id, window, Number.parseInt(id.slice(2, 10), 16) * 1000),
  },

  async run(args, context: ToolContext<LogsService>): Promise<SearchResult> {
    const resume = args.cursor ? searchCursor.decode(args.cursor) : undefined;
    const isNamed = Boolean(args.log_group_names?.length || args.log_group_name_prefix);
    const isEverywhere = !isNamed && Boolean(args.text || args.filter_pattern);
    const choice = isEverywhere ? { ...args, log_group_name_prefix: "" } : args;
    const { logs, groups } = await chooseGroups(choice, context, Infinity);
    const isSweep = isEverywhere || groups.length > MAX_GROUPS;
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
    const merged = await searchGroups(logs, context, {
      groups: isSweep ? groupsIn(groups, resume ?? {}) : groups,
      isSweep,
      range,
      resume,
      text: args.text,
      filterPattern: args.filter_pattern,
      streamPrefix: args.log_stream_name_prefix,
      limit: lines > 0 ? Math.min(args.limit, MAX_EVENTS_WITH_CONTEXT) : args.limit,
      budget: args.allow_billing && !isSweep ? context.service.scanBudget() : undefined,
    });
    const { events, searched, failed, left, billed, stopped, next } = merged;
    // The pages of these groups come first, and then the groups that are left.
    const span = { from: resume?.from, to: left[0] ? placeInLine(left[0]) : resume?.to };
    const groupsLeft = span.to ? groupsIn(groups, { from: span.to }).length : 0;
    const position = next
      ? { ...next, ...span }
      : groupsLeft > 0 && { timestamp: range.end, from: span.to };
    const isFiltered = Boolean(args.text || args.filter_pattern || linked.filter_pattern);
    const canJoin = isFiltered && lines === 0 && !billed;
    const matches = canJoin
      ? await toWholeRecords(logs, context, events)
      : await Promise.all(events.map((event) => withNeighbours(logs, context, event, lines)));
    const failures = {
      ...(failed.length > 0 && { failed_log_groups: failed }),
      ...(resume?.failed && { failed_earlier: resume.failed }),
    };
    return {
      ...logs.target,
      log_groups: searched,
      ...(isSweep && {
        sweep: {
          total_groups: groups.length,
          groups_left: groupsLeft,
          unfinished: merged.unfinished || undefined,
          ...span,
        },
      }),
      range: toIsoRange(range),
      ...((linked.filter_pattern || linked.log_stream) && { from_link: linked }),
      events: isSweep ? await withRequestIds(logs, context, matches) : matches,
      ...(billed && { billed }),
      ...failures,
      ...(stopped && {
        partial: {
          ...stopped.failure,
          complete_from:
            stopped.completeFrom === undefined ? undefined : formatTime(stopped.completeFrom),
        },
        stray_events: stopped.strays.map(toEventData),
      }),
      next_cursor: position
        ? searchCursor.encode({ range, ...position, failed: failedSoFar(failures) })
        : undefined,
    };
  },

  render: renderSearch,
  evidence: (result, { text }) => ({
    ...notingProfile(result, evidenceInSearch(result, text)),
    mentions: cluesInEvents([...result.events, ...(result.stray_events ?? [])], result),
  }),
  found: ({ events }) => events,
});

/** `loggedAt` is when the id says that it was made. One from OpenTelemetry has any number there. */
function searchFor(text: string, { start, end }: IncidentWindow, loggedAt = Number.NaN) {
  const age = Date.now() - loggedAt;
  const isDated = start === undefined && end === undefined && age > DAY - HOUR && age < 30 * DAY;
  const range = isDated
    ? { start_time: formatTime(loggedAt - HOUR), end_time: formatTime(loggedAt + DAY) }
    : { start_time: start ?? (end ? undefined : "1d"), end_time: end };
  return { text, ...range, limit: 200 };
}
