// The steps that a framework puts around a program's own, which an overview leaves out.

import { isRecord } from "@faultline-mcp/core/internal";
import { asList } from "../payload/json.ts";
import { ownTotals, type StepNode, type TraceTree } from "../tree/build.ts";

const PLUMBING =
  /^(?:Runnable[A-Z<]|Channel(?:Write|Read)|Branch<|__(?:start|end)__$|_(?:write|route)$)/;
/** The nodes of ready-made agents. In a trace with no framework, they are the program's own names. */
const STOCK_NAME =
  /^(?:agent|tools|model|model_request|call_model|prompt|should_continue|tools_condition)$|(?:PromptTemplate|OutputParser)$/i;
const CALL_KINDS = new Set(["llm", "tool", "retriever", "embedding"]);
/** A wrapper keeps its row when it took this much of the trace's time itself. */
const SLOW = { share: 0.2, ms: 500 };

export function findWrappers({ nodes, roots }: TraceTree): Set<StepNode> {
  const hasFramework = nodes.some(
    (node) =>
      isPlumbing(node) ||
      (isRecord(node.step.details.metadata) && "langgraph_node" in node.step.details.metadata),
  );
  if (!hasFramework) return new Set();
  const slowMs = Math.max((roots[0]?.durationMs ?? 0) * SLOW.share, SLOW.ms);
  const isUneventful = ({ step, parent, ownMs = 0 }: StepNode): boolean =>
    parent !== undefined &&
    step.status === "ok" &&
    !step.warning &&
    !CALL_KINDS.has(step.kind) &&
    ownTotals(step).total_tokens === 0 &&
    ownMs < slowMs;
  return new Set(
    nodes.filter(
      (node) => isUneventful(node) && (isPlumbing(node) || STOCK_NAME.test(node.step.name)),
    ),
  );
}

function isPlumbing({ step }: StepNode): boolean {
  return PLUMBING.test(step.name) || asList(step.details.tags).includes("langsmith:hidden");
}

/** Each step's children, with those of a wrapper in the wrapper's place. */
export function childrenWithout(
  wrappers: Set<StepNode>,
  { nodes }: TraceTree,
): Map<StepNode, StepNode[]> {
  const children = new Map<StepNode, StepNode[]>();
  for (const node of nodes) {
    const siblings = node.parent && children.get(node.parent);
    if (siblings && wrappers.has(node)) children.set(node, siblings);
    else {
      siblings?.push(node);
      children.set(node, []);
    }
  }
  return children;
}
