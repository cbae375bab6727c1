// What a run's models and tools said to each other, in the order it happened.

import { type ChatMessage, type ChatToolCall, findConversation } from "../payload/conversation.ts";
import { decodePayload } from "../payload/json.ts";
import { fingerprint, readToolResult, type ToolResult, toolArguments } from "../payload/tool.ts";
import type { StepNode, TraceTree } from "../tree/build.ts";

export interface ModelCall {
  node: StepNode;
  prompt: ChatMessage[];
  reply: ChatMessage[];
}

/** One call of a tool. It has a step, a model call that asked for it, or both. */
export interface ToolUse {
  name: string;
  arguments: unknown;
  /** Its own step if it has one, and else the model call's. */
  node: StepNode;
  hasStep: boolean;
  askedBy?: ModelCall;
  result?: ToolResult;
  /** How many times a model had answered in words before it. */
  turn: number;
}

export interface Transcript {
  /** Every step, by its start. */
  steps: StepNode[];
  models: ModelCall[];
  uses: ToolUse[];
}

/** A step is matched with one of this many latest requests, so that matching stays linear. */
const MOST_WAITING = 64;

export function readTranscript({ nodes, roots }: TraceTree): Transcript {
  const steps = nodes.every(({ step }) => step.start !== undefined)
    ? nodes.toSorted((a, b) => (a.step.start ?? 0) - (b.step.start ?? 0))
    : nodes;
  const models: ModelCall[] = [];
  const uses: ToolUse[] = [];
  const byCallId = new Map<string, ToolUse>();
  let waiting: ToolUse[] = [];
  let turn = 0;

  const takeResults = (messages: readonly ChatMessage[]): void => {
    for (const { role, call_id, name, content, is_error = false } of messages) {
      if (role !== "tool") continue;
      const use = call_id
        ? byCallId.get(call_id)
        : waiting.findLast((each) => each.name === name && !each.result);
      if (!use) continue;
      use.result ??= { value: content.length > 1 ? content : (content[0] ?? ""), isError: false };
      use.result.isError ||= is_error;
    }
  };

  for (const node of steps) {
    if (isModelCall(node)) {
      const { input, output } = node.step;
      const model = { node, prompt: messagesIn(input), reply: replyIn(output) };
      models.push(model);
      takeResults(model.prompt.slice(model.prompt.findLastIndex(isAssistant) + 1));
      const calls = model.reply.flatMap(({ tool_calls }) => tool_calls);
      if (calls.length === 0 && node.parent?.step.kind !== "tool") turn += 1;
      for (const call of calls) {
        const use = requestedUse(call, model, turn);
        uses.push(use);
        waiting.push(use);
        if (call.id) byCallId.set(call.id, use);
      }
      waiting = waiting.slice(-Math.max(MOST_WAITING, calls.length));
    } else if (isToolCall(node) || isAskedFor(node, waiting)) {
      const { name, input, output } = node.step;
      const given = toolArguments(input);
      const ran = { node, hasStep: true, result: readToolResult(output) };
      const request = requestFor(name, given, waiting);
      if (request) waiting.splice(waiting.indexOf(Object.assign(request, ran)), 1);
      else uses.push({ name, arguments: given, turn, ...ran });
    }
  }
  for (const { step } of roots) takeResults(messagesIn(step.output));
  return { steps, models, uses };
}

function requestedUse(call: ChatToolCall, askedBy: ModelCall, turn: number): ToolUse {
  const given = decodePayload(call.arguments);
  return { name: call.name, arguments: given, node: askedBy.node, hasStep: false, askedBy, turn };
}

/** Some SDKs name a tool's step otherwise than the model does, and some record other arguments. */
function requestFor(name: string, given: unknown, waiting: ToolUse[]): ToolUse | undefined {
  const open = waiting.slice(0, MOST_WAITING).filter(({ result }) => !result);
  const named = open.filter((use) => use.name === name);
  if (named.length === 1) return named[0];
  const print = open.length > 0 && fingerprint(given);
  const candidates = named.length > 0 ? named : open;
  const latest = named.filter(({ askedBy }) => askedBy === named.at(-1)?.askedBy);
  return candidates.findLast((use) => fingerprint(use.arguments) === print) ?? latest[0];
}

/** A model call around another is the same call traced twice. */
function isModelCall({ step, children }: StepNode): boolean {
  return step.kind === "llm" && !children.some((child) => child.step.kind === "llm");
}

function isToolCall({ step, parent }: StepNode): boolean {
  return step.kind === "tool" && !(parent?.step.kind === "tool" && parent.step.name === step.name);
}

/** Older SDKs record a tool as a plain span, which has the name that the model called. */
function isAskedFor({ step, children }: StepNode, waiting: readonly ToolUse[]): boolean {
  if (step.kind === "tool" || children.some((child) => child.step.kind === "tool")) return false;
  return waiting.slice(0, MOST_WAITING).some(({ name, result }) => name === step.name && !result);
}

export function isAssistant({ role }: ChatMessage): boolean {
  return role === "assistant" || role === "model";
}

export function messagesIn(payload: unknown): ChatMessage[] {
  return findConversation(payload)?.messages ?? [];
}

/** Some SDKs record the whole conversation as a model's output. */
function replyIn(output: unknown): ChatMessage[] {
  const messages = messagesIn(output);
  const prompted = messages.findLastIndex(({ role }) => role === "user" || role === "tool");
  return messages.slice(prompted + 1).filter(isAssistant);
}
