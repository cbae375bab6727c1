import { groupBy } from "@faultline-mcp/core/internal";
import type { FieldNames } from "../model.ts";
import type { StepNode } from "../tree/build.ts";
import { stepFingerprint, withoutVolatile } from "./changes.ts";

/** A step with its name, parent's name, input and result as numbers: equal texts, equal numbers. */
interface ComparedStep {
  node: StepNode;
  label: number;
  parent: number;
  given: number;
  result: number;
}

/** A step of both traces, or of one. */
export interface StepPair {
  a?: ComparedStep;
  b?: ComparedStep;
}

/** Bounds the table for long traces, where only steps at about the same place are then paired. */
const MOST_CELLS = 16_000_000;
const NARROWEST_BAND = 100;

const [PAIR, SKIP_A, SKIP_B] = [1, 2, 3];

/** Use one numbering for both traces, so that the same text gets the same number in each. */
export function stepNumbering(): (nodes: readonly StepNode[], names: FieldNames) => ComparedStep[] {
  const numbers = new Map<string, number>();
  const numberOf = (text: string): number => {
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) ?? 0;
  };
  const labelText = ({ step }: StepNode): string => `${step.kind} ${withoutVolatile(step.name)}`;
  return (nodes, names) =>
    nodes.map((node, index) => {
      const { given, result } = stepFingerprint(node.step, names);
      return {
        node,
        // The two tops are what the caller asked to compare, whatever they are called.
        label: numberOf(index === 0 && node.totals.steps > 1 ? "" : labelText(node)),
        parent: numberOf(node.parent && index > 0 ? labelText(node.parent) : ""),
        given: numberOf(given),
        result: numberOf(result),
      };
    });
}

/** Pairs steps in tree order, so that an extra step or an extra level shifts nothing else. */
export function align(a: readonly ComparedStep[], b: readonly ComparedStep[]): StepPair[] {
  const moveAt = bestMoves(a, b);
  const rows: StepPair[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const move = i === a.length ? SKIP_B : j === b.length ? SKIP_A : moveAt(i, j);
    rows.push({ a: move === SKIP_B ? undefined : a[i++], b: move === SKIP_A ? undefined : b[j++] });
  }
  return pairLeftovers(pairMoved(rows));
}

/** Only steps of one name pair. Content decides which, when the name repeats. */
function pairScore(a: ComparedStep | undefined, b: ComparedStep | undefined): number {
  if (!a || !b || a.label !== b.label) return Number.NEGATIVE_INFINITY;
  const same = (field: keyof ComparedStep): number => Number(a[field] === b[field]);
  return 1 + same("parent") + 2 * same("given") + same("result");
}

/** The heaviest common subsequence, filled in from the end so that ties pair early steps. */
function bestMoves(
  a: readonly ComparedStep[],
  b: readonly ComparedStep[],
): (i: number, j: number) => number {
  const slack = Math.max(Math.floor(MOST_CELLS / (2 * a.length + 1)), NARROWEST_BAND);
  const firstOf = (i: number): number => Math.max(i - slack - Math.max(a.length - b.length, 0), 0);
  const lastOf = (i: number): number =>
    Math.min(i + slack + Math.max(b.length - a.length, 0), b.length - 1);
  const moves: Uint8Array[] = new Array(a.length);
  let [below, scores] = [new Int32Array(b.length + 1), new Int32Array(b.length + 1)];
  for (let i = a.length - 1; i >= 0; i--) {
    const first = firstOf(i);
    const row = new Uint8Array(lastOf(i) - first + 1);
    for (let j = lastOf(i); j >= first; j--) {
      const paired = pairScore(a[i], b[j]) + (below[j + 1] ?? 0);
      const withoutA = below[j] ?? 0;
      const best = Math.max(paired, withoutA, scores[j + 1] ?? 0);
      scores[j] = best;
      row[j - first] = best === paired ? PAIR : best === withoutA ? SKIP_A : SKIP_B;
    }
    moves[i] = row;
    [below, scores] = [scores, below];
  }
  return (i, j) => moves[i]?.[j - firstOf(i)] ?? (j < firstOf(i) ? SKIP_B : SKIP_A);
}

/** Steps that ran side by side start in any order, which is no difference. */
function pairMoved(rows: readonly StepPair[]): StepPair[] {
  const keyOf = ({ label, parent, given }: ComparedStep): string => `${label} ${parent} ${given}`;
  const unsettled = rows.filter(({ a, b }) => a?.given !== b?.given);
  const rowOf = new Map(unsettled.map((row) => [row.b, row]));
  const waiting = new Map<string, ComparedStep[]>();
  for (const { b } of unsettled) {
    if (!b || !ranAlongside(b.node)) continue;
    const alike = waiting.get(keyOf(b)) ?? [];
    alike.push(b);
    waiting.set(keyOf(b), alike);
  }
  for (const row of unsettled) {
    const twin = row.a && waiting.get(keyOf(row.a))?.shift();
    const other = twin && rowOf.get(twin);
    if (!other) continue;
    [other.b, row.b] = [row.b, twin];
    rowOf.set(other.b, other);
  }
  return rows.filter(({ a, b }) => a || b);
}

/** Between two pairs, steps of one kind stand in each other's place, as two models do. */
function pairLeftovers(rows: readonly StepPair[]): StepPair[] {
  let gap = 0;
  const leftovers = groupBy(rows, ({ a, b }) =>
    a && b ? ++gap : `${gap} ${(a ?? b)?.node.step.kind}`,
  );
  for (const alike of leftovers) {
    const onlyInB = alike.filter(({ a }) => !a);
    for (const [index, row] of alike.filter(({ b }) => !b).entries()) {
      const other = onlyInB[index];
      if (other) [row.b, other.b] = [other.b, undefined];
    }
  }
  return rows.filter(({ a, b }) => a || b);
}

/** Whether the step, or one above it, overlaps a sibling in time. */
function ranAlongside(node: StepNode): boolean {
  for (let at = node; at.parent; at = at.parent) {
    const siblings = at.parent.children;
    const index = siblings.indexOf(at);
    if (overlap(siblings[index - 1], at) || overlap(at, siblings[index + 1])) return true;
  }
  return false;
}

function overlap(earlier: StepNode | undefined, later: StepNode | undefined): boolean {
  const [end, start] = [earlier?.step.end, later?.step.start];
  return end !== undefined && start !== undefined && start < end;
}
