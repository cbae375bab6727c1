import { isDeepStrictEqual } from "node:util";
import { FaultlineError } from "@faultline-mcp/core";
import type * as parsers from "./parsers.ts";

/** Values as they were written, so `1.10` stays `1.10`. A single value is a list of one. */
export type Properties = Map<string, string[]>;

/** Values to write. An empty list removes its key, and `undefined` leaves it alone. */
export type PropertyChanges = Record<string, string | string[] | undefined>;

type Parsers = typeof parsers;

interface SplitNote {
  properties: Properties;
  /** The YAML between the fences. */
  source: string;
  body: string;
}

const OPENING_FENCE = /^---[ \t]*(?:\w+[ \t]*)?\n/;
const CLOSING_FENCE = /\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const PAIR = /^(\w[\w -]*|"\w[\w -]*" *|'\w[\w -]*' *):\s*(\S.*)?$/;
/** `#12` in a title and `#sql` among tags are text, and no comments. */
const HASH_IS_TEXT = ["topic", "title", "tags"];
const ITEM = /^\s*-\s+(\S.*)?$/;
/** A block of such lines is read one by one, since YAML would join unevenly indented items. */
const PLAIN_LINE = /^(?:\w+: +| *- +)(?:\w[\w ./-]*|"[\w ./<>=-]*")$|^\w+:$|^$/;
/** A key's line with the indented lines and items below it, and any blanks or comments among them. */
const ENTRY = /^(["']?)(\w[\w -]*)\1 {0,8}:.*(?:(?:\n(?:#.*)?)*\n(?:[ \t\]]|- ).*)*\n/gm;

/** Splits a note into properties and body. A block in another language, `---js` say, is dropped. */
export async function readFrontMatter(text: string): Promise<SplitNote> {
  const without: SplitNote = { properties: new Map(), source: "", body: text };
  const note = text.trimStart();
  // gray-matter would take a whole note for front matter when its first line is a rule.
  if (!OPENING_FENCE.test(note) || !CLOSING_FENCE.test(note)) return without;
  const parsers = await import("./parsers.ts");
  const language = parsers.matter.language(note).name || "yaml";
  const isYaml = /^ya?ml$/i.test(language);
  const ignore = (): object => ({});
  const { data, matter, content } = parsers.matter(note.replace(CLOSING_FENCE, "\n---\n"), {
    // Without its line end, the closing fence would also match `-----` or `--- a/file`.
    delimiters: ["---", "---\n"],
    engines: {
      javascript: ignore,
      [language]: isYaml
        ? (yaml: string) => ({ properties: readProperties(parsers, yaml) })
        : ignore,
    },
  });
  if (!isYaml) return { ...without, body: content };
  const properties: Properties = data.properties ?? new Map();
  // Prose between two horizontal rules is part of the note.
  if (properties.size === 0 && matter.trim() !== "") return without;
  return { properties, source: `${matter}\n`.replace(/^.*\n/, ""), body: content };
}

function readProperties(parsers: Parsers, source: string): Properties {
  const lines = source.split("\n");
  const isPlain = lines.every((line) => PLAIN_LINE.test(line));
  return (isPlain ? undefined : readYaml(parsers, `${source}\n`)) ?? readLines(lines);
}

function readYaml(parsers: Parsers, source: string): Properties | undefined {
  const { isMap, isScalar, isSeq, parseDocument } = parsers;
  const { errors, contents } = parseDocument(source, { schema: "failsafe" });
  if (errors.length > 0 || !isMap(contents)) return undefined;
  const properties: Properties = new Map();
  for (const { key, value } of contents.items) {
    const name = normalKey(String(key));
    const values = (isSeq(value) ? value.items : [value]).filter((item) => isScalar(item));
    // In an unquoted title or tag, a `#` was meant as text and not as a comment.
    const isCut = values.some(({ type, comment }) => type === "PLAIN" && comment !== undefined);
    const asWritten = ["topic", "title"].includes(name) && isCut;
    const isHashTags = name === "tags" && isCut && values.some((item) => item.value === "");
    const written = asWritten || isHashTags ? readLines(source.split("\n")).get(name) : undefined;
    properties.set(name, written ?? values.map((item) => String(item.value)));
  }
  return properties;
}

/** Reads `key: value` and `- item` lines, for blocks that are not valid YAML: `library: @aws/s3`. */
function readLines(lines: readonly string[]): Properties {
  const properties: Properties = new Map();
  let name = "";
  let values: string[] = [];
  for (const line of lines) {
    const [, key, value] = PAIR.exec(line) ?? [];
    if (key !== undefined) {
      values = [];
      name = normalKey(unquote(key.trim()));
      properties.set(name, values);
    }
    const written = (value ?? ITEM.exec(line)?.[1])?.trim() ?? "";
    const hasNoComment = HASH_IS_TEXT.includes(name) || unquote(written) !== written;
    const text = hasNoComment ? written : written.split(" # ", 1)[0]?.trim();
    if (text) values.push(unquote(text));
    // A long value goes on in indented lines, perhaps after a `>` or `|`.
    else if (values.length === 1 && /^\s+[^\s#]/.test(line))
      values[0] = `${values[0]?.replace(/^[>|][+-]?$/, "")} ${line.trim()}`.trim();
  }
  return properties;
}

export function unquote(text: string): string {
  return text.replace(/^(["'])(.*)\1$/, "$2");
}

/** `Versions Affected`, `versionsAffected` and `versions_affected` are one key. */
function normalKey(key: string): string {
  return key.toLowerCase().replace(/[ _-]/g, "");
}

export async function writeFrontMatter(properties: PropertyChanges): Promise<string> {
  return reviseFrontMatter("", properties);
}

/** Changes some keys in place. Other lines stay as written, even in a block that is not valid YAML. */
export async function reviseFrontMatter(source: string, changes: PropertyChanges): Promise<string> {
  const parsers = await import("./parsers.ts");
  const expected = readProperties(parsers, source);
  let revised = source;
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined) continue;
    const name = normalKey(key);
    const values = [value].flat();
    if (isDeepStrictEqual(expected.get(name) ?? [], values)) continue;
    const entry = values.length > 0 ? parsers.stringify({ [key]: value }, { lineWidth: 0 }) : "";
    revised = expected.has(name)
      ? revised.replace(ENTRY, (older, _quote, olderKey: string) =>
          normalKey(olderKey) === name ? withComments(parsers, name, older, entry) : older,
        )
      : revised + entry;
    expected.set(name, values);
  }
  const actual = readProperties(parsers, revised);
  const readsBack = [...expected].every(
    ([key, values]) => `${actual.get(key) ?? ""}` === `${values}`,
  );
  if (source !== "" && !readsBack) {
    throw new FaultlineError(
      "invalid_input",
      "The note's front matter has a layout that cannot be changed safely. Nothing was written. Edit the file.",
    );
  }
  return `---\n${revised}---\n`;
}

/** A new entry with the comments of the one that it replaces. */
function withComments({ Lexer }: Parsers, name: string, older: string, entry: string): string {
  const hashIsText = HASH_IS_TEXT.includes(name);
  const comments = [...new Lexer().lex(older)].filter((token) =>
    token.startsWith(hashIsText ? "# " : "#"),
  );
  return hashIsText || comments.length !== 1
    ? [...comments, entry].join("\n")
    : `${entry.trimEnd()} ${comments[0]}\n`;
}
