import {
  type Blocks,
  code,
  countOf,
  FaultlineError,
  fields,
  formatNumber,
  type Mask,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { maskByShape } from "@faultline-mcp/core/internal";
import type { MaskOptions, Trace } from "../model.ts";
import { readPayload } from "../payload/read.ts";
import { buildTree, isBeneath, pathTo, type StepNode, type TraceTree } from "../tree/build.ts";
import { findFailures } from "../tree/failures.ts";
import type { OpenedStep, TraceLinks } from "./data.ts";
import {
  errorText,
  outlineRow,
  PAGE_ROWS,
  shortText,
  startTime,
  stepLabel,
  stepPath,
  withMaskedLabels,
} from "./rows.ts";
import {
  describeStep,
  figuresText,
  openingHint,
  pathText,
  payloadSection,
  rowText,
  totalsText,
} from "./wording.ts";

const MAX_DETAIL_KEYS = 40;

/** One step with its content and its children, of which `offset` are passed over. */
export function openStep(
  trace: Trace,
  stepId: string,
  { offset = 0, mask = maskByShape }: MaskOptions & { offset?: number } = {},
): OpenedStep {
  const tree = buildTree(withMaskedLabels(trace, mask));
  const node = tree.byId.get(stepId);
  if (!node) throw missingStep(trace, stepId);
  const next = offset + PAGE_ROWS;
  // A parent that was not read is not known to be missing.
  const detached = trace.incomplete && node.detached === "orphan" ? undefined : node.detached;
  return {
    trace_id: trace.id,
    step: { ...outlineRow([node]), detached },
    parent_id: node.step.parentId,
    path: stepPath(node),
    start_time: startTime(node),
    totals: node.totals,
    incomplete: trace.incomplete,
    ...(offset === 0 && stepContent(node, tree, mask)),
    detail_keys: Object.keys(node.step.details).slice(0, MAX_DETAIL_KEYS).map(shortText),
    offset,
    child_count: node.children.length,
    children: node.children.slice(offset, next).map((child) =>
      outlineRow(
        [child],
        child.children.map(({ totals }) => totals),
      ),
    ),
    next_offset: next < node.children.length ? next : null,
  };
}

function stepContent(node: StepNode, tree: TraceTree, mask: Mask): Partial<OpenedStep> {
  const { error, warning, input, output } = node.step;
  return {
    error: errorText(error),
    warning: errorText(warning),
    error_from: errorOrigin(node, tree),
    input: readPayload(input, "full", { mask }),
    output: readPayload(output, "full", { mask }),
  };
}

function errorOrigin(node: StepNode, tree: TraceTree): OpenedStep["error_from"] {
  if (node.step.status !== "error") return undefined;
  const above = new Set(pathTo(node));
  const origin = findFailures(tree).find(
    (failure) => above.has(failure.top) && isBeneath(failure.node, node),
  );
  return origin && { ...stepLabel(origin.node), inferred: origin.inferred };
}

function missingStep({ id, steps, incomplete }: Trace, stepId: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `Trace ${id} has no step ${stepId} among the ${countOf(steps.length, "step")} read. ` +
      (incomplete ?? "Take an id from the trace's outline."),
  );
}

export function renderStep(opened: OpenedStep, links: TraceLinks): Blocks {
  const { step, error_from, incomplete } = opened;
  const { input, output, error } = links.fields;
  return [
    paragraph(`Step ${describeStep(step)}: ${figuresText(step) || "succeeded"}.`),
    quote(opened.error, { whole: links.field(step.id, error), maxChars: 4000 }),
    error_from &&
      paragraph(
        `The error ${error_from.inferred ? "probably " : ""}arose in ${describeStep(error_from)}.`,
      ),
    incomplete && partial(incomplete),
    renderFacts(opened),
    section("Warning", quote(opened.warning, { maxChars: 1000 })),
    payloadSection("Input", opened.input, links.field(step.id, input)),
    payloadSection("Output", opened.output, links.field(step.id, output)),
    section(`Children (${formatNumber(opened.child_count)})`, childBlocks(opened, links)),
  ];
}

function renderFacts(opened: OpenedStep): Blocks {
  const { path, totals, child_count } = opened;
  const { input_tokens, output_tokens } = totals;
  const tokens = `${formatNumber(input_tokens)} in, ${formatNumber(output_tokens)} out`;
  return fields({
    Trace: opened.trace_id,
    Path: path.names.length > 1 ? pathText(path) : undefined,
    Parent: opened.parent_id,
    Started: opened.start_time,
    "With all beneath it": child_count > 0 ? totalsText(totals) : undefined,
    Tokens: input_tokens + output_tokens > 0 ? tokens : undefined,
    "Other fields": opened.detail_keys.map(code).join(", "),
  });
}

function childBlocks({ children, offset, next_offset }: OpenedStep, links: TraceLinks): Blocks {
  if (children.length === 0) return offset > 0 && paragraph(`Nothing at offset ${offset}.`);
  return [
    quotedLines(children, {
      noun: "children",
      line: (row) => rowText(row, 0),
      resume: (_row, index) => links.page(offset + index),
      more: next_offset !== null && links.page(next_offset),
    }),
    openingHint(links),
  ];
}
