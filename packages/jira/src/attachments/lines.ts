import { SafeRegex, stripEscapes } from "@faultline-mcp/core/internal";
import { escapeRegExp } from "es-toolkit";

export interface AttachmentLine {
  /** From 1. */
  line: number;
  /** Set for a private key, whose lines stay together so that it is masked whole. */
  end_line?: number;
  text: string;
  /** In a search, where in the line the first match starts. Lines of context have none. */
  match_offset?: number;
}

export interface LineRange {
  start_line?: number;
  end_line?: number;
}

const KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?![\s\S]{0,16384}-----END )/;
const KEY_BODY = /^\s*[A-Za-z0-9+/=]{20,}\s*$/;
const LONGEST_KEY_LINES = 256;
const PAGE_LINES = 1000;
const PAGE_CHARACTERS = 100_000;

/** Escapes go first, since a colour code in the middle of a phrase would hide it from a search. */
export function linesOf(text: string, linesBefore: number): AttachmentLine[] {
  const texts = stripEscapes(text).split(text.includes("\n") ? /(?<!\r)\r*\n/ : "\r");
  if (texts.at(-1) === "") texts.pop();
  const lines: AttachmentLine[] = [];
  for (let index = 0; index < texts.length; index++) {
    const line = linesBefore + index + 1;
    const first = texts[index] ?? "";
    const rest = KEY_START.test(first)
      ? restOfKey(texts.slice(index + 1, index + 1 + LONGEST_KEY_LINES))
      : [];
    index += rest.length;
    if (rest.length === 0) lines.push({ line, text: first });
    else lines.push({ line, end_line: line + rest.length, text: [first, ...rest].join("\n") });
  }
  return lines;
}

function restOfKey(following: string[]): string[] {
  const marker = following.findIndex((text) => text.includes("-----"));
  if (following[marker]?.includes("-----END ")) return following.slice(0, marker + 1);
  const end = following.findIndex((text) => !KEY_BODY.test(text));
  return end === -1 ? following : following.slice(0, end);
}

export function lastLineOf(lines: AttachmentLine[]): number | undefined {
  const last = lines.at(-1);
  return last?.end_line ?? last?.line;
}

export function linesInRange(lines: AttachmentLine[], range: LineRange): AttachmentLine[] {
  const { start_line: start = 1, end_line: end = Infinity } = range;
  return lines.filter(({ line, end_line = line }) => end_line >= start && line <= end);
}

/** More than a result can show, but little enough to mask quickly. */
export class Page {
  characters = 0;
  readonly #lines: AttachmentLine[] = [];
  #next: number | null = null;

  get isFull(): boolean {
    return this.#next !== null;
  }

  add(lines: AttachmentLine[]): void {
    for (const line of lines) {
      if (this.#lines.length === PAGE_LINES || this.characters > PAGE_CHARACTERS) {
        this.#next ??= line.line;
        return;
      }
      // A copy, since a slice of a string keeps the whole block in memory.
      this.#lines.push(structuredClone(line));
      this.characters += line.text.length + 1;
    }
  }

  result(): { lines: AttachmentLine[]; next_start_line: number | null } {
    return { lines: this.#lines, next_start_line: this.#next };
  }
}

export function searchPattern(search: string, isRegex: boolean): SafeRegex {
  return new SafeRegex(isRegex ? search : escapeRegExp(search), "search");
}

/** The lines that match and those around them, in order and each once. */
export function searchLines(
  lines: AttachmentLine[],
  pattern: SafeRegex,
  context: number,
): AttachmentLine[] {
  const matches = pattern.search(lines.map(({ text }) => text));
  const offsets = new Map(matches.map(({ item, start }) => [item, start]));
  const isShown = new Uint8Array(lines.length);
  for (const { item } of matches) isShown.fill(1, Math.max(item - context, 0), item + context + 1);
  return lines.flatMap((line, index) => {
    const match_offset = offsets.get(index);
    if (match_offset !== undefined) return { ...line, match_offset };
    return isShown[index] ? line : [];
  });
}

export function countMatches(lines: AttachmentLine[]): number {
  return lines.filter(({ match_offset }) => match_offset !== undefined).length;
}
