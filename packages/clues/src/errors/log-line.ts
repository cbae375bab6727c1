import { signatureOf } from "./error.ts";
import { isNoValue } from "./headline.ts";
import {
  failedRequest,
  type Level,
  type LogLine,
  levelLettered,
  levelNamed,
  levelNumbered,
} from "./log-level.ts";
import { logfmtFields, readLogText, WARNING } from "./log-text.ts";
import { lambdaFaultIn } from "./untraced.ts";

type Fields = Record<string, unknown>;

const paths = (names: string): string[] => names.split(" ");

const LEVEL = paths(
  "level_name levelname severity level log.level lvl loglevel logLevel log_level LogLevel Level " +
    "severityText severity_text SeverityText @l @level at status record.level.name",
);
const MESSAGE = paths(
  "message msg Message event @mt @m @message log body Body fields.message record.message",
);
const ERROR = paths(
  "err error exception Exception exc_info @x thrown context.exception fields.error",
);
const ERROR_TYPE = paths("type name class kind exc_type");
const ERROR_MESSAGE = paths("message exc_value");
const STACK = paths("stack stack_trace stackTrace stacktrace error.stack_trace trace");
const REASON = paths("reason cause error_code errorCode");
const STATUS = paths(
  "status statusCode status_code response_code DownstreamStatus res.statusCode http.response.status_code",
);
const METHOD = paths(
  "method httpMethod request_method RequestMethod req.method http.request.method",
);
const TARGET = paths("path url uri request_uri RequestPath resourcePath routeKey req.url url.path");

/** What syslog, containerd, PM2, PHP-FPM and Airflow put before each line that a program prints. */
const RELAY_PREFIX = new RegExp(
  `^(?:${[
    String.raw`[A-Z][a-z]{2} [ \d]\d [\d:]{8} \S{1,80} [\w./-]{1,80}(?:\[\d{1,10}\])?:`,
    String.raw`\d{4}-\S{10,35} std(?:out|err) [FP]`,
    String.raw`\d{1,3}\|[\w.-]{1,40} {0,40}\|`,
    "NOTICE: PHP message:",
    String.raw`\[[^\]]{10,40}\] \{\{?(?:pod_manager|subprocess)\.py:\d{1,6}\}\}? INFO -(?: \[base\])?`,
  ].join("|")})(?: |$)`,
);

/** Reads an event in any format: JSON, logfmt or text. */
export function readLogLine(event: string): LogLine {
  const line = readAsLogged(event);
  // Runtimes print their warnings to stderr, all of which Lambda and others log as errors.
  const isWarning =
    line.level === "error" && WARNING.test(line.text) && !line.text.includes("Unhandled");
  return isWarning ? { ...line, level: "warning" } : line;
}

function readAsLogged(event: string): LogLine {
  const message = event.replace(RELAY_PREFIX, "");
  const json = parseRecord(message);
  if (json) return readFields(json, message) ?? readWrapped(json, message);
  const fault = lambdaFaultIn(message);
  if (fault) return { level: "error", isMarked: true, text: signatureOf(fault) };
  const pairs = logfmtFields(message);
  return (pairs && readFields(pairs, message)) ?? withJsonMessage(readLogText(message));
}

function readFields(fields: Fields, whole: string): LogLine | undefined {
  const level = levelOf(fields);
  if (level && level !== "info") return { level, isMarked: true, text: textOf(fields) || whole };
  return requestOf(fields) ?? (level && { level, isMarked: true, text: whole });
}

/** JSON without a level is an error object, or a log shipper's envelope around a line. */
function readWrapped(fields: Fields, whole: string): LogLine {
  if (!wasServed(fields) && (!isNoValue(stringAt(fields, ["errorMessage"])) || errorOf(fields))) {
    return { level: "error", isMarked: true, text: textOf(fields) };
  }
  const fault =
    stringAt(fields, ["type"]).startsWith("platform.") && stringAt(fields, ["record.errorType"]);
  if (fault) return { level: "error", isMarked: true, text: fault };
  const inner = stringAt(fields, MESSAGE);
  return inner ? readLogLine(inner) : { level: "info", isMarked: true, text: whole };
}

/** An access log has a field for an error on every line, and its status says whether one counts. */
function wasServed(fields: Fields): boolean {
  const path = STATUS.find((path) => /^[1-4]\d\d$/.test(scalarAt(fields, path)));
  if (!path) return false;
  if (!scalarAt(fields, path).startsWith("4")) return true;
  // A 4xx is also what a program's own call to another service fails with.
  const isRequest = stringAt(fields, [...METHOD, ...TARGET, "requestId"]) !== "";
  const isThrown =
    linesAt(fields, STACK) || stringAt(fields, ["errorType"]) || isRecord(errorAt(fields));
  return isRequest && !isThrown;
}

/** Lambda's runtimes put their own prefix before what a JSON logger writes. */
function withJsonMessage(line: LogLine): LogLine {
  // Go's logger puts only the time before it.
  const bare = line.isMarked ? undefined : parseRecord(line.text);
  if (bare) return readFields(bare, line.text) ?? readWrapped(bare, line.text);
  const start = line.isMarked ? line.text.indexOf("{") : -1;
  const isField = start === 0 || line.text[start - 1] === "\t";
  const json = isField ? parseRecord(line.text.slice(start)) : undefined;
  if (!json) return line;
  return readFields(json, line.text) ?? { ...line, text: textOf(json) || line.text };
}

function levelOf(fields: Fields): Level | undefined {
  for (const path of LEVEL) {
    const value = valueAt(fields, path);
    if (typeof value === "number" && path === "level") return levelNumbered(value);
    const level = typeof value === "string" ? levelNamed(value) : undefined;
    if (level) return level;
  }
  return levelLettered(stringAt(fields, ["s"]));
}

function requestOf(fields: Fields): LogLine | undefined {
  const status = STATUS.map((path) => scalarAt(fields, path)).find((value) =>
    /^5\d\d$/.test(value),
  );
  if (!status) return undefined;
  const [method, target] = [stringAt(fields, METHOD), stringAt(fields, TARGET)];
  // API Gateway's `routeKey` is both: `GET /carts`.
  const [, verb = method, path = target] = /^([A-Z]{3,7}) (.+)/.exec(target) ?? [];
  return verb || path ? failedRequest(status, verb, path) : undefined;
}

/** The message and the error on the first line, and any stack trace below. */
function textOf(fields: Fields, isNested = false): string {
  const nested = [fields.message, ...ERROR.map((path) => valueAt(fields, path))].filter(isRecord);
  const stacks = [fields, ...nested].map((part) => linesAt(part, STACK));
  const error =
    errorOf(fields) ||
    headlineOf(fields, ["errorType"], ["errorMessage"]) ||
    stringAt(fields, REASON);
  const message =
    stringAt(fields, MESSAGE) ||
    (!isNested && isRecord(fields.message) && textOf(fields.message, true));
  const head = [message, error].filter(Boolean).join(error.includes("\n") ? "\n" : ": ");
  return [head, ...new Set(stacks)].filter(Boolean).join("\n");
}

function errorAt(fields: Fields): unknown {
  const error = ERROR.map((path) => valueAt(fields, path)).find(Boolean);
  // structlog lists a chain, with the root cause last.
  return Array.isArray(error) ? error.findLast(isRecord) : error;
}

function errorOf(fields: Fields): string {
  const error = errorAt(fields);
  if (isRecord(error)) return headlineOf(error, ERROR_TYPE, ERROR_MESSAGE);
  return typeof error === "string" && !isNoValue(error) ? error : "";
}

function headlineOf(fields: Fields, type: string[], message: string[]): string {
  return [stringAt(fields, type), stringAt(fields, message)]
    .filter((part) => !isNoValue(part))
    .join(": ");
}

function linesAt(fields: Fields, candidates: string[]): string {
  const lines = candidates.map((path) => valueAt(fields, path)).find(Array.isArray);
  return (
    lines?.filter((line) => typeof line === "string").join("\n") ?? stringAt(fields, candidates)
  );
}

function stringAt(fields: Fields, candidates: string[]): string {
  for (const path of candidates) {
    const value = valueAt(fields, path);
    if (typeof value === "string" && value) return value;
  }
  return "";
}

/** `log.level` may be one key, or a path. */
function valueAt(fields: Fields, path: string): unknown {
  const dot = path.indexOf(".");
  if (dot < 0 || path in fields) return fields[path];
  const child = fields[path.slice(0, dot)];
  return isRecord(child) ? valueAt(child, path.slice(dot + 1)) : undefined;
}

function scalarAt(fields: Fields, path: string): string {
  const value = valueAt(fields, path);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

function parseRecord(text: string): Fields | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
