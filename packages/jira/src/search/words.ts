import { type ParsedError, readMainError, rootCause } from "@faultline-mcp/clues";
import { splitWords } from "@faultline-mcp/core/internal";

export const MAX_WORDS = 8;
/** Nothing in such a word means anything to JQL or to Lucene. */
export const SAFE_WORD = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.]{0,79}$/u;

const MAX_TYPED_WORDS = 6;
const MAX_MESSAGE_LENGTH = 2000;
const CLOCK_TIME = /\d\d:\d\d:\d\d/;
const REPORTS_FAILURE = /\b(?:error|fatal|critical|severe|panic|exception|fail(?:ed|ure)?)\b/i;
const LOGGED_MESSAGE = /\b(?:msg|message|error|err)"?[=:] ?"((?:[^"\\]|\\.)+)"/g;
const LOGGED_PAIR = /\b(?!(?:msg|message|error|err|reason|code|status)=)[\w.]{1,100}=[^\s,;]+/g;
const PATH_OR_ADDRESS =
  /(?<![^\s"'`,()[\]{}<>])[^\s"'`,()[\]{}<>/\\@]*[/\\@][^\s"'`,()[\]{}<>]*|\barn:\S+/g;
const CONTRACTION = /(?<!\p{L})\p{L}+n['’]t\b/gu;
const BEFORE_STATUS = /\b(?:status|code|http|error|errno)$/i;
/** Such as ORA-00942, TS2345 and E11000. */
const ERROR_CODE = /^(?:(?:ORA|PLS|TNS|ERR)-|E|TS|CS|SQL)\d{3,5}$/;
/** Letters, with at most the few digits of S3, utf8 or Int64. */
const PLAIN_WORD = /^\p{L}[\p{L}\p{M}]*(?:\d{1,3}\p{L}{2,}|\d{1,3})?$/u;

/** The words to search for, the most distinctive first. `text` must hold no secret. */
export function searchWords(text: string): string[] {
  const error = readMainError(text);
  if (!error && isShortQuery(text)) return best(shortQueryWords(text));
  const words = best(distinctiveWords(error?.signature ?? loggedMessage(text)));
  // A bare NullPointerException is told from the others only by where it arose.
  const origin = error && words.length < 2 ? innermostFunction(error) : [];
  return best([...words, ...origin]);
}

function isShortQuery(text: string): boolean {
  const line = text.trim();
  const isShort = line.length <= 200 && line.split(/\s+/).length <= MAX_TYPED_WORDS;
  return isShort && !line.includes("\n") && !CLOCK_TIME.test(line);
}

/** A short query such as `order 1042` keeps its numbers and ids. A pasted error loses them. */
function shortQueryWords(text: string): string[] {
  const names = splitWords(text.replace(CONTRACTION, " "), { keepDots: true });
  return names.flatMap((name) => name.split("-"));
}

function loggedMessage(text: string): string {
  const lines = text.split("\n");
  const failure = lines.find((line) => REPORTS_FAILURE.test(line));
  const line = (failure ?? text.trimStart()).slice(0, MAX_MESSAGE_LENGTH);
  const messages = [...line.matchAll(LOGGED_MESSAGE)].map(([, message]) => message);
  return messages.length > 0 ? messages.join(" ") : line;
}

function distinctiveWords(message: string): string[] {
  const prose = message
    .slice(0, MAX_MESSAGE_LENGTH)
    .replace(/\\[nrt"]/g, " ")
    .replace(LOGGED_PAIR, " ")
    .replace(PATH_OR_ADDRESS, " ")
    .replace(CONTRACTION, " ");
  return splitWords(prose, { keepDots: true })
    .flatMap((name, index, names) => wordsOfName(name, names[index - 1] ?? ""))
    .filter((word) => word.length > 1 && !isFiller(word));
}

function wordsOfName(name: string, before: string): string[] {
  if (ERROR_CODE.test(name)) return name.split("-");
  if (/^[45]\d\d$/.test(name) && BEFORE_STATUS.test(before)) return [name];
  const parts = name.split(/[.-]/).filter(Boolean);
  // One random part, as in req-8f3a or ord_1042, makes the whole name an id.
  if (parts.some(isId)) return [];
  // People quote a class with and without its package.
  return /\.\p{Lu}[^.-]*$/u.test(name) ? parts.slice(-1) : parts;
}

function isId(word: string): boolean {
  const capitals = word.replace(/\P{Lu}/gu, "").length / word.length;
  const looksRandom = word.length >= 16 && capitals > 0.3 && /[a-z]/.test(word);
  const isHex = /^(?=.*\d)[\da-f]{4,}$/i.test(word);
  return looksRandom || isHex || word.split("_").some((part) => part && !PLAIN_WORD.test(part));
}

function innermostFunction(error: ParsedError): string[] {
  const names = rootCause(error).frames.map(
    (frame) => frame.function?.split(/[.:#>]/).at(-1) ?? "",
  );
  return names.filter((name) => /^\w{3,}$/.test(name)).slice(0, 1);
}

function best(words: string[]): string[] {
  const usable = words.filter((word) => SAFE_WORD.test(word) && !isStopWord(word));
  const unique = new Map(usable.map((word) => [word.toLowerCase(), word]));
  return [...unique.values()].sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MAX_WORDS);
}

/** How much a match on this word says. */
export function weightOf(word: string): number {
  if (isCommon(word)) return 1;
  if (/.(?:Error|Exception)$/.test(word)) return 4;
  return /\p{Ll}\p{Lu}|\p{Lu}{3}|[_\d]/u.test(word) ? 3 : 2;
}

function setOf(words: string): (word: string) => boolean {
  const set = new Set(words.split(/\s+/));
  return (word) => set.has(word.toLowerCase());
}

/** Jira indexes none of these. They include Lucene's operators: AND, OR, NOT and TO. */
const isStopWord = setOf(
  `a an and are as at be but by for if in into is it no not of on or s such t that the their then
  there these they this to was will with`,
);

/** What a log line or a sentence says around an error. */
const isFiller = setOf(
  `after been before being because can caused could critical debug did do does during err error
  exception fatal from had has have info its level ms my occurred our panic please severe should
  traceback uncaught unhandled utc warn warning we were when which while would you your jan feb mar
  apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun`,
);

/** Part of so many errors that a match on these alone says nothing. */
export const isCommon = setOf(
  `address argument bad call called calling cannot class code data empty error exception exist exists
  expected failed fails failure field file found function get got id invalid key length line message
  method missing must name new none null object operation out properties property read reading request
  required response result returned runtime seconds server service set status string type unable
  undefined unexpected unknown user value`,
);
