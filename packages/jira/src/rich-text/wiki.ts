import { isTraceLine } from "@faultline-mcp/clues";
import { codeSpan } from "@faultline-mcp/core/internal";
import { codeBlock, joinPieces, link, type Piece, prose, tableRow, tableRule } from "./pieces.ts";

/** Wiki markup, which Data Center uses, as Markdown. What is in doubt stays as it was written. */
export function wikiToMarkdown(markup: string): string {
  const opening = /(?<![\\{$])\{(code|noformat)(?::([^{}\n]{0,300}))?\}/gi;
  const between = new WikiProse();
  const pieces: Piece[] = [];
  let position = 0;
  for (let open = opening.exec(markup); open; open = opening.exec(markup)) {
    const [, name = "", parameters = ""] = open;
    const closing = new RegExp(`\\{${name}\\}`, "gi");
    closing.lastIndex = opening.lastIndex;
    const close = closing.exec(markup);
    const body = markup.slice(opening.lastIndex, close?.index);
    pieces.push(
      ...prose(between.convert(markup.slice(position, open.index))),
      ...codeMacro(body, parameters.split("|")),
    );
    position = close ? closing.lastIndex : markup.length;
    opening.lastIndex = position;
  }
  return joinPieces([...pieces, ...prose(between.convert(markup.slice(position)))]);
}

function codeMacro(body: string, parameters: string[]): Piece[] {
  const named = (name: string): string | undefined =>
    parameters.find((parameter) => parameter.startsWith(`${name}=`))?.slice(name.length + 1);
  const language = named("language") ?? parameters.find((parameter) => !parameter.includes("="));
  // The line breaks beside the tags belong to the tags.
  const text = body.replace(/^\r?\n/, "").replace(/\r?\n$/, "");
  return [...prose(named("title") ?? ""), codeBlock(text, language)];
}

/** An indented line, a log line or a shell prompt, pasted without a code block. */
const PASTED_OUTPUT =
  /^(?:\t| {2,}(?![ *#-])|\$ |\[?\d{2,4}[-/]\d\d[-/]\d\d[ T]\d\d:|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b)/;
const CONTAINER = /(?<![$\\{])\{(?:quote|panel)(?::([^{}\n]{0,300}))?\}/;
const HEADING = /^ ?h([1-6])\. +/;
const LIST_ITEM = /^ {0,3}([*#]{1,6}) +(?=\S)/;

/** Converts what lies between code blocks. A quote or a list may go on after one. */
class WikiProse {
  #isQuoted = false;
  /** The number of the latest item at each level of the open list. */
  #counts: number[] = [];

  convert(text: string): string {
    const parts = text.split(CONTAINER);
    const converted: string[] = [];
    for (let index = 0; index < parts.length; index += 2) {
      if (index > 0) this.#isQuoted = !this.#isQuoted;
      const title = /(?:^|\|)title=([^|]+)/.exec(parts[index - 1] ?? "")?.[1];
      const lines = withoutBlankEnds((parts[index] ?? "").split(/\r\n?|\n/));
      const body = [...(title ? [`**${title}**`] : []), ...lines.map((line) => this.#line(line))];
      converted.push(body.map((line) => this.#quoted(line)).join("\n"));
    }
    return converted.filter(Boolean).join("\n\n");
  }

  #quoted(line: string): string {
    return this.#isQuoted ? `> ${line}` : line;
  }

  #line(line: string): string {
    const item = this.#listItem(line);
    if (item !== undefined) return item;
    this.#counts = [];
    if (PASTED_OUTPUT.test(line) || isTraceLine(line)) return line;
    const text = wikiInline(line);
    if (text.startsWith("||")) return tableHead(text);
    return text
      .replace(HEADING, (_, level: string) => `${"#".repeat(Number(level))} `)
      .replace(/^bq\. /, "> ");
  }

  #listItem(line: string): string | undefined {
    const [prefix = "", signs = ""] = LIST_ITEM.exec(line) ?? [];
    const level = signs.length - 1;
    // `*** Error in …` is no third-level item unless a second level is open.
    if (level < 0 || level > this.#counts.length) return undefined;
    const count = (this.#counts[level] ?? 0) + 1;
    this.#counts = [...this.#counts.slice(0, level), count];
    const marker = signs.endsWith("#") ? `${count}.` : "-";
    return `${"   ".repeat(level)}${marker} ${wikiInline(line.slice(prefix.length))}`;
  }
}

function tableHead(line: string): string {
  const row = line.trimEnd();
  if (!row.endsWith("||") || row.length < 5) return line;
  const titles = row.slice(2, -2).split("||");
  return `${tableRow(titles.map((title) => title.trim()))}\n${tableRule(titles.length)}`;
}

function withoutBlankEnds(lines: string[]): string[] {
  const hasText = (line: string): boolean => line.trim() !== "";
  return lines.slice(Math.max(lines.findIndex(hasText), 0), lines.findLastIndex(hasText) + 1);
}

type Rule = [pattern: RegExp, convert: (first: string, second: string) => string];

// Each pattern has two groups, and stops at its own opening sign or a bound, so time is linear.
// Italics, strikes and the like are left as they are: their signs are common in names and flags.
const RULES: Rule[] = [
  [/(?<![\w$])\{\{(?!\s)(?:\{\})?((?:[^{}]|\{[^{}]+\}){1,500})(\{\})?\}\}/, codeSpan],
  [/\[(?:([^[\]|]{0,300})\|)?((?:https?|mailto):[^\s[\]|]+)(?:\|[^[\]]*)?\]/, link],
  [/(?<!\w)\[~(accountid:)?(\w[\w.@:+-]*)\]/, (_, user) => `@${user}`],
  [/(?<!\S)\[(\^)(\w[^[\]\\]{0,200}\.\w{1,8})\]/, (_, name) => `[attachment: ${name}]`],
  [
    /(?<![^\s|])!([^\s!|][^!|]{0,300}\.(?:png|jpe?g|gif|webp|svg|PNG|JPE?G|GIF))(\|[^!]{0,200})?!/,
    (name) => (/^https?:/.test(name) ? `![](${name})` : `[attachment: ${name}]`),
  ],
  [/(?<![$\\])\{(color)(:[#\w]{1,20})?\}/, () => ""],
  [
    /(?<![^\s|])\*([\p{L}\p{N}][^*]{0,200})(?<=[\p{L}\p{N}:!?])(\*)(?![^\s.,:;!?|])/u,
    (text) => `**${wikiInline(text)}**`,
  ],
];

const ANY_RULE = new RegExp(RULES.map(([{ source }]) => `(${source})`).join("|"), "gu");
const GROUPS_PER_RULE = 3;

/** Converts one line in one pass, so that what is inside monospace or a link stays as it is. */
function wikiInline(line: string): string {
  return line.replace(ANY_RULE, (whole: string, ...groups: (string | undefined)[]) => {
    const index = groups.findIndex((group) => group !== undefined);
    const convert = RULES[index / GROUPS_PER_RULE]?.[1];
    return convert?.(groups[index + 1] ?? "", groups[index + 2] ?? "") ?? whole;
  });
}
