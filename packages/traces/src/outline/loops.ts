import { createHash } from "node:crypto";
import type { Mask } from "@faultline-mcp/core";
import { type Group, groupBy, isRecord } from "@faultline-mcp/core/internal";
import { decodePayload, withSortedKeys } from "../payload/json.ts";
import { readPayload } from "../payload/read.ts";
import type { StepNode, TraceTree } from "../tree/build.ts";
import { startsAfter } from "../tree/failures.ts";
import type { OutlineLoop } from "./data.ts";
import { stepLabel } from "./rows.ts";

const CALL_KINDS = new Set(["tool", "retriever", "llm"]);
const FEWEST_REPEATS = 3;
const MAX_LOOPS = 3;

/** Calls repeated with the same input, one after another, under whatever parents. */
export function findLoops({ nodes }: TraceTree, mask: Mask): OutlineLoop[] {
  const calls = nodes.filter(({ step }) => CALL_KINDS.has(step.kind) && (step.input ?? "") !== "");
  return groupBy(calls, ({ step }) => `${step.kind} ${step.name}`)
    .filter(isRepeated)
    .flatMap((named) => groupBy(named, ({ step }) => fingerprint(step.input, "args")))
    .map(inSequence)
    .filter(isRepeated)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_LOOPS)
    .map((calls) => toLoop(calls, mask));
}

function isRepeated(calls: readonly StepNode[]): boolean {
  return calls.length >= FEWEST_REPEATS;
}

/** Calls made side by side are a batch, and one inside another is the same call traced twice. */
function inSequence([first, ...others]: Group<StepNode>): Group<StepNode> {
  const sequence: Group<StepNode> = [first];
  for (const call of others) {
    if (startsAfter(call, sequence.at(-1) ?? first)) sequence.push(call);
  }
  return sequence;
}

function toLoop(calls: Group<StepNode>, mask: Mask): OutlineLoop {
  const [first] = calls;
  const outputs = new Set(calls.map(({ step }) => fingerprint(step.output, "content")));
  return {
    ...stepLabel(first),
    count: calls.length,
    failed: calls.filter(({ step }) => step.status === "error").length,
    same_output: outputs.size === 1 && (first.step.output ?? null) !== null,
    input: readPayload(first.step.input, "brief", { mask }),
  };
}

/** LangChain wraps a tool's arguments and its result with an id that is new each time. */
function fingerprint(payload: unknown, wrapped: "args" | "content"): string {
  const value = decodePayload(payload);
  const isWrapped = isRecord(value) && (value.type === "tool_call" || "tool_call_id" in value);
  const json = JSON.stringify(
    (isWrapped ? value[wrapped] : undefined) ?? value ?? null,
    withSortedKeys,
  );
  return createHash("sha256").update(json).digest("base64");
}
