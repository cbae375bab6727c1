// A tool's arguments and result, without the envelopes that frameworks put around them.

import { createHash } from "node:crypto";
import type { Mask } from "@faultline-mcp/core";
import { isRecord, oneLine } from "@faultline-mcp/core/internal";
import { findConversation } from "./conversation.ts";
import { decodePayload, withSortedKeys } from "./json.ts";
import { clip, Shrinker } from "./shrink.ts";

export interface ToolResult {
  value: unknown;
  /** Its envelope marks it as an error. */
  isError: boolean;
}

const ENVELOPES = new Set(["output", "outputs", "result", "response", "content"]);
const MAX_ENVELOPES = 6;
/** On one line, the size of what is left out takes more room than it is worth. */
const CUT_NOTE = /\[… [\d,]+ more characters\]$/;

export function toolArguments(input: unknown): unknown {
  const value = decodePayload(input);
  if (!isRecord(value)) return value;
  if (value.type === "tool_call") return value.args;
  const inner = Object.keys(value).length === 1 && decodePayload(value.input);
  return isRecord(inner) ? inner : value;
}

/** Nothing when no output was recorded. */
export function readToolResult(output: unknown): ToolResult | undefined {
  if (output === undefined || output === null) return undefined;
  let result: ToolResult = { value: decodePayload(output), isError: false };
  for (let depth = 0; depth < MAX_ENVELOPES; depth++) {
    const inner = opened(result.value);
    if (!inner) break;
    result = { value: decodePayload(inner.value), isError: result.isError || inner.isError };
  }
  return result;
}

function opened(value: unknown): ToolResult | undefined {
  if (Array.isArray(value)) {
    const [part] = value;
    const isText = value.length === 1 && isRecord(part) && part.type === "text";
    return isText ? { value: part.text, isError: false } : undefined;
  }
  if (!isRecord(value)) return undefined;
  const [key = "", ...others] = Object.keys(value);
  if (ENVELOPES.has(key) && others.length === 0) return { value: value[key], isError: false };
  if ("content" in value && ("isError" in value || "tool_call_id" in value)) {
    return { value: value.content, isError: value.isError === true || value.status === "error" };
  }
  // A LangGraph tool may answer with a command that updates the state.
  const message = findConversation(value.update ?? value)?.messages.at(-1);
  if (message?.role !== "tool") return undefined;
  const { content, is_error = false } = message;
  return { value: content.length > 1 ? content : (content[0] ?? ""), isError: is_error };
}

/** Equal for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(value ?? null, withSortedKeys))
    .digest("base64");
}

/** The start of a value, masked and on one line. */
export function excerpt(value: unknown, maxChars: number, mask: Mask): string {
  const small = new Shrinker(mask).copy(value, maxChars);
  const text =
    typeof small === "string" ? oneLine(small) : clip(JSON.stringify(small ?? null), maxChars);
  return text.replace(CUT_NOTE, "…") || '""';
}
