import {
  again,
  type Block,
  type Blocks,
  code,
  countOf,
  formatNumber,
  paragraph,
  partial,
  passage,
  quotedLines,
  section,
  type ToolCall,
} from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";
import type { AttachmentError } from "./errors.ts";
import type { AttachmentLine, LineRange } from "./lines.ts";
import type { AttachmentText } from "./view.ts";

interface Asked extends LineRange {
  search?: string;
  regex: boolean;
  offset?: number;
}

/** The call that reads a part of this attachment. */
export type ReadCall = (part: LineRange & { offset?: number }) => ToolCall;

const LONGEST_LINE = 2000;
const LONGEST_OVERVIEW_LINE = 500;
const CHARACTERS_BEFORE_MATCH = 500;

export function renderText(text: AttachmentText, asked: Asked, read: ReadCall): Blocks {
  const { partial: reason, next_cursor: cursor } = text;
  const readOn = cursor && ` To read on, repeat the call with ${code(JSON.stringify({ cursor }))}.`;
  return [reason && partial(reason + (readOn ?? "")), renderLines(text, asked, read)];
}

function describeScope({
  total_lines,
  first_line = 1,
  partial,
  more_lines,
}: AttachmentText): string {
  const count = countOf(total_lines - first_line + 1, "line");
  if (first_line > 1) return `${count} read from line ${formatNumber(first_line)} on`;
  if (more_lines) return `Over ${count}`;
  return partial ? `${count} read` : count;
}

function renderLines(text: AttachmentText, asked: Asked, read: ReadCall): Blocks {
  const { lines, errors, total_lines } = text;
  const [first] = lines;
  const scope = describeScope(text);
  if (total_lines === 0 && !text.partial) return paragraph("The file is empty.");
  if (asked.search !== undefined) {
    return [paragraph(describeSearch(text, asked, scope)), listOf(text, read, LONGEST_LINE)];
  }
  if (errors) {
    return [
      paragraph(`${scope}. ${describeErrors(errors, text.error_lines ?? 0)}`),
      errorList(errors, read),
      section(
        `Last lines${text.partial ? " read" : ""}`,
        listOf(text, read, LONGEST_OVERVIEW_LINE),
      ),
      paragraph("Read any part with start_line and end_line, or find lines with search."),
    ];
  }
  if (!first || lines.length > 1 || text.next_start_line !== null) {
    return [paragraph(`${scope}.`), listOf(text, read, LONGEST_LINE)];
  }
  const page = { offset: asked.offset ?? 0, resume: (offset: number) => again({ offset }) };
  const label = `${scope}. Line ${first.line}${first.text.trim() ? ":" : " is blank."}`;
  return [paragraph(label), passage(first.text, page)];
}

function describeSearch(text: AttachmentText, asked: Asked, scope: string): string {
  const { matching_lines: all = 0, matching_lines_in_range: inRange, total_lines } = text;
  const { search = "", regex, start_line = 1, end_line = total_lines } = asked;
  const what = `${regex ? "the pattern" : "the text"} ${code(search)}`;
  if (all === 0) return `No match for ${what} in the ${scope}.`;
  const range = inRange === all ? "" : `, ${inRange} of them in lines ${start_line} to ${end_line}`;
  return `Found ${what} in ${formatNumber(all)} of the ${scope}${range}. A colon after the number marks a match.`;
}

function describeErrors(errors: AttachmentError[], total: number): string {
  const left = total - sumBy(errors, ({ count }) => count);
  const rest = left > 0 ? ` (${formatNumber(left)} in the middle are not counted here)` : "";
  return `${formatNumber(total)} ${total === 1 ? "looks like an error" : "look like errors"}. The first of each kind${rest}:`;
}

function errorList(errors: AttachmentError[], read: ReadCall): Block {
  return quotedLines(errors, {
    noun: "kinds of error",
    line: ({ line, text, cause, count, last_line }) =>
      `${line}${count > 1 ? ` (${formatNumber(count)} times, last at ${last_line})` : ""}: ${text}${cause ? `\n  root cause: ${cause}` : ""}`,
    resume: ({ line }) => read({ start_line: line }),
    whole: (line) => wholeLine(line, read),
    maxItemChars: LONGEST_OVERVIEW_LINE,
  });
}

function listOf(text: AttachmentText, read: ReadCall, maxItemChars: number): Block {
  const { lines, next_start_line, matching_lines } = text;
  return quotedLines(lines, {
    noun: "lines",
    line: ({ line, end_line, text, match_offset }) => {
      const isContext = matching_lines !== undefined && match_offset === undefined;
      return `${line}${end_line ? ` to ${end_line}` : ""}${isContext ? "-" : ":"} ${text}`;
    },
    resume: ({ line }) => again({ start_line: line }),
    more: next_start_line !== null && again({ start_line: next_start_line }),
    whole: (line) => wholeLine(line, read),
    maxItemChars,
  });
}

function wholeLine({ line, match_offset = 0 }: AttachmentLine, read: ReadCall): ToolCall {
  return read({ start_line: line, offset: Math.max(match_offset - CHARACTERS_BEFORE_MATCH, 0) });
}
