// LangGraph steers a run by raising: to wait for a person, or to hand over to a parent graph.

import { isRecord } from "@faultline-mcp/core/internal";
import type { Step } from "../model.ts";
import { decodePayload } from "../payload/json.ts";

const INTERRUPT = /^(?:[\w.]{1,60}\.)?(?:Graph|Node)Interrupt(?:[:(]|$)/m;
const HANDOVER = /^(?:[\w.]{1,60}\.)?ParentCommand(?:[:(]|$)/m;
/** Python's words for an error that came after the one that it quotes first. */
const LATER_ERROR = /^(?:During handling of the above|The above exception was)/m;

export function isControlFlow(error = ""): boolean {
  return (INTERRUPT.test(error) || HANDOVER.test(error)) && !LATER_ERROR.test(error);
}

/** Such a step did not fail. What it raised is kept as its warning. */
export function withoutControlFlow(step: Step): Step {
  if (step.status !== "error" || !isControlFlow(step.error)) return step;
  return { ...step, status: "ok", error: undefined, warning: step.error };
}

/** Where a run waits, and what it asked. Nothing if the same trace shows it resumed. */
export function findPause<Node extends { step: Step; parent?: unknown }>(
  nodes: readonly Node[],
): { node: Node; question: unknown } | undefined {
  const node = nodes.findLast(({ step }) => step.status === "ok" && INTERRUPT.test(raisedBy(step)));
  if (node) {
    const isResumed = nodes.findLast(({ step }) => step.name === node.step.name) !== node;
    const [question = ""] = raisedBy(node.step).split(/\n\n|\n {4}at |Traceback \(most/, 1);
    return isResumed ? undefined : { node, question: askedIn(question) };
  }
  const root = nodes.findLast(({ parent }) => !parent);
  const output = decodePayload(root?.step.output);
  const [asked] =
    isRecord(output) && Array.isArray(output.__interrupt__) ? output.__interrupt__ : [];
  return root && asked ? { node: root, question: askedIn([asked]) } : undefined;
}

function raisedBy({ warning, details }: Step): string {
  return warning ?? (typeof details.statusMessage === "string" ? details.statusMessage : "");
}

function askedIn(interrupts: unknown): unknown {
  const list = decodePayload(interrupts);
  return Array.isArray(list) && isRecord(list[0]) ? (list[0].value ?? list) : list;
}
