import { isRecord, parseJson } from "@faultline-mcp/core/internal";

const ESCAPE_QUOTE_OR_LONG_INTEGER = /\\.|"|(?<![\w.+-])-?\d{16,400}(?![\d.eE])/g;

/** The object or list that a string holds as JSON, perhaps twice over. Else the value itself. */
export function decodePayload(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*"?[[{]/.test(value)) return value;
  return decodePayload(parseJson(quoteLongIntegers(value))) ?? value;
}

/** Parsing would round such a number, and it may be the very id that matters. */
function quoteLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  let inString = false;
  return json.replace(ESCAPE_QUOTE_OR_LONG_INTEGER, (token) => {
    if (token === '"') inString = !inString;
    const isRounded = !inString && /^-?\d/.test(token) && !Number.isSafeInteger(Number(token));
    return isRounded ? `"${token}"` : token;
  });
}

export function nonEmptyText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asList(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** A replacer for `JSON.stringify`, so that the order of an object's keys makes no difference. */
export function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const MAX_DEPTH = 20;

/** Each text and number in a value, with the key that holds it or its list. */
export function leavesOf(value: unknown, key = "", depth = 0): { key: string; text: string }[] {
  if (typeof value === "string" || typeof value === "number") return [{ key, text: String(value) }];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key, depth + 1));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, name, depth + 1));
}
