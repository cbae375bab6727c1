import { isRecord } from "../../text/json.ts";
import { characterBoundary } from "../../text/slice.ts";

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
export function lineOf(head: object, fields: object = {}): string {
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
