import {
  failureIn,
  joinRecords,
  type LogRecord,
  MAY_BE_FAILURE,
  readErrors,
} from "@faultline-mcp/clues";
import { groupByPattern } from "@faultline-mcp/core/internal";
import type { AttachmentLine } from "./lines.ts";

/** Where an error starts. A stack trace is one error. */
interface Occurrence extends AttachmentLine {
  /** Its root cause, where its first line does not show that. */
  cause?: string;
}

/** The first of several errors that differ only in times, ids and the like. */
export interface AttachmentError extends Occurrence {
  count: number;
  last_line: number;
}

export interface ErrorSummary {
  /** How many lines start an error. */
  error_lines: number;
  /** In order of first appearance. Their counts may add up to less than `error_lines`. */
  errors: AttachmentError[];
}

interface Titled {
  title: string;
  occurrence: Occurrence;
}

const TITLE_CHARACTERS = 400;
const MAX_GROUPED = 10_000;
const MAX_KINDS = 16;

/** Counts all errors of a log that comes in blocks, and keeps the first and the last to group. */
export class ErrorTally {
  #count = 0;
  #kept: Titled[] = [];

  add(lines: AttachmentLine[]): void {
    const found = errorsIn(lines);
    this.#count += found.length;
    // A copy, since a slice of a string keeps the whole block in memory.
    const copies = structuredClone(firstAndLast(found, MAX_GROUPED));
    this.#kept = firstAndLast([...this.#kept, ...copies], MAX_GROUPED);
  }

  summary(): ErrorSummary {
    const titleOf = ({ title }: Titled): string => title.slice(0, TITLE_CHARACTERS);
    const errors = groupByPattern(this.#kept, titleOf).map(({ members }) => ({
      ...members[0].occurrence,
      count: members.length,
      last_line: members.at(-1)?.occurrence.line ?? 0,
    }));
    errors.sort((a, b) => a.line - b.line);
    return { error_lines: this.#count, errors: firstAndLast(errors, MAX_KINDS) };
  }
}

/** The lines are read as a log's records. What lies between those is read as pasted text. */
function errorsIn(lines: AttachmentLine[]): Titled[] {
  const events = lines.map((source) => ({
    source,
    message: source.text,
    timestamp: 0,
    stream: "",
  }));
  const found: Titled[][] = [];
  const unread: AttachmentLine[] = [];
  for (const record of joinRecords(events)) {
    const failure = failureIn(record);
    if (!failure && !hasLevel(record)) {
      for (const { source } of record.events) unread.push(source);
      continue;
    }
    found.push(errorsInPasted(unread.splice(0)));
    if (failure?.level !== "error") continue;
    found.push([titled(record.events[0].source, failure.title, failure.error?.signature)]);
  }
  return [...found.flat(), ...errorsInPasted(unread)];
}

function hasLevel({ lines }: LogRecord): boolean {
  return lines[0].level !== undefined;
}

/** Such as a trace with a container's or a CI job's name before each line. */
function errorsInPasted(lines: AttachmentLine[]): Titled[] {
  if (!lines.some(({ text }) => MAY_BE_FAILURE.test(text))) return [];
  const whole = lines.map(({ text }) => text.replace(/[\r\n\u2028\u2029]/g, " ")).join("\n");
  return readErrors(whole).flatMap(({ firstLine, signature }) => {
    const first = lines[firstLine];
    return first ? titled(first, signature, signature) : [];
  });
}

function titled(first: AttachmentLine, title: string, cause: string | undefined): Titled {
  const isShown = cause === undefined || first.text.includes(cause);
  return { title, occurrence: isShown ? first : { ...first, cause } };
}

/** The cause tends to come first, and the crash last. */
function firstAndLast<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}
