import { failedRequest, LEVEL_NAMES, type Line, levelLettered, levelNamed } from "./level.ts";

/** A level stands near the start of its line. */
const HEAD_LENGTH = 200;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC
const COLOUR = /\u001b\[[\d;]*m/g;

const METHOD = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS";
const ACCESS = new RegExp(String.raw`\b(${METHOD}) (\S+)(?: HTTP/[\d.]+"?)? (\d{3})(?:\s|$)`);
/** A load balancer writes the status before the request. */
const BALANCER = new RegExp(String.raw` (\d{3}) (?:\d{3}|-) \d+ \d+ "(${METHOD}) (\S+)`);
const GLOG = /^([IWEF])\d{4} [\d:.]+ +\d+ /;
const LOGFMT_PAIR = /(?<!\S)([\w.]+)=("[^"\\]*(?:\\.[^"\\]*)*"|\S*)/g;
const LOGFMT = /(?<!\S)(?:level|lvl|severity|at|status)=/;
const LEVEL_WORD = new RegExp(
  String.raw`(?<![\w/="'?&-])(?:${LEVEL_NAMES.join("|")})(?![\w/="'.(-])`,
  "gi",
);
const BRACKETED = /\[[^\]]{0,500}\]|\([^)]{0,500}\)/g;
const TWO_WORDS = /(?<!\S)(?!(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|[AP]M|UTC) )[a-z]+ [a-z]+ /i;

const LEADING_TIME = /^\[?\d{2,4}[-/:][\d\-/:.,TZ+ ]{5,32}\]?\s+/;
const EXCEPTION =
  /^(?:Uncaught |Unhandled exception\. )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|^Exception in thread /;
const FAILURE =
  /^(?:Traceback \(most|\s*\+ Exception Group|fatal error: |http: panic serving|Segmentation fault|Killed$|Failed to |Unable to |Could not |Cannot |Error (?:\w+ing|[A-Z]\d+|while|in|on|from) |thread '[^']*' (?:\(\d+\) )?panicked at |PHP (?:Fatal|Parse) error: |Unhandled (?:rejection|exception)\b)/;
/** As Python's `warnings`, Node's `emitWarning` and PHP write them. */
const WARNING = /^(?:\S+:\d+: |\(node:\d+\) (?:\[\w+\] )?|PHP )\w*Warning: /;

/** Reads a line by its level marker. A level's name in the message itself counts for nothing. */
export function readTextLine(message: string): Line {
  const text = message.includes("\u001b") ? message.replace(COLOUR, "") : message;
  const head = text.slice(0, HEAD_LENGTH);
  const marked = readGlog(text) ?? readMarker(text, head);
  if (marked && marked.level !== "info") return marked;
  return readAccess(text) ?? marked ?? readUnmarked(text);
}

/** Whether a line is an exception's name and message, as above a stack trace. */
export function isException(text: string): boolean {
  return EXCEPTION.test(text);
}

function readGlog(text: string): Line | undefined {
  const [prefix, letter = ""] = GLOG.exec(text) ?? [];
  if (!prefix) return undefined;
  const level = levelLettered(letter);
  return { level, isMarked: true, text: text.slice(prefix.length) };
}

function readMarker(text: string, head: string): Line | undefined {
  for (const { 0: word, index } of head.matchAll(LEVEL_WORD)) {
    const [before, after] = [text.slice(0, index), text.slice(index + word.length)];
    if (!isMarker(before, word, after)) continue;
    // "panic: …" and "Error: …" are an error's own first words.
    if (word === "panic" || (word === "Error" && after.startsWith(":"))) {
      return { level: "error", isMarked: false, text: word + after };
    }
    return { level: levelNamed(word), isMarked: true, text: after.replace(/^[\s\]>:|!-]+/, "") };
  }
  return undefined;
}

function isMarker(before: string, word: string, after: string): boolean {
  const outside = before.replace(BRACKETED, "[]");
  if (TWO_WORDS.test(outside) || /"|(?:level|lvl|severity)=/.test(outside)) return false;
  if (before === "npm ") return true;
  if (/[[<:]$/.test(before) && /^ *[\]>]/.test(after)) return true;
  if (/(?:\t|\| ?)$/.test(before) && /^(?:\t| *\|)/.test(after)) return true;
  const followsWord = /(?<!\S)[a-z]+[ :] ?$/i.test(outside);
  if (word === word.toUpperCase()) return !followsWord || /\d/.test(before) || after[0] === ":";
  return after[0] === ":" && !followsWord && !/^: *(?:0|none|null|nil|false)\b/i.test(after);
}

function readAccess(text: string): Line | undefined {
  const [, method, target = "", status = ""] = ACCESS.exec(text) ?? [];
  if (method) return requestLine(text, status, method, target);
  const [, code, verb = "", url = ""] = BALANCER.exec(text) ?? [];
  return code ? requestLine(text, code, verb, url) : undefined;
}

function requestLine(text: string, status: string, method: string, target: string): Line {
  return status.startsWith("5")
    ? failedRequest(status, method, target)
    : { level: "info", isMarked: true, text };
}

function readUnmarked(whole: string): Line {
  const text = whole.replace(LEADING_TIME, "");
  if (WARNING.test(text)) return { level: "warning", isMarked: false, text };
  const isError = EXCEPTION.test(text) || FAILURE.test(text);
  return { level: isError ? "error" : undefined, isMarked: false, text };
}

/** The fields of a logfmt line, or nothing for a line that has a level marker before them. */
export function logfmtFields(message: string): Record<string, string> | undefined {
  const at = message.search(LOGFMT);
  if (at < 0 || readMarker(message, message.slice(0, Math.min(at, HEAD_LENGTH)))) return undefined;
  const pairs = [...message.matchAll(LOGFMT_PAIR)];
  return Object.fromEntries(pairs.map(([, key, value = ""]) => [key, unquote(value)]));
}

function unquote(value: string): string {
  if (!value.startsWith('"')) return value;
  return value
    .slice(1, -1)
    .replace(/\\([nt"\\])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);
}
