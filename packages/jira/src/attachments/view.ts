import { setImmediate } from "node:timers/promises";
import { type Call, countOf, FaultlineError, formatNumber } from "@faultline-mcp/core";
import { defineCursor, isErrorOfKind, type SafeRegex } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { EndOfReadable, type Position, type TextContent } from "./content.ts";
import { type ErrorSummary, ErrorTally } from "./errors.ts";
import {
  type AttachmentLine,
  countMatches,
  type LineRange,
  lastLineOf,
  linesInRange,
  linesOf,
  Page,
  searchLines,
} from "./lines.ts";

export interface ViewRequest extends LineRange {
  pattern?: SafeRegex;
  context: number;
  offset?: number;
  from?: Position;
}

/** With `errors`, this is the overview of a long log, and `lines` is its end. */
export interface AttachmentText extends Partial<ErrorSummary> {
  gzip: boolean;
  /** Why only a part of the file was read. Every count is then of that part. */
  partial?: string;
  /** With the same arguments, it reads on from there. */
  next_cursor?: string;
  /** Set when a cursor passed over the lines before it, which are then in no count. */
  first_line?: number;
  /** The number of the last line that was read. */
  total_lines: number;
  /** The file goes on, and was read only as far as the lines that were asked for. */
  more_lines?: true;
  /** In a search: in the whole file, and between `start_line` and `end_line`. */
  matching_lines?: number;
  matching_lines_in_range?: number;
  lines: AttachmentLine[];
  next_start_line: number | null;
  /** Set when the output cuts a single long line. */
  next_offset: number | null;
}

export const attachmentCursor = defineCursor({
  byte: z.int().min(0),
  line: z.int().min(0),
  gzip: z.boolean(),
});

/** Sees a file's lines block by block, and keeps only what its result needs. */
interface View {
  add(lines: AttachmentLine[]): void;
  /** Whether further lines would change nothing. */
  isDone(lastLine: number): boolean;
  result(): Pick<AttachmentText, "lines" | "next_start_line"> & Partial<AttachmentText>;
}

const LONGEST_SHOWN_WHOLE = 10_000;
const TAIL_LINES = 20;
/** Up to here a file is read to its end in any case, to count its lines and to keep it. */
const ALWAYS_READ_BYTES = 20 * 1024 * 1024;
/** The part of a call's time that is left for grouping and masking what was found. */
const TIME_TO_FINISH = 0.1;

export async function readView(
  call: Call,
  content: TextContent,
  request: ViewRequest,
): Promise<AttachmentText> {
  const { pattern, start_line, end_line, offset, from } = request;
  const isRange = [start_line, end_line, offset].some((value) => value !== undefined);
  const view = pattern ? searchView(pattern, request) : isRange ? rangeView(request) : overview();
  const read = await feed(call, content, view, from);
  const { total_lines, partial = "", next_cursor } = read;
  if (start_line !== undefined && start_line > Math.max(total_lines, 1) && !next_cursor) {
    throw new FaultlineError(
      "invalid_input",
      `start_line ${start_line} is past the end: there ${total_lines === 1 ? "is" : "are"} ${countOf(total_lines, "line")}. ${partial}`.trim(),
    );
  }
  const first_line = from && from.line + 1;
  return { gzip: content.gzip, first_line, ...read, next_offset: null, ...view.result() };
}

async function feed(
  call: Call,
  { blocks, gzip }: TextContent,
  view: View,
  from: Position | undefined,
): Promise<Pick<AttachmentText, "total_lines" | "partial" | "next_cursor" | "more_lines">> {
  const reserveMs = call.remainingMs() * TIME_TO_FINISH;
  const first = from ?? { byte: 0, line: 0, gzip };
  let at = first;
  const stopped = (why: string): Awaited<ReturnType<typeof feed>> => ({
    total_lines: at.line,
    partial: `The reading stopped after line ${formatNumber(at.line)}. ${why}`,
    next_cursor: attachmentCursor.encode(at),
  });
  try {
    for await (const { text, end } of blocks) {
      if (at.byte > ALWAYS_READ_BYTES && at !== first && view.isDone(at.line)) {
        return { total_lines: at.line, more_lines: true };
      }
      if (at !== first && call.remainingMs() < reserveMs) return stopped("Time ran out.");
      const lines = linesOf(text, at.line);
      view.add(lines);
      at = { byte: end, line: lastLineOf(lines) ?? at.line, gzip };
      // Other calls get a turn.
      await setImmediate();
    }
  } catch (error) {
    if (error instanceof EndOfReadable) return { total_lines: at.line, partial: error.message };
    if (at === first || !isErrorOfKind(error, "timeout", "upstream")) throw error;
    return stopped(error.message);
  }
  return { total_lines: at.line };
}

function rangeView(request: ViewRequest): View {
  const { end_line = Infinity, offset } = request;
  const page = new Page();
  return {
    add: (lines) => page.add(linesInRange(lines, request)),
    isDone: (lastLine) => page.isFull || lastLine >= end_line,
    result: () =>
      offset === undefined
        ? page.result()
        : { lines: page.result().lines.slice(0, 1), next_start_line: null },
  };
}

function searchView(pattern: SafeRegex, request: ViewRequest): View {
  const { context } = request;
  const page = new Page();
  const counts = { matching_lines: 0, matching_lines_in_range: 0 };
  let before: AttachmentLine[] = [];
  let lastFound = 0;
  return {
    add(block) {
      // A match near the edge of a block has context in its neighbour.
      const lines = [...before, ...block];
      const found = searchLines(lines, pattern, context).filter(({ line }) => line > lastFound);
      const inRange = linesInRange(found, request);
      counts.matching_lines += countMatches(found);
      counts.matching_lines_in_range += countMatches(inRange);
      page.add(inRange);
      lastFound = found.at(-1)?.line ?? lastFound;
      before = context > 0 ? lines.slice(-context) : [];
    },
    isDone: () => false,
    result: () => ({ ...counts, ...page.result() }),
  };
}

/** A long log's errors and end, or else the file's start. */
function overview(): View {
  const start = new Page();
  const errors = new ErrorTally();
  let tail: AttachmentLine[] = [];
  return {
    add(lines) {
      start.add(lines);
      errors.add(lines);
      tail = [...tail, ...lines.slice(-TAIL_LINES)].slice(-TAIL_LINES);
    },
    isDone: () => false,
    result() {
      const first = start.result();
      const fitsTail = tail[0]?.line === first.lines[0]?.line;
      const isShort = !start.isFull && start.characters <= LONGEST_SHOWN_WHOLE;
      const summary = fitsTail || isShort ? undefined : errors.summary();
      if (!summary?.error_lines) return first;
      const end = new Page();
      end.add(tail);
      return { ...summary, ...end.result() };
    },
  };
}
