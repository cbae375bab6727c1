// An agent's input and output often hold the whole history. These keep what one run added.
import type { Mask } from "@faultline-mcp/core";
import { findConversation } from "../payload/conversation.ts";
import type { ChatMessage } from "../payload/messages.ts";
import { readPayload, type StepPayload } from "../payload/read.ts";

/** What was said since the last answer, without the system prompt. */
export function questionIn(input: unknown, mask: Mask): StepPayload | undefined {
  return narrowed(input, mask, (messages) => {
    const said = after("assistant", messages).filter(({ role }) => role !== "system");
    return said.length > 0 ? said : messages.slice(-1);
  });
}

/** The last message, unless it is the user's: an earlier answer is not this run's. */
export function answerIn(output: unknown, mask: Mask): StepPayload | undefined {
  return narrowed(output, mask, (messages) => after("user", messages).slice(-1));
}

export function messageCount(payload: unknown): number {
  return findConversation(payload)?.messages.length ?? 0;
}

function narrowed(
  given: unknown,
  mask: Mask,
  pick: (messages: ChatMessage[]) => ChatMessage[],
): StepPayload | undefined {
  const payload = readPayload(given, "full", mask);
  if (!payload?.messages) return payload;
  const messages = pick(payload.messages.slice(payload.skipped_messages ? 1 : 0));
  return messages.length > 0 ? { messages, shortened: payload.shortened } : undefined;
}

function after(role: string, messages: ChatMessage[]): ChatMessage[] {
  return messages.slice(messages.findLastIndex((message) => message.role === role) + 1);
}
