/** Stands for a variable, among tokens and in templates. */
export const VARIABLE = "<*>";

/** A word or a run of variables. Punctuation is left out, and read from the line when needed. */
export interface Token {
  text: string;
  start: number;
  end: number;
}

const CHARACTER = String.raw`[\w@$~%+*#/\\\-\u00c0-\u1fff]`;
const NOT_AN_END = String.raw`[^\s"'<>()[\]{},;]`;
const MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
const DAY = "Mon|Tue|Wed|Thu|Fri|Sat|Sun";

/** Variables that span punctuation, or that look like words. */
const WHOLE_VARIABLES = [
  String.raw`[a-z][a-z\d+]{1,15}://${NOT_AN_END}*`,
  `arn:${NOT_AN_END}+`,
  String.raw`(?:[A-Z]:\\|\.{0,2}/(?=[\w.~]))${NOT_AN_END}*(?<![:.])`,
  String.raw`(?:[\da-fA-F]{1,4}::?){3,}[\da-fA-F]+\b`,
  String.raw`(?:${DAY}|${MONTH})\b(?=,? +(?:\d|${MONTH}))`,
].join("|");

// An atom goes on over single dots. Scripts without spaces are words of their own.
const ATOMS = new RegExp(
  String.raw`(${WHOLE_VARIABLES})|${CHARACTER}+(?:\.${CHARACTER}+)*|[\u3040-\ud7a3]+`,
  "g",
);

const ERROR_NAME = /(?:Error|Exception)$/;
const VARIABLE_ATOM =
  /\d|\w@\w|\/.*\/|^[a-f]{7,}$|^\*{2,}$|\.(?:com|net|org|edu|gov|io|local|internal|[a-z]{2})$/;
const WORD = /[a-z\u00c0-\ud7a3]/i;

/** After a number, these are part of its value. */
const UNIT =
  /^(?:(?:[kmgt]i?)?b(?:\/s)?|bytes?|[mnuµ]?s|m?secs?|(?:milli)?seconds?|mins?|minutes?|hours?|days?|[ap]m|utc|gmt|[ecmp][sd]t|ces?t)$/i;

/** The words of a line, with what is plainly a value masked, and runs of values as one. */
export function tokenize(line: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: text, 1: whole, index: start } of line.matchAll(ATOMS)) {
    const end = start + text.length;
    const last = tokens.at(-1);
    const afterVariable = last?.text === VARIABLE;
    const isVariable =
      whole !== undefined ||
      isHostWithPort(line, text, end) ||
      (VARIABLE_ATOM.test(text) && !ERROR_NAME.test(text)) ||
      (afterVariable && start === last.end + 1 && UNIT.test(text) && line[end] !== "=");
    if (isVariable && afterVariable) last.end = end;
    else if (isVariable) tokens.push({ text: VARIABLE, start, end });
    else if (WORD.test(text)) tokens.push({ text, start, end });
    // `user= host=a` has a user too, an empty one.
    if (!isVariable && line[end] === "=" && /^[\s,;]?$/.test(line.charAt(end + 1))) {
      tokens.push({ text: VARIABLE, start: end + 1, end: end + 1 });
    }
  }
  return tokens;
}

function isHostWithPort(line: string, atom: string, end: number): boolean {
  return (
    line[end] === ":" && /^\d/.test(line.charAt(end + 1)) && /\.[a-z]+$|^localhost$/.test(atom)
  );
}

/** A line with its variable tokens replaced. `words` has the final text of each token. */
export function templateOf(line: string, words: readonly string[]): string {
  let template = "";
  let position = 0;
  for (const [index, { start, end }] of tokenize(line).entries()) {
    if (words[index] !== VARIABLE) continue;
    template += line.slice(position, start) + maskKeepingBrackets(line.slice(start, end));
    position = end;
  }
  return (template + line.slice(position)).replace(/\s+/g, " ").trim();
}

/** A run such as `10.0.0.1 (db.example.com` may open a bracket that is closed after it. */
function maskKeepingBrackets(run: string): string {
  const parts = run.split(/((?<!\s)\s*[()[\]{}"'][\s()[\]{}"']*)/);
  if (parts.length > 15) return VARIABLE;
  return parts
    .map((part, index) =>
      index % 2 === 0 ? part.replace(/[^\s,:;=](?:.*[^\s,:;=])?|^$/s, VARIABLE) : part,
    )
    .join("");
}

/** Lines with the same tokens. Merging turns more of its words into variables. */
export interface Shape {
  /** Its first line. */
  line: string;
  /** One for each token of `line`. */
  words: string[];
  lineCount: number;
  /** How many shapes it was merged from. */
  variants: number;
  /** The positions that merging found to be variable, rather than their looks. */
  learnt?: Set<number>;
  mergedInto?: Shape;
}

export function tokenTexts(line: string): string[] {
  return tokenize(line).map(({ text }) => text);
}

/** The same for shapes that differ only in how many variables stand in a row. */
export function shapeKey(words: readonly string[]): string {
  return words
    .filter((word, index) => word !== VARIABLE || words[index - 1] !== VARIABLE)
    .join(" ");
}

export function constantCount(words: readonly string[]): number {
  return words.reduce((count, word) => count + Number(word !== VARIABLE), 0);
}

/** Merges shapes of one length into the first, with a variable wherever they differ. */
export function merge([target, ...others]: readonly Shape[]): void {
  if (!target || others.length === 0) return;
  target.learnt ??= new Set();
  for (const other of others) {
    for (const [position, word] of other.words.entries()) {
      if (word === target.words[position] && !other.learnt?.has(position)) continue;
      target.words[position] = VARIABLE;
      target.learnt.add(position);
    }
    target.lineCount += other.lineCount;
    target.variants += other.variants;
    other.mergedInto = target;
  }
}

export function finalShape(shape: Shape): Shape {
  let survivor = shape;
  while (survivor.mergedInto) survivor = survivor.mergedInto;
  return survivor;
}

export function unmerged(shapes: readonly Shape[]): Shape[] {
  return shapes.filter(({ mergedInto }) => !mergedInto);
}
