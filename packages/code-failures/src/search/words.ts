const STOP_WORDS = new Set(
  `a an and are as at be been being but by can could did do does for from had has have how i if in
  into is it its may me my of on or our should so some such than that the their them then there
  these they this those to us was we were what when where which while who why will with would you
  your also just about s t`.split(/\s+/),
);

/** Scripts that put no space between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const TOKEN = new RegExp(`[${UNSPACED}]+|${LETTER}+(?:[_-]{1,2}${LETTER}+){0,12}`, "gu");
const ASCII_TOKEN = /[A-Za-z0-9]+(?:[_-]{1,2}[A-Za-z0-9]+){0,12}/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const NOT_ASCII = /[^\t-~]/;
const PART_BOUNDARY =
  /[_-]+|(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LONGEST_TOKEN = 100;

/** A word or an identifier, as it is searched for. */
export interface Word {
  /** `isExpired`, `is_expired` and `is-expired` share one. Empty for a stop word or an id. */
  whole: string;
  /** The words of an identifier. Empty for a plain word. */
  parts: string[];
}

/** Splits a line into words, without case, accents or endings. */
export function wordsOf(line: string): Word[] {
  if (!NOT_ASCII.test(line)) return (line.match(ASCII_TOKEN) ?? []).map(readToken);
  return (withoutAccents(line).match(TOKEN) ?? []).flatMap((token) =>
    STARTS_UNSPACED.test(token) ? characterPairs(token) : readToken(token),
  );
}

function withoutAccents(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replaceAll("ß", "ss");
}

/** Overlapping pairs find a word of any length without a dictionary. */
function characterPairs(run: string): Word[] {
  const characters = [...run];
  if (characters.length === 1) return [{ whole: run, parts: [] }];
  return characters.slice(1).map((second, index) => ({
    whole: `${characters[index]}${second}`,
    parts: [],
  }));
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
  const pieces = token.split(PART_BOUNDARY).map((piece) => piece.toLowerCase());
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
