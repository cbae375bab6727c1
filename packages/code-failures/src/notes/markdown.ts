import { stripVTControlCharacters } from "node:util";

export interface MarkdownLine {
  text: string;
  /** Counted from 0. */
  number: number;
  /** Whether it is part of a closed code fence, the fence's own lines included. */
  isCode: boolean;
}

export interface Heading {
  level: number;
  text: string;
}

const FENCE_OPENER = /^\s*(`{3,}(?!.*`)|~{3,})/;
const FENCE_CLOSER = /^\s*(`{3,}|~{3,})\s*$/;
const HEADING = /^ {0,3}(#{1,6})\s+(\S.*)$/s;

/** A fence that is never closed is read as text, so that it cannot swallow the rest of a note. */
export function markdownLines(markdown: string): MarkdownLine[] {
  const lines = markdown.split("\n").map((text, number) => ({ text, number, isCode: false }));
  const neverClosed = new Set<string>();
  for (let start = 0; start < lines.length; start++) {
    const fence = FENCE_OPENER.exec(lines[start]?.text ?? "")?.[1];
    if (!fence || neverClosed.has(fence)) continue;
    const end = closingLine(lines, start, fence);
    if (end === undefined) {
      neverClosed.add(fence);
      continue;
    }
    for (const line of lines.slice(start, end + 1)) line.isCode = true;
    start = end;
  }
  return lines;
}

function closingLine(
  lines: readonly MarkdownLine[],
  start: number,
  fence: string,
): number | undefined {
  for (let index = start + 1; index < lines.length; index++) {
    if (FENCE_CLOSER.exec(lines[index]?.text ?? "")?.[1]?.startsWith(fence)) return index;
  }
  return undefined;
}

export function headingOf({ text, isCode }: MarkdownLine): Heading | undefined {
  const [, marks, words] = (isCode ? null : HEADING.exec(text)) ?? [];
  if (!marks || !words) return undefined;
  return { level: marks.length, text: words.trimEnd().replace(/\s#+$/, "").trimEnd() };
}

const ESCAPED = /^(\s*)\\(?=\\*(?:#{1,6}\s|```|~~~))/;

/** Puts a backslash before each reserved heading and unclosed fence, which would break up a note. */
export function escapeStructure(
  markdown: string,
  isReserved: (heading: Heading) => boolean,
): string {
  const escaped = markdownLines(markdown).map((line) => {
    const { text, isCode } = line;
    const heading = headingOf(line);
    const breaksUp = heading ? isReserved(heading) : FENCE_OPENER.test(text) || ESCAPED.test(text);
    return breaksUp && !isCode ? text.replace(/^\s*/, "$&\\") : text;
  });
  return escaped.join("\n");
}

/** The text of some lines, with `escapeStructure` undone. */
export function unescapedText(lines: readonly MarkdownLine[]): string {
  const texts = lines.map(({ text, isCode }) => (isCode ? text : text.replace(ESCAPED, "$1")));
  return trimBlankLines(texts.join("\n"));
}

/** Keeps the first line's indentation, which may be code. */
export function trimBlankLines(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

/** With `\n` line ends, and without the colour codes that come with pasted terminal output. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\r?\n|\r/g, "\n");
}
