import { groupBy } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";

export interface Usage {
  /** US dollars, of the calls that have a price. */
  cost: number;
  tokens: number;
  observations: number;
  traces: number;
}

/** The usage of one model, user, day or the like. The key is null for what has none. */
export interface Share extends Usage {
  key: string | null;
}

export const NO_USAGE: Usage = { cost: 0, tokens: 0, observations: 0, traces: 0 };

/** Drops the noise of floating-point sums, far below the price of a token. */
export function rounded(value: number): number {
  return Number(value.toFixed(10)) || 0;
}

export function sumOf(parts: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number => sumBy(parts, (part) => part[field]);
  return {
    cost: rounded(sum("cost")),
    tokens: sum("tokens"),
    observations: sum("observations"),
    traces: sum("traces"),
  };
}

export function remainderOf(total: Usage, parts: readonly Usage[]): Usage {
  const taken = sumOf(parts);
  const left = (field: keyof Usage): number => Math.max(0, total[field] - taken[field]);
  return {
    // Rounding each of many parts leaves crumbs.
    cost: left("cost") < 1e-10 * (parts.length + 1) ? 0 : rounded(left("cost")),
    tokens: left("tokens"),
    observations: left("observations"),
    traces: left("traces"),
  };
}

/** Sums by key, the dearest first. */
export function sharesOf<Part extends Usage>(
  parts: readonly Part[],
  keyOf: (part: Part) => string | null,
): Share[] {
  return groupBy(parts, keyOf)
    .map((group) => ({ ...sumOf(group), key: keyOf(group[0]) }))
    .sort(
      (a, b) => b.cost - a.cost || b.tokens - a.tokens || (String(a.key) < String(b.key) ? -1 : 1),
    );
}

/** Langfuse reports a model that it has no price for as null or as 0, depending on its version. */
export function isUnpriced({ cost, tokens }: Pick<Usage, "cost" | "tokens">): boolean {
  return tokens > 0 && cost === 0;
}

export function costOf(usage: Pick<Usage, "cost" | "tokens">): number | null {
  return isUnpriced(usage) ? null : usage.cost;
}
