import { isTraceLine } from "@faultline-mcp/clues";
import { tableRow, tableRule } from "./pieces.ts";
import { wikiInline } from "./wiki-inline.ts";

/** An indented line, a log line or a shell prompt, pasted without a code block. */
const PASTED_OUTPUT =
  /^(?:\t| {2,}(?![ *#-])|\$ |\[?\d{2,4}[-/]\d\d[-/]\d\d[ T]\d\d:|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b)/;
const CONTAINER = /(?<![$\\{])\{(?:quote|panel)(?::([^{}\n]{0,300}))?\}/;
const HEADING = /^ ?h([1-6])\. +/;
const LIST_ITEM = /^ {0,3}([*#]{1,6}) +(?=\S)/;

/** Converts what lies between code blocks. A quote or a list may go on after one. */
export class WikiProse {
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
