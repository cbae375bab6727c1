import { sumBy } from "es-toolkit";
import type { Step } from "../model.ts";

/** Sums over some steps. */
export interface StepTotals {
  steps: number;
  failed: number;
  running: number;
  input_tokens: number;
  output_tokens: number;
  total_tokens: number;
  /** Of the steps that have a price. Null when none has. */
  cost_usd: number | null;
  /** Steps that used tokens and have no price, so that the cost leaves them out. */
  unpriced: number;
}

/** One step's own share. */
export function ownTotals({ status, usage = {} }: Step): StepTotals {
  const { inputTokens = 0, outputTokens = 0, costUsd } = usage;
  const tokens = usage.totalTokens ?? inputTokens + outputTokens;
  return {
    steps: 1,
    failed: Number(status === "error"),
    running: Number(status === "running"),
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    total_tokens: tokens,
    cost_usd: costUsd ?? null,
    unpriced: Number(tokens > 0 && costUsd === undefined),
  };
}

export function sumTotals(parts: readonly StepTotals[]): StepTotals {
  const sum = (field: keyof StepTotals): number => sumBy(parts, (part) => part[field] ?? 0);
  return {
    steps: sum("steps"),
    failed: sum("failed"),
    running: sum("running"),
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    total_tokens: sum("total_tokens"),
    cost_usd: parts.some((part) => part.cost_usd !== null) ? sum("cost_usd") : null,
    unpriced: sum("unpriced"),
  };
}

/** A call often costs a fraction of a cent, which must not round to nothing. */
export function formatCost(usd: number, significantDigits = 2): string {
  if (usd <= 0) return `$${usd}`;
  const decimals = significantDigits - 1 - Math.floor(Math.log10(usd));
  return `$${usd.toFixed(Math.min(Math.max(2, decimals), 20))}`;
}
