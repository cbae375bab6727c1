import { abbreviate, characterBoundary } from "../text/format.ts";
import { isRecord } from "../text/json.ts";
import type { Tool } from "../tool/tool.ts";

const MAX_LINE_BYTES = 64 * 1024;

interface Limits {
  chars: number;
  items: number;
}

const TIGHTER_LIMITS: Limits[] = [
  { chars: 8000, items: 200 },
  { chars: 1000, items: 50 },
  { chars: 250, items: 12 },
  { chars: 250, items: 3 },
];

/** One line of the log. `head` stays whole, and `fields` are cut until the line fits. */
export function encodeLine(head: object, fields: object = {}): string {
  // The head goes first, and wins over a field of the same name.
  const encode = (body: object): string => `${JSON.stringify({ ...head, ...body, ...head })}\n`;
  const whole = encode(fields);
  if (fits(whole)) return whole;
  const note = { truncated: { original_bytes: Buffer.byteLength(whole) } };
  for (const limits of TIGHTER_LIMITS) {
    const line = encode({ ...cutEach(Object.entries(fields), limits), ...note });
    if (fits(line)) return line;
  }
  return encode(note);
}

function fits(line: string): boolean {
  return Buffer.byteLength(line) <= MAX_LINE_BYTES;
}

function cutEach(entries: [string, unknown][], limits: Limits): object {
  return Object.fromEntries(entries.map(([key, value]) => [key, cut(value, limits)]));
}

function cut(value: unknown, limits: Limits): unknown {
  const { chars, items } = limits;
  if (typeof value === "string" && value.length > chars) {
    return `${value.slice(0, characterBoundary(value, chars))}…`;
  }
  if (Array.isArray(value)) return value.slice(0, items).map((item) => cut(item, limits));
  return isRecord(value) ? cutEach(Object.entries(value).slice(0, items * 4), limits) : value;
}

/** A copy of data in which the bytes of images are only counted. */
export function withoutBytes(data: object): object {
  return Object.fromEntries(Object.entries(data).map(([key, each]) => [key, countBytes(each)]));
}

function countBytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return `[${value.length} bytes]`;
  if (Array.isArray(value)) return value.map(countBytes);
  return isRecord(value) ? withoutBytes(value) : value;
}

const SAMPLE_CHARS = 200;

export interface ResultSummary {
  type: "list" | "object" | "error";
  /** 0 when nothing was found, and only then. */
  count: number | null;
  sample: string | null;
}

export function summarizeResult(tool: Tool | undefined, data: object): ResultSummary {
  const items = tool?.found?.(data);
  return items
    ? { type: "list", count: items.length, sample: sampleOf(items[0]) }
    : { type: "object", count: 1, sample: sampleOf(data) };
}

export function summarizeError(message: string): ResultSummary {
  return { type: "error", count: null, sample: abbreviate(message, SAMPLE_CHARS) };
}

function sampleOf(value: unknown): string | null {
  if (value === undefined) return null;
  const json = isRecord(value) ? leadingFieldsAsJson(value) : JSON.stringify(value);
  if (json.length <= SAMPLE_CHARS) return json;
  return `${json.slice(0, characterBoundary(json, SAMPLE_CHARS - 1))}…`;
}

/** JSON for as many fields as a sample shows. The rest can be large. */
function leadingFieldsAsJson(record: Record<string, unknown>): string {
  const shown: Record<string, unknown> = {};
  let chars = 0;
  for (const key of Object.keys(record)) {
    const value = record[key];
    shown[key] = value;
    if (typeof value === "string") chars += key.length + value.length;
    if (chars > SAMPLE_CHARS) break;
  }
  return JSON.stringify(shown);
}
