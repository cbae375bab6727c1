import { countOf, FaultlineError, type Mask } from "@faultline-mcp/core";
import type { Trace } from "../model.ts";
import { readPayload } from "../payload/read.ts";
import { buildTree, isBeneath, pathTo, type StepNode, type TraceTree } from "../tree/build.ts";
import { findFailures } from "../tree/failures.ts";
import type { OpenedStep } from "./data.ts";
import { errorText, labelOf, pathOf, shortText, startOf, withMaskedLabels } from "./labels.ts";
import { PAGE_ROWS, rowOf } from "./rows.ts";

const MAX_DETAIL_KEYS = 40;

/** One step with its content and its children, of which `offset` are passed over. */
export function openStep(
  trace: Trace,
  stepId: string,
  mask: Mask,
  { offset = 0 }: { offset?: number } = {},
): OpenedStep {
  const tree = buildTree(withMaskedLabels(trace, mask));
  const node = tree.byId.get(stepId);
  if (!node) throw missingStep(trace, stepId);
  const next = offset + PAGE_ROWS;
  // A parent that was not read is not known to be missing.
  const detached = trace.incomplete && node.detached === "orphan" ? undefined : node.detached;
  return {
    trace_id: trace.id,
    step: { ...rowOf([node]), detached },
    parent_id: node.step.parentId,
    path: pathOf(node),
    start_time: startOf(node),
    totals: node.totals,
    incomplete: trace.incomplete,
    ...(offset === 0 && contentOf(node, tree, mask)),
    detail_keys: Object.keys(node.step.details).slice(0, MAX_DETAIL_KEYS).map(shortText),
    offset,
    child_count: node.children.length,
    children: node.children.slice(offset, next).map((child) =>
      rowOf(
        [child],
        child.children.map(({ totals }) => totals),
      ),
    ),
    next_offset: next < node.children.length ? next : null,
  };
}

function contentOf(node: StepNode, tree: TraceTree, mask: Mask): Partial<OpenedStep> {
  const { error, warning, input, output } = node.step;
  return {
    error: errorText(error),
    warning: errorText(warning),
    error_from: originOf(node, tree),
    input: readPayload(input, "full", mask),
    output: readPayload(output, "full", mask),
  };
}

function originOf(node: StepNode, tree: TraceTree): OpenedStep["error_from"] {
  if (node.step.status !== "error") return undefined;
  const above = new Set(pathTo(node));
  const origin = findFailures(tree).find(
    (failure) => above.has(failure.top) && isBeneath(failure.node, node),
  );
  return origin && { ...labelOf(origin.node), inferred: origin.inferred };
}

function missingStep({ id, steps, incomplete }: Trace, stepId: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `Trace ${id} has no step ${stepId} among the ${countOf(steps.length, "step")} read. ` +
      (incomplete ?? "Take an id from the trace's outline."),
  );
}
