import { escapeRegExp } from "es-toolkit";
import { type Entry, searchableText } from "./entries.ts";

export interface Ranked {
  entry: Entry;
  score: number;
  /** The part of a long text that matched, for a match by embeddings. */
  chunk?: number;
}

export type WordIndex = (query: string) => Ranked[];

// Splits camelCase and snake_case. Scripts without spaces go by character.
const WORD =
  /[\u3040-\u9fff]|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{N}+|[^\P{L}\p{Lu}\p{Ll}\u3040-\u9fff]+/gu;

const FILLER = new Set(
  "a an and are did do does for how in is it of on or the to was were what which why".split(" "),
);
const MOST_QUERY_WORDS = 24;
const SHORTEST_PREFIX = 4;

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** The words that tell, with a plural's ending dropped: they also match as prefixes. */
export function queryWords(query: string): string[] {
  const words = wordsOf(query);
  const telling = words.filter((word) => !FILLER.has(word));
  const stems = (telling.length > 0 ? telling : words).map((word) =>
    word.length > SHORTEST_PREFIX ? word.replace(/(?<!s)s$/, "") : word,
  );
  return [...new Set(stems)].slice(0, MOST_QUERY_WORDS);
}

/** Finds a text whatever its case and spacing. */
export function literal(text: string): RegExp {
  return new RegExp(escapeRegExp(text.trim()).replace(/\s+/g, String.raw`\s+`), "i");
}

/** Where the query stands in a text, or else the longest of its words that does. */
export function positionOf(query: string, text: string): number {
  for (const wanted of [query, ...queryWords(query).sort((a, b) => b.length - a.length)]) {
    const position = text.search(literal(wanted));
    if (position >= 0) return position;
  }
  return 0;
}

/** With `only`, other words count towards a text's length but take no memory. */
export async function indexWords(
  entries: readonly Entry[],
  only?: readonly string[],
): Promise<WordIndex> {
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ["text"],
    tokenize: wordsOf,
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
