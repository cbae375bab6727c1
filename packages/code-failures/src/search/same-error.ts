import { type ParsedError, readErrors, rootCause, type Thrown, UUID } from "@faultline-mcp/clues";
import { splitWords, withoutAccents } from "@faultline-mcp/core/internal";
import { plainText } from "../notes/markdown.ts";
import { isGenericText } from "./terms.ts";

/** What a query or a note says went wrong. */
export interface Report {
  /** The first with a stack trace comes first, since it says most. */
  errors: ParsedError[];
  /** The text outside those errors, as `comparableWords` with a space around each. */
  prose: string;
}

/** Stands for whatever differs from one occurrence to the next: a number, an id, an address. */
const VALUE = "#";
/** Stands for the end of a sentence. */
const STOP = ".";

const ADDRESS_OR_ID = new RegExp(
  String.raw`\b${UUID}\b|[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{2,100}|\b0x(?![8c]0[\da-f]{6}\b)[\da-f]+`,
  "gi",
);
/** The folders of `/srv/app/config.json`, which differ between machines. */
const FOLDERS = /(?<![\w:/\\.-])(?:[A-Za-z]:|\.{1,2}|~)?(?:[\\/][\w.@~-]{1,100}){1,30}[\\/]/g;
const SENTENCE_END = /[.!;](?=\s)|\s[-–—]\s|[…`]|\.{3}/;
/** A number after one of these words is a code, and not a value: `exit code 137`. */
const CODE_LABEL = /^(?:code|status|statuscode|http|errno|error|sqlstate|signal|returned)$/;
const CODE = /^(?:[A-Z]{1,6}-?\d{3,5}|0x[\dA-Fa-f]{8})$/;
const RANDOM_ID = /\d[a-z]+\d|^(?=.*\d)[\da-f]{6,}$/;
/** With one of these, a sentence goes on after the error that it quotes. */
const CONNECTIVE = /^(?:when|whenever|while|after|during|if|and|but|in|on|at|from|since|every)$/;
/** In a message this long, one class name more or less does not change what it means. */
const WORDS_OF_LONG_MESSAGE = 10;
const FEWEST_QUOTED_WORDS = 3;
/** These throw on behalf of their caller: `Assert.fail`, `Preconditions.checkNotNull`. */
const CHECKING_FUNCTION = /Assert|\bPreconditions\./;
const EXHAUSTION_CLASS = /^(?:outofmemory|memoryerror|stackoverflow|systemstack|recursionerror)/;
const ASSERTION_CLASS = /^(?:assert|comparisonfailure)/;
/** All that a test framework says of an assertion that has no message of its own. */
const ASSERTION_WORD =
  /^(?:[#.]|assert|expected|actual|but|was|got|is|not|to|be|equal|true|false|null|none)$/;

export function readReport(text: string): Report {
  const lines = plainText(text).split("\n");
  const errors = readErrors(lines.join("\n"));
  for (const { firstLine, lastLine } of errors) lines.fill("", firstLine, lastLine + 1);
  return {
    errors: errors.toSorted((a, b) => Number(!a.stackTrace) - Number(!b.stackTrace)),
    prose: asPhrase(comparableWords(lines.join("\n"))),
  };
}

/** Whether a note reports this error: the same root exception with the same message. */
export function hasSameError(note: Report, error: ParsedError): boolean {
  const root = rootCause(error);
  // A line pasted without its causes may be any link of the note's chain.
  const candidates = note.errors.flatMap((known) =>
    error.causes.length > 0 || error.frames.length > 0
      ? rootCause(known)
      : [known, ...known.causes],
  );
  if (candidates.some((known) => isSameThrown(root, known))) return true;
  // The note may quote the message without its class, or with one that only frames would mark.
  const message = messageWords(root);
  return (
    isDistinctive(message) &&
    !hasErrorOfClass(note, error) &&
    note.prose.includes(asPhrase(message))
  );
}

/** Whether a note has an error of a class in this one's chain, whatever its message. */
export function hasErrorOfClass(note: Report, error: ParsedError): boolean {
  const classes = [error, ...error.causes].flatMap(({ type }) => (type ? className(type) : []));
  return note.errors.some(({ type }) => type && classes.includes(className(type)));
}

/** Whether both have a stack trace, and the note's starts in another function. */
export function isThrownElsewhere(note: Report, error: ParsedError): boolean {
  const thrower = throwerOf(rootCause(error));
  const known = note.errors.flatMap((other) => throwerOf(rootCause(other)) ?? []);
  return thrower !== undefined && known.length > 0 && !known.includes(thrower);
}

/** Whether unrelated faults print this same message: `Java heap space`, `expected:<1> but was:<2>`. */
export function hasStockMessage(error: ParsedError): boolean {
  const root = rootCause(error);
  const name = className(root.type ?? "");
  if (EXHAUSTION_CLASS.test(name)) return true;
  return (
    ASSERTION_CLASS.test(name) && messageWords(root).every((word) => ASSERTION_WORD.test(word))
  );
}

/** Whether a note has these very words, for a message that has no class: `max clients reached`. */
export function quotes(note: Report, text: string): boolean {
  const words = comparableWords(text);
  if (!isDistinctive(words)) return false;
  const phrase = asPhrase(words);
  // Part of a message, such as `running event loop`, may also be part of its opposite.
  const isMessage = note.errors.some(
    (error) => asPhrase(messageWords(rootCause(error))) === phrase,
  );
  return isMessage || (words.length > FEWEST_QUOTED_WORDS && note.prose.includes(phrase));
}

/** The words that any note with the same error must have. */
export function fixedWords(error: ParsedError): string {
  return messageWords(rootCause(error))
    .filter((word) => !word.includes(VALUE))
    .join(" ");
}

function isSameThrown(a: Thrown, b: Thrown): boolean {
  if (a.type && b.type && className(a.type) !== className(b.type)) return false;
  if (a.code && b.code && a.code !== b.code) return false;
  const [first, second] = [messageWords(a), messageWords(b)];
  if (first.length === 0 && second.length === 0) return isSamePlace(a, b);
  if (first.length === 0 || second.length === 0) return false;
  return (
    isSameMessage(first, second, a.message) ||
    goesOnAsProse(first, second, b) ||
    goesOnAsProse(second, first, a)
  );
}

/** `Npgsql.NpgsqlException` and `NpgsqlException` are one class. */
function className(type: string): string {
  return (
    type
      .toLowerCase()
      .split(/[.:\\]/)
      .at(-1) ?? ""
  );
}

/** A bare `NullPointerException` is told from another by the function that threw it. */
function isSamePlace(a: Thrown, b: Thrown): boolean {
  const [first, second] = [throwerOf(a), throwerOf(b)];
  // With no trace to go by, only a class as specific as `LedgerDriftError` will do.
  return first && second ? first === second : !isGenericText(className(a.type ?? ""));
}

function throwerOf({ frames }: Thrown): string | undefined {
  return frames.find(
    ({ owner, function: name = "" }) => owner !== "runtime" && !CHECKING_FUNCTION.test(name),
  )?.function;
}

function isSameMessage(first: string[], second: string[], written: string): boolean {
  if (first.length !== second.length) return false;
  const differing = first.flatMap((word, at) => (word === second[at] ? [] : [[word, second[at]]]));
  if (differing.length === 0) return true;
  const isClassName = (word = ""): boolean => word.split(".").length > 2;
  return (
    differing.length === 1 &&
    differing.flat().every(isClassName) &&
    first.length >= WORDS_OF_LONG_MESSAGE &&
    !/['"]/.test(written)
  );
}

/** `division by zero when the cart is empty` reports `division by zero`. */
function goesOnAsProse(short: string[], long: string[], { frames }: Thrown): boolean {
  if (!short.every((word, at) => word === long[at])) return false;
  const next = long[short.length] ?? "";
  return frames.length === 0 && (next === STOP || CONNECTIVE.test(next));
}

function messageWords({ message }: Thrown): string[] {
  // A first line that ends in a colon only announces the reason.
  const [reason = ""] = message.trim().split(/(?<!:)\n/, 1);
  return comparableWords(reason);
}

/** A text's words in lower case, without what differs each time: `Row 12 is bad` has `row # is bad`. */
function comparableWords(text: string): string[] {
  const stable = withoutAccents(text).replace(ADDRESS_OR_ID, "0").replace(FOLDERS, " ");
  const words = stable.split(SENTENCE_END).flatMap((sentence) => {
    const written = splitWords(sentence, { keepDots: true });
    return [...written.map((word, at) => withoutValue(word, written[at - 1])), STOP];
  });
  const isRepeat = (word: string, at: number): boolean =>
    (word === VALUE || word === STOP) && word === (words[at - 1] ?? STOP);
  return words.filter((word, at) => !isRepeat(word, at)).slice(0, -1);
}

function withoutValue(word: string, previous: string | undefined): string {
  const lower = word.toLowerCase();
  // A message may also start with its code, as `23505: duplicate key` does.
  const isLabelled = previous ? CODE_LABEL.test(previous.toLowerCase()) : word.length >= 3;
  if (CODE.test(word) || (isLabelled && /^\d{1,5}$/.test(word))) return lower;
  if (/^\d/.test(word) || RANDOM_ID.test(lower)) return VALUE;
  return lower.replace(/\d[\d._-]*/g, VALUE);
}

function isDistinctive(words: string[]): boolean {
  return words.length >= FEWEST_QUOTED_WORDS && !isGenericText(words.join(" "));
}

/** The spaces at its ends keep `includes` from matching part of a word. */
function asPhrase(words: string[]): string {
  return ` ${words.filter((word) => word !== STOP).join(" ")} `;
}
