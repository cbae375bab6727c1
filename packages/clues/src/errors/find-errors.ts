import type { ErrorClue } from "./error.ts";
import { type Line, type ParsedError, type Thrown, toParsedError } from "./error.ts";
import { recoveryAt } from "./gin.ts";
import { errorsInJson } from "./json.ts";
import { endOfTraceback, pythonTraceAt } from "./python.ts";
import { traceAt } from "./trace.ts";
import { mayHoldSymptom, reportIn, stateErrorAt, symptomIn } from "./untraced.ts";
import { splitLines, unwrap } from "./unwrap.ts";

/** How many times over a trace may have been put in a JSON string. */
const MAX_JSON_DEPTH = 4;

/** The errors in a text as clues, in order and each once. Nothing is cut. */
export function findErrors(text: string): ErrorClue[] {
  const bySignature = new Map<string, ErrorClue>();
  for (const { signature, stackTrace } of readErrors(text)) {
    if (bySignature.get(signature)?.stackTrace) continue;
    bySignature.set(signature, { kind: "error", signature, ...(stackTrace && { stackTrace }) });
  }
  return [...bySignature.values()];
}

/**
 * Every error in a text, in order, with its frames and causes. Lines such as `connection refused`
 * or a 5xx in an access log count only where the text names no error.
 */
export function readErrors(text: string): ParsedError[] {
  const lines = splitLines(text);
  const errors = read(lines, 0, tracesIn);
  const found = errors.length === 0 && mayHoldSymptom(text) ? read(lines, 0, symptomsIn) : errors;
  // This says only that a task failed, and its cause says how.
  const isWrapper = (signature: string) => signature === "States.TaskFailed" && found.length > 1;
  return found
    .filter(({ signature }) => signature && !isWrapper(signature))
    .sort((a, b) => a.firstLine - b.firstLine);
}

/** The error that says most: the first with a stack trace, or else the first. */
export function readMainError(text: string): ParsedError | undefined {
  const errors = readErrors(text);
  return errors.find(({ stackTrace }) => stackTrace) ?? errors[0];
}

type Finder = (lines: readonly Line[]) => ParsedError[];

function read(wrapped: readonly Line[], depth: number, find: Finder): ParsedError[] {
  const lines = unwrap(wrapped);
  const inText = find(lines);
  if (depth === MAX_JSON_DEPTH) return inText;
  // The strings in a trace, such as those in its source lines, are not errors of their own.
  const inTraces = lineNumbersOf(inText.filter(({ stackTrace }) => stackTrace));
  const others = lines.filter(({ number }) => !inTraces.has(number));
  const inJson = errorsInJson(others, (strings) => read(strings, depth + 1, find));
  // A line of JSON read as text gives the same error, with the rest of the JSON for a message.
  const inStrings = lineNumbersOf(inJson);
  return [...inText.filter(({ firstLine }) => !inStrings.has(firstLine)), ...inJson];
}

function lineNumbersOf(errors: readonly ParsedError[]): Set<number> {
  const numbers = new Set<number>();
  let next = 0;
  for (const { firstLine, lastLine } of errors.toSorted((a, b) => a.firstLine - b.firstLine)) {
    for (next = Math.max(next, firstLine); next <= lastLine; next++) numbers.add(next);
  }
  return numbers;
}

function tracesIn(lines: readonly Line[]): ParsedError[] {
  const errors: ParsedError[] = [];
  // The first line that no earlier stack trace holds.
  let free = 0;
  for (let index = 0; index < lines.length; ) {
    if (lines[index]?.text === "") {
      index++;
      continue;
    }
    const trace =
      pythonTraceAt(lines, index, free) ??
      stateErrorAt(lines, index) ??
      recoveryAt(lines, index) ??
      traceAt(lines, index);
    const error = trace && toParsedError(trace, lines);
    const report = error ? undefined : reportIn(lines[index]?.text ?? "");
    // Lambda's Python headline was taken for a lone error before its traceback was seen.
    if (error && trace.start < index && errors.at(-1)?.firstLine === error.firstLine) errors.pop();
    if (report) errors.push(loneError(report, lines, index));
    else if (error) errors.push(error);
    index = trace ? Math.max(trace.end, index + 1) : endOfTraceback(lines, index);
    if (error?.stackTrace) free = index;
  }
  return errors;
}

function symptomsIn(lines: readonly Line[]): ParsedError[] {
  return lines.flatMap(({ text }, index) => {
    const symptom = symptomIn(text);
    return symptom ? loneError(symptom, lines, index) : [];
  });
}

function loneError(thrown: Thrown, lines: readonly Line[], index: number): ParsedError {
  return toParsedError({ chain: [thrown], start: index, end: index + 1 }, lines);
}
