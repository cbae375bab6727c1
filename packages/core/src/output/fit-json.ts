import { sumBy } from "es-toolkit";
import type { ToolCall } from "../call/call.ts";
import { isRecord } from "../text/json.ts";
import type { Block, Continuation, ListBlock, QuoteBlock } from "./blocks.ts";
import {
  type Continuations,
  cutMiddle,
  fairShare,
  itemShare,
  pageEnd,
  type Repeat,
  shrinkToFit,
} from "./budget.ts";

/** One entry of a JSON result's `truncated` list. */
export interface Truncation {
  path: string;
  omitted: number;
  unit: "items" | "fields" | "characters";
  next?: ToolCall | Repeat;
}

/** Ids, names and times are never cut: half of one would look like another. */
const SMALLEST_CUT = 256;

/**
 * Serialises data as valid JSON of at most `budget` characters. The data's blocks say how each
 * array and long string goes on, so text and JSON have the same continuations.
 */
export function fitJson(
  data: object,
  blocks: Block[],
  budget: number,
  calls: Continuations,
): string {
  const text = shrinkToFit(budget, (room) => new JsonFitter(blocks, calls).serialize(data, room));
  if (text.length <= budget) return text;
  const everything: Truncation = { path: "", omitted: Object.keys(data).length, unit: "fields" };
  return JSON.stringify({ truncated: [everything], hint: "Raise --max-output-chars." });
}

/** Where a value sits, and the call that returns the item around it whole. */
interface Location {
  path: string;
  whole?: Continuation;
}

class JsonFitter {
  readonly #calls: Continuations;
  readonly #lists = new Map<unknown, ListBlock>();
  readonly #quotes = new Map<unknown, QuoteBlock>();
  readonly #cuts: Truncation[] = [];
  readonly #positions: Record<string, unknown> = {};

  constructor(blocks: Block[], calls: Continuations) {
    this.#calls = calls;
    this.#learn(blocks);
  }

  serialize(data: object, room: number): string {
    const fitted = this.#fields(Object.entries(data), room, { path: "" });
    const moved = Object.entries(this.#positions).filter(([field]) => field in data);
    const truncated = this.#cuts.length > 0 ? this.#cuts : undefined;
    return JSON.stringify({ ...fitted, ...Object.fromEntries(moved), truncated });
  }

  #learn(blocks: Block[]): void {
    for (const block of blocks) {
      if (block.kind === "list") this.#lists.set(block.items, block);
      if (block.kind === "quote") this.#quotes.set(block.madeFrom ?? block.text, block);
    }
  }

  #value(value: unknown, room: number, location: Location): unknown {
    if (typeof value === "string") return this.#string(value, room, location);
    if (value instanceof Uint8Array) return undefined;
    if (Array.isArray(value)) {
      const whole = this.#quotes.get(value)?.whole ?? location.whole;
      return this.#items(value, room, { ...location, whole });
    }
    if (!isRecord(value) || value instanceof Date) return value;
    const entries = Object.entries(value);
    const kept = sizeUpTo(value, room) <= room ? entries.length : Math.max(room / 40, 20);
    const omitted = entries.splice(kept).length;
    if (omitted > 0) this.#cut(location, omitted, "fields");
    return this.#fields(entries, room, location);
  }

  #fields(entries: [string, unknown][], room: number, location: Location): Record<string, unknown> {
    const keys = sumBy(entries, ([key]) => key.length + 4);
    const sizes = entries.map(([, value]) => sizeUpTo(value, room));
    const share = Math.max(fairShare(sizes, room - keys), SMALLEST_CUT);
    return Object.fromEntries(
      entries.map(([key, value]) => {
        const path = location.path ? `${location.path}.${key}` : key;
        return [key, this.#value(value, share, { ...location, path })];
      }),
    );
  }

  #items(items: unknown[], room: number, location: Location): unknown[] {
    const list = this.#lists.get(items);
    const sizeOf = (index: number): number => sizeUpTo(items[index], room) + 1;
    const fits = sizeUpTo(items, room) <= room;
    const share = fits ? room : itemShare(items.length, room, list, sizeOf);
    const kept: unknown[] = [];
    let used = 0;
    for (const [index, item] of items.entries()) {
      used += Math.min(sizeOf(index), share);
      if (!fits && used > room && index > 0) break;
      const entry = list?.entry(index);
      if (Array.isArray(entry)) this.#learn(entry);
      const whole = list?.whole?.(index) ?? location.whole;
      kept.push(this.#value(item, share, { path: `${location.path}[${index}]`, whole }));
    }
    const omitted = items.length - kept.length;
    if (omitted > 0) this.#cut(location, omitted, "items", list?.resume?.(kept.length));
    return kept;
  }

  #string(text: string, share: number, location: Location): string {
    const quote = this.#quotes.get(text);
    const room = Math.max(share, SMALLEST_CUT);
    if (quote?.page) {
      const end = pageEnd(text, quote.page.offset, room);
      const omitted = text.length - end;
      if (omitted > 0) this.#cut(location, omitted, "characters", quote.page.resume(end));
      return text.slice(quote.page.offset, end);
    }
    if (text.length <= room) return text;
    const cut = cutMiddle(text, room);
    const whole = quote?.whole ?? location.whole;
    if (cut.omitted > 0) this.#cut({ ...location, whole }, cut.omitted, "characters");
    return cut.text;
  }

  #cut(location: Location, omitted: number, unit: Truncation["unit"], resume?: Continuation): void {
    const next = this.#calls.resolve(resume ?? location.whole);
    this.#cuts.push({ path: location.path, omitted, unit, next });
    if (!resume || !this.#calls.isSameTool(resume)) return;
    // The data's own `next_cursor` points past the items that were just dropped.
    for (const [name, value] of Object.entries(resume.arguments)) {
      this.#positions[`next_${name}`] = value;
    }
  }
}

/** The length of a value as JSON. Counting stops once it is past the limit. */
function sizeUpTo(value: unknown, limit: number): number {
  if (typeof value === "string" && value.length > limit) return value.length;
  if (value instanceof Uint8Array) return 0;
  if (typeof value !== "object" || value === null) return JSON.stringify(value)?.length ?? 0;
  let size = 1;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    size += (typeof key === "string" ? key.length + 4 : 1) + sizeUpTo(child, limit - size);
    if (size > limit) break;
  }
  return size;
}
