import { findCommandPasswords } from "./command-passwords.ts";
import type { MaskKind, Span } from "./marker.ts";
import { findNamedValues } from "./named-values.ts";
import { findColumnValues } from "./table-columns.ts";
import { Unescaped } from "./unescaped.ts";
import { findUrlPasswords } from "./url-passwords.ts";

const KEYS = anyOf(
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}/,
  /xox[abeprs]-[A-Za-z0-9-]{10,}/, // Slack
  /sk-(?:ant|proj|svcacct|admin|or|lf)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}/, // model vendors, Langfuse
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}/, // Stripe
  /lsv2_(?:pt|sk)_\w{20,}|ls__[a-f0-9]{32}/, // LangSmith
  /AT[AC]TT[\w=-]{20,}/, // Atlassian
  /AIza[\w-]{35}|ya29\.[\w-]{20,}/, // Google
  /(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|SG\.[\w-]{20,}\.[\w-]{20,}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Token
);

const KEY = new RegExp(String.raw`(?<![\w-])(?:${KEYS})`, "g");

// A key that was cut ends with its last line of Base64, so that the words after it are kept.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,16384}-----END [A-Z ]{0,40}-----|(?:\s{0,16}[A-Za-z0-9+/=]{20,}){1,256})/g;

/** Tokens that are known by what comes before them, which the first group matches. */
const TOKEN =
  /([?&](?:X-Amz-Signature|X-Goog-Signature|sig)=|hooks\.slack\.com\/services\/|\bbearer +(?=[\w.~+/-]{20})(?=[a-z._~+/-]{0,64}\d))[\w.~%/+=-]{16,}/gi;

/** Go's MySQL driver takes `user:password@tcp(host)/db`, with no scheme. */
const DSN_PASSWORD = /((?<![\w.-])[\w.-]{1,60}:)(?!%[sv]@|\$\{)[^\s"':]{1,200}(?=@(?:tcp|unix)\()/g;

/** The secrets that a shape or a name gives away. Ids, ARNs and hashes have neither. */
export function findSecrets(original: string): Span[] {
  const source = new Unescaped(original);
  const { text } = source;
  const spans = [
    ...matchesOf(PRIVATE_KEY, "private-key", text),
    ...matchesOf(KEY, "key", text),
    ...matchesOf(TOKEN, "token", text),
    ...findUrlPasswords(text),
    ...findNamedValues(source),
    ...findColumnValues(text),
    ...findCommandPasswords(text),
    ...(text.includes("@") ? matchesOf(DSN_PASSWORD, "password", text) : []),
  ].map(({ start, end, kind }) => ({
    start: source.sourceIndex(start),
    end: source.sourceIndex(end),
    kind,
    value: text.slice(start, end),
  }));
  // Unescaping may put a space or a quote in a URL's password, which then seems to end there.
  return text === original ? spans : [...spans, ...findUrlPasswords(original)];
}

function matchesOf(pattern: RegExp, kind: MaskKind, text: string): Span[] {
  if (text.search(pattern) < 0) return [];
  return Array.from(text.matchAll(pattern), ({ 0: whole, 1: before = "", index }) => ({
    start: index + before.length,
    end: index + whole.length,
    kind,
  }));
}

function anyOf(...patterns: RegExp[]): string {
  return patterns.map(({ source }) => source).join("|");
}
