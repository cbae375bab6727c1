import { groupByPattern } from "@faultline-mcp/core/internal";
import type { AttachmentLine } from "./lines.ts";

/** The first of several lines that differ only in times, ids and the like. */
export interface AttachmentError extends AttachmentLine {
  count: number;
  last_line: number;
}

export interface ErrorSummary {
  /** How many lines look like errors. */
  error_lines: number;
  /** In order of first appearance. Their counts may add up to less than `error_lines`. */
  errors: AttachmentError[];
}

const SIGNS_OF_ERROR = [
  /\b(?:ERROR|FATAL|SEVERE|CRITICAL|PANIC|FAILED|FAIL)\b/,
  /\[(?:error|fatal|crit|emerg)\]|\b(?:level|severity)"?[=:] ?"?(?:[Ee]rror|[Ff]atal)/,
  /\b(?:[Ee]rror|[Ff]atal|panic)(?: \w+|\[\w+\])?: /,
  /(?:Exception|\BError)(?::|$)/,
  /^[EF]\d{4} \d\d:|npm ERR!|Segmentation fault|Out of memory|OOMKilled/,
];
const ERROR = new RegExp(SIGNS_OF_ERROR.map(({ source }) => source).join("|"));
/** A level and a message start a line. Further on, the words are likely to be data. */
const START_CHARACTERS = 400;
const MAX_GROUPED = 10_000;
const MAX_KINDS = 16;

export function summarizeErrors(lines: AttachmentLine[]): ErrorSummary {
  const startOf = ({ text }: AttachmentLine): string => text.slice(0, START_CHARACTERS);
  const all = lines.filter((line) => ERROR.test(startOf(line)));
  const errors = groupByPattern(firstAndLast(all, MAX_GROUPED), startOf).map(({ members }) => ({
    ...members[0],
    count: members.length,
    last_line: members.at(-1)?.line ?? 0,
  }));
  errors.sort((a, b) => a.line - b.line);
  return { error_lines: all.length, errors: firstAndLast(errors, MAX_KINDS) };
}

/** The cause tends to come first, and the crash last. */
function firstAndLast<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}
