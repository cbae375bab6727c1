// Takes off what terminals, log shippers and chat tools put around a trace.
import type { Line } from "./error.ts";
import { readHeadline } from "./headline.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC
const COLOUR = /\u001b\[[\d;]{0,40}[mK]/g;
/** Lambda keeps a trace in one event by writing CR for LF. */
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
/** As syslog and HTML write a line end. */
const SOFT_LINE_END = /#012|<br ?\/?>/;

/** The start of a frame of Node, Java or .NET. */
const AT_FRAME = String.raw`at (?:async |new )?[^\s(\d][^\s(]{0,300}(?:(?: \[as \w{1,80}\])? \([^\s)]{1,300}(?::\d|>\))|\([\w$<]{0,80}[.:) ,>\x60[]|:\d{1,7}:\d{1,7}(?![\d:]))`;
/** What only a stack trace holds, wherever in a line it stands. */
const TRACE_SIGN = new RegExp(
  [
    String.raw`(?:\+ Exception Group )?Traceback \(most recent call last\)`,
    String.raw`File \\{0,7}"[^"]{1,300}", line \d`,
    String.raw`(?<![^\s:\d])${AT_FRAME}`,
    String.raw`goroutine \d{1,12} \[`,
    String.raw`thread '[^']{0,100}' (?:\(\d{1,12}\) )?panicked at `,
    String.raw`#\d{1,4} (?:[^\s(]{1,300}\(\d{1,7}\): |\{main\})`,
    String.raw`(?:from |(?<!\S))[^\s:]{1,300}:\d{1,7}:in [\x60']`,
    String.raw`---> [\w.]{1,200}Exception`,
  ].join("|"),
);

const STRING = /\\.|"[^"\\]*(?:\\.[^"\\]*)*"?/g;
const PYTHON_STRING = /(?<=[{[ ])(?:'([^'\\]*(?:\\.[^'\\]*)*)'?|"[^"\\]*(?:\\.[^"\\]*)*"?)/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const WINDOWS_PATH = /\b[A-Z]:\\(?!\\)\S*/g;
const MAX_ESCAPE_DEPTH = 4;

const MAY_HOLD_MARKUP = /[`{<&*“”\u00a0\u200b\u2060\ufeff]|_$| _[A-Z]/;
const FENCE = /```(?:[a-z]{1,12}$)?|\{(?:code|noformat|quote|panel|color)(?::[^}]{0,80})?\}/g;
/** A tag with a space after it is part of a message: `<pre> cannot be inside <p>`. */
const HTML_BLOCK =
  /<pre(?: [^<>]{1,200})?>(?:<code(?: [^<>]{1,200})?>)?(?![ .,])|(?:<\/code>)?<\/pre>(?:<\/\w{1,10}>){0,5}/g;
const HTML_CODE = /<code>([^<]{1,1000})<\/code>/g;
/** Slack makes a link of anything like a host name, such as `views.py`. */
const SLACK_LINK = /<https?:\/\/[^\s|>]{1,500}\|([^>]{1,500})>/g;
const EMPHASISED_LINE = /^(\s*)(?:\*\*(.+)\*\*|\*(.+)\*|_(.+)_|`([^`]+)`|\{\{(.+)\}\})$/;
const EMPHASISED_NAME = /(\*\*?|`)([A-Z][\w.]{0,200})\1(?=:)/g;
/** An error in italics inside a sentence. */
const ITALIC_ERROR = /(?<= )_([A-Z][\w.]{0,200}: .{1,300}?)_(?=[\s.,;!?]|$)/;
const ENTITY = /&(lt|gt|amp|quot|#39|#x27|#34|nbsp);/g;
const ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  "#39": "'",
  "#x27": "'",
  "#34": '"',
  nbsp: " ",
};

const TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
/** A quotation mark, a time, or the name that Compose gives a container. */
const KNOWN_PREFIX = new RegExp(
  String.raw`^(?:>(?: |$)|(?:${TIME}|\[${TIME}\])(?:\s|$)|([a-z][\w.-]{0,80}) {1,40}\|(?: |$))`,
);
/** A row of the table that CloudWatch's console copies. */
const TABLE_ROW = new RegExp(String.raw`^\| ?(?:${TIME}|\d{13}) ?\| ?(.*)\|$`);
const MAX_KNOWN_PREFIXES = 4;
const LONGEST_PREFIX = 240;
const PREFIX_TOKEN = /\w+|\S/g;

/** Where the lines began in a trace whose line ends became spaces. */
const LINE_START = new RegExp(
  [
    String.raw`(?<=\S)(?<!Exception Group)(?=\s{0,40}Traceback \(most recent call last\))`,
    String.raw`(?<=\S)(?=\s{1,40}(?:${[
      AT_FRAME,
      'File "|During handling of|The above exception was|Caused by: |Suppressed: ',
      String.raw`\[cause\]: |\[errors\]: |\.\.\. \d|---> |--- End of |goroutine \d|\[signal `,
      String.raw`Stack trace:|\[stacktrace\]|#\d{1,4} [/{[A-Z]|Next [A-Z]|thrown in |stack backtrace:|note: run with`,
      String.raw`from \S{1,300}:\d{1,7}:in |\S{1,300}\.go:\d`,
    ].join("|")}))`,
    String.raw`(?<=\.go:\d{1,7} \+0x[\da-f]{1,8}|\[running\]:|\[errors\]: \[|:\d{1,7}\) \{)(?= )`,
    String.raw`(?<=panic: .{1,300}\S)(?= panic: )`,
    String.raw`(?<=\S)(?<!from)(?=\s{1,40}[^\s:]{1,300}:\d{1,7}:in )`,
  ].join("|"),
);
const PYTHON_FRAME = /^\s*File "[^"]+", line \d+(?:, in \S+)?/;
const PYTHON_EXCEPTION = /(?<!except|as)\s(?:[a-z_][\w.]{0,200}\.)?[A-Z][\w.]{0,200}(?::\s|$)/;

export function splitLines(text: string): Line[] {
  return text.split(LINE_END).map((line, number) => ({ text: line, number }));
}

/** The lines as the program printed them. Each container's are put together. */
export function unwrap(lines: readonly Line[]): Line[] {
  const plain = lines
    .map(withReprAsJson)
    .flatMap((line) => unescaped(line, 0))
    .map(withoutMarkup);
  return withoutSharedPrefixes(bySource(plain)).flatMap(unflattened);
}

export function withoutColour(text: string): string {
  return text.includes("\u001b") ? text.replace(COLOUR, "") : text;
}

/** Undoes the escapes of a JSON string, which may have been cut anywhere. */
export function decodeEscapes(literal: string): string {
  return literal.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/g, (_, code?: string, letter = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

/** Lambda's error object as Python prints it, in single quotes. */
function withReprAsJson({ text, number }: Line): Line {
  if (!text.includes("'errorType': ")) return { text, number };
  const json = text.replace(PYTHON_STRING, (whole, single?: string) =>
    single === undefined ? whole : `"${single.replaceAll('"', '\\"')}"`,
  );
  return { text: json, number };
}

/** Decodes a string that was copied without its quotes. Quoted ones are read with their JSON. */
function unescaped({ text, number }: Line, depth: number): Line[] {
  const bare = text.includes("\\") ? outsideStrings(text) : "";
  const isEscaped = /\\":/.test(bare) || (/\\[nr]/.test(bare) && hasEscapedTrace(text));
  if (!isEscaped || depth === MAX_ESCAPE_DEPTH) return [{ text, number }];
  const parts = decodeEscapes(text).split(LINE_END);
  return parts.flatMap((part) => unescaped({ text: part, number }, depth + 1));
}

/** Windows paths and PHP's names hold `\n` too, as in `C:\new`, but no more trace follows it. */
function hasEscapedTrace(text: string): boolean {
  const [first = "", ...rest] = text
    .replace(WINDOWS_PATH, "C:")
    .replace(/\\{1,8}t/g, " ")
    .split(/\\[nr]/);
  if (rest.some((part) => TRACE_SIGN.test(part))) return true;
  return TRACE_SIGN.test(first) && rest.some((part) => !/^[a-z]\w*(?:[\\(]|->)/.test(part));
}

/** The line with what is in double quotes blanked out. */
function outsideStrings(text: string): string {
  return text.replace(STRING, (match) =>
    match.startsWith('"') ? '"'.repeat(match.length) : match,
  );
}

function withoutMarkup({ text, number }: Line): Line {
  if (!MAY_HOLD_MARKUP.test(text)) return { text: withoutColour(text).trimEnd(), number };
  const plain = withoutColour(text)
    .replace(/[\u00a0\u200b\u2060\ufeff]/g, (space) => (space === "\u00a0" ? " " : ""))
    .replace(FENCE, "")
    .replace(HTML_BLOCK, "")
    .replace(HTML_CODE, "`$1`")
    .replace(SLACK_LINK, "$1")
    .replace(ENTITY, (entity, name: string) => ENTITIES[name] ?? entity)
    .replace(/File [“”]([^“”]{1,300})[“”]/, 'File "$1"')
    .trimEnd()
    .replace(EMPHASISED_LINE, "$1$2$3$4$5$6")
    .replace(EMPHASISED_NAME, "$2")
    .replace(ITALIC_ERROR, "`$1`");
  return { text: plain, number };
}

/** Strips the prefixes that are known by their form. Compose mixes its containers' lines. */
function bySource(lines: readonly Line[]): Line[] {
  const sources = new Map<string, Line[]>();
  let source = "";
  for (let { text, number } of lines) {
    text = TABLE_ROW.exec(text)?.[1]?.trimEnd() ?? text;
    for (let count = 0; count < MAX_KNOWN_PREFIXES; count++) {
      const [prefix, container] = KNOWN_PREFIX.exec(text) ?? [];
      if (!prefix) break;
      source = container ?? source;
      text = text.slice(prefix.length);
    }
    const own = sources.get(source) ?? [];
    own.push({ text, number });
    sources.set(source, own);
  }
  return [...sources.values()].flat();
}

/**
 * Strips any other prefix. What stands before a frame is one if the line above or below starts the
 * same way, apart from numbers and ids.
 */
function withoutSharedPrefixes(lines: readonly Line[]): readonly Line[] {
  const shapes = new Set<string>();
  const filled = lines.filter(({ text }) => text !== "");
  for (const [index, { text }] of filled.entries()) {
    const prefix = text.slice(0, Math.max(signIn(text.slice(0, 3 * LONGEST_PREFIX)), 0)).trim();
    if (prefix.length > LONGEST_PREFIX || /^\|?$/.test(prefix)) continue;
    const headline = readHeadline(prefix);
    if (headline?.thrown.message && headline.certainty === "sure") continue;
    const shape = [...shapesOf(prefix)].at(-1)?.shape ?? "";
    const alone = new Set([shape]);
    const neighbours = [filled[index - 1], filled[index + 1]];
    if (neighbours.some((line) => line && prefixLength(line.text, alone) > 0)) shapes.add(shape);
  }
  if (shapes.size === 0) return lines;
  return lines.map(({ text, number }) => ({
    text: text.slice(prefixLength(text, shapes)),
    number,
  }));
}

function prefixLength(text: string, shapes: ReadonlySet<string>): number {
  for (const { shape, end } of shapesOf(text)) {
    if (shapes.has(shape)) return /\s/.test(text.charAt(end)) ? end + 1 : end;
  }
  return 0;
}

/** Each start of a line, with its numbers and ids made alike. */
function* shapesOf(text: string): Generator<{ shape: string; end: number }> {
  let shape = "";
  for (const { 0: token, index } of text.slice(0, LONGEST_PREFIX + 1).matchAll(PREFIX_TOKEN)) {
    shape += /\d|^[a-f]{4,}$/.test(token) ? "0 " : `${token} `;
    yield { shape, end: index + token.length };
  }
}

/** Where a line first shows a trace, or -1. One in a string is read when the string is. */
function signIn(text: string): number {
  const at = text.search(TRACE_SIGN);
  return at > 0 && outsideStrings(text)[at] === '"' ? -1 : at;
}

/** Breaks up a trace that is on one line. */
function unflattened({ text, number }: Line): Line[] {
  const isInGroup = /^\s*[|+] /.test(text);
  if (isInGroup || signIn(text) < 0) return [{ text, number }];
  return (
    text
      .replaceAll("#011", "\t")
      .split(SOFT_LINE_END)
      .flatMap((part) => part.split(LINE_START))
      // One space is what is left of a line end, and no indentation.
      .map((part, index) => (index > 0 ? part.replace(/^ (?=\S)/, "") : part))
      .flatMap(withExceptionApart)
      .map((part) => ({ text: part.trimEnd(), number }))
  );
}

/** On one line, Python's last frame runs on into its source and then the exception. */
function withExceptionApart(text: string): string[] {
  const [frame = text] = PYTHON_FRAME.exec(text) ?? [];
  const rest = text.slice(frame.length);
  const at = rest.search(PYTHON_EXCEPTION);
  if (at < 0) return [text];
  return [frame + rest.slice(0, at), rest.slice(at + 1)];
}
