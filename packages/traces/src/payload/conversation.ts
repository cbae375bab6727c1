import { isRecord } from "@faultline-mcp/core/internal";
import { asList, decodePayload, nonEmptyText } from "./json.ts";

interface Conversation {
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
  return conversationIn(payload, new Map(), 0);
}

function conversationIn(given: unknown, names: CallNames, depth: number): Conversation | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const value = decodePayload(given);
  if (Array.isArray(value)) return inList(value, names, depth);
  if (!isRecord(value)) return undefined;
  const messages = readMessage(value, names);
  if (!messages) return inHolder(value, names, depth);
  return { messages, rest: pickFields(value, (key) => ENDINGS.includes(key)) };
}

/** An item that is no message is shown as it is, so that none goes missing. */
function inList(items: unknown[], names: CallNames, depth: number): Conversation | undefined {
  const found = items.map((item) => conversationIn(item, names, depth + 1));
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
    const found = conversationIn(record[holder], names, depth + 1);
    if (!found) continue;
    const prompt = PROMPTS.find((key) => typeof record[key] === "string");
    const system = prompt ? [plainMessage("system", record[prompt])] : [];
    return {
      messages: [...system, ...found.messages],
      rest: { ...found.rest, ...pickFields(record, (key) => key !== holder && key !== prompt) },
    };
  }
  return undefined;
}

function plainMessage(role: string, content: unknown): ChatMessage {
  return { role, content: asList(content), tool_calls: [] };
}

function pickFields(
  record: Record<string, unknown>,
  isWanted: (key: string) => boolean,
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(record).filter(([key, value]) => isWanted(key) && value !== null),
  );
}

export interface ChatToolCall {
  id?: string;
  name: string;
  arguments: unknown;
}

export interface ChatMessage {
  /** `system`, `user`, `assistant`, `tool`, or the payload's own word. */
  role: string;
  /** Of the speaker, or of the tool that answers. */
  name?: string;
  /** Texts, and as they are the parts that are not text. */
  content: unknown[];
  tool_calls: ChatToolCall[];
  /** For a tool's result: the call that it answers, and whether it is marked as an error. */
  call_id?: string;
  is_error?: boolean;
}

type Fields = Record<string, unknown>;

/** The names of the tools called so far, by the call's id. */
type CallNames = Map<unknown, string>;

const LANGCHAIN_ROLES = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["system", "system"],
  ["tool", "tool"],
  ["function", "tool"],
]);
const CALLS = new Set<unknown>(["tool_use", "server_tool_use", "function_call", "tool_call"]);
const RESULTS = new Set<unknown>(["tool_result", "function_call_output", "tool_call_response"]);
const TEXTS = new Set<unknown>(["text", "input_text", "output_text"]);

/** What one item of a chat says, or nothing when it is no such item. */
function readMessage(given: unknown, names: CallNames): ChatMessage[] | undefined {
  const item = decodePayload(given);
  if (!isRecord(item)) return undefined;
  const { role, fields } = unwrap(item);
  if (role) return spokenBy(role, fields, names);
  // OpenAI's Responses API lists calls, results and reasoning beside the messages.
  const standsAlone = "call_id" in item || item.type === "reasoning";
  return standsAlone ? spokenBy("assistant", { content: [item] }, names) : undefined;
}

/** LangChain serialises a message as a constructor call, or as a type with its data. */
function unwrap(item: Fields): { role?: string; fields: Fields } {
  if (isRecord(item.kwargs)) {
    return { role: langChainRole(asList(item.id).at(-1)), fields: item.kwargs };
  }
  const fields = isRecord(item.data) && "content" in item.data ? item.data : item;
  const speaks = ["content", "parts", "tool_calls", "function_call"].some((key) => key in fields);
  return {
    role: speaks ? (nonEmptyText(item.role) ?? langChainRole(item.type)) : undefined,
    fields,
  };
}

function langChainRole(type: unknown): string | undefined {
  const name = nonEmptyText(type)?.replace(/Message(?:Chunk)?$/, "");
  return LANGCHAIN_ROLES.get(name?.toLowerCase() ?? "");
}

/** Anthropic puts tools' results in a user's message. Here each is a message of its own. */
function spokenBy(role: string, fields: Fields, names: CallNames): ChatMessage[] {
  const parts = [...asList(fields.content ?? fields.parts), ...asList(fields.refusal)];
  const results = partsOfType(parts, RESULTS).map((part) => toResult(part, names));
  // LangChain lists the calls that Anthropic's content holds a second time.
  const listed = listedCalls(fields);
  const calls = listed.length > 0 ? listed : partsOfType(parts, CALLS);
  const message: ChatMessage = {
    role,
    name: nonEmptyText(fields.name) ?? names.get(fields.tool_call_id),
    content: partsAsContent(
      parts.filter((part) => !hasType(part, CALLS) && !hasType(part, RESULTS)),
    ),
    tool_calls: calls.map((call) => toCall(call, names)),
    call_id: nonEmptyText(fields.tool_call_id),
    is_error: fields.status === "error" || undefined,
  };
  const saysNothing = message.content.length + message.tool_calls.length === 0;
  return saysNothing && results.length > 0 ? results : [...results, message];
}

function listedCalls(fields: Fields): Fields[] {
  const extra = isRecord(fields.additional_kwargs) ? fields.additional_kwargs : {};
  const own = [fields.tool_calls, fields.invalid_tool_calls, fields.function_call].flatMap(asList);
  const calls = own.length > 0 ? own : [extra.tool_calls, extra.function_call].flatMap(asList);
  return calls.map(decodePayload).filter(isRecord);
}

function toCall(call: Fields, names: CallNames): ChatToolCall {
  const fields = isRecord(call.function) ? call.function : call;
  const name = nonEmptyText(fields.name) ?? nonEmptyText(call.type) ?? "unnamed";
  const id = nonEmptyText(call.call_id ?? call.id);
  if (id) names.set(id, name);
  return { id, name, arguments: fields.arguments ?? fields.args ?? fields.input ?? {} };
}

function toResult(part: Fields, names: CallNames): ChatMessage {
  const content = partsAsContent(asList(part.content ?? part.output ?? part.response));
  const id = nonEmptyText(part.tool_use_id ?? part.call_id ?? part.id);
  return {
    role: "tool",
    name: names.get(id),
    call_id: id,
    is_error: part.is_error === true || undefined,
    content: part.is_error === true ? ["[error]", ...content] : content,
    tool_calls: [],
  };
}

function partsAsContent(parts: readonly unknown[]): unknown[] {
  return parts
    .map((part) => (hasType(part, TEXTS) ? (part.text ?? part.content ?? part) : part))
    .filter((part) => part !== "");
}

function partsOfType(parts: readonly unknown[], types: Set<unknown>): Fields[] {
  return parts.filter((part) => hasType(part, types));
}

function hasType(part: unknown, types: Set<unknown>): part is Fields {
  return isRecord(part) && types.has(part.type);
}
