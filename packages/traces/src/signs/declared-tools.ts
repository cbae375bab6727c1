// The tools that a model was offered, and whether a call fits one.

import { abbreviate, code } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { asList, decodePayload } from "../payload/json.ts";
import type { ModelCall } from "./transcript.ts";

/** Each tool's JSON Schema by its name. It is empty where the trace does not record them. */
export function declaredTools({ node: { step }, prompt }: ModelCall): Map<string, unknown> {
  const listed = [step.input, ...Object.values(step.details)]
    .map(decodePayload)
    .filter(isRecord)
    .flatMap(({ tools, functions }) => asList(decodePayload(tools ?? functions)));
  // Langfuse's LangChain handler appends each declaration to the prompt, as a tool's message.
  const appended = prompt
    .flatMap(({ role, call_id, content }) => (role === "tool" && !call_id ? content : []))
    .filter((part) => isRecord(part) && (part.function ?? part.input_schema));
  const tools = new Map<string, unknown>();
  for (const entry of [...listed, ...appended].map(decodePayload).filter(isRecord)) {
    const tool = isRecord(entry.function) ? entry.function : entry;
    const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema;
    if (typeof tool.name === "string") tools.set(tool.name, schema);
  }
  return tools;
}

const MAX_DEPTH = 8;

/** The first way in which a value breaks a schema's types, required fields or choices. */
export function schemaBreach(
  value: unknown,
  schema: unknown,
  path: string[] = [],
): string | undefined {
  if (!isRecord(schema) || path.length > MAX_DEPTH) return undefined;
  const at = (...keys: string[]): string =>
    code(abbreviate([...path, ...keys].join(".") || "arguments", 80));
  const types = asList(schema.type).map((type) => String(type).toLowerCase());
  if (types.length > 0 && !types.some((type) => hasType(value, type))) {
    return `${at()} has the wrong type`;
  }
  if (Array.isArray(schema.enum) && typeof value !== "object" && !schema.enum.includes(value)) {
    return `${at()} is none of its choices`;
  }
  if (typeof value !== "object" || value === null) return undefined;
  const missing = asList(schema.required).find((key) => !Object.hasOwn(value, String(key)));
  if (missing !== undefined) return `${at(String(missing))} is missing`;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  for (const [key, inner] of Object.entries(value)) {
    const innerSchema = Array.isArray(value) ? schema.items : properties[key];
    if (!innerSchema && schema.additionalProperties === false) return `${at(key)} is not allowed`;
    const breach = schemaBreach(inner, innerSchema, [...path, key]);
    if (breach) return breach;
  }
  return undefined;
}

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  if (value === null) return type === "null";
  return type === (Array.isArray(value) ? "array" : typeof value);
}
