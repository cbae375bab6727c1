import type { Mask } from "@faultline-mcp/core";
import { clip } from "./clip.ts";
import { findConversation } from "./conversation.ts";
import type { ChatMessage } from "./messages.ts";
import { Shrinker } from "./shrink.ts";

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
  mask: Mask,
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
