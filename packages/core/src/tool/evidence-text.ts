// Wording that the servers' `evidence` hooks share. It cuts text, so it is for masked data alone.
import { type ErrorClue, shortenError } from "@faultline-mcp/clues";
import type { Failure } from "../errors/error.ts";
import { abbreviate, oneLine } from "../text/slice.ts";
import type { Lead } from "./evidence.ts";

const LINE_CHARS = 200;
const CODE_OR_BOLD = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\*\*/g;
const PYTHON_FRAME = /^File ".*", line \d/;

/** A sentence of a tool's own text as a summary: on one line, and without its emphasis. */
export function toSummaryLine(markdown: string): string {
  return oneLine(markdown).replace(CODE_OR_BOLD, (match) => (match === "**" ? "" : match));
}

/** Each text as one short line, without the empty ones. */
export function keyLines(texts: readonly (string | null | undefined | false)[]): string[] {
  return texts.flatMap((text) => (text && abbreviate(text, LINE_CHARS)) || []);
}

/** The gap that a failed read leaves, or none. */
export function gapFrom(what: string, failure: Failure | undefined): string[] {
  return failure ? [oneLine(`Could not read ${what}: ${failure.message}`)] : [];
}

export function errorLead(error: ErrorClue, why: string, guess?: string): Lead {
  return { clue: shortenError(error), why, guess };
}

/** An error's headline, and the frame that raised it. */
export function errorKeyLines({ signature, stackTrace = "" }: ErrorClue): string[] {
  const lines = stackTrace.split(/[\r\n]+/).map((line) => line.trim());
  const headline = lines.findIndex((line) => line.includes(signature));
  const [above, below] = [lines.slice(0, Math.max(headline, 0)), lines.slice(headline + 1)];
  const isPython = (line: string): boolean => PYTHON_FRAME.test(line);
  const frame =
    above.findLast(isPython) ??
    below.findLast(isPython) ??
    below.find((line) => line.startsWith("at "));
  return keyLines([signature, frame]);
}
