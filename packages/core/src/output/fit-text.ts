import { formatCall } from "../call/call.ts";
import { countOf, formatNumber } from "../text/format.ts";
import { fence, normalizeLineEnds } from "../text/markdown.ts";
import type { Block, Continuation, ListBlock, QuoteBlock, TextBlock } from "./blocks.ts";
import {
  type Continuations,
  cutMiddle,
  fairShare,
  itemShare,
  pageEnd,
  shrinkToFit,
} from "./budget.ts";

const GAP = "\n\n";

/** Below this, the note about a cut is about as long as what it would save. */
const SMALLEST_CUT = 120;

/** Renders blocks as Markdown of at most `budget` characters. */
export function fitText(blocks: Block[], budget: number, calls: Continuations): string {
  const full = new TextFitter(calls, (whole) => calls.describe(whole)).blocks(blocks, budget);
  if (full.length <= budget) return full;
  // Dropping the calls that fetch cut values leaves room for an item and its continuation.
  const fitter = new TextFitter(calls, () => "raise --max-output-chars");
  // With a tiny budget even the shortest form of each block may not fit, and the last ones go.
  for (let shown = blocks.length; shown >= 0; shown--) {
    const dropped = countOf(blocks.length - shown, "more part");
    const note = shown < blocks.length ? `${GAP}${dropped} cut: raise --max-output-chars.` : "";
    const text = fitter.blocks(blocks.slice(0, shown), budget - note.length) + note;
    if (text.length <= budget) return text;
  }
  return "";
}

type HowToFetch = (whole: Continuation | undefined) => string | undefined;

/** Each method returns text within its budget, or else the shortest form that it has. */
class TextFitter {
  readonly #calls: Continuations;
  readonly #howToFetch: HowToFetch;

  constructor(calls: Continuations, howToFetch: HowToFetch) {
    this.#calls = calls;
    this.#howToFetch = howToFetch;
  }

  blocks(blocks: Block[], budget: number): string {
    const parts = blocks.map((block) => ({ block, text: this.#block(block, budget) }));
    const sizes = parts.map(({ text }) => text.length + GAP.length);
    return shrinkToFit(budget, (room) => {
      const share = Math.max(fairShare(sizes, room + GAP.length) - GAP.length, SMALLEST_CUT);
      return parts
        .map(({ block, text }) => (text.length <= share ? text : this.#block(block, share)))
        .join(GAP);
    });
  }

  #block(block: Block, available: number): string {
    if (block.kind === "text") return this.#clip(this.#text(block), available);
    const budget = Math.min(available, block.maxChars ?? available);
    return block.kind === "list" ? this.#list(block, budget) : this.#quote(block, budget);
  }

  #text({ text, call }: TextBlock): string {
    if (!call) return text;
    return text.replace(formatCall(call), (direct) => this.#calls.describe(call) ?? direct);
  }

  #clip(text: string, budget: number, whole?: Continuation): string {
    if (text.length <= budget) return text;
    const howToFetch = this.#howToFetch(whole);
    return shrinkToFit(budget, (room) => cutMiddle(text, room, howToFetch).text);
  }

  #quote(block: QuoteBlock, budget: number): string {
    const { text, page, language, ownText, whole } = block;
    const present = (shown: string): string => {
      const body = normalizeLineEnds(shown).trimEnd();
      return ownText && shown === text ? body : fence(body, language);
    };
    if (!page) return shrinkToFit(budget, (room) => present(this.#clip(text, room, whole)));

    const { offset } = page;
    if (offset >= text.length) {
      return `Nothing at offset ${offset}: the text has ${countOf(text.length, "character")}.`;
    }
    return shrinkToFit(budget, (room) => {
      const end = pageEnd(text, offset, room);
      const body = present(text.slice(offset, end));
      if (offset === 0 && end === text.length) return body;
      const span = `Characters ${formatNumber(offset)} to ${formatNumber(end)} of ${formatNumber(text.length)}`;
      const rest = end < text.length ? this.#continueWith(page.resume(end)) : ", the end.";
      return body + GAP + span + rest;
    });
  }

  #list(list: ListBlock, budget: number): string {
    return shrinkToFit(budget, (room) => {
      const entries = this.#entries(list, room);
      const separator = entries.length > 0 && typeof list.entry(0) === "string" ? "\n" : GAP;
      const rows = entries.length > 0 ? [...list.head, entries.join(separator)].join("\n") : "";
      const body = list.fenced && rows ? fence(rows) : rows;
      return [body, this.#listNote(list, entries.length)].filter(Boolean).join(GAP);
    });
  }

  /** As many entries as the room takes, and at least one, so that paging always advances. */
  #entries(list: ListBlock, room: number): string[] {
    const count = list.items.length;
    const longest = Math.min(room, list.maxItemChars ?? room);
    const uncut = this.#take(list, room, longest);
    if (uncut.length === count) return uncut;
    const sizeOf = (index: number): number => this.#entry(list, index, longest).length + GAP.length;
    const share = itemShare(count, room, list, sizeOf) - GAP.length;
    return share + GAP.length >= longest ? uncut : this.#take(list, room, share);
  }

  #take(list: ListBlock, room: number, share: number): string[] {
    const entries: string[] = [];
    let used = 0;
    for (let index = 0; index < list.items.length; index++) {
      const entry = this.#entry(list, index, share);
      used += entry.length + 1;
      if (used > room && index > 0) break;
      entries.push(entry);
    }
    return entries;
  }

  #entry(list: ListBlock, index: number, budget: number): string {
    const entry = list.entry(index);
    if (typeof entry !== "string") return this.blocks(entry, budget);
    const line = entry.trimEnd();
    return normalizeLineEnds(
      line.length <= budget ? line : this.#clip(line, budget, list.whole?.(index)),
    );
  }

  #listNote({ items, noun, more, resume }: ListBlock, shown: number): string {
    const hidden = items.length - shown;
    if (hidden === 0) return more ? `There may be more ${noun}${this.#continueWith(more)}` : "";
    const amount = `${more ? "At least " : ""}${formatNumber(hidden)} more ${noun} not shown`;
    return amount + this.#continueWith(resume?.(shown));
  }

  #continueWith(continuation: Continuation | undefined): string {
    const call = this.#calls.describe(continuation);
    return call ? `. Continue: ${call}` : ".";
  }
}
