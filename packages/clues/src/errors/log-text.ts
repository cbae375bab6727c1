import { readHeadline, reportsFailure } from "./headline.ts";
import {
  failedRequest,
  LEVEL_NAMES,
  type LogLine,
  levelLettered,
  levelNamed,
} from "./log-level.ts";
import { withoutColour } from "./unwrap.ts";

/** A level stands near the start of its line. */
const HEAD_LENGTH = 200;
const LONGEST_HEADLINE = 2000;

const METHOD = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS";
const ACCESS = new RegExp(String.raw`\b(${METHOD}) (\S+)(?: HTTP/[\d.]+"?)? (\d{3})(?:\s|$)`);
export const SERVER_ERROR = /\b5\d\d\b/;
const OTHER_ACCESS = [
  // A load balancer, uWSGI, and Gin.
  / (?<status>\d{3}) (?:\d{3}|-) \d+ \d+ "(?<method>[A-Z]{3,7}) (?<target>\S+)/,
  /\b(?<method>[A-Z]{3,7}) (?<target>\S{1,2000}) => generated [\w ]{1,60}\(HTTP\/[\d.]{1,3} (?<status>\d{3})\)/,
  /^\[GIN\] [^|]{1,40}\| (?<status>\d{3}) \|[^|]{1,40}\|[^|]{1,60}\| (?<method>[A-Z]{3,7}) +"?(?<target>[^\s"]+)/,
  // Go's chi.
  /"(?<method>[A-Z]{3,7}) (?<target>\S{1,2000}) HTTP\/[\d.]{1,3}" from \S{1,60} - (?<status>\d{3}) /,
  // HAProxy.
  /\/\+?-?\d{1,10} (?<status>\d{3}) \+?\d{1,15} [^"]{1,200}"(?<method>[A-Z]{3,7}) (?<target>\S+)/,
  // Rails and API Gateway end a request without repeating its route.
  /\b(?:Method completed with status:|Completed) (?<status>5\d\d)(?: [A-Z]|\s*$)/,
];
const CELERY = /^\[[\d :,.-]{10,30} ([A-Z]+)\/[\w-]+\] ?/;
/** Rails puts tags, such as the request's id, before each line of a message. */
const RUBY_LOGGER =
  /^[DIWEF], \[[^\]]{1,60}\] +([A-Z]+) -- [^:]{0,60}: ?(?:\[[^\]]{1,80}\] ?){0,6}/;
const NEXT_JS = /^ ?([⨯⚠]) /;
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
/** As `docker logs --timestamps` writes it. The spaces after the first are the line's own. */
const TIME_BEFORE_INDENT = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z (?=\s\s|\t)/;
const LEADING_ID = /^[[(][\da-f-]{32,36}[\])] /;
const ERROR_WORD = /Error|Exception|panic|Exist|Found|Denied|::/;
/** What stands before the name of an exception that nothing caught. */
const UNCAUGHT = /^(?:Uncaught |Unhandled [Ee]xception[.:] |Exception in thread |\[(?=\w+Error))/;
const FAILURE =
  /^(?:Traceback \(most|\s*\+ Exception Group|fatal error: |http: panic serving|Segmentation fault|Killed$|\[Recovery\] |\S{0,80}sh: (?:line )?\d{1,6}: .{1,200} not found\s*$|FAILED |--- FAIL: |(?:\S{1,300} (?:- )?)?error(?:\[E\d+\]| (?:TS|CS)\d+): |Failed to |Unable to |Could not |Cannot |Error (?:\w+ing|[A-Z]\d+|while|in|on|from|raised) |thread '[^']*' (?:\(\d+\) )?panicked at |PHP (?:Fatal|Parse) error: |An error occurred \(|Execution failed due to |Unhandled (?:rejection|exception)\b)/;
/** What operating systems and network libraries say, in whatever sentence a program puts it. */
export const SYSTEM_FAILURE =
  /connection (?:refused|reset by peer|timed out)|context deadline exceeded|(?:i\/o|TLS handshake) timeout|Client\.Timeout exceeded|rpc error: code = |no such host|no route to host|could not resolve host|CrashLoopBackOff|Back-off restarting failed|no space left on device|too many open files|segmentation fault|exec format error|heap out of memory|out of memory: kill|\bOOMKilled\b(?!"?: ?false)|is not authorized to perform|error occurred \(\w{1,80}\) when calling|x509: certificate|\bE(?:CONNREFUSED|CONNRESET|TIMEDOUT|NOTFOUND|ADDRINUSE|AI_AGAIN)\b/i;
/** As Python's `warnings`, Node's `emitWarning` and PHP write them. */
export const WARNING = /^(?:\S+:\d+: |\(node:\d+\) (?:\[\w+\] )?|PHP )\w*Warning: /;

/** Reads a line by its level marker. A level's name in the message itself counts for nothing. */
export function readLogText(message: string): LogLine {
  const text = withoutColour(message);
  const head = text.slice(0, HEAD_LENGTH);
  const marked = readLevel(text, head);
  if (marked && marked.level !== "info") return marked;
  // Airflow and supervisors log another logger's whole line at their own level.
  const inner =
    marked &&
    LEADING_TIME.test(marked.text) &&
    readLevel(marked.text, marked.text.slice(0, HEAD_LENGTH));
  if (inner && inner.level !== "info") return inner;
  return readAccess(text) ?? marked ?? readUnmarked(text);
}

/** Whether a line is an exception's name and message, as above a stack trace. */
function isException(text: string): boolean {
  if (!ERROR_WORD.test(text)) return false;
  if (UNCAUGHT.test(text)) return true;
  const [first = ""] = text.slice(0, LONGEST_HEADLINE).split(/[\r\n]/, 1);
  const { certainty, syntax, thrown } = readHeadline(first) ?? {};
  if (certainty !== "sure" || !thrown || (thrown.message && !reportsFailure(thrown))) return false;
  return syntax !== undefined || first.startsWith(thrown.type ?? "");
}

function readLevel(text: string, head: string): LogLine | undefined {
  const [prefix, name] = CELERY.exec(head) ?? RUBY_LOGGER.exec(head) ?? [];
  const level = name && levelNamed(name);
  if (prefix && level) return { level, isMarked: true, text: text.slice(prefix.length) };
  const [sign, symbol] = NEXT_JS.exec(head) ?? [];
  if (sign)
    return {
      level: symbol === "⨯" ? "error" : "warning",
      isMarked: true,
      text: text.slice(sign.length),
    };
  return readGlog(text) ?? readMarker(text, head);
}

function readGlog(text: string): LogLine | undefined {
  const [prefix, letter = ""] = GLOG.exec(text) ?? [];
  if (!prefix) return undefined;
  const level = levelLettered(letter);
  return { level, isMarked: true, text: text.slice(prefix.length) };
}

function readMarker(text: string, head: string): LogLine | undefined {
  // Every event comes here, and `matchAll` would copy the pattern for each.
  LEVEL_WORD.lastIndex = 0;
  for (let match = LEVEL_WORD.exec(head); match; match = LEVEL_WORD.exec(head)) {
    const { 0: word, index } = match;
    const [before, after] = [text.slice(0, index), text.slice(index + word.length)];
    if (!isMarker(before, word, after)) continue;
    // "panic: …" and "Error: …" are an error's own first words.
    const isName = word === "Error" || (word === "error" && before.trim() === "");
    if (word === "panic" || (isName && after.startsWith(":"))) {
      const isInTrace = /^\s/.test(before) || before.endsWith(".");
      return { level: "error", isMarked: false, text: isInTrace ? text : word + after };
    }
    return { level: levelNamed(word), isMarked: true, text: after.replace(/^[\s\]>:|!-]+/, "") };
  }
  return undefined;
}

function isMarker(before: string, word: string, after: string): boolean {
  if (/^\s*Caused by: |\w(?:Error|Exception): $/.test(before)) return false;
  // An indented `err: {` is a property of a printed object.
  if (word === "err" && /^\s{2,80}$/.test(before)) return false;
  const outside = before.replace(BRACKETED, "[]");
  if (TWO_WORDS.test(outside) || /"|(?:level|lvl|severity)=/.test(outside)) return false;
  if (before === "npm ") return true;
  if (/[[<:]$/.test(before) && /^ *[\]>]/.test(after)) return true;
  if (/(?:\t|\| ?)$/.test(before) && /^(?:\t| *\|)/.test(after)) return true;
  const followsWord = /(?<!\S)[a-z]+[ :] ?$/i.test(outside);
  if (word === word.toUpperCase()) return !followsWord || /\d/.test(before) || after[0] === ":";
  return after[0] === ":" && !followsWord && !/^: *(?:0|none|null|nil|false)\b/i.test(after);
}

function readAccess(text: string): LogLine | undefined {
  const [, method, target = "", status = ""] = ACCESS.exec(text) ?? [];
  if (method) return requestLine(text, status, method, target);
  if (!SERVER_ERROR.test(text)) return undefined;
  for (const pattern of OTHER_ACCESS) {
    const parts = pattern.exec(text)?.groups;
    if (parts?.status)
      return requestLine(text, parts.status, parts.method ?? "", parts.target ?? "");
  }
  return undefined;
}

function requestLine(text: string, status: string, method: string, target: string): LogLine {
  return status.startsWith("5")
    ? failedRequest(status, method, target)
    : { level: "info", isMarked: true, text };
}

function readUnmarked(whole: string): LogLine {
  const text = whole
    .replace(TIME_BEFORE_INDENT, "")
    .replace(LEADING_TIME, "")
    .replace(LEADING_ID, "");
  if (WARNING.test(text)) return { level: "warning", isMarked: false, text };
  const isError =
    FAILURE.test(text) || isException(text) || (/^\S/.test(text) && SYSTEM_FAILURE.test(text));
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
