import { code, FaultlineError } from "@faultline-mcp/core";
import { nameOfField } from "@faultline-mcp/core/internal";
import type { FieldNames, Step, Trace } from "../model.ts";
import { decodePayload } from "../payload/json.ts";
import { buildTree, type StepNode, subtreeOf, type TraceTree } from "../tree/build.ts";

/** Where paths start. Pass the same `trace` object again to reuse its search index. */
export interface TraceScope {
  trace: Trace;
  names: FieldNames;
  /** Without it, paths start at the root, or above the roots when there are several. */
  stepId?: string;
}

/** Core masks `value` by `name`, so the two stay in one object under these keys. */
export interface TraceValue {
  name: string;
  value: unknown;
}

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
export function stepFields(step: Step, names: FieldNames): Record<string, unknown> {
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

/** `keys` is reused between visits: copy it to keep it. */
type Visit = (value: unknown, keys: readonly string[], name: string) => void;

export function isContainer(value: unknown): value is Record<string, unknown> | unknown[] {
  return typeof value === "object" && value !== null;
}

/** Visits all that is under a value, containers before their content, with JSON decoded. */
export function walk(
  root: unknown,
  visit: Visit,
  skip?: (key: string, value: unknown) => boolean,
): void {
  const keys: string[] = [];
  const enter = (parent: unknown, parentName: string): void => {
    if (!isContainer(parent)) return;
    for (const [key, raw] of Object.entries(parent)) {
      if (raw === undefined || skip?.(key, raw)) continue;
      const value = decodePayload(raw);
      const name = nameOfField(parent, key, parentName);
      keys.push(key);
      visit(value, keys, name);
      enter(value, name);
      keys.pop();
    }
  };
  enter(root, "");
}
