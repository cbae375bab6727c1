import { formatTime, type Mask } from "@faultline-mcp/core";
import type { Group } from "@faultline-mcp/core/internal";
import type { Trace } from "../model.ts";
import { clip, clipMiddle } from "../payload/shrink.ts";
import { pathTo, type StepNode } from "../tree/build.ts";
import { ownTotals, type StepTotals, sumTotals } from "../tree/totals.ts";
import type { OutlineRow, StepLabel, StepPath } from "./data.ts";

const MAX_NAME = 300;
const MAX_ERROR = 12_000;
const MAX_PATH = 24;

/** The trace with the texts masked that an outline cuts. Payloads are masked as they are read. */
export function withMaskedLabels(trace: Trace, mask: Mask): Trace {
  const steps = trace.steps.map((step) => {
    const { name, error, warning } = step;
    return { ...step, name: mask(name), error: mask(error), warning: mask(warning) };
  });
  return { ...trace, steps };
}

export function shortText(text: string): string {
  return clip(text, MAX_NAME);
}

export function errorText(error: string | undefined): string | undefined {
  return error && clipMiddle(error, MAX_ERROR);
}

export function stepLabel({ step }: StepNode): StepLabel {
  return { id: step.id, name: shortText(step.name), kind: step.kind };
}

export function stepPath(node: StepNode, maxNames = MAX_PATH): StepPath {
  const path = pathTo(node);
  const skipped = Math.max(path.length - maxNames, 0);
  return { names: path.toSpliced(1, skipped).map(({ step }) => shortText(step.name)), skipped };
}

export function startTime(node: StepNode | undefined): string | undefined {
  const start = node?.step.start;
  return start === undefined ? undefined : formatTime(start);
}

export const PAGE_ROWS = 100;

/** `hidden` has the totals of the subtrees beneath these steps that get no row. */
export function outlineRow(nodes: Group<StepNode>, hidden: readonly StepTotals[] = []): OutlineRow {
  const [first] = nodes;
  const own = sumTotals(nodes.map(({ step }) => ownTotals(step)));
  return {
    ...stepLabel(first),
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
