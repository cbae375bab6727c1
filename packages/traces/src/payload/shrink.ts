import type { Mask } from "@faultline-mcp/core";
import { countOf } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { clip } from "./clip.ts";
import { decode } from "./decode.ts";
import { summariseMedia } from "./media.ts";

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
    return this.#value(this.#mask(decode(value)), 0);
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
