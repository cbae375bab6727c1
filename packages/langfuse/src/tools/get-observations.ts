import { defineTool, formatTime, paragraph, partial, type ToolContext } from "@faultline-mcp/core";
import { failedTraceClues } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import type { ObservationQuery } from "../client/model.ts";
import { parseTrace } from "../client/references.ts";
import { resolveWindow, windowInput } from "../input.ts";
import {
  findObservations,
  type LangfuseObservationRow,
  observationCards,
  observationRow,
  observationTable,
  withContent,
} from "../lists/observations.ts";
import {
  continuations,
  describeFilters,
  describePage,
  type LangfusePosition,
  pageStart,
  pagingInput,
  takePage,
} from "../lists/paging.ts";
import { checkBounds, costBoundsInput } from "../lists/scan.ts";
import type { Langfuse } from "../service.ts";

export interface LangfuseObservationList extends LangfusePosition {
  /** Null when the project could not be read. */
  projectId: string | null;
  /** Null for a trace that was read without a window. */
  from: string | null;
  to: string | null;
  observations: LangfuseObservationRow[];
  /** What was covered, when that is less than the window. */
  incomplete?: string;
}

const TYPES = [
  "GENERATION",
  "SPAN",
  "EVENT",
  "AGENT",
  "TOOL",
  "CHAIN",
  "RETRIEVER",
  "EVALUATOR",
  "EMBEDDING",
  "GUARDRAIL",
] as const;

type Filters = Pick<
  ObservationQuery,
  "traceId" | "type" | "model" | "name" | "userId" | "level" | "environment" | "minCost" | "maxCost"
>;

export const getObservations = defineTool({
  name: "get_observations",
  description: "Langfuse: list model calls, tool calls and other steps, newest first.",
  effect: "read",
  input: {
    traceId: z.string().optional(),
    ...windowInput,
    limit: z.int().min(1).max(50).default(10),
    ...pagingInput,
    type: z.enum(TYPES).optional(),
    model: z.string().optional().describe("Substring, case-sensitive."),
    name: z.string().optional(),
    userId: z.string().optional(),
    level: z.enum(["DEBUG", "DEFAULT", "WARNING", "ERROR"]).optional(),
    ...costBoundsInput,
    includeInputOutput: z.boolean().default(false),
    truncateContent: z.int().min(100).max(2000).default(500),
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseObservationList> {
    checkBounds(args);
    const { api } = context.service;
    const traceId = args.traceId && parseTrace(args.traceId).traceId;
    // A trace that is asked for by id is wanted however old it is.
    const window = traceId && !args.from && !args.to ? undefined : resolveWindow(context, args);
    const query = { ...filtersIn(args), window, traceId, minCost: args.minCost || undefined };
    const [projectId, found] = await Promise.all([
      api.projectId(context),
      findObservations(context, api, query, pageStart(args) + args.limit + 1),
    ]);
    const { items, ...position } = takePage(found.items, found.isWhole, args);
    const page = args.includeInputOutput ? await withContent(context, api, query, items) : items;
    return {
      projectId,
      from: window ? formatTime(window.start) : null,
      to: window ? formatTime(window.end) : null,
      observations: page.map((observation) =>
        observationRow(observation, args.truncateContent, context.mask),
      ),
      ...position,
      incomplete: found.incomplete,
    };
  },

  render({ observations, pagination, next_offset, from, to, incomplete }, args) {
    const filters = describeFilters(filtersIn(args));
    const page = describePage("observation", observations.length, pagination.total, args);
    const when = from ? `from ${from} to ${to}` : "at any time";
    const order = observations.length > 1 ? ", newest first" : "";
    const list = args.includeInputOutput ? observationCards : observationTable;
    return [
      incomplete && partial(incomplete),
      paragraph(`${page}${filters}${incomplete ? " among those read" : ""}, ${when}${order}.`),
      list(observations, continuations(args, next_offset, from && to ? { from, to } : {})),
    ];
  },

  clues: ({ observations }) =>
    failedTraceClues(
      observations
        .filter(({ level }) => level === "ERROR")
        .map(({ traceId, statusMessage = "" }) => ({ id: traceId, error_message: statusMessage })),
      "langfuse",
    ),
  found: ({ observations }) => observations,
});

/** The arguments that select observations, in the order in which a result names them. */
function filtersIn(args: Filters): Filters {
  const { traceId, type, model, name, userId, level, environment, minCost, maxCost } = args;
  return { traceId, type, model, name, userId, level, environment, minCost, maxCost };
}
