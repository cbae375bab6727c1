import { formatTime, type TimedStep } from "@faultline-mcp/core";
import type { Trace } from "../model.ts";
import { buildTree, pathTo, type StepNode } from "../tree/build.ts";
import type { OpenedStep, TraceOutline } from "./data.ts";
import { stepLabel } from "./rows.ts";

const MAX_STEPS = 300;

/** The times of a trace's steps, which only its evidence needs. */
export interface TraceTimings {
  steps: TimedStep[];
  steps_left_out: number;
  /** When the failing step ended. */
  failed_at?: string;
}

/** The failing path is kept first, then the steps nearest the top, so that each has its parent. */
export function timingsOf(trace: Trace, view: TraceOutline | OpenedStep): TraceTimings {
  const { nodes, byId } = buildTree(trace);
  const id = "step" in view ? (view.error_from ?? view.step).id : view.failure?.id;
  const failing = byId.get(id ?? "");
  const path = failing ? pathTo(failing) : [];
  const kept = new Set(path.toSpliced(1, Math.max(path.length - MAX_STEPS, 0)));
  for (const node of nodes.toSorted((a, b) => a.depth - b.depth)) {
    if (kept.size >= MAX_STEPS) break;
    kept.add(node);
  }
  const origin = nodes.reduce((first, { step }) => Math.min(first, step.start ?? first), Infinity);
  const failedAt = failing?.step.end ?? failing?.step.start;
  return {
    steps: nodes
      .filter((node) => kept.has(node))
      .map((node) => timed(node, origin, node === failing)),
    steps_left_out: nodes.length - kept.size,
    failed_at: failedAt === undefined ? undefined : formatTime(failedAt),
  };
}

function timed(node: StepNode, origin: number, isShown: boolean): TimedStep {
  const { start, status } = node.step;
  return {
    name: stepLabel(node).name,
    depth: node.depth,
    start_ms: start === undefined ? 0 : start - origin,
    duration_ms: node.durationMs ?? null,
    failed: status === "error",
    ...(isShown && status === "error" && { is_cause: true }),
  };
}
