import { codeSpan, isRecord } from "@faultline-mcp/core/internal";
import { type AdfNode, attribute, toNode } from "./adf-node.ts";
import { link } from "./pieces.ts";

type Mark = (text: string, mark: AdfNode) => string;

const lookOnly: Mark = (text) => text;

/** From the innermost to the outermost. */
export const MARKS: Readonly<Record<string, Mark>> = {
  code: codeSpan,
  subsup: (text, mark) => (attribute(mark, "type") === "sup" ? `^${text}` : text),
  em: (text) => around(text, "*"),
  strong: (text) => around(text, "**"),
  strike: (text) => around(text, "~~"),
  link: (text, mark) => (attribute(mark, "href") ? link(text, attribute(mark, "href")) : text),
  alignment: lookOnly,
  annotation: lookOnly,
  backgroundColor: lookOnly,
  border: lookOnly,
  breakout: lookOnly,
  dataConsumer: lookOnly,
  fontSize: lookOnly,
  fragment: lookOnly,
  indentation: lookOnly,
  textColor: lookOnly,
  underline: lookOnly,
};

/** Nodes within a line. Text is never escaped: `__init__` and `x[0]` must stay searchable. */
export const INLINE_NODES = new Map<string, (node: AdfNode) => string>([
  ["text", ({ text }) => text],
  ["hardBreak", () => "\n"],
  ["mention", (node) => `@${attribute(node, "text", "id").replace(/^@/, "")}`],
  ["emoji", (node) => attribute(node, "text", "shortName")],
  ["date", (node) => day(attribute(node, "timestamp"))],
  ["status", (node) => `[${attribute(node, "text")}]`],
  ["placeholder", (node) => labelled("placeholder", attribute(node, "text"))],
  ["inlineCard", card],
  ["mediaInline", media],
  ["inlineExtension", macro],
]);

export function inlineText(node: AdfNode): string {
  return withMarks((INLINE_NODES.get(node.type) ?? unknownText)(node), node);
}

export function withMarks(text: string, node: AdfNode): string {
  if (node.marks.length === 0 || text.trim() === "") return text;
  const marks = new Map(node.marks.map(toNode).map((mark) => [mark.type, mark]));
  return Object.entries(MARKS).reduce((marked, [type, apply]) => {
    const mark = marks.get(type);
    return mark ? apply(marked, mark) : marked;
  }, text);
}

export function card(node: AdfNode): string {
  const { data, datasource } = node.attrs;
  const details = toNode({ attrs: data });
  const url = attribute(node, "url") || attribute(details, "url", "@id");
  const query = toNode({ attrs: isRecord(datasource) && datasource.parameters });
  const name = attribute(details, "name");
  return url ? link(name, url) : labelled("card", name || attribute(query, "jql"));
}

export function media(node: AdfNode): string {
  const url = attribute(node, "url");
  const name = attribute(node, "alt");
  return url ? `![${name}](${url})` : labelled("attachment", name);
}

export function macro(node: AdfNode): string {
  return labelled("macro", attribute(node, "text", "extensionKey"));
}

export function labelled(kind: string, name: string): string {
  return name ? `[${kind}: ${name}]` : `[${kind}]`;
}

/** What a node of a newer schema is likely to hold. */
function unknownText(node: AdfNode): string {
  const held = ["title", "text", "alt", "url", "href"].map((name) => attribute(node, name));
  return [node.text, ...held].filter(Boolean).join(" ");
}

function day(timestamp: string): string {
  const date = new Date(Number(timestamp || Number.NaN));
  return Number.isNaN(date.getTime()) ? timestamp : date.toISOString().replace(/T.*/, "");
}

/** Emphasis must touch its words, so the spaces at either end stay outside. */
function around(text: string, sign: string): string {
  const start = text.length - text.trimStart().length;
  const end = text.trimEnd().length;
  return text.slice(0, start) + sign + text.slice(start, end) + sign + text.slice(end);
}
