import { type Group, groupBy } from "@faultline-mcp/core/internal";
import { pathTo, type StepNode, type TraceTree } from "../tree/build.ts";
import { sumTotals } from "../tree/totals.ts";
import type { OutlineRow } from "./data.ts";
import { outlineRow } from "./rows.ts";

const MAX_ROWS = 36;
/** The rest of the rows are kept for what lies beside the path. */
const MAX_PATH_ROWS = 26;
/** Fewer repeats read better in the order they happened. */
const FEWEST_FOLDED = 4;
/** So does all of a trace this small. */
const MOST_UNFOLDED = 16;

/** Steps that share a row. Their children are merged in turn, as in a flame graph. */
interface Fold {
  nodes: Group<StepNode>;
  /** Set once it has a row. */
  children?: Fold[];
}

/** The rows of an overview: first the path to `focus`, then the tree level by level. */
export function foldTree(tree: TraceTree, focus: StepNode | undefined): OutlineRow[] {
  if (tree.nodes.length <= MOST_UNFOLDED) return tree.nodes.map((node) => outlineRow([node]));
  const path = focus ? pathTo(focus).slice(0, MAX_PATH_ROWS) : [];
  const pinned = new Set(path);
  const tops = foldSiblings(tree.roots, pinned, FEWEST_FOLDED);
  let shown = 0;
  const show = (fold: Fold): Fold[] => {
    if (!fold.children && shown < MAX_ROWS) {
      shown += 1;
      const children = fold.nodes.flatMap((node) => node.children);
      fold.children = foldSiblings(children, pinned, fold.nodes.length > 1 ? 1 : FEWEST_FOLDED);
    }
    return fold.children ?? [];
  };

  let level = tops;
  for (const node of path) level = level.filter(({ nodes }) => nodes[0] === node).flatMap(show);
  for (level = tops; level.length > 0; ) level = failingFirst(level).flatMap(show);
  return tops.flatMap(foldRows);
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
function foldRows({ nodes, children }: Fold): OutlineRow[] {
  if (!children) return [];
  const hidden = children
    .filter((child) => !child.children)
    .map((child) => sumTotals(child.nodes.map(({ totals }) => totals)));
  return [outlineRow(nodes, hidden), ...children.flatMap(foldRows)];
}
