import type { ErrorClue } from "../clue.ts";
import type { FoundError } from "./headline.ts";

// A scan of tokens, not JSON.parse: log lines put text around their JSON, and often cut it short.
const TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)(?:"([ \t]*:)?)?|[{}\n]/g;
const TRACE_KEYS = ["stackTrace", "trace", "stack"];

type Search = (text: string) => ErrorClue[];

interface OpenObject {
  start: number;
  /** The key whose value is being read. */
  key: string;
  /** The strings under each key: one, or an array's. */
  strings: Map<string, string[]>;
  /** The signature of the error under `cause`. */
  cause?: string;
}

/** Finds Lambda's error objects, and runs `search` on the strings that may hold a trace. */
export function* jsonErrors(text: string, search: Search): Generator<FoundError> {
  const open: OpenObject[] = [];
  let line = 0;
  for (const [token, literal, colon] of text.matchAll(TOKEN)) {
    const object = open.at(-1);
    if (token === "\n") line++;
    else if (token === "{") open.push({ start: line, key: "", strings: new Map() });
    else if (literal === undefined) yield* close(open, line, search);
    else if (object && colon) object.key = literal;
    else if (object) addString(object, decode(literal));
    else if (/\\[n"]/.test(literal)) yield* within(search(decode(literal)), line, line);
  }
  while (open.length > 0) yield* close(open, line, search);
}

function addString({ key, strings }: OpenObject, value: string): void {
  const values = strings.get(key) ?? [];
  values.push(value);
  strings.set(key, values);
}

function close(open: OpenObject[], line: number, search: Search): FoundError[] {
  const object = open.pop();
  if (!object) return [];
  const error = lambdaError(object);
  if (!error) {
    const errors = [...object.strings.values()].flatMap((values) => search(joinLines(values)));
    return within(errors, object.start, line);
  }
  const parent = open.at(-1);
  if (parent?.key !== "cause" || !parent.strings.has("errorType")) {
    return within([error], object.start, line);
  }
  parent.cause = error.signature;
  return [];
}

function lambdaError({ strings, cause }: OpenObject): ErrorClue | undefined {
  const [type] = strings.get("errorType") ?? [];
  const [message] = strings.get("errorMessage") ?? [];
  // Either key alone is common in other JSON, such as {"errorType": "none"}.
  if (!type?.trim() || message === undefined) return undefined;
  const headline = [type, message].filter(Boolean).join(": ");
  const frames = joinLines(TRACE_KEYS.flatMap((key) => strings.get(key) ?? []));
  // Node's trace starts with the headline; Python's and Java's are frames alone.
  const stackTrace = frames.startsWith(headline) ? frames : `${headline}\n${frames}`;
  return { kind: "error", signature: cause ?? headline, ...(frames && { stackTrace }) };
}

function joinLines(values: string[]): string {
  return values.map((value) => value.trimEnd()).join("\n");
}

function within(errors: ErrorClue[], start: number, last: number): FoundError[] {
  return errors.map((error) => ({ ...error, start, end: last + 1 }));
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

function decode(literal: string): string {
  return literal.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/g, (_, code?: string, letter = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}
