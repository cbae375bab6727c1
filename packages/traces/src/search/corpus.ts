import type { OpenScope, TraceScope } from "../fields/scope.ts";
import type { FieldNames, Trace } from "../model.ts";
import type { StepNode } from "../tree/build.ts";
import {
  type Entry,
  EntrySet,
  forEachItem,
  type Item,
  identityOf,
  searchableText,
} from "./entries.ts";
import { indexWords, literal, queryWords, type Ranked, type WordIndex } from "./words.ts";

// An index takes many times the memory of its text, so a larger trace is scanned for each query.
const INDEXED_ENTRIES = 50_000;
const INDEXED_CHARS = 2_000_000;
const SCANNED_ENTRIES = 20_000;
const SCANNED_CHARS = 4_000_000;

interface Matches {
  exact: Entry[];
  byWords: Ranked[];
  /** More values match than were kept. */
  capped: boolean;
}

const corpora = new WeakMap<Trace, { start?: StepNode; corpus: Corpus }>();

/** A trace keeps the corpus of the step that it was last searched from. */
export function corpusOf({ trace, names }: TraceScope, { start, nodes }: OpenScope): Corpus {
  const known = corpora.get(trace);
  if (known && known.start === start) return known.corpus;
  const corpus = new Corpus(nodes, names);
  corpora.set(trace, { start, corpus });
  return corpus;
}

/** The text of some steps. */
export class Corpus {
  /** All of it, unless the set has overflowed. */
  readonly held = new EntrySet(INDEXED_ENTRIES, INDEXED_CHARS);
  readonly #nodes: readonly StepNode[];
  readonly #names: FieldNames;
  #index: Promise<WordIndex> | undefined;

  constructor(nodes: readonly StepNode[], names: FieldNames) {
    this.#nodes = nodes;
    this.#names = names;
    for (const node of nodes) {
      if (this.held.overflowed) break;
      forEachItem(node, names, (item, keys) => this.held.add(item, { node, keys }));
    }
  }

  async match(query: string, withWords: boolean): Promise<Matches> {
    if (this.held.overflowed) return this.#scan(query, withWords ? queryWords(query) : []);
    const exact = this.held.entries.filter(exactTest(query));
    if (!withWords) return { exact, byWords: [], capped: false };
    this.#index ??= indexWords(this.held.entries);
    return { exact, byWords: (await this.#index)(query), capped: false };
  }

  /** Each word has a set of its own, so that a common one cannot crowd out a rare one. */
  async #scan(query: string, words: readonly string[]): Promise<Matches> {
    const isExact = exactTest(query);
    const exact = new EntrySet(SCANNED_ENTRIES, Number.POSITIVE_INFINITY);
    const byWord = words.map((word) => ({
      pattern: literal(word),
      set: new EntrySet(Math.ceil(SCANNED_ENTRIES / words.length), SCANNED_CHARS / words.length),
    }));
    for (const node of this.#nodes) {
      forEachItem(node, this.#names, (item, keys) => {
        if (isExact(item)) exact.add(item, { node, keys });
        const text = searchableText(item);
        for (const { pattern, set } of byWord)
          if (pattern.test(text)) set.add(item, { node, keys });
      });
    }
    const candidates = distinct(byWord.flatMap(({ set }) => set.entries));
    return {
      exact: exact.entries,
      byWords: candidates.length > 0 ? (await indexWords(candidates, words))(query) : [],
      capped: exact.overflowed || byWord.some(({ set }) => set.overflowed),
    };
  }
}

export function distinct(entries: readonly Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [identityOf(entry), entry])).values()];
}

/** JSON is searched decoded, so a pasted `"status": "failed"` is also tried as a name and value. */
function exactTest(query: string): (item: Item) => boolean {
  const pattern = literal(query);
  const pair = literal(
    query.replace(/^\s*["']?([\w.-]+)["']?\s*[:=]\s*(?!\s)["']?(.+?)["']?$/, "$1: $2"),
  );
  return (item) => {
    const text = searchableText(item);
    return pattern.test(text) || (pair.source !== pattern.source && pair.test(text));
  };
}
