import { isRecord } from "../text/json.ts";
import { findArgumentPasswords } from "./command-passwords.ts";
import { stripEscapes } from "./escapes.ts";
import { type Candidate, isSecret } from "./evidence.ts";
import { findKeyLines, keyLinesIn } from "./key-lines.ts";
import { finishMasks, type MaskKind, type MaskNumbers, maskFor, type Span } from "./marker.ts";
import { nameOfField, secretNameIn } from "./names.ts";
import { Secrets } from "./secrets.ts";
import { findSecrets } from "./shapes.ts";

interface RedactorOptions {
  /** Without it, only configured credentials are masked. */
  byShape: boolean;
  /** With it, masks can be counted, and need `finishMasks` before anyone sees them. */
  numbers?: MaskNumbers;
}

/** Python's repr of a value, or JSON, around the value itself: `b'…'`, `["…"]`, `SecretStr('…')`. */
const REPR = /^(?:\w{0,20}[[(]){0,4}[bu]?(["'])(.*)\1[\])]{0,4}\s*$/s;
const EMPTY_CONTAINER = /^(?:\[\]|\{\}|\(\))$/;
const NO_LINES: ReadonlySet<string> = new Set();

/** Masks the secrets in text and in data. */
export class Redactor {
  readonly #secrets: Secrets;
  readonly #byShape: boolean;
  readonly #numbers: MaskNumbers | undefined;

  constructor(secrets: Secrets, { byShape, numbers }: RedactorOptions) {
    this.#secrets = secrets;
    this.#byShape = byShape;
    this.#numbers = numbers;
  }

  text(text: string): string {
    return this.data(text);
  }

  /** A copy of JSON data with every string cleaned. `name` is what the data itself is called. */
  data<Data>(data: Data, name = ""): Data {
    const keyLines = this.#byShape ? keyLinesIn(stringsByField(data)) : NO_LINES;
    // Strings become strings and all else keeps its shape, so the type still holds.
    return this.#value(data, name, keyLines) as Data;
  }

  #value(value: unknown, name: string, keyLines: ReadonlySet<string>): unknown {
    if (typeof value === "string") return this.#string(value, name, "quoted", keyLines);
    if (typeof value === "number") return this.#number(value, name);
    if (Array.isArray(value)) {
      return this.#withoutCommandPasswords(value).map((item, index) => {
        // Headers often come as a list of a name and its value.
        const previous = value[index - 1];
        const isPair = typeof item === "string" && isShortName(previous) && !secretNameIn(name);
        if (!isPair) return this.#value(item, name, keyLines);
        const isAfterFlag = previous.startsWith("--") && !item.startsWith("-");
        return this.#string(item, previous, isAfterFlag ? "loose" : "hinted", keyLines);
      });
    }
    if (!isPlainRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [
        /^[a-z_]{1,24}$/.test(key) ? this.#withoutCredentials(key) : this.#clean(key, keyLines),
        this.#value(field, nameOfField(value, key, name), keyLines),
      ]),
    );
  }

  /** A list that starts with a program's name may be its command line. */
  #withoutCommandPasswords(items: unknown[]): unknown[] {
    if (!this.#byShape || !items.every((item) => typeof item === "string")) return items;
    if (!/^\S+$/.test(items[0] ?? "")) return items;
    const command = items.map((item) => this.#withoutCredentials(item));
    const spans = findArgumentPasswords(command);
    return command.map((item, index) => this.#withMasks(item, spans[index] ?? []));
  }

  #string(text: string, field: string, tie: Candidate["tie"], lines: ReadonlySet<string>): string {
    const name = this.#byShape ? secretNameIn(field) : undefined;
    if (name === undefined || EMPTY_CONTAINER.test(text)) return this.#clean(text, lines);
    const known = this.#withoutCredentials(text);
    const whole = REPR.exec(known)?.[2] ?? known;
    const value = /^authorization/i.test(name) ? whole.replace(/^(?:basic|bearer) /i, "") : whole;
    const before = field.slice(0, field.lastIndexOf(name));
    return isSecret({ name, value, tie, before })
      ? this.#mask("secret", value)
      : this.#clean(text, lines);
  }

  /** Only data of no fixed type has a number as a password. */
  #number(value: number, field: string): number | string {
    const isPin = this.#byShape && value >= 1000 && /pass(?:word|wd|code)$/i.test(field);
    return isPin ? this.#mask("secret", String(value)) : value;
  }

  #clean(given: string, keyLines: ReadonlySet<string>): string {
    const text = this.#withoutCredentials(given);
    if (!this.#byShape) return text;
    return this.#withMasks(text, [...findSecrets(text), ...findKeyLines(text, keyLines)]);
  }

  #withMasks(text: string, spans: Span[]): string {
    let [masked, end] = ["", 0];
    for (const span of merged(spans)) {
      const value = span.value ?? text.slice(span.start, span.end);
      masked += text.slice(end, span.start) + this.#mask(span.kind, value);
      end = span.end;
    }
    return masked + text.slice(end);
  }

  #withoutCredentials(given: string): string {
    // Escapes go first: one in the middle of a secret would hide it.
    const text = stripEscapes(this.#numbers ? given : finishMasks(given).data);
    return this.#secrets.replaceIn(text, (secret) => this.#mask("credential", secret));
  }

  #mask(kind: MaskKind, value: string): string {
    return this.#numbers?.maskFor(kind, value) ?? maskFor(kind);
  }
}

function isPlainRecord(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Date || value instanceof Uint8Array);
}

function isShortName(value: unknown): value is string {
  return typeof value === "string" && /^[\w.-]{1,60}$/.test(value);
}

/** Spans that overlap become one, of the kind of the outermost. */
function merged(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else kept.push(span);
  }
  return kept;
}

/** The strings of data, with those of one field together: the messages of events, in order. */
function stringsByField(data: unknown): string[] {
  if (typeof data === "string") return [data];
  const fields = new Map<string, string[]>();
  const visit = (value: unknown, field: string): void => {
    if (typeof value === "string") {
      const strings = fields.get(field) ?? [];
      if (strings.push(value) === 1) fields.set(field, strings);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, field);
    } else if (isPlainRecord(value)) {
      for (const key in value) if (!key.endsWith("cursor")) visit(value[key], key);
    }
  };
  visit(data, "");
  return [...fields.values()].flat();
}

/** Masks well-known shapes of secret, for code that runs outside a tool and has no `context.mask`. */
export function maskByShape<Data>(data: Data, name?: string): Data {
  return new Redactor(new Secrets(), { byShape: true }).data(data, name);
}
