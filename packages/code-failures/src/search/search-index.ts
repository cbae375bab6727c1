import { linesOf } from "./lines.ts";
import { fitOf, type Presence, parseQuery, type QueryTerm } from "./query.ts";
import { addTerms, dampen, type Terms } from "./terms.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface Field {
  text: string;
  boost: number;
}

export interface Match<Item> {
  item: Item;
  /** How much of the query the item accounts for, from 0 to 1. */
  fit: number;
  /** How alike the two texts are as a whole, from 0 to 1. */
  cosine: number;
  /** What it is ranked by. It compares only with other matches of the same search. */
  rank: number;
}

/** An item's terms, as parallel arrays. */
interface Row<Item> {
  item: Item;
  slots: Uint32Array;
  weights: Float32Array;
  length: number;
  /** The length of its TF-IDF vector, which changes with the collection. */
  norm: number;
}

interface Scored<Item> {
  row: Row<Item>;
  bm25: number;
  cosine: number;
}

type Ranked<Item> = Scored<Item> & { rank: number };

const BM25_SATURATION = 1.2;
const BM25_LENGTH_EFFECT = 0.7;
/** BM25 ranks short queries best, and cosine long ones. At this many terms they count alike. */
const EVEN_BLEND_TERMS = 30;
/** A match that ranks this far below the best one is noise. */
const LEAST_SHARE_OF_BEST = 0.35;
const CANDIDATES = 50;

/**
 * Ranks items against anything from one word to a whole log. A search scans every row's typed
 * arrays, so its cost does not grow with the query, and replacing an item touches one row.
 */
export class SearchIndex<Item> {
  readonly #vocabulary = new Vocabulary();
  readonly #rows = new Map<string, Row<Item>>();
  #totalLength = 0;
  #normsAreStale = false;

  set(key: string, item: Item, fields: readonly Field[]): void {
    this.delete(key);
    const terms: Terms = new Map();
    for (const { text, boost } of fields) addTerms(terms, linesOf(text), boost);
    const slots = Uint32Array.from([...terms.keys()], (term) => this.#vocabulary.retain(term));
    const weights = new Float32Array([...terms.values()]);
    const length = weights.reduce((sum, weight) => sum + weight, 0);
    this.#rows.set(key, { item, slots, weights, length, norm: 0 });
    this.#totalLength += length;
    this.#normsAreStale = true;
  }

  delete(key: string): void {
    const row = this.#rows.get(key);
    if (!row) return;
    for (const slot of row.slots) this.#vocabulary.release(slot);
    this.#rows.delete(key);
    this.#totalLength -= row.length;
    this.#normsAreStale = true;
  }

  /**
   * The accepted items that rank best for the text, best first. Items with every word of `message`
   * follow wherever they rank: a note that only quotes a message shares little with its long trace.
   */
  search(text: string, accept: (item: Item) => boolean, message = ""): Match<Item>[] {
    if (this.#normsAreStale) this.#updateNorms();
    const query = parseQuery(text, this.#vocabulary, this.#rows.size);
    const ranked = rankAll(this.#score(query, accept), query.length);
    const floor = (ranked[0]?.rank ?? 0) * LEAST_SHARE_OF_BEST;
    const best = ranked.slice(0, CANDIDATES).filter(({ rank }) => rank >= floor);
    const terms = [...addTerms(new Map(), linesOf(message)).keys()];
    const wanted = terms.map((term) => this.#vocabulary.slotOf(term) ?? -1);
    const quoting = ranked
      .slice(best.length)
      .filter(({ row }) => wanted.length > 0 && wanted.every((slot) => row.slots.includes(slot)));
    const toMatch = ({ row, cosine, rank }: Ranked<Item>, isBest: boolean): Match<Item> => {
      return {
        item: row.item,
        fit: isBest ? fitOf(query, presenceIn(row), cosine) : 0,
        cosine,
        rank,
      };
    };
    return [
      ...best.map((entry) => toMatch(entry, true)),
      ...quoting.slice(0, CANDIDATES).map((entry) => toMatch(entry, false)),
    ];
  }

  #updateNorms(): void {
    const rarity = this.#vocabulary.rarityBySlot(this.#rows.size);
    for (const row of this.#rows.values()) {
      let squares = 0;
      for (let i = 0; i < row.slots.length; i++) {
        squares += (dampen(row.weights[i] ?? 0) * (rarity[row.slots[i] ?? 0] ?? 0)) ** 2;
      }
      row.norm = Math.sqrt(squares);
    }
    this.#normsAreStale = false;
  }

  #score(query: readonly QueryTerm[], accept: (item: Item) => boolean): Scored<Item>[] {
    const wanted = new Float32Array(this.#vocabulary.slotCount);
    const rarities = new Float32Array(this.#vocabulary.slotCount);
    let querySquares = 0;
    for (const { weight, rarity, spellings } of query) {
      querySquares += (weight * rarity) ** 2;
      for (const { slot, likeness } of spellings) {
        wanted[slot] = Math.max(wanted[slot] ?? 0, weight * rarity * likeness);
        rarities[slot] = rarity;
      }
    }
    const averageLength = this.#totalLength / this.#rows.size;
    const scored: Scored<Item>[] = [];
    for (const row of this.#rows.values()) {
      if (!accept(row.item)) continue;
      const { slots, weights } = row;
      const lengthFactor = 1 + BM25_LENGTH_EFFECT * (row.length / averageLength - 1);
      let bm25 = 0;
      let product = 0;
      for (let i = 0; i < slots.length; i++) {
        const slot = slots[i] ?? 0;
        const want = wanted[slot] ?? 0;
        if (want === 0) continue;
        const weight = weights[i] ?? 0;
        bm25 += (want * weight) / (weight + BM25_SATURATION * lengthFactor);
        product += want * dampen(weight) * (rarities[slot] ?? 0);
      }
      if (bm25 > 0)
        scored.push({ row, bm25, cosine: product / row.norm / Math.sqrt(querySquares) });
    }
    return scored;
  }
}

/** Blends the two scores, each as a share of its best. */
function rankAll<Item>(scored: Scored<Item>[], termCount: number): Ranked<Item>[] {
  const best = (score: (entry: Scored<Item>) => number): number =>
    scored.reduce((most, entry) => Math.max(most, score(entry)), 0);
  const bm25Share = 1 / (1 + (termCount / EVEN_BLEND_TERMS) ** 2);
  const perBm25 = bm25Share / best(({ bm25 }) => bm25);
  const perCosine = (1 - bm25Share) / best(({ cosine }) => cosine);
  return scored
    .map(({ row, bm25, cosine }) => ({
      row,
      bm25,
      cosine,
      rank: bm25 * perBm25 + cosine * perCosine,
    }))
    .sort((a, b) => b.rank - a.rank);
}

/** A term that is only in a minor field or a distant frame is partly present. */
function presenceIn({ slots, weights }: Row<unknown>): Presence {
  return ({ spellings, weight }) =>
    spellings.reduce((most, { slot, likeness }) => {
      const share = (weights[slots.indexOf(slot)] ?? 0) / Math.min(1, weight);
      return Math.max(most, likeness * Math.sqrt(Math.min(1, share)));
    }, 0);
}
