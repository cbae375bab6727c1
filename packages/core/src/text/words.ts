/** Scripts that put no space between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const WORD = new RegExp(`[${UNSPACED}]+|${LETTER}+(?:[_-]{1,2}${LETTER}+){0,12}`, "gu");
const DOTTED_WORD = new RegExp(`[${UNSPACED}]+|${LETTER}+(?:[._-]{1,2}${LETTER}+){0,24}`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const PART_BOUNDARY =
  /[_-]+|(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/**
 * Words and identifiers as they are written: `a.b(is_expired)` gives `a`, `b` and `is_expired`.
 * With `keepDots`, `a.b` stays one name.
 */
export function splitWords(text: string, { keepDots = false } = {}): string[] {
  return text.match(keepDots ? DOTTED_WORD : WORD) ?? [];
}

/**
 * A word's parts in lower case: `isExpired` and `IS_EXPIRED` both give `is` and `expired`. A script
 * without spaces gives overlapping pairs, which find a word of any length without a dictionary.
 */
export function wordParts(word: string): string[] {
  if (!isUnspaced(word)) return word.split(PART_BOUNDARY).map((part) => part.toLowerCase());
  const characters = [...word];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((second, index) => `${characters[index]}${second}`);
}

/** Whether a word is in a script without spaces, such as Chinese. */
export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

export function withoutAccents(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replaceAll("ß", "ss");
}

/** What a search index holds of a text: `Café orderId 42` gives `cafe`, `order`, `id` and `42`. */
export function searchTerms(text: string): string[] {
  return splitWords(withoutAccents(text)).flatMap(wordParts);
}
