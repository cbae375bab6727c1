import { isUnspaced, splitWords, withoutAccents, wordParts } from "@faultline-mcp/core/internal";
import type { Line } from "./lines.ts";

/** How much of each term a text holds. */
export type Terms = Map<string, number>;

/** In a frame the exact name is the evidence. In prose, `NameNode` may be written `name node`. */
const FRAME_PART_WEIGHT = 0.3;

export function addTerms(terms: Terms, lines: readonly Line[], boost = 1): Terms {
  const add = (term: string, weight: number): void => {
    terms.set(term, (terms.get(term) ?? 0) + weight * boost);
  };
  for (const { kind, text, weight } of lines) {
    const partWeight = kind === "frame" ? weight * FRAME_PART_WEIGHT : weight;
    for (const { whole, parts } of wordsOf(text)) {
      if (whole !== "") add(whole, weight);
      for (const part of parts) add(part, partWeight);
    }
  }
  return terms;
}

/** The tenth mention of a term says less than the first. */
export function dampen(weight: number): number {
  return weight < 1 ? weight : 1 + Math.log(weight);
}

const STOP_WORDS = new Set(
  `a an and are as at be been being but by can could did do does for from had has have how i if in
  into is it its may me my of on or our should so some such than that the their them then there
  these they this those to us was we were what when where which while who why will with would you
  your also just about s t`.split(/\s+/),
);

const LONGEST_TOKEN = 100;

/** A word or an identifier, as it is searched for. */
interface Word {
  /** `isExpired`, `is_expired` and `is-expired` share one. Empty for a stop word or an id. */
  whole: string;
  /** The words of an identifier. Empty for a plain word. */
  parts: string[];
}

/** Splits a line into words, without case, accents or endings. */
function wordsOf(line: string): Word[] {
  return splitWords(withoutAccents(line)).flatMap((token) =>
    isUnspaced(token)
      ? wordParts(token).map((pair) => ({ whole: pair, parts: [] }))
      : readToken(token),
  );
}

const MAX_CACHED_TOKENS = 50_000;
const cachedTokens = new Map<string, Word>();

function readToken(token: string): Word {
  if (token.length > LONGEST_TOKEN) return { whole: "", parts: [] };
  let word = cachedTokens.get(token);
  if (!word) {
    if (cachedTokens.size >= MAX_CACHED_TOKENS) cachedTokens.clear();
    word = splitToken(token);
    cachedTokens.set(token, word);
  }
  return word;
}

function splitToken(token: string): Word {
  const pieces = wordParts(token);
  const joined = pieces.join("");
  if (pieces.length === 1) return { whole: isContent(joined) ? stem(joined) : "", parts: [] };
  return {
    whole: pieces.some(isId) || !/\p{L}/u.test(joined) ? "" : stem(joined),
    parts: pieces.filter(isContent).map(stem),
  };
}

function isContent(word: string): boolean {
  return word.length > 1 && !STOP_WORDS.has(word) && !isId(word) && !/^\d\d$/.test(word);
}

/** Hashes, addresses and counters differ each time. Codes (`23505`, `0x80070005`) do not. */
function isId(word: string): boolean {
  if (word.startsWith("0x")) return !/^0x[8c]0[\da-f]{6}$/.test(word);
  return (
    /\d{6}/.test(word) ||
    (word.length >= 7 && /\d[a-z]+\d+[a-z]+\d|^(?=.*\d.*\d)[\da-f]+$/.test(word))
  );
}

/** Strips English inflections only: heavier stemming merges names that code keeps apart. */
function stem(word: string): string {
  if (word.length < 4) return word;
  const singular = word.replace(/(?<=..)ie[sd]$/, "y").replace(/(?<![su])s$/, "");
  const base = singular.replace(/(?<=[aeiouy].{0,30})(?<=...)(?:ing|(?<!e)ed)$/, "");
  const undoubled = base === singular ? base : base.replace(/(?<=..)([gmnpt])\1$/, "$1");
  return undoubled.length > 3 ? undoubled.replace(/e$/, "") : undoubled;
}

/**
 * What runtimes say about any failure. A large collection shows by itself that these words are
 * common; one of three notes cannot, and would match every TypeError to its only TypeError.
 */
const GENERIC_TEXT = `
  error exception bug fail failure failed problem issue wrong work broken crash cannot unable not no
  throw thrown raise raised uncaught unhandled unexpected expected invalid unknown missing found
  get set run call user log request response use new after before only all one any fatal warn warning info debug
  main index app src lib server handler handle init self args kwargs return await async def none
  null true false function method class object type value string str int list dict err req res ctx
  py js ts go java lang util io com org net http python node
  TypeError ValueError KeyError IndexError AttributeError RuntimeError NameError AssertionError
  ReferenceError RangeError SyntaxError NoneType has no attribute is not defined callable iterable
  subscriptable unsupported operand required positional argument
  Cannot read properties of undefined reading
  NullPointerException RuntimeException IllegalStateException IllegalArgumentException IOException
  Cannot invoke because
  panic runtime error invalid memory address or nil pointer dereference out of range with length`;

let genericTerms: Set<string> | undefined;

export function isGenericTerm(term: string): boolean {
  genericTerms ??= new Set(wordsOf(GENERIC_TEXT).map((word) => word.whole));
  return genericTerms.has(term);
}

/** Whether a text says nothing beyond what runtimes say about any failure. */
export function isGenericText(text: string): boolean {
  return wordsOf(text).every(({ whole }) => whole === "" || isGenericTerm(whole));
}
