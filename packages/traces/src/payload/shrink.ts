// Shortens values. Mask a text before you cut it: half a secret is not recognised.

import { countOf, formatNumber, type Mask } from "@faultline-mcp/core";
import { formatBytes, isRecord } from "@faultline-mcp/core/internal";
import { decodePayload } from "./json.ts";

const MAX_DEPTH = 12;
const MAX_KEYS = 40;
/** A string this short is always kept, as a note of its cut would save little. */
const SHORT_TEXT = 80;

/** Makes small, masked copies of values. */
export class Shrinker {
  /** Whether any copy lacks something. */
  shortened = false;
  #room = 0;
  readonly #mask: Mask;

  constructor(mask: Mask) {
    this.#mask = mask;
  }

  /** A copy of about `maxChars` as JSON. */
  copy(value: unknown, maxChars: number): unknown {
    this.#room = maxChars;
    return this.#value(this.#mask(decodePayload(value)), 0);
  }

  #value(value: unknown, depth: number): unknown {
    if (typeof value === "string") return this.#text(value);
    this.#room -= 4;
    if (Array.isArray(value)) return this.#list(value, depth);
    return isRecord(value) ? this.#record(value, depth) : value;
  }

  #text(text: string, maxChars = Math.max(this.#room, SHORT_TEXT)): string {
    const shown = clip(summariseMedia(text), maxChars);
    this.shortened ||= shown !== text;
    this.#room -= shown.length + 3;
    return shown;
  }

  #list(items: readonly unknown[], depth: number): unknown[] {
    const kept: unknown[] = [];
    for (const item of items) {
      if (this.#isFull(depth)) return [...kept, this.#rest(items.length - kept.length, "item")];
      kept.push(this.#value(item, depth + 1));
    }
    return kept;
  }

  #record(record: Record<string, unknown>, depth: number): Record<string, unknown> {
    const entries = Object.entries(record);
    const kept = entries
      .slice(0, this.#isFull(depth) ? 0 : MAX_KEYS)
      .map(([key, value]) => [this.#text(key, SHORT_TEXT), this.#value(value, depth + 1)]);
    if (kept.length < entries.length) {
      kept.push(["…", this.#rest(entries.length - kept.length, "key")]);
    }
    return Object.fromEntries(kept);
  }

  #isFull(depth: number): boolean {
    return this.#room <= 0 || depth >= MAX_DEPTH;
  }

  #rest(count: number, noun: string): string {
    this.shortened = true;
    return `[… ${countOf(count, `more ${noun}`)}]`;
  }
}

const WORD_ENDS = [" ", "\n", "\t", '"', "。", "，", "、"];

/** The start of a text, in whole words: half an id would look like another. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = wholeWords(text, maxChars);
  return `${head} ${cutNote(text.length - head.length)}`.trimStart();
}

/** Keeps whole last lines too, since Python names an error at the end. */
export function clipMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = wholeWords(text, maxChars / 2);
  const lineStart = text.indexOf("\n", text.length - maxChars / 2);
  const tail = lineStart < 0 ? "" : text.slice(lineStart);
  return `${head} ${cutNote(text.length - head.length - tail.length)}${tail}`;
}

function wholeWords(text: string, maxChars: number): string {
  const start = text.slice(0, maxChars);
  return start.slice(0, Math.max(0, ...WORD_ENDS.map((end) => start.lastIndexOf(end)))).trimEnd();
}

function cutNote(count: number): string {
  return `[… ${formatNumber(count)} more characters]`;
}

/** The part of a text around a position, on one line. For renderers only: it must be masked. */
export function textAround(text: string, position: number, length: number): string {
  const start = Math.max(Math.min(position - Math.floor(length / 4), text.length - length), 0);
  const end = start + length;
  const shown = text.slice(start, end).toWellFormed().replace(/\s+/g, " ");
  return `${start > 0 ? "…" : ""}${shown}${end < text.length ? "…" : ""}`;
}

// It stops before the data: a `+` over many megabytes can overflow V8's stack.
const DATA_URL_START =
  /data:([\w.+-]{1,40}\/[\w.+-]{1,80})(?:;[\w=.-]{1,40}){0,3};base64,(?=[\w+/=-])/;

/** Anything shorter may be an id or a signature that someone is looking for. */
const SHORTEST_BLOB = 512;

/** Says what base64 content is and how large, in place of showing it. */
export function summariseMedia(text: string): string {
  if (isBase64(text)) return describeMedia("data", text);
  let summarised = "";
  let rest = text;
  for (let url = DATA_URL_START.exec(rest); url; url = DATA_URL_START.exec(rest)) {
    const after = rest.slice(url.index + url[0].length);
    const end = after.search(/[^\w+/=-]|$/);
    summarised += rest.slice(0, url.index) + describeMedia(url[1] ?? "", after.slice(0, end));
    rest = after.slice(end);
  }
  return summarised + rest;
}

function isBase64(text: string): boolean {
  if (text.length < SHORTEST_BLOB || /[^A-Za-z0-9+/=]/.test(text)) return false;
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

function describeMedia(type: string, base64: string): string {
  return `[base64 ${type}, ${formatBytes(Buffer.byteLength(base64, "base64"))}]`;
}
