import { formatNumber } from "@faultline-mcp/core";
import { formatCost } from "@faultline-mcp/traces/internal";
import { chunk } from "es-toolkit";

/** Null is a cost that Langfuse has no price for. */
export function dollars(cost: number | null): string {
  if (cost === null) return "unpriced";
  return formatCost(cost, 3).replace(/(?<!\d)\d{4,}(?=\.)/, (whole) => formatNumber(Number(whole)));
}

/** To one decimal. A share of nothing, or of an unknown cost, is null. */
export function percentOf(part: number | null, whole: number): number | null {
  return part === null || whole === 0 ? null : Number(((100 * part) / whole).toFixed(1));
}

export function percent(value: number | null): string | undefined {
  return value === null ? undefined : `${formatNumber(value)}%`;
}

const BARS = "▁▂▃▄▅▆▇█";
const CHART_WIDTH = 62;

/** One bar for each `step` values, as high as the largest of them. A dot is nothing at all. */
export function barChart(values: readonly number[]): { bars: string; step: number } {
  const step = Math.ceil(values.length / CHART_WIDTH);
  const peaks = chunk(values, step).map((batch) => Math.max(...batch));
  const top = Math.max(...peaks);
  const barOf = (peak: number): string =>
    peak > 0 ? BARS.charAt(Math.ceil((peak / top) * BARS.length) - 1) : "·";
  return { bars: peaks.map(barOf).join(""), step };
}

/** The reports keep the field names of the servers that they replace, which differ. */
type Priced = { percentage: number | null } & (
  | { cost: number | null; tokens: number }
  | { totalCost: number | null; totalTokens: number }
);

/** The columns that every breakdown has. */
export const usageColumns = {
  Cost: (row: Priced): string => dollars("cost" in row ? row.cost : row.totalCost),
  Share: ({ percentage }: Priced): string | undefined => percent(percentage),
  Tokens: (row: Priced): string => formatNumber("tokens" in row ? row.tokens : row.totalTokens),
};
