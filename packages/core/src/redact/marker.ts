// "Masked N" counts the distinct values left after the cut, so a mask must say which value it hides.
// Until a result is finished, a private-use character that numbers the value stands in for the
// mask's colon. Lengths and offsets are thus those of the finished text.
import { mapStrings } from "../text/json.ts";

const KINDS = ["credential", "private-key", "key", "password", "token", "secret"] as const;
const FIRST_NUMBER = 0xe000;
const MOST_NUMBERS = 6400;

/** A cut may leave only the part of a mask before its number, or the part after. */
const NUMBER = new RegExp(
  String.raw`[\ue000-\uf8ff](?:(?<=masked.)|(?=(?:${KINDS.join("|")})\]))`,
  "g",
);

export const MASK_MARKER = /\[masked[:\ue000-\uf8ff][a-z-]+\]/g;

export type MaskKind = (typeof KINDS)[number];

/** Where a secret stands in a text. */
export interface Span {
  start: number;
  end: number;
  kind: MaskKind;
  /** What tells it from other secrets, if not the text as it stands. */
  value?: string;
}

export function maskFor(kind: MaskKind): string {
  return `[masked:${kind}]`;
}

/** Gives each value a number of its own, and forgets the oldest when the numbers run out. */
export class MaskNumbers {
  readonly #numbers = new Map<string, number>();

  maskFor(kind: MaskKind, value: string): string {
    // A copy, since a slice would keep the whole reply that it came from in memory.
    const key = JSON.stringify(value.slice(0, 4096));
    const number = this.#numbers.get(key) ?? this.#freeNumber();
    this.#numbers.set(key, number);
    return `[masked${String.fromCharCode(FIRST_NUMBER + number)}${kind}]`;
  }

  #freeNumber(): number {
    const [oldest] = this.#numbers;
    if (!oldest || this.#numbers.size < MOST_NUMBERS) return this.#numbers.size;
    this.#numbers.delete(oldest[0]);
    return oldest[1];
  }
}

/** Text or data with its masks as a reader sees them, and how many distinct values they hide. */
export function finishMasks<Data>(data: Data): { data: Data; masked: number } {
  const numbers = new Set<string>();
  const toColon = (number: string): string => {
    numbers.add(number);
    return ":";
  };
  return { data: mapStrings(data, (text) => text.replace(NUMBER, toColon)), masked: numbers.size };
}
