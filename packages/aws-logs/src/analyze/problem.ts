import type { LogEvent } from "@faultline-mcp/aws";
import { findErrors } from "@faultline-mcp/clues";
import type { Severity } from "./level.ts";
import type { JoinedRecord } from "./records.ts";

/** An error or a warning. */
export interface Problem {
  level: Severity;
  /** The root exception where there is a stack trace, else the message's first line. */
  title: string;
  /** Whether the title is already a template. */
  isTemplate: boolean;
  /** The first event, with the messages of all. */
  example: LogEvent;
}

const LINE_END = /\r\n|[\n\r]/;
const CODE =
  /\b(?:(?:status|response)(?:[ _]?code)?|HTTP(?: error)?)["':= ]{1,4}[1-5]\d\d\b|\b(?:(?:exit|error)[ _]?(?:code|status)|with code|errno|sqlstate)["':= ]{1,4}-?\d{1,5}\b|\bORA-\d{5}\b/gi;
const CAUSE = /^(?:Caused by|[ \t]+\[cause\]): (.+)/gm;

export function problemIn({ first, head, rest }: JoinedRecord): Problem | undefined {
  if (head.level === "info") return undefined;
  const text = joinLines([head.text, ...rest.map((line) => line.text)]);
  const [firstLine = ""] = text.trimStart().split(LINE_END, 1);
  const root = firstLine.length < text.length ? rootException(text, head.level) : undefined;
  if (!head.level && !root) return undefined;
  const message = joinLines([first.message, ...rest.map((line) => line.message)]);
  return {
    level: head.level ?? "error",
    title: head.template ?? root ?? (firstLine || message),
    isTemplate: head.template !== undefined,
    example: { ...first, message },
  };
}

function joinLines(lines: string[]): string {
  return lines.map((line) => line.trimEnd()).join("\n");
}

function rootException(text: string, level: Severity | undefined): string | undefined {
  const errors = findErrors(text);
  const traced = errors.find(({ stackTrace }) => stackTrace);
  if (traced) return traced.signature;
  if (!level) return undefined;
  // A filter on the server leaves a trace's headlines, without the frames between them.
  const cause = [...text.matchAll(CAUSE)].at(-1)?.[1];
  return cause ?? errors[0]?.signature;
}

/** The status and error codes in a title, such as `status 503`. Other numbers are only values. */
export function codesIn(title: string): string[] {
  return title.match(CODE) ?? [];
}
