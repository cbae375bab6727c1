import type { Mask } from "@faultline-mcp/core";
import { formatTime } from "@faultline-mcp/core";
import type { Trace } from "../model.ts";
import { clip, clipMiddle } from "../payload/clip.ts";
import { pathTo, type StepNode } from "../tree/build.ts";
import type { StepLabel, StepPath } from "./data.ts";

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

export function labelOf({ step }: StepNode): StepLabel {
  return { id: step.id, name: shortText(step.name), kind: step.kind };
}

export function pathOf(node: StepNode, maxNames = MAX_PATH): StepPath {
  const path = pathTo(node);
  const skipped = Math.max(path.length - maxNames, 0);
  return { names: path.toSpliced(1, skipped).map(({ step }) => shortText(step.name)), skipped };
}

export function startOf(node: StepNode | undefined): string | undefined {
  const start = node?.step.start;
  return start === undefined ? undefined : formatTime(start);
}
