// A private key that was logged has each line in an event of its own, perhaps newest first, among
// other events, or with its first and last lines on another page. No line shows it alone.
import type { Span } from "./marker.ts";

// No key is longer, and a match of many megabytes, such as an image, can overflow V8's stack.
const BASE64_WORD =
  /(?:(?<=\\[nrt])|(?<![A-Za-z\d+/\\]))[A-Za-z\d+/]{2,16384}(?![A-Za-z\d+/])={0,2}/g;
const LONG_WORD = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{64}/;
const KEY_EDGE = /-----(?:BEGIN|END) [A-Z ]{0,20}PRIVATE KEY/;
const OTHER_EDGE = /-----(?:BEGIN|END) /;
/** PEM, OpenSSH and MIME. */
const LINE_WIDTHS = [64, 70, 76];
const LINES_THAT_SHOW_A_KEY = 3;

function mayHoldKeyLine(text: string): boolean {
  return text.includes("PRIVATE KEY") || (text.length >= 64 && LONG_WORD.test(text));
}

/** The lines of private keys among texts that follow one another. */
export function keyLinesIn(texts: readonly string[]): Set<string> {
  if (!texts.some(mayHoldKeyLine)) return new Set();
  const lines = texts.flatMap((text) => text.split(/\n|\\n/)).filter((line) => line.trim() !== "");
  const words = lines.map((line) => (line.match(BASE64_WORD) ?? []).filter(isEncoded));
  const full = words.map((each) => each.filter(({ length }) => LINE_WIDTHS.includes(length)));
  const edges = lines.map((line) => KEY_EDGE.test(line));
  if (!edges.includes(true)) {
    const isCertificate = lines.some((line) => OTHER_EDGE.test(line));
    if (isCertificate || !hasRunOfLines(full)) return new Set();
  }
  // The last line is shorter, and is known by its neighbours or by its padding.
  const isOfKey = (index: number): boolean => edges[index] || (full[index]?.length ?? 0) > 0;
  const short = words.flatMap((each, index) => {
    const isBeside = isOfKey(index - 1) || isOfKey(index + 1);
    return each.filter((word) => word.length % 4 === 0 && (isBeside || word.endsWith("=")));
  });
  return new Set([...full.flat(), ...short]);
}

/** All the lines count as one value. */
export function findKeyLines(text: string, keyLines: ReadonlySet<string>): Span[] {
  const [value] = keyLines;
  if (value === undefined) return [];
  return [...text.matchAll(BASE64_WORD)].flatMap(({ 0: word, index }): Span | [] =>
    keyLines.has(word)
      ? { start: index, end: index + word.length, kind: "private-key", value }
      : [],
  );
}

/** Unlike a word, a name in CamelCase, a path or a hash in hexadecimal. */
function isEncoded(word: string): boolean {
  if (/^\/?[A-Za-z][a-z]{2,}(?:[A-Z/][a-z]{2,})*=?$/.test(word)) return false;
  return word.endsWith("==") || (/[a-z]/.test(word) && /[A-Z]/.test(word));
}

function hasRunOfLines(full: readonly string[][]): boolean {
  return full.some((_, index) => {
    const run = full.slice(index, index + LINES_THAT_SHOW_A_KEY).map(([word]) => word);
    return new Set(run.filter(Boolean)).size === LINES_THAT_SHOW_A_KEY && /[+/]/.test(run.join(""));
  });
}
