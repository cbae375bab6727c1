import {
  abbreviate,
  type Blocks,
  bullets,
  type Continuation,
  cards,
  code,
  countOf,
  formatDuration,
  formatNumber,
  paragraph,
  partial,
  quote,
  section,
  table,
} from "@faultline-mcp/core";
import { finishMasks } from "@faultline-mcp/core/internal";
import { openScope, type TraceScope, type TraceValue } from "../fields/scope.ts";
import { textAround } from "../payload/shrink.ts";
import { formatCost, isBeneath, ownTotals, type StepNode, sumTotals } from "../tree/build.ts";
import { errorHeadline } from "../tree/failures.ts";
import { align, type StepPair, stepNumbering } from "./align.ts";
import { changesBetween, originalPosition, type TraceChange, withoutVolatile } from "./changes.ts";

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
  /** Set where B has a step of another name in its place. */
  b_name?: string;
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

/** A pair that differs. A step that only one trace has also covers its unpaired `descendants`. */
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
    if (a?.label === b?.label && a?.given === b?.given && a?.result === b?.result) continue;
    const alone = a && b ? undefined : (a ?? b)?.node;
    const above = alone && standsFor.get(alone.parent);
    const difference = above ?? { a, b, descendants: [] };
    if (above) above.descendants.push(alone);
    else differences.push(difference);
    if (alone) standsFor.set(alone, difference);
  }
  return differences;
}

/** Skips a parent whose input is the same and whose child differs: its output is only an effect. */
function firstDivergence(differences: readonly Difference[]): Difference | undefined {
  return differences.find(({ a, b }, index) => {
    const next = differences[index + 1];
    if (!a || !b || a.label !== b.label || a.given !== b.given) return true;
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
    const changes = changesBetween(
      { step: a.node.step, names: inA.names },
      { step: b.node.step, names: inB.names },
    );
    return { ...step, b_name: a.label === b.label ? undefined : b.node.step.name, changes };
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

export interface DiffCalls {
  /** The vendor's call that reads a path which starts at this step. */
  field(side: TraceSide, stepId: string, path: string): Continuation;
  /** The same comparison, from this difference on. */
  resume(offset: number): Continuation;
}

const VALUE_CHARS = 200;

export function renderDiff(diff: TraceDiff, calls: DiffCalls): Blocks {
  const { a, b, first_divergence: first, differences, offset, next_offset } = diff;
  const isFirst = (step: TraceStepDiff): boolean =>
    step.a_id === first?.a_id && step.b_id === first?.b_id;
  return [
    paragraph(
      first
        ? `The traces first part at ${differenceTitle(first)}`
        : "The traces have the same steps, models, inputs and outputs, apart from ids and timestamps.",
    ),
    a.incomplete && partial(`A: ${a.incomplete}`),
    b.incomplete && partial(`B: ${b.incomplete}`),
    offset === 0 && [first && renderChanges(first), renderTotals(diff), renderShifts(diff.shifts)],
    diff.difference_count > 1 &&
      section(
        `${countOf(diff.difference_count, "difference")}, with steps paired by name, order and content`,
        cards(differences, {
          noun: "differences",
          card: (step) =>
            offset === 0 && isFirst(step)
              ? paragraph(`${code(abbreviate(step.name, 80))}: shown above.`)
              : [paragraph(differenceTitle(step)), renderChanges(step)],
          whole: (step) => firstChangeCall(step, calls),
          resume: (_step, index) => calls.resume(offset + index),
          more: next_offset !== undefined && calls.resume(next_offset),
        }),
      ),
  ];
}

function differenceTitle(difference: TraceStepDiff): string {
  const { name, b_name, kind, a_id, b_id, descendants, changes } = difference;
  const step = `${code(abbreviate(name, 80))} (${kind}`;
  if (a_id !== undefined && b_id !== undefined) {
    const aspects = [
      ...(b_name === undefined ? [] : [`to ${code(abbreviate(b_name, 80))}`]),
      ...changes.map(({ aspect }) => aspect),
    ].join(", ");
    return `${step}, A ${a_id}, B ${b_id}): changed ${aspects}.`;
  }
  const below = descendants ? `, with ${countOf(descendants, "step")} under it` : "";
  return `${step}, ${a_id ?? b_id}): only in ${a_id === undefined ? "B" : "A"}${below}.`;
}

function renderChanges({ error, changes }: TraceStepDiff): Blocks {
  const failure = error === undefined ? [] : [abbreviate(errorHeadline(error), VALUE_CHARS)];
  return quote([...failure, ...changes.flatMap(changeLines)].join("\n"));
}

function changeLines({ aspect, path, a, b, count }: TraceChange): string[] {
  const [before, after] = [valueText(a), valueText(b)];
  const looksSame = finishMasks(before).data === finishMasks(after).data;
  const [inA, inB] = firstDifference(before, after);
  const masked = looksSame ? ", in a masked or unprintable part" : "";
  return [
    `${aspect} at ${path}${count > 1 ? ` (1 of ${formatNumber(count)} values)` : ""}${masked}`,
    `  A: ${textAround(before, inA, VALUE_CHARS)}`,
    `  B: ${textAround(after, inB, VALUE_CHARS)}`,
  ];
}

function valueText(side: TraceValue | undefined): string {
  return side ? JSON.stringify(side.value) : "(none)";
}

/** Where each text first differs from the other, in more than an id or a timestamp. */
function firstDifference(a: string, b: string): [number, number] {
  const [plainA, plainB] = [withoutVolatile(a), withoutVolatile(b)];
  let same = 0;
  while (same < plainA.length && plainA[same] === plainB[same]) same++;
  return [originalPosition(a, same), originalPosition(b, same)];
}

function firstChangeCall(step: TraceStepDiff, calls: DiffCalls): Continuation | undefined {
  const [change] = step.changes;
  const side = (change ? change.b : step.b_id) === undefined ? "a" : "b";
  const id = step[`${side}_id`];
  return id === undefined ? undefined : calls.field(side, id, change?.path ?? ".");
}

function renderTotals({ a, b }: TraceDiff): Blocks {
  return table([a, b], {
    noun: "traces",
    columns: {
      Trace: ({ id }, index) => `${index === 0 ? "A" : "B"} ${id}`,
      Steps: ({ steps }) => formatNumber(steps),
      Failed: ({ failed_steps }) => formatNumber(failed_steps),
      Time: ({ duration_ms }) => (duration_ms === undefined ? "" : formatDuration(duration_ms)),
      Tokens: ({ total_tokens }) => total_tokens && formatNumber(total_tokens),
      Cost: ({ cost_usd }) => (cost_usd === undefined ? "" : preciseCost(cost_usd)),
      "Unpriced steps": ({ unpriced_steps }) => unpriced_steps || "",
    },
  });
}

function renderShifts(all: readonly TraceShift[]): Blocks {
  return bullets(all, {
    noun: "changes in time and cost",
    line({ name, b_id, measure, a, b }) {
      const [what, format] =
        measure === "own_ms" ? ["Own time", formatDuration] : ["Cost", preciseCost];
      return `${what} of ${code(abbreviate(name, 80))} (B ${b_id}): ${format(a)} → ${format(b)}`;
    },
  });
}

/** Two costs side by side need more digits than one alone. */
function preciseCost(usd: number): string {
  return formatCost(usd, 4).replace(/(\.\d\d(?:\d*[1-9])?)0+$/, "$1");
}
