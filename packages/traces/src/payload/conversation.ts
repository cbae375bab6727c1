import { isRecord } from "@faultline-mcp/core/internal";
import { decode, listOf } from "./decode.ts";
import { type CallNames, type ChatMessage, readMessage } from "./messages.ts";

export interface Conversation {
  messages: ChatMessage[];
  /** The fields beside the messages. */
  rest: Record<string, unknown>;
}

/** Where requests, replies and graph states keep their messages. */
const HOLDERS = ["messages", "choices", "generations", "message", "output", "input"];
const PROMPTS = ["system", "instructions"];
/** Why a reply ended, which tells a cut-off answer from a whole one. */
const ENDINGS = ["finish_reason", "stop_reason"];
const MAX_DEPTH = 6;

export function findConversation(payload: unknown): Conversation | undefined {
  return search(payload, new Map(), 0);
}

function search(given: unknown, names: CallNames, depth: number): Conversation | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const value = decode(given);
  if (Array.isArray(value)) return inList(value, names, depth);
  if (!isRecord(value)) return undefined;
  const messages = readMessage(value, names);
  if (!messages) return inHolder(value, names, depth);
  return { messages, rest: fieldsOf(value, (key) => ENDINGS.includes(key)) };
}

/** An item that is no message is shown as it is, so that none goes missing. */
function inList(items: unknown[], names: CallNames, depth: number): Conversation | undefined {
  const found = items.map((item) => search(item, names, depth + 1));
  if (!found.some(Boolean)) return undefined;
  const messages = found.flatMap(
    (part, index) => part?.messages ?? [plainMessage("other", items[index])],
  );
  return { messages, rest: found.at(-1)?.rest ?? {} };
}

function inHolder(
  record: Record<string, unknown>,
  names: CallNames,
  depth: number,
): Conversation | undefined {
  for (const holder of HOLDERS) {
    const found = search(record[holder], names, depth + 1);
    if (!found) continue;
    const prompt = PROMPTS.find((key) => typeof record[key] === "string");
    const system = prompt ? [plainMessage("system", record[prompt])] : [];
    return {
      messages: [...system, ...found.messages],
      rest: { ...found.rest, ...fieldsOf(record, (key) => key !== holder && key !== prompt) },
    };
  }
  return undefined;
}

function plainMessage(role: string, content: unknown): ChatMessage {
  return { role, content: listOf(content), tool_calls: [] };
}

function fieldsOf(
  record: Record<string, unknown>,
  isWanted: (key: string) => boolean,
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(record).filter(([key, value]) => isWanted(key) && value !== null),
  );
}
