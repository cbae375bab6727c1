import type { Group } from "@faultline-mcp/core/internal";
import type { StepNode } from "../tree/build.ts";
import { type StepTotals, sumTotals, totalsOf } from "../tree/totals.ts";
import type { OutlineRow } from "./data.ts";
import { labelOf, shortText } from "./labels.ts";

export const PAGE_ROWS = 100;

/** `hidden` has the totals of the subtrees beneath these steps that get no row. */
export function rowOf(nodes: Group<StepNode>, hidden: readonly StepTotals[] = []): OutlineRow {
  const [first] = nodes;
  const own = sumTotals(nodes.map(({ step }) => totalsOf(step)));
  return {
    ...labelOf(first),
    status: first.step.status,
    offset: first.index + 1,
    depth: first.depth,
    count: nodes.length,
    model: first.step.model && shortText(first.step.model),
    detached: first.detached,
    has_warning: nodes.some(({ step }) => step.warning) || undefined,
    duration_ms: sumOfKnown(nodes.map(({ durationMs }) => durationMs)),
    own_ms: sumOfKnown(nodes.map(({ ownMs }) => ownMs)),
    total_tokens: own.total_tokens || undefined,
    cost_usd: own.cost_usd ?? undefined,
    unpriced: own.unpriced > 0 || undefined,
    hidden: hidden.length > 0 ? sumTotals(hidden) : undefined,
  };
}

function sumOfKnown(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) : undefined;
}
