import { distance } from "fastest-levenshtein";
import { isGenericTerm } from "./terms.ts";

/** Added to the real counts. Without them, every word of a three-note base would look common. */
const ASSUMED_NOTES = 50;
const ASSUMED_NOTES_WITH_GENERIC_TERM = 15;
const MAX_NEAR_TERMS = 5;

interface Entry {
  term: string;
  /** A small number that stands for the term in typed arrays. */
  slot: number;
  noteCount: number;
}

/** The terms in use, and in how many notes each one is. */
export class Vocabulary {
  readonly #entries = new Map<string, Entry>();
  readonly #bySlot: Entry[] = [];
  readonly #freeSlots: number[] = [];

  get slotCount(): number {
    return this.#bySlot.length;
  }

  slotOf(term: string): number | undefined {
    return this.#entries.get(term)?.slot;
  }

  /** Counts one more note that holds the term, and returns the term's slot. */
  retain(term: string): number {
    let entry = this.#entries.get(term);
    if (!entry) {
      entry = { term, slot: this.#freeSlots.pop() ?? this.#bySlot.length, noteCount: 0 };
      this.#entries.set(term, entry);
      this.#bySlot[entry.slot] = entry;
    }
    entry.noteCount += 1;
    return entry.slot;
  }

  release(slot: number): void {
    const entry = this.#bySlot[slot];
    if (!entry || --entry.noteCount > 0) return;
    this.#entries.delete(entry.term);
    this.#freeSlots.push(slot);
  }

  /** The inverse document frequency. */
  rarity(term: string, totalNotes: number): number {
    const assumed = isGenericTerm(term) ? ASSUMED_NOTES_WITH_GENERIC_TERM : 0;
    const holders = (this.#entries.get(term)?.noteCount ?? 0) + assumed;
    return Math.log((totalNotes + ASSUMED_NOTES) / (holders + 2));
  }

  rarityBySlot(totalNotes: number): Float32Array {
    return Float32Array.from(this.#bySlot, ({ term }) => this.rarity(term, totalNotes));
  }

  /** The commonest terms that `typed` is the start or a misspelling of. Codes must be exact. */
  near(typed: string): string[] {
    if (typed.length < 3 || /\d/.test(typed) || isGenericTerm(typed)) return [];
    const found: Entry[] = [];
    for (const entry of this.#entries.values()) {
      if (entry.term.startsWith(typed) || isMisspelling(typed, entry.term)) found.push(entry);
    }
    return found
      .sort((a, b) => b.noteCount - a.noteCount || a.term.localeCompare(b.term))
      .slice(0, MAX_NEAR_TERMS)
      .map((entry) => entry.term);
  }
}

function isMisspelling(typed: string, term: string): boolean {
  const length = Math.max(typed.length, term.length);
  if (length < 5 || typed[0] !== term[0]) return false;
  const allowed = length < 9 ? 1 : 2;
  if (Math.abs(typed.length - term.length) > allowed) return false;
  const edits = distance(typed, term);
  // Swapping two letters is two edits and one slip.
  return edits <= allowed || (edits === 2 && [...typed].sort().join() === [...term].sort().join());
}
