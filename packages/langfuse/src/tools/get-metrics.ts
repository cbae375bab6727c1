import {
  defineTool,
  fields,
  formatDuration,
  formatNumber,
  paragraph,
  partial,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import * as z from "zod";
import { type LangfuseMetricsRow, readCustom } from "../metrics/custom.ts";
import { filterInput, toFilter } from "../metrics/given-filter.ts";
import {
  COST,
  COUNT,
  columnOf,
  equalTo,
  type Label,
  type Measure,
  ROW_LIMIT,
  TOKENS,
} from "../metrics/query.ts";
import { dollars } from "../reports/format.ts";
import {
  describeWindow,
  type LangfuseReportWindow,
  renderGaps,
  reportScope,
  reportWindow,
} from "../reports/spend.ts";
import type { Langfuse } from "../service.ts";
import { windowInput } from "../window.ts";

export interface LangfuseMetrics extends LangfuseReportWindow {
  view: string;
  /** Over the whole window, whatever the groups. */
  metrics: (Measure & { value: number | null })[];
  unpriced?: true;
  /** Each label that occurs in `rows`. */
  dimensions: { field: string; value: Label }[];
  rows: LangfuseMetricsRow[];
  is_cut: boolean;
}

const AGGREGATIONS = ["sum", "avg", "count", "min", "max", "p50", "p75", "p90", "p95", "p99"];
const VIEWS = ["traces", "observations", "scores-numeric", "scores-categorical"] as const;

export const getMetrics = defineTool({
  name: "get_metrics",
  description:
    "Langfuse: your own aggregate, such as p95 latency by model. Measures: count, totalCost, totalTokens, latency, value (scores). Fields: name, userId, tags, environment; observations add providedModelName, traceName, type, level.",
  effect: "read",
  input: {
    ...windowInput,
    view: z.enum(VIEWS).default("traces"),
    metrics: z
      .array(z.strictObject({ measure: z.string(), aggregation: z.enum(AGGREGATIONS) }))
      .optional(),
    dimensions: z.array(z.strictObject({ field: z.string() })).optional(),
    filters: z.array(filterInput).optional(),
    granularity: z.enum(["minute", "hour", "day", "week", "month"]).optional(),
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseMetrics> {
    const { view, granularity, environment } = args;
    const scope = reportScope(context, args);
    const measures = args.metrics?.length ? args.metrics : defaultMeasures(view);
    const dimensions = [...new Set(args.dimensions?.map(({ field }) => field))];
    const filters = [...(args.filters ?? []).map(toFilter), ...equalTo({ environment })];
    const query = { view, range: scope.range, measures, filters, dimensions: [] };
    const isGrouped = dimensions.length > 0 || granularity !== undefined;
    const [groups, whole] = await context.service.metrics.read(context, async (reader) => [
      // One after the other, so that a query which Langfuse refuses spends one request.
      isGrouped ? await readCustom(reader, { ...query, dimensions, granularity }) : undefined,
      await readCustom(reader, query),
    ]);
    const rows = groups?.rows ?? [];
    const total = whole?.rows[0];
    return {
      ...(await reportWindow(context, scope)),
      view,
      metrics: measures.map((each) => ({ ...each, value: total?.values[columnOf(each)] ?? null })),
      unpriced: total?.unpriced,
      dimensions: dimensions.flatMap((field) => distinctLabels(rows, field)),
      rows,
      is_cut: groups?.isCut ?? false,
    };
  },

  render(result, { granularity }) {
    const { metrics, rows, unpriced } = result;
    const show = (measure: Measure, value?: number | null, isUnpriced?: true): string =>
      value === null && result.incomplete && !isUnpriced
        ? "unknown"
        : figureText(measure, value, isUnpriced);
    const labels = Object.keys(rows[0]?.labels ?? {});
    const labelColumns = labels.map((field) => [
      field,
      (row: LangfuseMetricsRow): string => [row.labels[field] ?? []].flat().join(", ") || "(none)",
    ]);
    const figureColumns = metrics.map((each) => [
      columnOf(each),
      (row: LangfuseMetricsRow): string => show(each, row.values[columnOf(each)], row.unpriced),
    ]);
    return [
      renderGaps(result),
      paragraph(`Over ${result.view} ${describeWindow(result)}:`),
      fields(Object.fromEntries(metrics.map((m) => [columnOf(m), show(m, m.value, unpriced)]))),
      result.is_cut &&
        partial(
          `Langfuse returns only the ${granularity ? "earliest" : "largest"} ${formatNumber(ROW_LIMIT)} groups. The figures above are whole.`,
        ),
      table(rows, {
        noun: "groups",
        columns: {
          Time: ({ time }) => time,
          ...Object.fromEntries([...labelColumns, ...figureColumns]),
        },
      }),
      metrics.some(({ measure }) => measure.endsWith("Cost")) &&
        paragraph("Costs leave out unpriced calls, whose models usage_by_model names."),
    ];
  },
  found: ({ rows }) => rows,
});

function defaultMeasures(view: (typeof VIEWS)[number]): Measure[] {
  if (view === "scores-numeric") return [COUNT, { measure: "value", aggregation: "avg" }];
  return view === "scores-categorical" ? [COUNT] : [COST, TOKENS, COUNT];
}

function distinctLabels(rows: LangfuseMetricsRow[], field: string): LangfuseMetrics["dimensions"] {
  const values = rows.map(({ labels }) => labels[field] ?? null);
  return uniqBy(values, (value) => JSON.stringify(value)).map((value) => ({ field, value }));
}

function figureText(
  { measure, aggregation }: Measure,
  value?: number | null,
  unpriced?: true,
): string {
  const unit = aggregation === "count" ? "" : measure;
  if (value === null || value === undefined) {
    return unpriced && unit.endsWith("Cost") ? dollars(null) : "none";
  }
  if (unit.endsWith("Cost")) return dollars(value);
  if (/latency|timeToFirstToken/i.test(unit)) return formatDuration(value);
  return formatNumber(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));
}
