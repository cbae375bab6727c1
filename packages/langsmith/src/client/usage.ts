import type { Usage } from "@faultline-mcp/traces";
import type { Run } from "./run.ts";

const MEASURES = ["inputTokens", "outputTokens", "totalTokens", "costUsd"] as const;

/** Sums of decimal costs leave binary dust, which would make a parent look priced. */
const PRECISION = 1e10;

function combine(a: Usage, b: Usage, sign: 1 | -1): Usage {
  const amounts = MEASURES.map((measure) => {
    const sum = Math.round(((a[measure] ?? 0) + sign * (b[measure] ?? 0)) * PRECISION) / PRECISION;
    return [measure, sum > 0 ? sum : undefined];
  });
  return Object.fromEntries(amounts);
}

/** Each run's own usage, from v1's figures, where a parent's includes its children's. */
export function ownUsage(runs: Run[]): Map<string, Usage> {
  const own = new Map(runs.map(({ id, reportedUsage }) => [id, reportedUsage]));
  for (const { ancestorIds, parentId: named = "", reportedUsage } of runs) {
    // Where the parent never arrived, the nearest run above it still includes this one.
    const parentId = ancestorIds.findLast((id) => own.has(id)) ?? named;
    const parent = own.get(parentId);
    if (parent) own.set(parentId, combine(parent, reportedUsage, -1));
  }
  return own;
}

/** Each run's usage with its descendants', from v2's figures for whole traces. */
export function totalUsage(runs: Run[]): Map<string, Usage> {
  const totals = new Map<string, Usage>();
  for (const { id, ancestorIds, reportedUsage } of runs) {
    for (const each of [...ancestorIds, id]) {
      totals.set(each, combine(totals.get(each) ?? {}, reportedUsage, 1));
    }
  }
  return totals;
}
