import { sumBy } from "es-toolkit";
import type { Step, Trace } from "../model.ts";
import { withoutControlFlow } from "./pauses.ts";

export interface StepNode {
  step: Step;
  parent?: StepNode;
  /** In order of their start. */
  children: StepNode[];
  depth: number;
  /** Its place in the tree's `nodes`. Its subtree is the next `totals.steps` of them. */
  index: number;
  /** Why it is at the top although it names a parent. */
  detached?: "orphan" | "cycle";
  durationMs?: number;
  /** The part of its duration in which no child ran. */
  ownMs?: number;
  /** Over itself and all beneath it. */
  totals: StepTotals;
}

export interface TraceTree {
  /** True roots first, then detached steps. */
  roots: StepNode[];
  /** Every step once, each followed by its subtree. */
  nodes: StepNode[];
  byId: Map<string, StepNode>;
}

/** Nothing here recurses, since a trace may be deeper than the stack. */
export function buildTree({ steps }: Pick<Trace, "steps">): TraceTree {
  const all = steps.toSorted(byStart).map(withoutControlFlow).map(toNode);
  const byId = new Map(all.map((node) => [node.step.id, node]));
  for (const node of all) {
    if (!node.step.parentId) continue;
    node.parent = byId.get(node.step.parentId);
    if (!node.parent) node.detached = "orphan";
  }
  breakCycles(all);
  for (const node of all) node.parent?.children.push(node);

  const tops = all.filter(({ parent }) => !parent);
  const roots = tops.toSorted((a, b) => Number(!!a.detached) - Number(!!b.detached));
  const nodes = inTreeOrder(roots);
  for (const node of nodes.toReversed()) {
    node.ownMs = ownTime(node);
    node.totals = sumTotals([node.totals, ...node.children.map(({ totals }) => totals)]);
  }
  return { roots, nodes, byId };
}

/** From the top of the tree down to the node itself. */
export function pathTo(node: StepNode): StepNode[] {
  const path: StepNode[] = [];
  for (let at: StepNode | undefined = node; at; at = at.parent) path.push(at);
  return path.reverse();
}

/** The node, and then all beneath it. */
export function subtreeOf({ index, totals }: StepNode, { nodes }: TraceTree): StepNode[] {
  return nodes.slice(index, index + totals.steps);
}

export function isBeneath(node: StepNode | undefined, { index, totals }: StepNode): boolean {
  return node !== undefined && node.index > index && node.index < index + totals.steps;
}

function byStart(a: Step, b: Step): number {
  const last = Number.MAX_SAFE_INTEGER;
  return (a.start ?? last) - (b.start ?? last) || (a.end ?? last) - (b.end ?? last);
}

function toNode(step: Step): StepNode {
  const { start, end } = step;
  const durationMs =
    start === undefined || end === undefined ? undefined : Math.max(end - start, 0);
  return { step, children: [], depth: 0, index: 0, durationMs, totals: ownTotals(step) };
}

/** If A's parent is B and B's parent is A, the first step met twice becomes a top step. */
function breakCycles(nodes: readonly StepNode[]): void {
  const visitedFrom = new Map<StepNode, StepNode>();
  for (const start of nodes) {
    let at: StepNode | undefined = start;
    for (; at && !visitedFrom.has(at); at = at.parent) visitedFrom.set(at, start);
    if (at && visitedFrom.get(at) === start) {
      at.parent = undefined;
      at.detached = "cycle";
    }
  }
}

function inTreeOrder(roots: readonly StepNode[]): StepNode[] {
  const nodes: StepNode[] = [];
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    node.index = nodes.push(node) - 1;
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return nodes;
}

/** Children may overlap, outlast their parent or never end. */
function ownTime({ step: { start, end }, children }: StepNode): number | undefined {
  if (start === undefined || end === undefined) return undefined;
  let own = 0;
  let busyUntil = start;
  for (const { step: child } of children) {
    if (child.start === undefined) continue;
    const childEnd = child.end ?? (child.status === "running" ? end : child.start);
    own += Math.max(Math.min(child.start, end) - busyUntil, 0);
    busyUntil = Math.max(busyUntil, child.start, childEnd);
  }
  return own + Math.max(end - busyUntil, 0);
}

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
