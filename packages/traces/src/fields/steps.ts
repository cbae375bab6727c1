import { code, FaultlineError } from "@faultline-mcp/core";
import type { FieldNames, Step, Trace } from "../model.ts";
import { buildTree, type StepNode, subtreeOf, type TraceTree } from "../tree/build.ts";
import type { TraceScope } from "./types.ts";

/** `@id` starts a path at any step of the trace. */
export const STEP_MARK = "@";

/** Further down, `@id` is shorter than a chain of `children.N`. */
const DEEPEST_CHAIN = 6;

export interface OpenScope {
  tree: TraceTree;
  /** Absent above several roots. */
  start?: StepNode;
  /** The start and all beneath it. From the root, that includes detached steps. */
  nodes: StepNode[];
}

const trees = new WeakMap<Trace, TraceTree>();

export function openScope({ trace, stepId }: TraceScope): OpenScope {
  const tree = trees.get(trace) ?? buildTree(trace);
  trees.set(trace, tree);
  const [root, second] = tree.roots;
  const onlyRoot = !second || (second.detached && !root?.detached) ? root : undefined;
  const start = stepId === undefined ? onlyRoot : findStep(tree, stepId);
  if (!start || start === onlyRoot) return { tree, start, nodes: tree.nodes };
  return { tree, start, nodes: subtreeOf(start, tree) };
}

export function findStep(tree: TraceTree, id: string): StepNode {
  const node = tree.byId.get(id);
  if (!node) throw new FaultlineError("not_found", `The trace has no step ${code(id)}.`);
  return node;
}

/** A step's own fields under the vendor's names, content first. */
export function fieldsOf(step: Step, names: FieldNames): Record<string, unknown> {
  const { id, name, status, model, warning, details } = step;
  const content = {
    [names.error]: step.error ?? details[names.error] ?? null,
    [names.input]: step.input,
    [names.output]: step.output,
  };
  const all = { ...content, id, name, status, model, warning, ...details, ...content };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** The keys that lead from the start of the scope to a step. */
export function keysTo(target: StepNode, { tree, start }: OpenScope): string[] {
  const keys: string[] = [];
  for (let node: StepNode | undefined = target; node !== start; node = node.parent) {
    if (!node || keys.length === 2 * DEEPEST_CHAIN) return [STEP_MARK + target.step.id];
    keys.unshift("children", String((node.parent?.children ?? tree.roots).indexOf(node)));
  }
  return keys;
}
