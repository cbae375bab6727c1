import { findErrors, UUID } from "@faultline-mcp/clues";
import { parseRecord } from "@faultline-mcp/core/internal";

/** Node and .NET write the time, then the id. Python puts the level before both. */
const TEXT_PREFIX = new RegExp(String.raw`^(?:\[[A-Z]+\]\t)?\d{4}-\S{1,30}\t(${UUID})\t`);
const ERROR_LEVEL = /^(?:\[(?:ERROR|CRITICAL)\]|\S+\t\S+\t(?:ERROR|FATAL|fail|crit)\t|ERROR\b)/;
const NODE_ERROR = /^\S+\t\S+\tERROR\t/;
const NODE_UNHANDLED = /^(?:Invoke Error|Uncaught Exception|Unhandled Promise Rejection)\s/;
const PYTHON_WARNING = /^(?:\[WARNING\]\s.{0,80})?LAMBDA_WARNING: Unhandled exception/;
const PYTHON_HEADLINE = /^\[ERROR\] [A-Za-z_][\w.]*(?::|[\r\n])/;
const PYTHON_HEADER = "Traceback (most recent call last):";
/** Java writes `message: class`, and then the trace, which starts with that class. */
const JAVA_UNHANDLED = /^[^\r\n]*: ((?:\w+\.)+[\w$]+)[\r\n]+\1\b/;
const RUBY_UNHANDLED = /^Error raised from handler method/;
/** The handler returned, but Lambda refused its response, as it does one that is too large. */
const RESPONSE_REFUSED =
  /^\[ERROR\] \[\d+\] LAMBDA_RUNTIME Failed to post handler success response/;
/** Go's logger puts the date before the error object. */
const GO_PREFIX = /^\d{4}\/\d\d\/\d\d [\d:]{8} (?=\{)/;

/** Every line that `isUnhandled` accepts holds one of these, so the service can search for them. */
export const UNHANDLED_PHRASES = [
  "Error",
  "errorType",
  "Traceback",
  "Exception",
  "Unhandled",
  "LAMBDA_RUNTIME",
];

/** The request id that the runtime or a logger stamped on a line. `print` stamps none. */
export function stampedRequestId(message: string): string | undefined {
  const record = parseRecord(message);
  if (!record) return TEXT_PREFIX.exec(message)?.[1];
  const id = record.function_request_id ?? record.AWSRequestId ?? record.requestId;
  return typeof id === "string" && id !== "" && id !== "undefined" ? id : undefined;
}

export function hasErrorLevel(message: string): boolean {
  const record = parseRecord(message);
  if (!record) return ERROR_LEVEL.test(message);
  return typeof record.level === "string" && /^(?:error|fatal|critical)$/i.test(record.level);
}

/** Whether this is how a runtime, rather than the function's own code, reports an exception. */
export function isUnhandled(message: string): boolean {
  const record = parseRecord(message.replace(GO_PREFIX, ""));
  if (record) return isUnhandledRecord(record);
  if (NODE_ERROR.test(message)) return NODE_UNHANDLED.test(message.replace(NODE_ERROR, ""));
  const marks = [PYTHON_WARNING, JAVA_UNHANDLED, RUBY_UNHANDLED, RESPONSE_REFUSED];
  return marks.some((mark) => mark.test(message)) || isPythonUnhandled(message);
}

/** What the function logs itself has a message, even when it has an error's fields too. */
function isUnhandledRecord(record: Record<string, unknown>): boolean {
  const { message, errorType, errorMessage } = record;
  if (typeof message === "string")
    return NODE_UNHANDLED.test(message) || PYTHON_WARNING.test(message);
  return (
    !("message" in record || "msg" in record) && Boolean(errorType) && errorMessage !== undefined
  );
}

/** The runtime's traceback ends with a frame. One that a logger wrote ends with the exception. */
function isPythonUnhandled(message: string): boolean {
  if (!PYTHON_HEADLINE.test(message) || !message.includes(PYTHON_HEADER)) return false;
  const frames = message.slice(message.lastIndexOf(PYTHON_HEADER) + PYTHON_HEADER.length);
  return !/[\r\n]\S/.test(frames);
}

/** A trace from a runtime that may write a handled and an unhandled exception alike. */
export function mayBeUnhandled(message: string): boolean {
  const record = parseRecord(message);
  const isPython = record ? "logger" in record : message.includes(PYTHON_HEADER);
  if (isPython || NODE_ERROR.test(message)) return false;
  return findErrors(message).some(({ stackTrace }) => stackTrace);
}
