import { readLogLine, readMainError, UUID } from "@faultline-mcp/clues";
import { isRecord, parseRecord } from "@faultline-mcp/core/internal";

/** Node and .NET write the time, then the id. Python puts the level before both. */
const TEXT_PREFIX = new RegExp(String.raw`^(?:\[[A-Z]+\]\t)?\d{4}-\S{1,30}\t(${UUID})\t`);
const NODE_ERROR = /^\S+\t\S+\tERROR\t/;
const NODE_UNHANDLED = /^(?:Invoke Error|Uncaught Exception|Unhandled Promise Rejection)\s/;
const PYTHON_WARNING = /^(?:\[WARNING\]\s.{0,80})?LAMBDA_WARNING: Unhandled exception/;
const PYTHON_HEADLINE = /^\[ERROR\] [A-Za-z_][\w.]*(?::|[\r\n])/;
const PYTHON_HEADER = "Traceback (most recent call last):";
/** Java writes `message: class`, and then the trace, which starts with that class. */
const JAVA_CLASS_TWICE = /: ((?:\w{1,80}\.){1,20}[\w$]{1,200})[\r\n]{1,2}\1\b/;
/** The `go1.x` runtime writes `message: type`, and then a panic's frames as JSON, or `null`. */
const OLD_GO_UNHANDLED = /: \w{1,80}[\r\n]{1,2}(?:null\s*$|\[\{"path":)/;
const RUBY_UNHANDLED = /^Error raised from handler method/;
/** The handler returned, but Lambda refused its response, as it does one that is too large. */
const RESPONSE_REFUSED =
  /^\[ERROR\] \[\d+\] LAMBDA_RUNTIME Failed to post handler success response/;
/** Go's logger puts the date before the error object. */
const GO_PREFIX = /^\d{4}\/\d\d\/\d\d [\d:]{8} (?=\{)/;

/** What the service searches for, to find the lines that `isUnhandled` or `mayBeUnhandled` accept. */
export const UNHANDLED_PHRASES = [
  "Error",
  "errorType",
  "Traceback",
  "Exception",
  "Unhandled",
  "LAMBDA_RUNTIME",
  "errorString",
  "panic",
];

/** The request id that the runtime or a logger stamped on a line. `print` stamps none. */
export function stampedRequestId(message: string): string | undefined {
  const record = parseRecord(message);
  if (!record) return TEXT_PREFIX.exec(message)?.[1];
  const id = record.function_request_id ?? record.AWSRequestId ?? record.requestId;
  return typeof id === "string" && id !== "" && id !== "undefined" ? id : undefined;
}

/** Whether this is how a runtime, rather than the function's own code, reports an exception. */
export function isUnhandled(message: string): boolean {
  const record = parseRecord(message.replace(GO_PREFIX, ""));
  if (record) return isUnhandledRecord(record);
  if (NODE_ERROR.test(message)) return NODE_UNHANDLED.test(message.replace(NODE_ERROR, ""));
  const marks = [PYTHON_WARNING, OLD_GO_UNHANDLED, RUBY_UNHANDLED, RESPONSE_REFUSED];
  return (
    marks.some((mark) => mark.test(message)) ||
    isPythonUnhandled(message) ||
    isJavaUnhandled(message)
  );
}

/** What the function logs itself has a message, even when it has an error's fields too. */
function isUnhandledRecord(record: Record<string, unknown>): boolean {
  const { message, errorType, errorMessage } = record;
  if (typeof message === "string")
    return NODE_UNHANDLED.test(message) || PYTHON_WARNING.test(message) || isJavaUnhandled(message);
  return (
    !("message" in record || "msg" in record) && Boolean(errorType) && errorMessage !== undefined
  );
}

/** A message of several lines is told from a logger's by being repeated after the class. */
function isJavaUnhandled(text: string): boolean {
  const match = JAVA_CLASS_TWICE.exec(text);
  if (!match) return false;
  const message = text.slice(0, match.index);
  if (text.startsWith(`: ${message}`, match.index + match[0].length)) return true;
  return !/[\r\n]/.test(message) && !readLogLine(message).isMarked;
}

/** The runtime's traceback ends with a frame. One that a logger wrote ends with the exception. */
function isPythonUnhandled(message: string): boolean {
  if (!PYTHON_HEADLINE.test(message) || !message.includes(PYTHON_HEADER)) return false;
  const frames = message.slice(message.lastIndexOf(PYTHON_HEADER) + PYTHON_HEADER.length);
  return !/[\r\n]\S/.test(frames);
}

/** Whether this runtime may write a handled and an unhandled exception alike, as .NET does. */
export function mayBeUnhandled(message: string): boolean {
  const record = parseRecord(message);
  if (!record)
    return !message.includes(PYTHON_HEADER) && !NODE_ERROR.test(message) && hasTrace(message);
  // Python's and Java's loggers name themselves, and the runtimes do not.
  if ("logger" in record || "function_request_id" in record) return false;
  // Node's JSON format has no "Invoke Error", so the line is the same as `console.error(error)`.
  return (isRecord(record.message) && "errorType" in record.message) || hasTrace(message);
}

function hasTrace(message: string): boolean {
  return readMainError(message)?.stackTrace !== undefined;
}

/** Whether a line can be the first of an exception that ends an invocation, for a search. */
export function mayStartException(message: string): boolean {
  if (NODE_ERROR.test(message) || message.startsWith("[ERROR]\t")) return false;
  if (message.startsWith("{") || /[\r\n]./.test(message)) return mayBeUnhandled(message);
  return readLogLine(message).level === "error" || /: (?:errorString|\w+Error)\s*$/.test(message);
}
