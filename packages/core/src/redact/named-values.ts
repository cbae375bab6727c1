// A secret is known by its name. From each name, a reader passes what closes the name, a separator
// and any number of wrappers, and so comes to the value, whatever the language or markup.
import { type Candidate, isSecret, LONGEST_EVIDENCE } from "./evidence.ts";
import { MASK_MARKER, type Span } from "./marker.ts";
import { NAME_KEY, SECRET_NAME, VALUE_KEY } from "./names.ts";
import type { Unescaped } from "./unescaped.ts";

const NAME = new RegExp(String.raw`${SECRET_NAME}(?![a-z\d]|[_-][a-z\d])`, "gi");
const CONTEXT_CHARS = 100;
const MOST_WRAPPERS = 16;

const SPACE = String.raw`\s{0,200}`;
const KEYED = `["']?(?:${VALUE_KEY})["']?${SPACE}(?:=>|[:=])`;
/** A key of a DynamoDB map, whose members are all part of the secret. */
const MEMBER = String.raw`["']?[\w.-]{1,40}["']?:${SPACE}(?=\{${SPACE}["']?(?:SS?|[NBLM])["']?:)`;

/** Quotes, emphasis and brackets around a name, and a remark such as `Password (prod)`. */
const NAME_END = sticky(
  /(?:["'`*_+\]]|\{(?:\*|color)\}|<\/(?:b|strong|code)>){0,6}(?: \([\w ]{1,20}\))?[ \t]{0,40}/,
);
/** A type may come between, as in `password: str = "…"`. */
const SEPARATOR = sticky(/: ?[a-z][\w[\]| ]{0,30} = |=>|:=|=(?![=~])|:(?!:)|：/);
const CELL_BORDER = sticky(/\|{1,2}|<\/t[dh]>\s{0,40}<td>/);
const TAG_END = sticky(/(?: {0,3}[\w:]{1,30}="[^"\n]{0,60}"){0,4}>\s{0,200}/);
/** As in `<property name="password">`, or a part of a multipart form. */
const NAMED_TAG_END = sticky(/">|"\r?\n\r?\n/);
const WEAK_SEPARATOR = sticky(/(?:is|was|to)(?: now)?:? |->|[-–→] |[,(]/);
/** From a pair's name to its value, past a few other fields of the same object. */
const TO_PAIRED_VALUE = sticky(
  String.raw`["']?(?:</\w{1,20}>)?,?${SPACE}(?:["']?(?!${NAME_KEY})\w{1,20}["']? ?[:=] ?(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.-]{1,40}),?${SPACE}){0,3}?(?:${KEYED}|<(?:${VALUE_KEY})>)`,
);
const AFTER_NAME_KEY = new RegExp(
  String.raw`(?:${NAME_KEY})["']?\s{0,9}(?:=>|[:=>])\s{0,9}["']?[\w./-]*$`,
  "i",
);
/** A pair whose value comes first. */
const VALUE_BEFORE_NAME = new RegExp(
  String.raw`\bvalue["']? ?[:=] ?(?=(["'])(?:(?!\1)[^\n]){1,${LONGEST_EVIDENCE}}\1,?${SPACE}["']?(?:${NAME_KEY})["']? ?[:=] ?["'][\w./-]{0,80}?(${SECRET_NAME})["'])`,
  "gi",
);

/** The end of emphasis that took in the separator, as in `**Password:** …`. */
const LABEL_END = sticky(/(?:\*{1,3}|_{1,2}|\+)(?=\s)|\{(?:\*|color)\}|<\/(?:b|strong)>/);
const EMPHASIS_START = /(?:[*_+}]|<b>|<strong>)[\w -]{0,200}$/;
const HEADING_START = /(?:^|\W)(?:#{1,6} |h\d\. |\*{1,2})[\w -]{0,200}$/;
const FLAG_START = /(?:^|\s)--[\w-]*$/;
const BLANKS = sticky(/[ \t\u00a0]{1,200}/);
const LINE_BREAK = sticky(/\r?\n\s{0,200}/);
const WRAPPER = sticky(
  [
    String.raw`(?:\[\d{0,4}\]\w{1,12}\{|\[(?=[\s"'[{]|[bu]["']|(?:basic |bearer )?[^\s\]]{1,512}\](?:[\s\]}",]|$))|\((?=\s|b?["'[{]))${SPACE}`, // a list
    String.raw`\{${SPACE}(?:["']?\w{1,12}["']?: ?(?:"\w{1,20}"|true|false),${SPACE}){0,2}${KEYED}${SPACE}`, // {"S": …}
    String.raw`(?:Some|Optional|Secret\w{0,8}|String|bytes|bytearray)[([](?=b?["'[{]|\w{1,20}\(["'])`,
    String.raw`\{${SPACE}${MEMBER}`,
    String.raw`string\(\d{1,5}\) (?=")`, // PHP's var_dump
    `(?:[bur]|br)(?=["'])`,
    String.raw`\{\{(?=[^\s{}.:]{0,99}\d[^\s{}]{0,99}\}\})`, // Jira's code, and no template's variable
    String.raw`${SPACE}(?:<!\[CDATA\[|<(?:${VALUE_KEY}|string|code)>)`,
    String.raw`(?:[|>][+-]?(?=\r?\n)|\r?\n[ \t]{0,80}(?:- (?![\w-]{1,80}:)|value:))${SPACE}`, // YAML
    String.raw`${SPACE}\x60{3}\w{0,20}\r?\n`, // a fenced block
  ].join("|"),
);
const QUOTE = sticky(/"""|'''|""(?=\w)|["'`“‘]|\*{1,2}(?=[^\s*]{1,200}\*{1,2}(?:[\s.,"]|$))/);
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’" };
/** In `input("Password: ")`, the quote after the name ends a string. */
const AFTER_A_STRING = sticky(/[)}\],;]{1,9}(?:[\s"']|$)|\s{1,9}[+%.]\s|\+\w{1,40}[+);]|\r?\n|$/);
const NEXT_ITEM = sticky(
  `${SPACE}}?,${SPACE}(?:${MEMBER})?(?:{${SPACE}${KEYED}${SPACE})?[bu]?(?=["'])`,
);
const NEXT_FIELD = sticky(/[a-z_][a-z_.-]{1,30}(?:=[^\s=]|:\S)/);
const SCHEME = sticky(
  /(?:basic|bearer|token|digest|negotiate|ntlm|api-?key|oauth|bot|AWS4-[\w-]{1,20}) +|[a-z-]{2,16} (?=[\w+/=.~-]{0,64}\d[\w+/=.~-]{12})/,
);
const PARAMETER = sticky(/[\w.-]{1,80}=/);
const MASK = sticky(MASK_MARKER.source);
const NO_BARE_VALUE = sticky(
  /[{[(](?:[\s"'{]|\w{1,40}[:=])|[&;,]\w{1,40}=|<\/|<[a-z][^<>\n]{0,200}>|\([a-z ]{1,60}\)/,
);
const ELEMENT_TEXT = sticky(/[^<\n]{1,512}(?=<\/)/);
const PASSPHRASE = sticky(/[a-z]{2,20}(?: [a-z]{2,20}){1,9}(?=\r?\n|$)/);

/** Punctuation ends a bare value only where a new field, or nothing, follows it. */
const BARE_END =
  /\s|["'`](?![a-zA-Z\d])|<(?:\/|br\b)|\]\]>|[,;](?=[\s"'{]|$)|[,;&](?=[A-Za-z_][A-Za-z_.[\]-]{1,40}\d?[=:])/g;
const QUERY_VALUE_END = new RegExp(String.raw`${BARE_END.source}|&(?=[\w.-]{1,40}=)`, "g");
const LINE_END = /[\r\n]|["'](?![\w=])(?<!=.)/g;

type Bounds = Pick<Span, "start" | "end">;

/** Positions are those of the unescaped text. */
export function findNamedValues(source: Unescaped): Span[] {
  const { text } = source;
  if (text.search(NAME) < 0) return [];
  const spans: Span[] = [];
  let readUpTo = 0;
  for (const { 0: name, index } of text.matchAll(NAME)) {
    if (index < readUpTo) continue;
    for (const span of new ValueReader(source, name, index).read()) {
      spans.push(span);
      readUpTo = span.end;
    }
  }
  for (const { 0: key, 2: name = "", index } of text.matchAll(VALUE_BEFORE_NAME)) {
    spans.push(...new ValueReader(source, name, index).valuesAt(index + key.length, "quoted"));
  }
  return spans;
}

/** Reads on from one name. */
class ValueReader {
  readonly #source: Unescaped;
  readonly #text: string;
  readonly #name: string;
  readonly #nameAt: number;
  readonly #before: string;
  #at: number;

  constructor(source: Unescaped, name: string, index: number) {
    this.#source = source;
    this.#text = source.text;
    this.#name = name;
    this.#nameAt = index;
    this.#before = source.text.slice(Math.max(index - CONTEXT_CHARS, 0), index);
    this.#at = index + name.length;
  }

  read(): Span[] {
    if (/\[masked.(?:private-)?$/.test(this.#before)) return [];
    const tie = this.#passSeparator();
    return tie ? this.valuesAt(this.#at, tie) : [];
  }

  valuesAt(index: number, givenTie: Candidate["tie"]): Span[] {
    this.#at = index;
    const { tie, isList } = this.#passWrappers(givenTie);
    const spans: Span[] = [];
    for (let items = 0; items < spans.length + MOST_WRAPPERS; items++) {
      const span = this.#value(tie);
      if (span) spans.push(span);
      if (!isList || !this.#pass(NEXT_ITEM)) break;
    }
    return spans;
  }

  #passSeparator(): Candidate["tie"] | undefined {
    // What the name's own word follows: `<` in `<db_password`, and `:` in an ARN.
    const lead = this.#before.slice(0, this.#before.search(/(?<![\w.-])[\w.-]*$/));
    if (this.#sees(TO_PAIRED_VALUE) && AFTER_NAME_KEY.test(this.#before)) {
      return this.#pass(TO_PAIRED_VALUE)?.endsWith(">") ? "assigned" : "loose";
    }
    if (/<(?:\w+:)?$/.test(lead)) return this.#pass(TAG_END) ? "loose" : undefined;
    if (lead.endsWith("</")) return undefined;
    if (AFTER_NAME_KEY.test(this.#before) && this.#pass(NAMED_TAG_END)) return "loose";
    const closing = this.#pass(NAME_END) ?? "";
    const separator = this.#pass(SEPARATOR);
    if (separator === "=" && !closing.endsWith(" ") && !this.#sees(BLANKS)) return "assigned";
    if (separator === ":" && closing === "" && /[\w/][:/]$/.test(lead)) {
      // Part of an ARN, a URL or a path.
      return this.#sees(BLANKS) ? "hinted" : undefined;
    }
    if (separator) return "loose";
    if (this.#pass(CELL_BORDER)) return "hinted";
    if (closing === " " && FLAG_START.test(this.#before)) {
      return /[-(]/.test(this.#text.charAt(this.#at)) ? undefined : "loose";
    }
    if (this.#sees(LINE_BREAK) && HEADING_START.test(this.#before)) return "hinted";
    if (this.#pass(WEAK_SEPARATOR)) return "hinted";
    // A space is enough after "password", and after a variable, as in `ENV API_TOKEN …`.
    const isLabel = /^pass|_/i.test(this.#name) || this.#before.endsWith("_");
    return isLabel && /^[*_]*\s+$/.test(closing) ? "hinted" : undefined;
  }

  #passWrappers(givenTie: Candidate["tie"]): { tie: Candidate["tie"]; isList: boolean } {
    let [tie, isList] = [givenTie, false];
    if (this.#sees(LABEL_END) && EMPHASIS_START.test(this.#before)) this.#pass(LABEL_END);
    for (let count = 0; count < MOST_WRAPPERS; count++) {
      this.#pass(BLANKS);
      if (this.#sees(MASK)) break;
      const wrapper = this.#pass(WRAPPER);
      if (wrapper) isList ||= /^[[(]|^\{\s*["']?M\b/.test(wrapper);
      else if (!this.#pass(LINE_BREAK)) break;
      else if (!this.#sees(QUOTE)) tie = "hinted";
    }
    return { tie, isList };
  }

  #value(tie: Candidate["tie"]): Span | undefined {
    const quoteAt = this.#at;
    const quote = this.#pass(QUOTE);
    const isNameQuoted = /["']/.test(this.#text.charAt(this.#nameAt + this.#name.length));
    if (quote && !isNameQuoted && this.#sees(AFTER_A_STRING)) return undefined;
    const isAuthorization = /^authorization/i.test(this.#name);
    const scheme = isAuthorization ? this.#pass(SCHEME) : undefined;
    const bounds = quote ? this.#quoted(quote, quoteAt) : this.#bare(tie, scheme);
    if (!bounds) return undefined;
    const { start, end } = bounds;
    const value = this.#text.slice(start, end);
    const [after = ""] = this.#text.slice(end, end + CONTEXT_CHARS).split(/[\r\n]|["'][,}]/, 1);
    const strongTie = quote && tie !== "hinted" ? "quoted" : tie;
    const before = this.#before;
    if (!isSecret({ name: this.#name, value, tie: strongTie, before, after })) return undefined;
    return { start, end, kind: isAuthorization ? "token" : "secret" };
  }

  /** A value that was cut short ends with its line. */
  #quoted(quote: string, quoteAt: number): Bounds {
    const [text, start] = [this.#text, this.#at];
    const opening = this.#source.spelling(quoteAt);
    const closing = CLOSING_QUOTES[quote] ?? quote;
    let end = start;
    for (; end < text.length; end++) {
      if (text[end] === "\n" && quote.length < 3 && this.#source.spelling(end) === "\n") break;
      if (!text.startsWith(closing, end)) continue;
      if (closing === "'" && /^'?[a-z\d]/i.test(text.slice(end + 1, end + 3))) continue;
      if (closing !== quote || closes(opening, this.#source.spelling(end))) break;
    }
    this.#at = end + closing.length;
    return { start, end };
  }

  #bare(tie: Candidate["tie"], scheme = ""): Bounds | undefined {
    const [text, start] = [this.#text, this.#at];
    const isHeader = /^(?:digest|oauth|AWS4)/i.test(scheme) || /^cookie/i.test(this.#name);
    if (isHeader && this.#sees(PARAMETER)) return { start, end: this.#seek(LINE_END) };
    // An empty value, or an object whose fields have names of their own.
    const isSpaced = /\s/.test(text.charAt(start - 1));
    if (isSpaced && (tie === "hinted" || this.#isTight()) && this.#sees(NEXT_FIELD))
      return undefined;
    if (this.#sees(NO_BARE_VALUE) && !this.#sees(MASK)) return undefined;
    const stop = this.#seek(/[?&][\w.-]*$/.test(this.#before) ? QUERY_VALUE_END : BARE_END);
    // An element's text, or a passphrase that fills its line, may have spaces in it.
    const phrase = />\s*$/.test(text.slice(this.#nameAt, start)) ? ELEMENT_TEXT : PASSPHRASE;
    const maySpread = tie === "loose" && !FLAG_START.test(this.#before);
    const length = maySpread ? this.#sees(phrase)?.[0].length : undefined;
    const end = Math.max(
      start + lengthWithoutClosers(text.slice(start, stop)),
      start + (length ?? 0),
    );
    this.#at = end;
    return { start, end };
  }

  /** Whether the separator touches the name, as in Go's `{Password: User:bo}` and `password= a=b`. */
  #isTight(): boolean {
    return this.#text[this.#at - 2] === "=" || /\{(?:\w+:\S* )*\w*$/.test(this.#before);
  }

  /** A `%20` is part of a value, unless the name's separator is encoded in that way too. */
  #seek(end: RegExp): number {
    const gap = this.#source.spelling(this.#nameAt + this.#name.length, this.#at);
    const isEncoded = gap.includes("%");
    end.lastIndex = this.#at;
    for (let match = end.exec(this.#text); match; match = end.exec(this.#text)) {
      if (isEncoded || !this.#source.spelling(match.index).startsWith("%")) return match.index;
    }
    return this.#text.length;
  }

  #sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#text);
  }

  #pass(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const passed = pattern.exec(this.#text)?.[0];
    this.#at += passed?.length ?? 0;
    return passed;
  }
}

/** A quote closes a string at its own depth of escaping, also after an escaped backslash. */
function closes(opening: string, quote: string): boolean {
  if (quote === opening || quote.length < opening.length) return true;
  return /^\\+.$/.test(quote) && quote.length % (2 * opening.length) === opening.length;
}

/** Leaves out the brackets that the value did not open, and a sentence's full stop. */
function lengthWithoutClosers(value: string): number {
  let unopened = value.split(/[)\]}]/).length - value.split(/[([{]/).length;
  let length = value.length - (/[^.]\.$/.test(value) ? 1 : 0);
  while (unopened-- > 0 && /[)\]}]/.test(value.charAt(length - 1))) length--;
  return length;
}

function sticky(pattern: RegExp | string): RegExp {
  return new RegExp(pattern, "iy");
}
