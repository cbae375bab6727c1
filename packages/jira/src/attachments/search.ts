import { SafeRegex } from "@faultline-mcp/core/internal";
import { escapeRegExp } from "es-toolkit";
import type { AttachmentLine } from "./lines.ts";

export function patternOf(search: string, isRegex: boolean): SafeRegex {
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
