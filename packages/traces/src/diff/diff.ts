import { openScope, type TraceScope } from "../fields/scope.ts";
import { isBeneath, type StepNode } from "../tree/build.ts";
import { ownTotals, sumTotals } from "../tree/totals.ts";
import { align, type StepPair, stepNumbering } from "./align.ts";
import { changesBetween, comparedValues, type TraceChange } from "./changes.ts";

export type TraceSide = "a" | "b";

export interface TraceTotals {
  id: string;
  steps: number;
  failed_steps: number;
  duration_ms?: number;
  total_tokens?: number;
  cost_usd?: number;
  /** Steps that used tokens and have no price, which `cost_usd` leaves out. */
  unpriced_steps: number;
  incomplete?: string;
}

export interface TraceStepDiff {
  name: string;
  kind: string;
  /** A step that only one trace has lacks the other id. */
  a_id?: string;
  b_id?: string;
  /** For a step that only one trace has: its error, and the steps under it. */
  error?: string;
  descendants?: number;
  changes: TraceChange[];
}

/** A step of both traces whose own time or cost moved. */
export interface TraceShift {
  name: string;
  a_id: string;
  b_id: string;
  measure: "own_ms" | "cost_usd";
  a: number;
  b: number;
}

export interface TraceDiff {
  a: TraceTotals;
  b: TraceTotals;
  /** Absent when steps and content are the same. */
  first_divergence?: TraceStepDiff;
  difference_count: number;
  differences: TraceStepDiff[];
  shifts: TraceShift[];
  offset: number;
  next_offset?: number;
}

const PAGE_STEPS = 10;
const SHIFTS_OF_EACH = 3;

/** A smaller change in a step's time or cost is noise. */
const LEAST_SHIFT = { own_ms: 100, cost_usd: 0.0001 };
const LEAST_SHIFT_SHARE = 0.2;

/** A row that differs. A step of one trace stands for the `descendants` that are as alone. */
type Difference = StepPair & { descendants: StepNode[] };

export function diffTraces(a: TraceScope, b: TraceScope, offset = 0): TraceDiff {
  const [nodesA, nodesB] = [openScope(a).nodes, openScope(b).nodes];
  const numbered = stepNumbering();
  const rows = align(numbered(nodesA, a.names), numbered(nodesB, b.names));
  const differences = differencesIn(rows);
  const first = firstDivergence(differences);
  const end = offset + PAGE_STEPS;
  return {
    a: scopeTotals(a, nodesA),
    b: scopeTotals(b, nodesB),
    first_divergence: first && describeDifference(first, a, b),
    difference_count: differences.length,
    differences: differences.slice(offset, end).map((each) => describeDifference(each, a, b)),
    shifts: [...shiftsIn(rows, "own_ms"), ...shiftsIn(rows, "cost_usd")],
    offset,
    next_offset: end < differences.length ? end : undefined,
  };
}

function differencesIn(rows: readonly StepPair[]): Difference[] {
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

function describeDifference(
  { a, b, descendants }: Difference,
  inA: TraceScope,
  inB: TraceScope,
): TraceStepDiff {
  const { name = "", kind = "" } = (a ?? b)?.node.step ?? {};
  const step = { name, kind, a_id: a?.node.step.id, b_id: b?.node.step.id };
  if (a && b) {
    const before = comparedValues(a.node.step, inA.names);
    return { ...step, changes: changesBetween(before, comparedValues(b.node.step, inB.names)) };
  }
  const failed = [(a ?? b)?.node, ...descendants].findLast((node) => node?.step.error);
  return { ...step, error: failed?.step.error, descendants: descendants.length, changes: [] };
}

function shiftsIn(rows: readonly StepPair[], measure: TraceShift["measure"]): TraceShift[] {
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

function scopeTotals({ trace, stepId }: TraceScope, nodes: readonly StepNode[]): TraceTotals {
  const totals = sumTotals(nodes.map(({ step }) => ownTotals(step)));
  return {
    id: stepId ?? trace.id,
    steps: totals.steps,
    failed_steps: totals.failed,
    duration_ms: totals.running > 0 ? undefined : elapsedMs(nodes),
    total_tokens: totals.total_tokens || undefined,
    cost_usd: totals.cost_usd ?? undefined,
    unpriced_steps: totals.unpriced,
    incomplete: trace.incomplete,
  };
}

function elapsedMs(nodes: readonly StepNode[]): number | undefined {
  const start = nodes.reduce((least, { step }) => Math.min(least, step.start ?? least), Infinity);
  const end = nodes.reduce((most, { step }) => Math.max(most, step.end ?? most), -Infinity);
  return end >= start ? end - start : undefined;
}
