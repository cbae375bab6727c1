/** Values as they were written, so `1.10` stays `1.10`. A single value is a list of one. */
export type Properties = Map<string, string[]>;

const BLOCK = /^\s*---[ \t]*(?:(\w+)[ \t]*)?\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const PAIR = /^([\w][\w -]*):\s*(\S.*)?$/;
const ITEM = /^\s*-\s+(\S.*)?$/;
/** A line that YAML and `readLines` read alike. */
const PLAIN_LINE = /^(?:\w+: +| *- +)(?:\w[\w ./-]*|"[\w ./<>=-]*")$|^\w+:$|^$/;

/** Splits a note into properties and body. A block in another language, `---js` say, is dropped. */
export async function readFrontMatter(
  text: string,
): Promise<{ properties: Properties; body: string }> {
  const [block, language = "", source = ""] = BLOCK.exec(text) ?? [];
  if (block === undefined) return { properties: new Map(), body: text };
  const body = text.slice(block.length);
  if (!/^(?:ya?ml)?$/i.test(language)) return { properties: new Map(), body };

  const lines = source.split("\n");
  const isPlain = lines.every((line) => PLAIN_LINE.test(line));
  const properties = (isPlain ? undefined : await readYaml(source)) ?? readLines(lines);
  // Prose between two horizontal rules is part of the note.
  return { properties, body: properties.size === 0 && source.trim() !== "" ? text : body };
}

async function readYaml(source: string): Promise<Properties | undefined> {
  const { isMap, isScalar, isSeq, parseDocument } = await import("./yaml.ts");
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
  let values: string[] = [];
  for (const line of lines) {
    const [, key, value] = PAIR.exec(line) ?? [];
    if (key !== undefined) {
      values = [];
      properties.set(normalKey(key), values);
    }
    const text = (value ?? ITEM.exec(line)?.[1])?.trim();
    if (text) values.push(unquote(text));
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

export async function writeFrontMatter(
  properties: Record<string, string | string[] | undefined>,
): Promise<string> {
  const { stringify } = await import("./yaml.ts");
  return `---\n${stringify(properties, { lineWidth: 0 })}---\n`;
}
