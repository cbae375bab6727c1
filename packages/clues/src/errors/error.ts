export type Runtime = "python" | "node" | "java" | "dotnet" | "go" | "ruby" | "rust" | "php";

/** One call in a stack trace. A runtime does not always print every part. */
export interface Frame {
  runtime: Runtime;
  file?: string;
  line?: number;
  function?: string;
  /** Whose code it is. Library code is a dependency's or the runtime's own. */
  owner: "application" | "dependency" | "runtime";
  /** The dependency's name, where its path shows one. */
  package?: string;
  /** The line as it was printed. */
  text: string;
}

/** One error of a chain. */
export interface Thrown {
  /** Its class, such as `KeyError`. A failure such as `connection refused` has none. */
  type?: string;
  /** What stands between the class and the message, such as `[ENOENT]` or `(0x80004005)`. */
  code?: string;
  /** May be empty, or span lines. */
  message: string;
  /** The innermost call first, whichever way the runtime prints them. */
  frames: Frame[];
}

/** An error as it was reported, with what caused it. */
export interface ParsedError extends Thrown {
  /** From the direct cause down to the root cause. Of a group of errors, the first is followed. */
  causes: Thrown[];
  /** The root cause on one line. */
  signature: string;
  /** The lines of the whole chain without their wrapping, where there is more than a headline. */
  stackTrace?: string;
  /** The first and last line of the text that hold it, counted from 0. */
  firstLine: number;
  lastLine: number;
}

/** A line without its wrapping. Several may come from one line of the text. */
export interface Line {
  text: string;
  /** The line of the text that it came from. */
  number: number;
}

/** An error among lines. The outermost comes first in `chain`, and `end` is past its last line. */
export interface Trace {
  chain: [Thrown, ...Thrown[]];
  start: number;
  end: number;
}

const MAX_SIGNATURE_LINES = 3;

export function toParsedError({ chain, start, end }: Trace, lines: readonly Line[]): ParsedError {
  const [outermost, ...causes] = chain;
  const own = lines.slice(start, end);
  return {
    ...outermost,
    causes,
    signature: signatureOf(causes.at(-1) ?? outermost),
    ...(own.length > 1 && { stackTrace: own.map(({ text }) => text).join("\n") }),
    firstLine: own[0]?.number ?? 0,
    lastLine: own.at(-1)?.number ?? 0,
  };
}

/** The message's first line, and the next where that only announces it by ending in a colon. */
export function signatureOf({ type, code, message }: Thrown): string {
  const lines = message
    .split(/[\n\r\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .slice(0, MAX_SIGNATURE_LINES);
  const last = lines.findIndex((line) => !line.endsWith(":"));
  const reason = lines.slice(0, last < 0 ? undefined : last + 1).join(" ");
  return [code ? `${type} ${code}` : type, reason].filter(Boolean).join(": ");
}

/** The error at the bottom of the chain. */
export function rootCause(error: ParsedError): Thrown {
  return error.causes.at(-1) ?? error;
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** An error as a clue, which is all that a search for it needs. */
export interface ErrorClue {
  kind: "error";
  /** One short line that names the error, such as `KeyError: 'sku'`. */
  signature: string;
  /** The whole stack trace, where there is one. */
  stackTrace?: string;
}
