import type { StepNode, TraceTree } from "./build.ts";

/**
 * - `reached_root`: the trace failed with it.
 * - `retried`: a later step of the same name, under the same parent, succeeded.
 * - `contained`: a step above it succeeded, or failed with an error from elsewhere.
 * - `unknown`: the step above it is missing or still running.
 */
export type FailureOutcome = "reached_root" | "retried" | "contained" | "unknown";

/** An error at the step where it arose. */
export interface StepFailure {
  node: StepNode;
  /** The highest step that failed with it, which may be the same. */
  top: StepNode;
  outcome: FailureOutcome;
  /** Some step on the way up has another error text, and only timing ties it to this one. */
  inferred: boolean;
}

const RANK: Record<FailureOutcome, number> = {
  reached_root: 0,
  unknown: 1,
  contained: 2,
  retried: 3,
};

/** Every error once, without the steps that passed it on. The gravest and deepest come first. */
export function findFailures(tree: TraceTree): StepFailure[] {
  const beneath = failuresBeneath(tree);
  const passedOn = new Set<StepNode>();
  const retried = retriedSteps(tree);
  const failures: StepFailure[] = [];
  for (const top of tree.nodes) {
    if (top.step.status !== "error" || passedOn.has(top)) continue;
    let node = top;
    let inferred = false;
    for (let from = errorSource(node, beneath); from; from = errorSource(node, beneath)) {
      inferred ||= !repeatsError(node.step.error, from.step.error);
      node = from;
      passedOn.add(node);
    }
    failures.push({ node, top, inferred, outcome: outcomeOf(top, tree, retried) });
  }
  return failures.sort((a, b) => RANK[a.outcome] - RANK[b.outcome] || b.node.depth - a.node.depth);
}

/** For each failed step, the nearest failed ones below it. Not every SDK marks those between. */
function failuresBeneath({ nodes }: TraceTree): Map<StepNode, StepNode[]> {
  const beneath = new Map<StepNode, StepNode[]>();
  const listFor = new Map<StepNode | undefined, StepNode[] | undefined>();
  for (const node of nodes) {
    let list = listFor.get(node.parent);
    if (node.step.status === "error") {
      list?.push(node);
      list = [];
      beneath.set(node, list);
    }
    listFor.set(node, list);
  }
  return beneath;
}

/** The failed step whose error this one passed on, if it did. */
function errorSource(node: StepNode, beneath: Map<StepNode, StepNode[]>): StepNode | undefined {
  const candidates = beneath.get(node) ?? [];
  const repeated = candidates.filter(({ step }) => repeatsError(node.step.error, step.error));
  const isFinal = (child: StepNode): boolean => child.parent === node && !isFollowed(child);
  // Of steps that ran side by side, the first to fail has the others cancelled.
  const final = (repeated.length > 0 ? repeated : candidates)
    .filter(isFinal)
    .sort((a, b) => (a.step.end ?? 0) - (b.step.end ?? 0));
  return final[0] ?? repeated.at(-1);
}

/** Whether its parent went on to start another step once this one was over. */
function isFollowed(node: StepNode): boolean {
  const last = node.parent?.children.at(-1);
  return last !== undefined && last !== node && startsAfter(last, node);
}

/** For siblings in order. Without times, their order is all there is. */
export function startsAfter({ step: later }: StepNode, { step: earlier }: StepNode): boolean {
  return later.start === undefined || earlier.end === undefined || later.start >= earlier.end;
}

function retriedSteps({ nodes }: TraceTree): Set<StepNode> {
  const retried = new Set<StepNode>();
  for (const { children, totals } of nodes) {
    if (totals.failed === 0) continue;
    const lastSuccess = new Map<string, StepNode>();
    for (const child of children.toReversed()) {
      const { name, status } = child.step;
      const success = lastSuccess.get(name);
      if (status === "ok" && !success) lastSuccess.set(name, child);
      if (status === "error" && success && startsAfter(success, child)) retried.add(child);
    }
  }
  return retried;
}

function outcomeOf(top: StepNode, { roots }: TraceTree, retried: Set<StepNode>): FailureOutcome {
  // A lone top step is the root, even where its parent is in another service's trace.
  if (!top.parent) return top.detached && roots.length > 1 ? "unknown" : "reached_root";
  if (retried.has(top)) return "retried";
  return top.parent.step.status === "running" ? "unknown" : "contained";
}

const TRACEBACK = "Traceback (most recent call last)";

/** A shorter message, such as `failed`, turns up in unrelated errors. */
const SHORTEST_TELLING = 12;

/** The line that names an error: the first, or the last of a bare Python traceback. */
export function errorHeadline(error = ""): string {
  const text = error.trim();
  if (text.startsWith(TRACEBACK)) return text.slice(text.lastIndexOf("\n") + 1).trim();
  const [line = ""] = text.split("\n", 1);
  // LangChain writes the traceback straight after the error's repr.
  return (line.split(TRACEBACK, 1)[0] ?? "").trim();
}

/** Whether one error is another, or wraps it. */
function repeatsError(outer: string | undefined, inner: string | undefined): boolean {
  const headline = errorHeadline(inner);
  if (!outer || !headline) return false;
  if (errorHeadline(outer) === headline) return true;
  const message = /^[\w.]+(?:: (.+)|\(["'](.+)["']\))$/.exec(headline);
  return [headline, message?.[1] ?? message?.[2] ?? ""].some(
    (text) => text.length >= SHORTEST_TELLING && outer.includes(text),
  );
}
