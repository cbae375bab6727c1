import {
  type Blocks,
  type Call,
  type Continuation,
  cards,
  code,
  defineTool,
  formatDuration,
  formatNumber,
  formatTime,
  freeNameInput,
  type Mask,
  paragraph,
  partial,
  quote,
  referenceInput,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { continueByOffset, limitArgument } from "@faultline-mcp/core/internal";
import { failedTraceClues, Shrinker } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { openObservation } from "../backend.ts";
import type { LangfuseApi } from "../client/api.ts";
import {
  allObservations,
  type Observation,
  type ObservationPage,
  type ObservationQuery,
  observationKey,
} from "../client/model.ts";
import { parseTrace } from "../client/references.ts";
import {
  asText,
  describeCost,
  describeFilters,
  describePage,
  type LangfusePosition,
  numberedSlice,
  pageStart,
  pagingInput,
} from "../lists/paging.ts";
import { checkBounds, costBoundsInput, type Scan, scan } from "../lists/scan.ts";
import type { Langfuse } from "../service.ts";
import { requestedRange, windowInput } from "../window.ts";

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
    traceId: referenceInput.optional(),
    ...windowInput,
    limit: limitArgument({ byDefault: 10, max: 50 }),
    ...pagingInput,
    type: z.enum(TYPES).optional(),
    model: z.string().optional().describe("Substring, case-sensitive."),
    name: z.string().optional(),
    userId: freeNameInput.optional(),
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
    const window = traceId && !args.from && !args.to ? undefined : requestedRange(context, args);
    const query = { ...filtersIn(args), window, traceId, minCost: args.minCost || undefined };
    const [projectId, found] = await Promise.all([
      api.projectId(context),
      findObservations(context, api, query, pageStart(args) + args.limit + 1),
    ]);
    const { items, ...position } = numberedSlice(found.items, found.isWhole, args);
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
      list(
        observations,
        continueByOffset(pageStart(args), next_offset, from && to ? { from, to } : {}),
      ),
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

const MOST_SCANNED = 20_000;

/** The newest observations that match, without content. */
function findObservations(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  enough: number,
): Promise<Scan<Observation>> {
  const isBounded = query.minCost !== undefined || query.maxCost !== undefined;
  return scan(call, {
    noun: "observations",
    pages: api.observations(call, { ...query, pageSize: isBounded ? undefined : enough }),
    itemsOf: (page: ObservationPage) => page.observations,
    keyOf: observationKey,
    timeOf: ({ start }) => start,
    // Langfuse may count what has no price as free.
    keep: ({ cost }) => !isBounded || cost !== null,
    enough,
    most: MOST_SCANNED,
  });
}

/** Reads one page again with its content, which the pages before it did not have to carry. */
async function withContent(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  page: Observation[],
): Promise<Observation[]> {
  if (page.length === 0) return page;
  const starts = page.map(({ start }) => start);
  const window = { start: Math.min(...starts), end: Math.max(...starts) + 1 };
  const traceIds = query.traceId ? undefined : [...new Set(page.map(({ traceId }) => traceId))];
  const pages = api.observations(call, {
    ...query,
    userId: undefined,
    window,
    traceIds,
    content: "all",
  });
  const full = new Map((await allObservations(pages)).map((each) => [observationKey(each), each]));
  return page.map((each) => full.get(observationKey(each)) ?? each);
}

export interface LangfuseObservationRow {
  id: string;
  traceId: string;
  type: string;
  name: string;
  startTime: string;
  endTime: string | null;
  model: string | null;
  usage: { input: number; output: number; total: number };
  /** Null when it has no price. */
  cost: number | null;
  level: string;
  statusMessage?: string;
  input?: unknown;
  output?: unknown;
}

type Row = LangfuseObservationRow;
type Paging = ReturnType<typeof continueByOffset>;

function observationRow(observation: Observation, maxChars: number, mask: Mask): Row {
  const { id, traceId, type, name, start, end, usage, cost, level, statusMessage } = observation;
  const shrinker = new Shrinker(mask);
  return {
    ...{ id, traceId, type, name },
    startTime: formatTime(start),
    endTime: end === undefined ? null : formatTime(end),
    model: observation.model ?? null,
    ...{ usage, cost, level, statusMessage },
    input: shrinker.copy(observation.input, maxChars),
    output: shrinker.copy(observation.output, maxChars),
  };
}

function observationTable(rows: Row[], more: Paging): Blocks {
  return table(rows, {
    noun: "observations",
    fenced: true,
    columns: {
      Id: (row) => row.id,
      Trace: (row) => row.traceId,
      Start: (row) => row.startTime,
      Type: (row) => row.type,
      Name: (row) => row.name,
      Took: durationText,
      Model: (row) => row.model,
      Tokens: ({ usage }) => (usage.total > 0 ? formatNumber(usage.total) : undefined),
      Cost: costText,
      Status: statusText,
    },
    whole,
    maxItemChars: 500,
    ...more,
  });
}

function observationCards(rows: Row[], more: Paging): Blocks {
  return cards(rows, {
    noun: "observations",
    card: (row) => {
      const tokens = row.usage.total > 0 && `${formatNumber(row.usage.total)} tokens`;
      const facts = [
        row.startTime,
        durationText(row),
        row.model && code(row.model),
        tokens,
        costText(row),
      ];
      const parts = {
        Status: statusText(row),
        Input: asText(row.input),
        Output: asText(row.output),
      };
      return [
        paragraph(
          `**${row.type}** ${code(row.name)} (${row.id}) in trace ${row.traceId}: ` +
            `${facts.filter(Boolean).join(", ")}.`,
        ),
        Object.entries(parts).map(
          ([label, text]) => text && quote(`${label}: ${text}`, { whole: whole(row) }),
        ),
      ];
    },
    whole,
    ...more,
  });
}

function whole({ id, traceId }: Row): Continuation {
  return openObservation(traceId, id);
}

function durationText({ startTime, endTime }: Row): string | undefined {
  return endTime ? formatDuration(Date.parse(endTime) - Date.parse(startTime)) : undefined;
}

function costText({ cost, usage }: Row): string | undefined {
  return cost === 0 ? "$0" : describeCost(cost ?? 0, cost === null && usage.total > 0);
}

function statusText({ level, statusMessage }: Row): string {
  return [level !== "DEFAULT" && level, statusMessage].filter(Boolean).join(" ");
}
