import { countOf, FaultlineError } from "@faultline-mcp/core";
import type { SafeRegex } from "@faultline-mcp/core/internal";
import type { TextContent } from "./content.ts";
import { type ErrorSummary, summarizeErrors } from "./errors.ts";
import {
  type AttachmentLine,
  countMatches,
  firstPage,
  type LineRange,
  lastLineOf,
  linesInRange,
  linesOf,
  searchLines,
} from "./lines.ts";

export interface ViewRequest extends LineRange {
  pattern?: SafeRegex;
  context: number;
  offset?: number;
}

/** With `errors`, this is the overview of a long log, and `lines` is its end. */
export interface AttachmentText extends Partial<ErrorSummary> {
  gzip: boolean;
  /** Why only the start of the file was read. Every count is then of that part. */
  partial?: string;
  total_lines: number;
  /** In a search: in the whole file, and between `start_line` and `end_line`. */
  matching_lines?: number;
  matching_lines_in_range?: number;
  lines: AttachmentLine[];
  next_start_line: number | null;
  /** Set when the output cuts a single long line. */
  next_offset: number | null;
}

const LONGEST_SHOWN_WHOLE = 10_000;
const TAIL_LINES = 20;

export function selectView(
  { text, ...content }: TextContent,
  request: ViewRequest,
): AttachmentText {
  const { pattern, context, start_line, end_line, offset } = request;
  const lines = linesOf(text);
  const whole = { ...content, total_lines: lastLineOf(lines), next_offset: null };
  if (start_line !== undefined && start_line > Math.max(whole.total_lines, 1)) {
    throw new FaultlineError(
      "invalid_input",
      `start_line ${start_line} is past the end: there ${whole.total_lines === 1 ? "is" : "are"} ${countOf(whole.total_lines, "line")}. ${content.partial ?? ""}`.trim(),
    );
  }
  if (pattern) {
    const found = searchLines(lines, pattern, context);
    const inRange = linesInRange(found, request);
    const counts = {
      matching_lines: countMatches(found),
      matching_lines_in_range: countMatches(inRange),
    };
    return { ...whole, ...counts, ...firstPage(inRange) };
  }
  if (offset !== undefined)
    return { ...whole, ...firstPage(linesInRange(lines, request).slice(0, 1)) };
  const isLong = text.length > LONGEST_SHOWN_WHOLE && lines.length > TAIL_LINES;
  const summary = isLong && !start_line && !end_line ? summarizeErrors(lines) : undefined;
  return summary?.error_lines
    ? { ...whole, ...summary, ...firstPage(lines.slice(-TAIL_LINES)) }
    : { ...whole, ...firstPage(linesInRange(lines, request)) };
}
