import type { Finding } from "@faultline-mcp/core";
import { abbreviate } from "@faultline-mcp/core";
import { oneLine } from "@faultline-mcp/core/internal";

const LONGEST_LINE = 240;
const LONGEST_SUMMARY = 360;
const LONGEST_ERROR = 300;
/** A line may be cut, so it is known by this much of the error. */
const ERROR_START = 60;

/**
 * As many lines as fit, taken outwards from the one that shows the error, earlier ones first: what
 * came just before an exception explains it best. Without such a line, from the top.
 */
export function excerpt(given: readonly string[], room: number, error?: string): string[] {
  const lines = given
    .flatMap((line) => line.split(/[\r\n]+/))
    .filter((line) => line.trim() !== "")
    .map((line) => shorten(line, Math.min(room, LONGEST_LINE)));
  const anchor = Math.max(
    0,
    lines.findLastIndex((line) => showsError(line, error)),
  );
  const distance = (index: number): number => Math.abs(index - anchor + 0.25);
  const kept = new Set<number>();
  let used = 0;
  for (const [index, line] of [...lines.entries()].sort(([a], [b]) => distance(a) - distance(b))) {
    used += line.length + 1;
    if (used > room && kept.size > 0) break;
    kept.add(index);
  }
  return lines.flatMap((line, index) => {
    if (kept.has(index)) return line;
    return kept.has(index - 1) || kept.has(index + 1) ? "…" : [];
  });
}

export function showsError(line: string, error: string | undefined): boolean {
  return error ? line.includes(error.slice(0, ERROR_START)) : false;
}

/** A finding's summary and error, at the length that a report gives them. */
export function shortSummaryAndError({ summary, error }: Pick<Finding, "summary" | "error">): {
  summary: string;
  error?: string;
} {
  return {
    summary: clipSummary(summary),
    ...(error && { error: abbreviate(error, LONGEST_ERROR) }),
  };
}

/** Unlike `abbreviate` alone, this keeps a stack frame's indent. */
function shorten(line: string, maxChars: number): string {
  return line.length <= maxChars ? line : abbreviate(line, maxChars);
}

/** Cuts between words and never within inline code, which would let upstream text out of it. */
export function clipSummary(summary: string, maxChars = LONGEST_SUMMARY): string {
  let kept = "";
  for (const [piece] of oneLine(summary).matchAll(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|[^\s`]+|./g)) {
    if (kept.length + piece.length > maxChars) return `${kept.trimEnd()} …`;
    kept += piece;
  }
  return kept;
}
