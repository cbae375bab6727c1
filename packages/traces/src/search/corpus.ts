// The searchable text of some steps, matched exactly or ranked by words.

import { searchTerms, withoutAccents } from "@faultline-mcp/core/internal";
import { escapeRegExp } from "es-toolkit";
import { isContainer, type OpenScope, stepFields, type TraceScope, walk } from "../fields/scope.ts";
import type { FieldNames, Trace } from "../model.ts";
import { summariseMedia } from "../payload/shrink.ts";
import type { StepNode } from "../tree/build.ts";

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
export function cachedCorpus({ trace, names }: TraceScope, { start, nodes }: OpenScope): Corpus {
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
      pattern: textPattern(word),
      set: new EntrySet(Math.ceil(SCANNED_ENTRIES / words.length), SCANNED_CHARS / words.length),
    }));
    for (const node of this.#nodes) {
      forEachItem(node, this.#names, (item, keys) => {
        if (isExact(item)) exact.add(item, { node, keys });
        const text = words.length > 0 ? withoutAccents(searchableText(item)) : "";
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
  return [...new Map(entries.map((entry) => [repeatKey(entry), entry])).values()];
}

/** JSON is searched decoded, so a pasted `"status": "failed"` is also tried as a name and value. */
function exactTest(query: string): (item: Item) => boolean {
  const pattern = textPattern(query);
  const pair = textPattern(
    query.replace(/^\s*["']?([\w.-]+)["']?\s*[:=]\s*(?!\s)["']?(.+?)["']?$/, "$1: $2"),
  );
  return (item) => {
    const text = searchableText(item);
    return pattern.test(text) || (pair.source !== pattern.source && pair.test(text));
  };
}

/** What is searched: a value with its name, or the key of something larger. */
interface Item {
  text: string;
  name: string;
  isKey: boolean;
}

export interface Location {
  node: StepNode;
  keys: readonly string[];
}

/** An item with its repeats merged. */
export interface Entry extends Item {
  count: number;
  first: Location;
  others: Location[];
}

/** A short value such as `true` is searched with its name, as `cached: true`. */
const SHORT_VALUE = 80;
const OTHER_LOCATIONS = 3;

/** Distinct items, up to a size. Repeats of those that it has are counted even when it is full. */
class EntrySet {
  readonly entries: Entry[] = [];
  overflowed = false;
  readonly #byIdentity = new Map<string, Entry>();
  readonly #maxEntries: number;
  #roomChars: number;

  constructor(maxEntries: number, maxChars: number) {
    this.#maxEntries = maxEntries;
    this.#roomChars = maxChars;
  }

  add(item: Item, { node, keys }: Location): void {
    const identity = repeatKey(item);
    const known = this.#byIdentity.get(identity);
    if (known) {
      known.count += 1;
      addLocation(known, { node, keys });
    } else if (this.entries.length === this.#maxEntries || this.#roomChars <= 0) {
      this.overflowed = true;
    } else {
      const entry = { ...item, count: 1, first: { node, keys: [...keys] }, others: [] };
      this.#byIdentity.set(identity, entry);
      this.entries.push(entry);
      this.#roomChars -= item.text.length;
    }
  }
}

/** An error that went up through several steps is placed at the deepest, where it arose. */
function addLocation(entry: Entry, { node, keys }: Location): void {
  if (errorDepth(entry, { node, keys }) > errorDepth(entry, entry.first)) {
    entry.others = [entry.first, ...entry.others].slice(0, OTHER_LOCATIONS);
    entry.first = { node, keys: [...keys] };
  } else if (entry.others.length < OTHER_LOCATIONS) {
    entry.others.push({ node, keys: [...keys] });
  }
}

/** The depth of the step whose error this is, or -1 for any other value. */
export function errorDepth({ text }: Item, { node, keys }: Location): number {
  return keys.length === 1 && text === node.step.error ? node.depth : -1;
}

export function repeatKey({ text, name, isKey }: Item): string {
  return text.length > SHORT_VALUE ? text : `${isKey}\0${name}\0${text}`;
}

function forEachItem(
  { step }: StepNode,
  names: FieldNames,
  visit: (item: Item, keys: readonly string[]) => void,
): void {
  walk(stepFields(step, names), (value, keys, name) => {
    // A step without an error is no answer to a search for errors.
    if (value === null && keys.length === 1 && name === names.error) return;
    const text = isContainer(value) ? undefined : summariseMedia(String(value));
    if (text !== undefined) visit({ text, name, isKey: false }, keys);
    const isLarge = text === undefined || text.length > SHORT_VALUE;
    if (isLarge && keys.at(-1) === name) visit({ text: name, name: "", isKey: true }, keys);
  });
}

/** `name: text` for a short value. A long value's name is searched as an item of its own. */
function searchableText({ text, name }: Item): string {
  return name === "" || text.length > SHORT_VALUE ? text : `${name}: ${text}`;
}

export interface Ranked {
  entry: Entry;
  score: number;
  /** The part of a long text that matched, for a match by embeddings. */
  chunk?: number;
}

type WordIndex = (query: string) => Ranked[];

const FILLER = new Set(
  "a an and are did do does for how in is it of on or the to was were what which why".split(" "),
);
const MOST_QUERY_WORDS = 24;
const SHORTEST_PREFIX = 4;

/** The query without filler words or plural endings: `the orders` gives `order`, a prefix. */
function queryWords(query: string): string[] {
  const words = searchTerms(query);
  const telling = words.filter((word) => !FILLER.has(word));
  const stems = (telling.length > 0 ? telling : words).map((word) =>
    word.length > SHORTEST_PREFIX ? word.replace(/(?<!s)s$/, "") : word,
  );
  return [...new Set(stems)].slice(0, MOST_QUERY_WORDS);
}

/** Finds a text whatever its case and spacing. */
export function textPattern(text: string): RegExp {
  return new RegExp(escapeRegExp(text.trim()).replace(/\s+/g, String.raw`\s+`), "i");
}

/** Where the query stands in a text, or else the longest of its words that does. */
export function matchPosition(query: string, text: string): number {
  const exact = text.search(textPattern(query));
  if (exact >= 0) return exact;
  const plain = withoutAccents(text);
  const longestFirst = queryWords(query).sort((a, b) => b.length - a.length);
  return longestFirst.map((word) => plain.search(textPattern(word))).find((at) => at >= 0) ?? 0;
}

/** With `only`, other words count towards a text's length but take no memory. */
async function indexWords(entries: readonly Entry[], only?: readonly string[]): Promise<WordIndex> {
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ["text"],
    tokenize: searchTerms,
    processTerm: (term) => (!only || only.some((word) => term.startsWith(word))) && term,
    searchOptions: { tokenize: queryWords, prefix: (term) => term.length >= SHORTEST_PREFIX },
  });
  index.addAll(entries.map((entry, id) => ({ id, text: searchableText(entry) })));
  return (query) =>
    index.search(query).flatMap(({ id, score }) => {
      const entry = entries[id];
      return entry ? [{ entry, score }] : [];
    });
}
