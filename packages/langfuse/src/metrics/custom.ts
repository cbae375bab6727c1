import { FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, hasStatus } from "@faultline-mcp/core/internal";
import { asItIs, type Plan } from "./plan.ts";
import { COST, columnOf, type Label, type Query, ROW_LIMIT, type Row, TOKENS } from "./query.ts";
import { bucketIn, labelIn } from "./rows.ts";
import type { Reader } from "./source.ts";
import { planTracesView } from "./traces-view.ts";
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
  const plan = asked.view === "traces" ? planTracesView(asked, reader) : asItIs(asked);
  const sent = await reader.rows(plan.query).catch((error: unknown) => {
    throw reader.isLegacy ? error : advised(error, plan.query);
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
    ? [{ labels: {}, ...valuesOf(sent, asked, plan) }]
    : groupBy(sent, (row) => (plan.splitsGroups ? JSON.stringify(headOf(row)) : row)).map(
        (group) => ({ ...headOf(group[0]), ...valuesOf(group, asked, plan) }),
      );
  return { rows: rows.sort(inOrder), isCut };
}

function advised(error: unknown, { dimensions }: Query): unknown {
  const isWide = dimensions.some((field) => ["userId", "traceId"].includes(field));
  if (!isWide || !hasStatus(error, 400)) return error;
  const advice =
    "Some servers will not group by user or trace. get_cost_analysis and top_expensive_traces rank them anyway.";
  return new FaultlineError(error.kind, `${error.message} ${advice}`, { status: 400 });
}

function valuesOf(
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
