import type { Thrown } from "./error.ts";
import { toFrame } from "./frames.ts";
import { RUNTIMES, type Syntax } from "./runtimes.ts";

/** The line that names an error. */
export interface Headline {
  thrown: Thrown;
  /**
   * `KeyError: x` is sure. `NoSuchKey: x` is likely and `Declined: x` is possible: a class may have
   * any name, so only frames below show that these are errors.
   */
  certainty: "sure" | "likely" | "possible";
  /** Set where the form is one runtime's own. */
  syntax?: Syntax;
}

const NAME = /(?<![\w.$/\\-])[A-Za-z_][\w.$\\]*(?:::[A-Z]\w*){0,10}(?=[:)\]]| [[({]|$)/g;
/** Node's `[CODE]` or .NET's `(0x…)`, then a colon or the end. */
const AFTER_NAME =
  /(?: (\[\w{1,80}\]|\((?:0x[\dA-Fa-f]{1,8}|-?\d{1,10})\)))?(\)?:(?:\s|$)|\]?(?: \{)?$)/y;
const ERROR_CLASS = /(?:Error|Exception|Throwable)$|^(?:Runtime|States|Sandbox)\.[A-Z]/;
const FAILING_NAME =
  /DoesNotExist|NotFound|NoSuch|Time[dD]?[oO]ut$|Denied|Refused|Violation|Fail(?:ed|ure)$|Fault$|Exceeded|Invalid|Errno::|\b(?:errors?|exceptions?|exc)\./;
const COMPOUND_NAME = /[a-z\d][A-Z]|[.$:\\][A-Z]/;
/** Each runtime's own headline holds one of these, so most lines are spared those patterns. */
const OWN_FORM = /panic|error: |:\d|\):?$/;
const NO_VALUE = /^(?:none|null|<?nil>?|undefined|false|0|-|""|''|n\/a)[,.;]?$/i;
/** As in `MeanSquaredError: 0.0231`. An error's code has no fraction. */
const MEASUREMENT = /^-?\d{1,20}\.\d{1,20}(?:e[+-]?\d{1,3})?%?(?:$|,| [-|±] | \w{1,40}[:=])/;
const BEFORE_UNCAUGHT = /(?:^|^\[|" |[Uu]ncaught |Unhandled [Ee]xception[.:] )$/;
/** What ends an error that is quoted inside a line, by what stands before it. */
const CLOSERS: Partial<Record<string, string>> = {
  "`": "`",
  "*": "*",
  "{": "}}",
  "[": "]",
  "“": "”",
};

export function readHeadline(line: string): Headline | undefined {
  const text = line.trim();
  return (OWN_FORM.test(text) ? ownHeadline(text) : undefined) ?? usualHeadline(text);
}

/** Whether a field for an error says that there was none, as `-` and `null` do. */
export function isNoValue(text: string): boolean {
  return text === "" || NO_VALUE.test(text);
}

/** Whether a name and its message report a failure, as `LastError: none` and a model's score do not. */
export function reportsFailure({ type = "", message }: Thrown): boolean {
  // A KeyError's message is the key, which may be any value.
  if (type === "KeyError") return message !== "";
  const isScore = MEASUREMENT.test(message) && !/^(?:Value|Assertion)Error$/.test(type);
  return !isNoValue(message) && !isScore;
}

/** Whether a name alone shows that it is an error's class. */
export function isErrorClass(name: string): boolean {
  const isClass = /(?:^|[.$:\\])_?[A-Z]\w{0,200}$/.test(name);
  return (
    isClass && (ERROR_CLASS.test(name) || (COMPOUND_NAME.test(name) && FAILING_NAME.test(name)))
  );
}

function ownHeadline(text: string): Headline | undefined {
  for (const syntax of RUNTIMES) {
    for (const pattern of syntax.headlines ?? []) {
      const parts = pattern.exec(text)?.groups;
      if (!parts) continue;
      const thrown = {
        // Monolog doubles the backslashes in a class's name.
        ...(parts.type && { type: parts.type.replaceAll("\\\\", "\\") }),
        message: (parts.message ?? "").trim().replace(/ \[recovered[a-z, ]{0,20}\]$/, ""),
        frames: parts.file ? [toFrame(syntax, parts, text)] : [],
      };
      // `Cart::Item (new)` has the form of a Rails error too.
      const isSure = parts.file || syntax.runtime === "go" || isErrorClass(parts.type ?? "");
      return { thrown, certainty: isSure ? "sure" : "likely", syntax };
    }
  }
  return undefined;
}

/** `Type: message`, after any log prefix. The surest name on the line is taken. */
function usualHeadline(text: string): Headline | undefined {
  let best: NameInLine | undefined;
  for (const { 0: type, index } of text.matchAll(NAME)) {
    AFTER_NAME.lastIndex = index + type.length;
    const [, code, ending] = AFTER_NAME.exec(text) ?? [];
    if (ending === undefined) continue;
    const before = text.slice(Math.max(index - 30, 0), index);
    const certainty = certaintyOf(type, code, before, ending.includes(":"));
    if (!certainty) continue;
    const name = { type, code, certainty, before, messageAt: AFTER_NAME.lastIndex };
    if (certainty === "sure") return toHeadline(text, name);
    if (!best || (certainty === "likely" && best.certainty === "possible")) best = name;
  }
  return best && toHeadline(text, best);
}

interface NameInLine extends Pick<Headline, "certainty"> {
  type: string;
  code: string | undefined;
  before: string;
  messageAt: number;
}

function certaintyOf(
  type: string,
  code: string | undefined,
  before: string,
  hasColon: boolean,
): Headline["certainty"] | undefined {
  // A thread dump has frames below this name, but nothing was thrown.
  if (before.endsWith("except ") || type === "java.lang.Thread.State") return undefined;
  const startsLine = BEFORE_UNCAUGHT.test(before);
  if (type === "Exception" && before.endsWith("Unhandled ")) return undefined;
  // A bundler renames classes, and Node then prints `q [AggregateError]`.
  if (isErrorClass(type) || (code && isErrorClass(code.slice(1, -1)))) {
    return hasColon || startsLine || COMPOUND_NAME.test(type) ? "sure" : "possible";
  }
  if (!hasColon) return startsLine && COMPOUND_NAME.test(type) ? "possible" : undefined;
  if (before.endsWith('" ') && type.includes("$")) return "likely";
  // node-postgres names its class `error`.
  if (type === "error" || (COMPOUND_NAME.test(type) && /^[A-Z]|\./.test(type))) return "likely";
  return /^[A-Z][a-z]/.test(type) ? "possible" : undefined;
}

function toHeadline(text: string, name: NameInLine): Headline {
  const { type, code, certainty, before, messageAt } = name;
  const rest = text.slice(messageAt).trim();
  const closer = CLOSERS[before.at(-1) ?? ""];
  const end = !closer ? -1 : closer === "]" ? rest.lastIndexOf(closer) : rest.indexOf(closer);
  const message = end < 0 ? rest : rest.slice(0, end);
  return { thrown: { type, ...(code && { code }), message, frames: [] }, certainty };
}
