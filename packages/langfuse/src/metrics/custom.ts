import { FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, hasStatus, parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { directPlan, type Plan, planTracesView } from "./plan.ts";
import {
  bucketIn,
  COST,
  columnOf,
  type Filter,
  IS_ROOT,
  type Label,
  labelIn,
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
