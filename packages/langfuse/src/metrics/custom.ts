import { FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, hasStatus, parseJson } from "@faultline-mcp/core/internal";
import { sumBy, uniqBy } from "es-toolkit";
import * as z from "zod";
import {
  amountIn,
  bucketIn,
  COST,
  COUNT,
  columnOf,
  DISTINCT_TRACES,
  type Filter,
  figureIn,
  IS_ROOT,
  isRoot,
  type Label,
  labelIn,
  type Measure,
  type Query,
  ROW_LIMIT,
  type Row,
  TOKENS,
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

export async function readCustom(
  reader: Reader,
  asked: Query,
): Promise<{ rows: LangfuseMetricsRow[]; isCut: boolean }> {
  const plan = asked.view === "traces" ? planTracesView(asked, reader) : directPlan(asked);
  const sent = await reader.rows(plan.query).catch((error: unknown) => {
    throw reader.isLegacy ? error : withGroupingAdvice(error, plan.query);
  });
  const isCut = sent.length >= ROW_LIMIT;
  if (isCut && plan.splitsGroups) {
    throw new FaultlineError(
      "invalid_input",
      "The query has more groups than Langfuse returns. Narrow the window, add a filter, or group more coarsely.",
    );
  }
  const headOf = (row: Row): Omit<LangfuseMetricsRow, "values"> => ({
    time: asked.granularity && formatTime(bucketIn(row)),
    labels: Object.fromEntries(
      asked.dimensions.map((field, index) => [
        field,
        labelIn(row, plan.query.dimensions[index] ?? field),
      ]),
    ),
  });
  const isWhole = asked.dimensions.length === 0 && !asked.granularity;
  const rows = isWhole
    ? [{ labels: {}, ...groupFigures(sent, asked, plan) }]
    : groupBy(sent, (row) => (plan.splitsGroups ? JSON.stringify(headOf(row)) : row)).map(
        (group) => ({ ...headOf(group[0]), ...groupFigures(group, asked, plan) }),
      );
  return { rows: rows.sort(inOrder), isCut };
}

function withGroupingAdvice(error: unknown, { dimensions }: Query): unknown {
  const isWide = dimensions.some((field) => ["userId", "traceId"].includes(field));
  if (!isWide || !hasStatus(error, 400)) return error;
  const advice =
    "Some servers will not group by user or trace. get_cost_analysis and top_expensive_traces rank them anyway.";
  return new FaultlineError(error.kind, `${error.message} ${advice}`, { status: 400 });
}

function groupFigures(
  rows: Row[],
  { measures }: Query,
  plan: Plan,
): Pick<LangfuseMetricsRow, "values" | "unpriced"> {
  const values = Object.fromEntries(
    measures.map((measure) => {
      const figure = plan.figureOf(rows, measure);
      return [columnOf(measure), figure === null ? null : rounded(figure)];
    }),
  );
  const [cost, tokens] = [values[columnOf(COST)], values[columnOf(TOKENS)]];
  return isUnpriced({ cost: cost ?? Number.NaN, tokens: tokens ?? 0 })
    ? { values: { ...values, [columnOf(COST)]: null }, unpriced: true }
    : { values };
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

/** How to answer a query: what to send, and how to get each figure from the rows of one group. */
interface Plan {
  query: Query;
  figureOf(rows: Row[], measure: Measure): number | null;
  /** Set when a group spans several rows, so that a cut would leave it with wrong figures. */
  splitsGroups?: boolean;
}

function directPlan(query: Query): Plan {
  return {
    query,
    figureOf([row], measure) {
      const isAmount = ["sum", "count", "uniq"].includes(measure.aggregation);
      if (!row) return isAmount ? 0 : null;
      return isAmount ? amountIn(row, measure) : figureIn(row, measure);
    },
  };
}

/** Each field of a trace, by its name among observations. */
const FIELDS = new Map([
  ["id", "traceId"],
  ["name", "traceName"],
  ["tags", "tags"],
  ["userId", "userId"],
  ["sessionId", "sessionId"],
  ["release", "traceRelease"],
  ["version", "traceVersion"],
  ["environment", "environment"],
  ["timestampMonth", "startTimeMonth"],
]);

/** What a trace has as the sum over its observations. */
const SUMS = new Map([
  ["totalCost", COST],
  ["totalTokens", TOKENS],
  ["observationsCount", COUNT],
]);

function planTracesView(query: Query, reader: Reader): Plan {
  return reader.isLegacy ? legacyPlan(query) : observationsPlan(query, reader);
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
        ? perTrace(sumColumn(rows, sent(measure)), sumColumn(rows, COUNT))
        : plan.figureOf(rows, sent(measure)),
  };
}

/** v2 has no view of traces, but their counts, sums and means follow from observations. */
function observationsPlan(query: Query, { countsRoots }: Reader): Plan {
  const dimensions = query.dimensions.map(observationField);
  const filters = query.filters.map((filter) => ({
    ...filter,
    column: observationField(filter.column),
  }));
  const traces = countsRoots ? COUNT : DISTINCT_TRACES;
  const measures = distinct([
    ...query.measures.map((each) => observationSum(each) ?? traces),
    traces,
  ]);
  const tracesIn = (rows: Row[]): number =>
    sumColumn(countsRoots ? rows.filter(isRoot) : rows, traces);
  return {
    query: {
      ...query,
      ...{ view: "observations", measures, filters },
      dimensions: countsRoots ? [...dimensions, IS_ROOT] : dimensions,
    },
    splitsGroups: countsRoots,
    figureOf(rows, measure) {
      const sum = observationSum(measure);
      if (!sum) return tracesIn(rows);
      const total = sumColumn(rows, sum);
      return measure.aggregation === "avg" ? perTrace(total, tracesIn(rows)) : total;
    },
  };
}

/** The sum over observations that gives a measure of traces. Their count needs none. */
function observationSum({ measure, aggregation }: Measure): Measure | undefined {
  if (isTraceCount({ measure, aggregation })) return undefined;
  const sum = SUMS.get(measure);
  if (sum && ["sum", "avg"].includes(aggregation)) return sum;
  throw new FaultlineError(
    "invalid_input",
    `This Langfuse aggregates observations, not traces, so it cannot give the ${aggregation} of ${measure} per trace. ` +
      `The traces view has count, and the sum or avg of ${[...SUMS.keys()].join(", ")}. ` +
      `For latency, use view "observations" with the filter ${IS_ROOT} = true, which times each trace's root; ` +
      "for the highest costs, top_expensive_traces.",
  );
}

function isTraceCount({ measure, aggregation }: Measure): boolean {
  return measure === "count" && ["count", "sum"].includes(aggregation);
}

function observationField(name: string): string {
  const field = FIELDS.get(name);
  if (field) return field;
  throw new FaultlineError(
    "invalid_input",
    `The traces view has no field "${name}" on this Langfuse. It has ${[...FIELDS.keys()].join(", ")}. ` +
      'For models and steps, use view "observations".',
  );
}

function distinct(measures: Measure[]): Measure[] {
  return uniqBy(measures, columnOf);
}

function sumColumn(rows: Row[], measure: Measure): number {
  return sumBy(rows, (row) => amountIn(row, measure));
}

function perTrace(total: number, traces: number): number | null {
  return traces === 0 ? null : total / traces;
}
