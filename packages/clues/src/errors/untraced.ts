// Failures that are one line, with no class and no stack trace.
import type { Line, Thrown, Trace } from "./error.ts";
import { readLogText, SERVER_ERROR, SYSTEM_FAILURE } from "./log-text.ts";

/** Reports that a program words in one fixed way. */
const REPORTS = [
  /(?<message>Task timed out after [\d.]{1,12} seconds)/,
  /\b(?<type>FATAL ERROR): (?<message>.+)/,
  /(?<message>An error occurred \([\w.]{1,80}\) when calling the .+)/,
  /(?<message>operation error [\w ]{1,60}: \w{1,80}, .+)/,
  // Postgres puts two spaces after its level, and a chat tool leaves one.
  /(?:\b(?=[A-Z]{5}: {2}\S)|\[\d{1,10}\]:? ?(?:\S{1,80}@\S{1,80} )?)(?<type>ERROR|FATAL|PANIC): {1,2}(?<message>\S.*)/,
  /\b(?<type>ERROR|FATAL|pq): (?<message>(?:(?:relation|column|database|role) "|duplicate key value|null value in column|deadlock detected|canceling statement|syntax error at|password authentication).*)/,
  /\b(?<type>ERROR \d{4} \(\w{5}\)|ORA-\d{5}|SQLSTATE\[\w{5}\])(?:: | (?=\[))(?<message>.+)/,
  // Redis.
  /\b(?<message>(?:MISCONF|WRONGTYPE|NOAUTH|WRONGPASS|CROSSSLOT|CLUSTERDOWN) [A-Za-z].+|OOM command not allowed.*)/,
  /(?<message>WORKER TIMEOUT.*|Worker \(pid:\d{1,10}\) was sent SIG(?:KILL|SEGV|ABRT).*)/,
  /(?<message>Execution failed due to .+)/,
  /(?<message>thread '[^']{0,100}' (?:\(\d{1,12}\) )?has overflowed its stack)/,
];

/** Celery and asyncio print an exception as Python would write it, often above its traceback. */
const PYTHON_REPR =
  /(?:raised unexpected: |\bexception=)([A-Z]\w{0,80})\((?:'([^']{1,2000})'|"([^"]{1,2000})")\)/;
const GATEWAY_FAILURE = /^Execution failed due to (?:a timeout|.{0,40}Malformed Lambda proxy)/;
const STATE_ERROR = /^(?:Error:? )?(States\.\w+)$/;
const STATE_CAUSE = /^Cause(?::? (.+)|:?)$/;
const LAMBDA_REPORT = /^\s*(?:INIT_|RESTORE_)?REPORT /;
const LAMBDA_FAULT = /\bError Type: (?<type>[\w.]+)|\b(?<message>Status: (?:timeout|error))\s*$/;

export function reportIn(text: string): Thrown | undefined {
  for (const pattern of REPORTS) {
    const parts = pattern.exec(text)?.groups;
    if (parts) return toThrown(parts);
  }
  return undefined;
}

/** `Error` and `Cause` as the Step Functions console shows them, each with its value beside or below. */
export function stateErrorAt(lines: readonly Line[], start: number): Trace | undefined {
  const [, type] = STATE_ERROR.exec(lines[start]?.text.trim() ?? "") ?? [];
  if (!type) return undefined;
  const below = lines.slice(start + 1, start + 5).map(({ text }) => text.trim());
  const label = below.findIndex(Boolean);
  const [isCause, beside] = STATE_CAUSE.exec(below[label] ?? "") ?? [];
  if (!isCause) return undefined;
  const at = beside ? label : below.findIndex((text, index) => index > label && text);
  const message = beside ?? below[at];
  if (!message) return undefined;
  // A task's own error is JSON, and is read as that.
  const isJson = message.startsWith("{");
  return {
    chain: [{ type, message: isJson ? "" : message, frames: [] }],
    start,
    end: isJson ? start + 1 : start + at + 2,
  };
}

/** A line that shows that something failed, though an error nearby would say more. */
export function symptomIn(text: string): Thrown | undefined {
  const fault = lambdaFaultIn(text) ?? reprIn(text);
  if (fault) return fault;
  if (!mayHoldSymptom(text)) return undefined;
  const line = readLogText(text.trim());
  const isFailure = line.template || (line.level !== "info" && SYSTEM_FAILURE.test(line.text));
  // The route of a failed request is masked in its template, and a line is quoted as it is.
  const message = line.template ? text.trim() : line.text;
  return isFailure ? { message, frames: [] } : undefined;
}

/** Whether an error says only that a request failed behind a gateway, as a 502 does, and not how. */
export function isOnlyStatus(signature: string): boolean {
  return GATEWAY_FAILURE.test(signature) || readLogText(signature).template !== undefined;
}

export function mayHoldSymptom(text: string): boolean {
  return (
    SERVER_ERROR.test(text) ||
    text.includes("REPORT ") ||
    SYSTEM_FAILURE.test(text) ||
    PYTHON_REPR.test(text)
  );
}

export function lambdaFaultIn(text: string): Thrown | undefined {
  const parts = LAMBDA_REPORT.test(text) && LAMBDA_FAULT.exec(text)?.groups;
  return parts ? toThrown(parts) : undefined;
}

function reprIn(text: string): Thrown | undefined {
  const [, type, single, message = single] = PYTHON_REPR.exec(text) ?? [];
  // In a traceback, a KeyError alone keeps its quotes.
  return type
    ? toThrown({ type, message: type === "KeyError" ? `'${message}'` : message })
    : undefined;
}

function toThrown({ type, message = "" }: Partial<Record<string, string>>): Thrown {
  return { ...(type && { type }), message, frames: [] };
}
