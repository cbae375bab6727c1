import {
  type ErrorClue,
  readFrames,
  readMainError,
  shortenError,
  shortenMessage,
} from "@faultline-mcp/clues";
import type { Failure } from "../errors.ts";
import { oneLine } from "../text/format.ts";
import type { Lead } from "./evidence.ts";

// Wording that the servers' `evidence` hooks share. It cuts text, so it is for masked data alone.

const LINE_CHARS = 200;
const CODE_OR_BOLD = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\*\*/g;

/** A sentence of a tool's own text as a summary: on one line, and without its emphasis. */
export function toSummaryLine(markdown: string): string {
  return oneLine(markdown).replace(CODE_OR_BOLD, (match) => (match === "**" ? "" : match));
}

/** Each text as one short line, without the empty ones. */
export function keyLines(texts: readonly (string | null | undefined | false)[]): string[] {
  return texts.flatMap((text) => (text && shortenMessage(oneLine(text), LINE_CHARS)) || []);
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
  const error = readMainError(stackTrace);
  // A cause may share all its frames with its wrapper, and Lambda gives frames alone.
  const traced = error && [error, ...error.causes].findLast(({ frames }) => frames.length > 0);
  const [frame] = traced?.frames ?? readFrames(stackTrace);
  return keyLines([signature, frame?.text]);
}
