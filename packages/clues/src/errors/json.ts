// A scan of tokens, not JSON.parse: log lines put text around their JSON, and often cut it short.
import { type Frame, type Line, type ParsedError, signatureOf, type Thrown } from "./error.ts";
import { readFrames, toFrame } from "./frames.ts";
import { isErrorClass, isNoValue } from "./headline.ts";
import { GO } from "./runtimes.ts";
import { decodeEscapes, splitLines } from "./unwrap.ts";

const TOKEN = /\\.|"([^"\\]*(?:\\.[^"\\]*)*)(?:"([ \t]*:)?)?|[{}]|\d+/g;
/** The keys of an error's type and message. Under the common ones, the type must look like one. */
const ERROR_KEYS = [
  { type: "errorType", message: "errorMessage", isCommon: false },
  { type: "Error", message: "Cause", isCommon: false },
  { type: "error", message: "cause", isCommon: true },
  { type: "error.type", message: "error.message", isCommon: true },
  { type: "exception.type", message: "exception.message", isCommon: true },
  { type: "__type", message: "message", isCommon: true },
  { type: "type", message: "message", isCommon: true },
  { type: "name", message: "message", isCommon: true },
];
const TRACE_KEY = /^(?:(?:error|exception)\.)?(?:stack_?trace|stack|trace)$/i;
/** Lambda's old Go runtime logs `message: type`, and then the frames as JSON. */
const OLD_GO_HEADLINE = /^(.+): (\w+)$/;
const MAX_CAUSES = 50;
const MAX_NESTING = 200;

type Read = (lines: Line[]) => ParsedError[];

interface JsonObject {
  firstLine: number;
  /** The key whose value is being read. */
  key: string;
  /** The lines of the values under each key: one value, or an array's. */
  values: Map<string, Line[]>;
  /** Go's frames, which are objects. */
  frames: Frame[];
  causes: Thrown[];
}

/** Finds the errors that are objects, and runs `read` on the other strings. */
export function errorsInJson(lines: readonly Line[], read: Read): ParsedError[] {
  const errors: ParsedError[] = [];
  const root = newObject(0);
  const open: JsonObject[] = [];
  const close = (lastLine: number): void => {
    const object = open.pop() ?? root;
    const parent = open.at(-1) ?? root;
    const frame = toGoFrame(object);
    const error = toError(object, lastLine, read);
    if (frame) parent.frames.push(frame);
    else if (error && parent.key === "cause" && headlineOf(parent)) parent.causes = chainOf(error);
    else if (error) errors.push(error);
    // Strings under one key are read together, since a shipper makes an object of each line.
    else for (const [key, values] of object.values) addValues(root, key, values);
  };
  for (const [index, { text, number }] of lines.entries()) {
    if (open.length === 0 && !/["{]/.test(text)) continue;
    for (const [token, literal, colon] of text.matchAll(TOKEN)) {
      const object = open.at(-1);
      if (token === "{" && open.length < MAX_NESTING) open.push(newObject(number));
      else if (token === "}" && object) close(number);
      else if (literal === undefined) {
        if (object?.key === "line") addValues(object, "line", [{ text: token, number }]);
      } else if (object && colon) object.key = literal;
      else if (object || holdsText(literal, text)) {
        const decoded = splitLines(decodeEscapes(literal).trimEnd());
        const values = decoded.map((line) => ({ text: line.text, number }));
        addValues(object ?? root, object?.key ?? "", values);
      }
    }
    if (root.frames.length > 0)
      errors.push(...oldGoError(lines[index - 1], { text, number }, root.frames.splice(0)));
  }
  while (open.length > 0) close(lines.at(-1)?.number ?? 0);
  return [...errors, ...[...root.values.values()].flatMap(read)];
}

/** Outside an object, quotes are mostly part of a message: `KeyError: "sku"`. */
function holdsText(literal: string, line: string): boolean {
  return /\\[nr"]/.test(literal) || literal.length > line.length / 3;
}

function newObject(firstLine: number): JsonObject {
  return { firstLine, key: "", values: new Map(), frames: [], causes: [] };
}

function addValues({ values }: JsonObject, key: string, lines: readonly Line[]): void {
  const known = values.get(key) ?? [];
  for (const line of lines) known.push(line);
  values.set(key, known);
}

function textAt({ values }: JsonObject, key: string): string | undefined {
  return values
    .get(key)
    ?.map(({ text }) => text)
    .join("\n");
}

function headlineOf(object: JsonObject): { type: string; messageKey: string } | undefined {
  for (const { type: typeKey, message: messageKey, isCommon } of ERROR_KEYS) {
    const [name] = object.values.get(typeKey) ?? [];
    // Either key alone is common in other JSON, such as {"errorType": "none"}.
    if (!name || !object.values.has(messageKey)) continue;
    const type = name.text.trim();
    if (isCommon ? isErrorClass(type) : !isNoValue(type)) return { type, messageKey };
  }
  return undefined;
}

function toError(object: JsonObject, lastLine: number, read: Read): ParsedError | undefined {
  const { type, messageKey = "" } = headlineOf(object) ?? {};
  if (!type) return undefined;
  const message = textAt(object, messageKey) ?? "";
  const stack = [...object.values].flatMap(([key, lines]) => (TRACE_KEY.test(key) ? lines : []));
  const printed = stack.map(({ text }) => text).join("\n");
  const [inStack] = read(stack).filter(({ stackTrace }) => stackTrace);
  const thrown = {
    type,
    message,
    frames: inStack?.frames ?? [...object.frames, ...readFrames(printed)],
  };
  // Step Functions puts a task's own error in `Cause`.
  const isWrapper = /^cause$/i.test(messageKey);
  const inCause = isWrapper
    ? read(object.values.get(messageKey) ?? []).find(({ type }) => type)
    : undefined;
  const place = { firstLine: object.firstLine, lastLine };
  if (inCause?.type === type) return { ...inCause, ...place };
  const causes = inCause
    ? chainOf(inCause)
    : object.causes.length > 0
      ? object.causes
      : (inStack?.causes ?? []);
  const headline = signatureOf(thrown);
  // Node's trace starts with the headline; Python's and Java's are frames alone.
  const stackTrace =
    inCause?.stackTrace ?? (printed && (inStack ? printed : `${headline}\n${printed}`));
  const signature = signatureOf(causes.at(-1) ?? thrown);
  return { ...thrown, causes, signature, ...(stackTrace && { stackTrace }), ...place };
}

function chainOf({ type, code, message, frames, causes }: ParsedError): Thrown[] {
  return [
    { ...(type && { type }), ...(code && { code }), message, frames },
    ...causes.slice(-MAX_CAUSES),
  ];
}

function toGoFrame(object: JsonObject): Frame | undefined {
  const [file, line, name] = ["path", "line", "label"].map((key) => textAt(object, key));
  return file && line && name ? toFrame(GO, { file, line, name }, file) : undefined;
}

function oldGoError(above: Line | undefined, line: Line, frames: Frame[]): ParsedError[] {
  const [signature, message, type] = OLD_GO_HEADLINE.exec(above?.text ?? "") ?? [];
  if (!above || !signature || !message) return [];
  const place = { firstLine: above.number, lastLine: line.number };
  const stackTrace = `${signature}\n${line.text}`;
  return [{ type, message, frames, causes: [], signature, stackTrace, ...place }];
}
