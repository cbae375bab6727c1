import { openScope } from "../fields/steps.ts";
import type { TraceScope } from "../fields/types.ts";
import { isBeneath, type StepNode } from "../tree/build.ts";
import { sumTotals, totalsOf } from "../tree/totals.ts";
import { align, type Row, signer } from "./align.ts";
import { changesBetween } from "./changes.ts";
import { leavesOf } from "./content.ts";
import type { TraceDiff, TraceShift, TraceStepDiff, TraceTotals } from "./types.ts";

const PAGE_STEPS = 10;
const SHIFTS_OF_EACH = 3;

/** A smaller change in a step's time or cost is noise. */
const LEAST_SHIFT = { own_ms: 100, cost_usd: 0.0001 };
const LEAST_SHIFT_SHARE = 0.2;

/** A row that differs. A step of one trace stands for the `descendants` that are as alone. */
type Difference = Row & { descendants: StepNode[] };

export function diffTraces(a: TraceScope, b: TraceScope, offset = 0): TraceDiff {
  const [nodesA, nodesB] = [openScope(a).nodes, openScope(b).nodes];
  const sign = signer();
  const rows = align(sign(nodesA, a.names), sign(nodesB, b.names));
  const differences = differencesIn(rows);
  const first = firstDivergence(differences);
  const end = offset + PAGE_STEPS;
  return {
    a: totalsFor(a, nodesA),
    b: totalsFor(b, nodesB),
    first_divergence: first && describe(first, a, b),
    difference_count: differences.length,
    differences: differences.slice(offset, end).map((each) => describe(each, a, b)),
    shifts: [...shiftsIn(rows, "own_ms"), ...shiftsIn(rows, "cost_usd")],
    offset,
    next_offset: end < differences.length ? end : undefined,
  };
}

function differencesIn(rows: readonly Row[]): Difference[] {
  const differences: Difference[] = [];
  const standsFor = new Map<StepNode | undefined, Difference>();
  for (const { a, b } of rows) {
    if (a?.given === b?.given && a?.result === b?.result) continue;
    const alone = a && b ? undefined : (a ?? b)?.node;
    const above = alone && standsFor.get(alone.parent);
    const difference = above ?? { a, b, descendants: [] };
    if (above) above.descendants.push(alone);
    else differences.push(difference);
    if (alone) standsFor.set(alone, difference);
  }
  return differences;
}

/** A step that was given the same ends differently after whatever differs beneath it. */
function firstDivergence(differences: readonly Difference[]): Difference | undefined {
  return differences.find(({ a, b }, index) => {
    const next = differences[index + 1];
    if (!a || !b || a.given !== b.given) return true;
    return !isBeneath(next?.a?.node, a.node) && !isBeneath(next?.b?.node, b.node);
  });
}

function describe(
  { a, b, descendants }: Difference,
  inA: TraceScope,
  inB: TraceScope,
): TraceStepDiff {
  const { name = "", kind = "" } = (a ?? b)?.node.step ?? {};
  const step = { name, kind, a_id: a?.node.step.id, b_id: b?.node.step.id };
  if (a && b) {
    const before = leavesOf(a.node.step, inA.names);
    return { ...step, changes: changesBetween(before, leavesOf(b.node.step, inB.names)) };
  }
  const failed = [(a ?? b)?.node, ...descendants].findLast((node) => node?.step.error);
  return { ...step, error: failed?.step.error, descendants: descendants.length, changes: [] };
}

function shiftsIn(rows: readonly Row[], measure: TraceShift["measure"]): TraceShift[] {
  const amountOf = ({ ownMs, step }: StepNode): number | undefined =>
    measure === "own_ms" ? ownMs : step.usage?.costUsd;
  const sizeOf = ({ a, b }: TraceShift): number => Math.abs(b - a);
  return rows
    .flatMap((row) => {
      if (!row.a || !row.b) return [];
      const [a, b] = [amountOf(row.a.node), amountOf(row.b.node)];
      if (a === undefined || b === undefined) return [];
      const { name, id } = row.a.node.step;
      return [{ name, a_id: id, b_id: row.b.node.step.id, measure, a, b }];
    })
    .filter((shift) => sizeOf(shift) >= Math.max(LEAST_SHIFT[measure], shift.a * LEAST_SHIFT_SHARE))
    .sort((x, y) => sizeOf(y) - sizeOf(x))
    .slice(0, SHIFTS_OF_EACH);
}

function totalsFor({ trace, stepId }: TraceScope, nodes: readonly StepNode[]): TraceTotals {
  const totals = sumTotals(nodes.map(({ step }) => totalsOf(step)));
  return {
    id: stepId ?? trace.id,
    steps: totals.steps,
    failed_steps: totals.failed,
    duration_ms: totals.running > 0 ? undefined : spanOf(nodes),
    total_tokens: totals.total_tokens || undefined,
    cost_usd: totals.cost_usd ?? undefined,
    unpriced_steps: totals.unpriced,
    incomplete: trace.incomplete,
  };
}

function spanOf(nodes: readonly StepNode[]): number | undefined {
  const start = nodes.reduce((least, { step }) => Math.min(least, step.start ?? least), Infinity);
  const end = nodes.reduce((most, { step }) => Math.max(most, step.end ?? most), -Infinity);
  return end >= start ? end - start : undefined;
}
