import { formatTime, type Mask } from "@faultline-mcp/core";
import { type Group, groupBy } from "@faultline-mcp/core/internal";
import type { Trace } from "../model.ts";
import { clip, clipMiddle } from "../payload/shrink.ts";
import { excerpt, readToolResult, toolArguments } from "../payload/tool.ts";
import {
  ownTotals,
  pathTo,
  type StepNode,
  type StepTotals,
  sumTotals,
  type TraceTree,
} from "../tree/build.ts";
import { errorHeadline } from "../tree/failures.ts";
import type { OutlineRow, StepLabel, StepPath } from "./data.ts";
import { childrenWithout } from "./wrappers.ts";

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

const CALL_CHARS = 80;

/** Adds the arguments and the result to each row that is one call of a tool or a retriever. */
export function withCalls(rows: OutlineRow[], { nodes }: TraceTree, mask: Mask): OutlineRow[] {
  const brief = (value: unknown): string | undefined =>
    value === undefined ? undefined : excerpt(value, CALL_CHARS, mask);
  return rows.map((row) => {
    const step = nodes[row.offset - 1]?.step;
    if (!step || row.count > 1 || (step.kind !== "tool" && step.kind !== "retriever")) return row;
    const result = errorHeadline(step.error) || readToolResult(step.output)?.value;
    return { ...row, arguments: brief(toolArguments(step.input)), result: brief(result) };
  });
}

function sumOfKnown(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) : undefined;
}

const MAX_ROWS = 36;
/** The rest of the rows are kept for what lies beside the path. */
const MAX_PATH_ROWS = 26;
/** Up to three like siblings keep their own rows, in the order they happened. */
const FEWEST_FOLDED = 4;
/** A trace of up to this many steps is shown without folding. */
const MOST_UNFOLDED = 16;
/** Up to this many tool calls each keep a row, which shows their arguments and result. */
const MOST_TOOL_ROWS = 24;

/** Steps that share a row. Their children are merged in turn, as in a flame graph. */
interface Fold {
  nodes: Group<StepNode>;
  /** Set once it has a row. */
  children?: Fold[];
}

/** The rows of an overview, without `wrappers`: first the path to `focus`, then level by level. */
export function foldTree(
  tree: TraceTree,
  focus: StepNode | undefined,
  wrappers: Set<StepNode>,
): OutlineRow[] {
  const childrenOf = childrenWithout(wrappers, tree);
  const isSmall = tree.nodes.length - wrappers.size <= MOST_UNFOLDED;
  const path = (focus ? pathTo(focus) : [])
    .filter((node) => !wrappers.has(node))
    .slice(0, MAX_PATH_ROWS);
  const tools = tree.nodes.filter(({ step }) => step.kind === "tool" && step.input !== undefined);
  const pinned = new Set(
    isSmall ? tree.nodes : [...path, ...(tools.length <= MOST_TOOL_ROWS ? tools : [])],
  );
  const tops = foldSiblings(tree.roots, pinned, FEWEST_FOLDED);
  let shown = 0;
  const show = (fold: Fold): Fold[] => {
    if (!fold.children && shown < MAX_ROWS) {
      shown += 1;
      const children = fold.nodes.flatMap((node) => childrenOf.get(node) ?? []);
      fold.children = foldSiblings(children, pinned, fold.nodes.length > 1 ? 1 : FEWEST_FOLDED);
    }
    return fold.children ?? [];
  };

  let level = tops;
  for (const node of path) level = level.filter(({ nodes }) => nodes[0] === node).flatMap(show);
  for (level = tops; level.length > 0; ) level = failingFirst(level).flatMap(show);
  return tops.flatMap((top) => foldRows(top, 0));
}

function foldSiblings(siblings: StepNode[], pinned: Set<StepNode>, fewest: number): Fold[] {
  return groupBy(siblings, (node) => (pinned.has(node) ? node : foldKey(node)))
    .flatMap((nodes): Fold[] =>
      nodes.length >= fewest ? [{ nodes }] : nodes.map((node) => ({ nodes: [node] })),
    )
    .sort((a, b) => a.nodes[0].index - b.nodes[0].index);
}

function foldKey({ step, detached }: StepNode): string {
  return JSON.stringify([step.name, step.kind, step.status, step.model, detached]);
}

function failingFirst(folds: readonly Fold[]): Fold[] {
  const fails = ({ nodes }: Fold): boolean => nodes.some(({ totals }) => totals.failed > 0);
  return [...folds.filter(fails), ...folds.filter((fold) => !fails(fold))];
}

/** It recurses no deeper than there are rows. */
function foldRows({ nodes, children }: Fold, depth: number): OutlineRow[] {
  if (!children) return [];
  const hidden = children
    .filter((child) => !child.children)
    .map((child) => sumTotals(child.nodes.map(({ totals }) => totals)));
  return [
    { ...outlineRow(nodes, hidden), depth },
    ...children.flatMap((child) => foldRows(child, depth + 1)),
  ];
}
