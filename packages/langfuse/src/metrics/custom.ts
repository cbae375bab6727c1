import { FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, hasStatus, parseJson } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import * as z from "zod";
import {
  amountIn,
  bucketIn,
  COST,
  COUNT,
  columnOf,
  type Filter,
  fieldsIn,
  figureIn,
  IS_ROOT,
  type Label,
  labelIn,
  type Measure,
  overObservations,
  type Query,
  ROW_LIMIT,
  type Row,
  TOKENS,
  TRACE_FIELDS,
} from "./query.ts";
import type { Reader } from "./source.ts";
import { isUnpriced, rounded } from "./usage.ts";

/** One group of a caller's own query. */
export interface LangfuseMetricsRow {
  /** The start of its time bucket. */
  time?: string;
  labels: Record<string, Label>;
  /** By `{aggregation}_{measure}`. Null where there was nothing to measure, or no price. */
  values: Record<string, number | null>;
  unpriced?: true;
}

type Head = Pick<LangfuseMetricsRow, "time" | "labels">;

export async function readCustom(
  reader: Reader,
  asked: Query,
): Promise<{ rows: LangfuseMetricsRow[]; isCut: boolean }> {
  // The sums of cost and tokens tell whether a group is unpriced.
  const hasCost = asked.measures.some(isCost);
  const needed = {
    ...asked,
    measures: distinct([...asked.measures, ...(hasCost ? [COST, TOKENS] : [])]),
  };
  const plan = asked.view === "traces" ? planTracesView(needed, reader) : directPlan(needed);
  const replies = await Promise.all(
    plan.queries.map((query) =>
      reader.rows(query).catch((error: unknown) => {
        throw reader.isLegacy ? error : withGroupingAdvice(error, query);
      }),
    ),
  );
  const parts = plan.queries.flatMap((query, at) =>
    (replies[at] ?? []).map((row) => ({ row, at, head: headOf(row, asked, query) })),
  );
  const isWhole = asked.dimensions.length === 0 && !asked.granularity;
  const groups = isWhole ? [parts] : groupBy(parts, ({ head }) => JSON.stringify(head));
  const cut = replies.map(({ length }) => length >= ROW_LIMIT);
  const rows = groups.flatMap((group) => {
    const own = replies.map((_, at) => group.find((part) => part.at === at)?.row);
    // A group that was cut from one reply would show a zero that it does not have.
    if (own.some((row, at) => !row && cut[at])) return [];
    return { labels: {}, ...group[0]?.head, ...groupFigures(own, asked, plan, reader) };
  });
  return { rows: rows.sort(inOrder), isCut: cut.includes(true) };
}

function headOf(row: Row, asked: Query, sent: Query): Head {
  const labels = asked.dimensions.map((field, at) => [
    field,
    labelIn(row, sent.dimensions[at] ?? field),
  ]);
  return {
    time: asked.granularity && formatTime(bucketIn(row)),
    labels: Object.fromEntries(labels),
  };
}

function isCost({ measure, aggregation }: Measure): boolean {
  return measure.endsWith("Cost") && aggregation !== "count";
}

function withGroupingAdvice(error: unknown, { dimensions }: Query): unknown {
  const isWide = dimensions.some((field) => ["userId", "traceId"].includes(field));
  if (!isWide || !hasStatus(error, 400)) return error;
  const advice =
    "Some servers will not group by user or trace. get_cost_analysis and top_expensive_traces rank them anyway.";
  return new FaultlineError(error.kind, `${error.message} ${advice}`, { status: 400 });
}

function groupFigures(
  rows: GroupRows,
  { measures }: Query,
  plan: Plan,
  { gaps }: Reader,
): Pick<LangfuseMetricsRow, "values" | "unpriced"> {
  const sumOf = (measure: Measure): number => plan.figureOf(rows, measure) ?? 0;
  const unpriced =
    measures.some(isCost) && isUnpriced({ cost: sumOf(COST), tokens: sumOf(TOKENS) });
  const values = Object.fromEntries(
    measures.map((measure) => {
      const figure = unpriced && isCost(measure) ? null : plan.figureOf(rows, measure);
      // Where not all usage was matched to its group, a zero is only what was found so far.
      const isUnknown = figure === null || (figure === 0 && gaps.incomplete !== undefined);
      return [columnOf(measure), isUnknown ? null : rounded(figure)];
    }),
  );
  return unpriced ? { values, unpriced } : { values };
}

function inOrder(a: LangfuseMetricsRow, b: LangfuseMetricsRow): number {
  const first = ({ values }: LangfuseMetricsRow): number => Object.values(values)[0] ?? 0;
  if (a.time !== b.time) return String(a.time) < String(b.time) ? -1 : 1;
  return first(b) - first(a) || (JSON.stringify(a.labels) < JSON.stringify(b.labels) ? -1 : 1);
}

/** A portable schema has one type for a value, but a number, a boolean or a list is taken too. */
const anyAsText = z.preprocess(
  (value) => (value === undefined || typeof value === "string" ? value : JSON.stringify(value)),
  z.string(),
);

export const filterInput = z.strictObject({
  column: z.string(),
  operator: z.string().describe("=, contains, any of (a,b), >, is null"),
  value: anyAsText.optional(),
  type: z.string().optional(),
  key: z.string().optional(),
});

type GivenFilter = z.output<typeof filterInput>;

const COLUMN_TYPES = new Map([
  [IS_ROOT, "boolean"],
  ["promptVersion", "number"],
  ["value", "number"],
]);

/** Fills in what Langfuse insists on, though it follows from the rest. */
export function toFilter(given: GivenFilter): Filter {
  const { column, key, value } = given;
  const operator = given.operator === "equals" ? "=" : given.operator;
  if (/^is (?:not )?null$/.test(operator)) return { column, operator, type: "null", value: "" };
  if (column === "tags") {
    const listOperator = ["=", "contains"].includes(operator) ? "all of" : operator;
    return { column, operator: listOperator, type: "arrayOptions", value: listIn(value) };
  }
  const type = given.type ?? typeOf(given);
  if (type.endsWith("Options")) return { column, operator, type, key, value: listIn(value) };
  const isText = !/^(?:number|boolean)/.test(type);
  return { column, operator, type, key, value: isText ? value : (parseJson(value ?? "") ?? value) };
}

function typeOf({ column, operator, value, key }: GivenFilter): string {
  if (key !== undefined) return "stringObject";
  if (operator.endsWith(" of")) return "stringOptions";
  if (/^[<>]=?$/.test(operator)) return Number.isNaN(Number(value)) ? "datetime" : "number";
  return COLUMN_TYPES.get(column) ?? "string";
}

function listIn(text: string | undefined): string[] {
  if (text === undefined) return [];
  const list = parseJson(text);
  return Array.isArray(list) ? list.map(String) : text.split(",").map((item) => item.trim());
}

/** One group's row of each reply, where that has one. */
type GroupRows = (Row | undefined)[];

/** How to answer a query: what to send, and how to get each figure from the rows of one group. */
interface Plan {
  queries: Query[];
  figureOf(rows: GroupRows, measure: Measure): number | null;
}

function directPlan(query: Query): Plan {
  return { queries: [query], figureOf: ([row], measure) => measured(row, measure) };
}

/** No usage adds up to 0. A time or a score that nothing recorded has no sum. */
function measured(row: Row | undefined, measure: Measure): number | null {
  const isUsage = measure.aggregation === "sum" && /count|cost|tokens$/i.test(measure.measure);
  if (isUsage || measure.aggregation === "count") return row ? amountIn(row, measure) : 0;
  return row ? figureIn(row, measure) : null;
}

/** What a trace has as the sum over its observations. */
const SUMS = new Map([
  ["totalCost", COST],
  ["totalTokens", TOKENS],
  ["observationsCount", COUNT],
]);

function planTracesView(query: Query, reader: Reader): Plan {
  const isFromSums =
    query.measures.every((each) => isTraceCount(each) || observationSum(each)) &&
    fieldsIn(query).every((field) => TRACE_FIELDS.has(field));
  if (isFromSums) return sumsPlan(query);
  if (reader.isLegacy) return legacyPlan(query);
  throw beyondObservations(query);
}

/** The server's own mean skips traces without a cost, and its sum of `count` counts observations. */
function legacyPlan(query: Query): Plan {
  const isMean = ({ aggregation, measure }: Measure): boolean =>
    aggregation === "avg" && SUMS.has(measure);
  const sent = (measure: Measure): Measure => {
    if (isTraceCount(measure)) return COUNT;
    return isMean(measure) ? { ...measure, aggregation: "sum" } : measure;
  };
  const divisor = query.measures.some(isMean) ? [COUNT] : [];
  const plan = directPlan({
    ...query,
    measures: distinct([...query.measures.map(sent), ...divisor]),
  });
  return {
    ...plan,
    figureOf: (rows, measure) =>
      isMean(measure)
        ? perTrace(measured(rows[0], sent(measure)), measured(rows[0], COUNT))
        : plan.figureOf(rows, sent(measure)),
  };
}

/** As in the reports, a trace counts where it began and its usage where that happened. */
function sumsPlan(query: Query): Plan {
  const sums = distinct(query.measures.flatMap((each) => observationSum(each) ?? []));
  const counting = { ...query, measures: [COUNT] };
  const summing = { ...overObservations(query), measures: sums };
  return {
    queries: sums.length > 0 ? [counting, summing] : [counting],
    figureOf([counted, summed], measure) {
      const [traces, sum] = [measured(counted, COUNT), observationSum(measure)];
      if (!sum) return traces;
      const total = measured(summed, sum);
      return measure.aggregation === "avg" ? perTrace(total, traces) : total;
    },
  };
}

/** The sum over observations that gives a measure of traces, if one does. */
function observationSum({ measure, aggregation }: Measure): Measure | undefined {
  return ["sum", "avg"].includes(aggregation) ? SUMS.get(measure) : undefined;
}

function isTraceCount({ measure, aggregation }: Measure): boolean {
  return measure === "count" && ["count", "sum"].includes(aggregation);
}

function beyondObservations(query: Query): FaultlineError {
  const field = fieldsIn(query).find((name) => !TRACE_FIELDS.has(name));
  const other = query.measures.find((each) => !isTraceCount(each) && !observationSum(each));
  return new FaultlineError(
    "invalid_input",
    field === undefined
      ? `This Langfuse aggregates observations, not traces, so it cannot give the ${other?.aggregation} of ${other?.measure} per trace. ` +
          `The traces view has count, and the sum or avg of ${[...SUMS.keys()].join(", ")}. ` +
          `For latency, use view "observations" with the filter ${IS_ROOT} = true, which times each trace's root; ` +
          "for the highest costs, top_expensive_traces."
      : `The traces view has no field "${field}" on this Langfuse. It has ${[...TRACE_FIELDS.keys()].join(", ")}. ` +
          'For models and steps, use view "observations".',
  );
}

function distinct(measures: Measure[]): Measure[] {
  return uniqBy(measures, columnOf);
}

function perTrace(total: number | null, traces: number | null): number | null {
  return total === null || !traces ? null : total / traces;
}
