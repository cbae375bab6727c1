import { FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, hasStatus } from "@faultline-mcp/core/internal";
import { distinct, type GroupRows, isCost, type Plan, planFor } from "./plan.ts";
import {
  bucketIn,
  COST,
  columnOf,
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
  const plan = await planFor(needed, reader);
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
