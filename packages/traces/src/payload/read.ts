import { countOf } from "@faultline-mcp/core";
import { maskByShape } from "@faultline-mcp/core/internal";
import type { MaskOptions } from "../model.ts";
import { type ChatMessage, findConversation } from "./conversation.ts";
import { clip, Shrinker } from "./shrink.ts";

/** A step's input or output, masked and small enough to show. */
export interface StepPayload {
  messages?: ChatMessage[];
  /** How many messages are left out after the first. */
  skipped_messages?: number;
  /** The payload where it is no conversation, and else the fields beside the messages. */
  value?: unknown;
  /** Something is left out, which reading the field returns. */
  shortened: boolean;
}

const SIZES = {
  brief: { messages: 3, messageChars: 600, valueChars: 400, restChars: 120 },
  full: { messages: 16, messageChars: 6000, valueChars: 4000, restChars: 600 },
};
const MAX_PARTS = 12;
const MAX_NAME = 100;

/** Reads a payload as a conversation where it is one. A long one keeps its opening and its end. */
export function readPayload(
  payload: unknown,
  size: "brief" | "full",
  { mask = maskByShape }: MaskOptions = {},
): StepPayload | undefined {
  if (payload === undefined || payload === null) return undefined;
  const limits = SIZES[size];
  const shrinker = new Shrinker(mask);
  const conversation = findConversation(payload);
  if (!conversation) {
    const value = shrinker.copy(payload, limits.valueChars);
    return { value, shortened: shrinker.shortened };
  }
  const skipped = Math.max(conversation.messages.length - limits.messages, 0);
  const kept = conversation.messages.toSpliced(1, skipped);
  const messages = kept.map((message) =>
    shrinkMessage(message, shrinker, limits.messageChars / kept.length),
  );
  const hasRest = Object.keys(conversation.rest).length > 0;
  const value = hasRest ? shrinker.copy(conversation.rest, limits.restChars) : undefined;
  return {
    messages,
    skipped_messages: skipped,
    value,
    shortened: shrinker.shortened || skipped > 0,
  };
}

function shrinkMessage(message: ChatMessage, shrinker: Shrinker, maxChars: number): ChatMessage {
  const content = message.content.slice(0, MAX_PARTS);
  const calls = message.tool_calls.slice(0, MAX_PARTS);
  const kept = content.length + calls.length;
  const dropped = message.content.length + message.tool_calls.length - kept;
  const share = Math.ceil(maxChars / kept);
  shrinker.shortened ||= dropped > 0;
  return {
    role: clip(message.role, MAX_NAME),
    name: message.name && clip(message.name, MAX_NAME),
    content: [
      ...content.map((part) => shrinker.copy(part, share)),
      ...(dropped > 0 ? [`[… ${dropped} more parts or calls]`] : []),
    ],
    tool_calls: calls.map((call) => ({
      name: clip(call.name, MAX_NAME),
      arguments: shrinker.copy(call.arguments, share),
    })),
  };
}

/** A payload as text to quote: a line for each turn, or compact JSON. */
export function payloadText({ messages, skipped_messages, value }: StepPayload): string {
  if (!messages) return value === "" ? '""' : show(value);
  const turns = messages.map(turnText);
  if (skipped_messages) turns.splice(1, 0, `[… ${countOf(skipped_messages, "more message")}]`);
  if (value !== undefined) turns.push(`(other fields) ${show(value)}`);
  return turns.join("\n");
}

function turnText({ role, name, content, tool_calls }: ChatMessage): string {
  const calls = tool_calls.map((call) => `→ ${call.name}(${show(call.arguments)})`);
  const said = [...content.map(show), ...calls].join("\n") || "(empty)";
  // The indent keeps a line of the text from reading as another turn.
  return `${role}${name ? ` (${name})` : ""}: ${said.replace(/[\r\n]+/g, "\n  ")}`;
}

function show(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
