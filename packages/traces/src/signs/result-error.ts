// Whether a tool's result is an error. A result that only speaks of errors, as a manual does, is not.

import { readErrors } from "@faultline-mcp/clues";
import { isRecord } from "@faultline-mcp/core/internal";
import { decodePayload } from "../payload/json.ts";

export function readsAsError(result: unknown): boolean {
  const value = decodePayload(Array.isArray(result) && result.length === 1 ? result[0] : result);
  if (typeof value === "string") return isErrorText(value.trim());
  return isRecord(value) && isErrorRecord(value);
}

const ERROR_KEY =
  /^(?:err|errors?|exception|fault|traceback|error(?:message|msg|code|type|description))$/;
const STATUS_KEY = /^(?:status|statuscode|httpstatus|httpcode|state|result|outcome|type)$/;
const MESSAGE_KEY = /^(?:message|msg|detail|reason|text|output|result|content|body|stderr)$/;
const NO_ERROR = /^(?:|0|none|null|nil|false|ok|success|no errors?\.?|n\/a)$/i;
/** A record with more fields is a thing that the tool looked up, such as a payment that failed. */
const MOST_REPORT_FIELDS = 4;

function isErrorRecord(record: Record<string, unknown>): boolean {
  const fields = Object.entries(record).map(([key, value]) => ({
    key: key.toLowerCase().replace(/[_-]/g, ""),
    value,
  }));
  const isReport =
    fields.length <= MOST_REPORT_FIELDS && !Object.keys(record).some((key) => ID_KEY.test(key));
  const hasMessage = fields.some(({ key }) => MESSAGE_KEY.test(key));
  return fields.some(({ key, value }) => {
    // A number under `errors` is a count, as in a report of metrics.
    if (ERROR_KEY.test(key))
      return typeof value === "number" ? key === "errorcode" && value !== 0 : saysSomething(value);
    if (/^(?:ok|success|successful|succeeded)$/.test(key)) return value === false;
    if (key === "iserror") return value === true;
    if (/^(?:exit|return)code$/.test(key)) return typeof value === "number" && value !== 0;
    const word = typeof value === "string" || typeof value === "number" ? String(value) : "";
    if (key === "code") return hasMessage && /^[45]\d\d$/.test(word);
    if (STATUS_KEY.test(key)) {
      if (/^(?:error|[45]\d\d)$/i.test(word) && (isReport || key.includes("status"))) return true;
      if (isReport && /^(?:fail|failed|failure|timeout)$/i.test(word)) return true;
    }
    return isReport && MESSAGE_KEY.test(key) && isErrorText(word.trim());
  });
}

const ID_KEY = /^(?!request|trace|correlation)(?:id|\w{0,60}(?:_id|Id))$/;

function saysSomething(value: unknown): boolean {
  if (typeof value === "string") return !NO_ERROR.test(value.trim());
  if (typeof value === "object" && value !== null) return Object.values(value).some(Boolean);
  return value === true;
}

/** How an error opens, however long it goes on. */
const OPENINGS = [
  /^\W{0,4}(?:[\w.]{0,80}(?:error|exception)|err|fatal|failed|failure|panic)\*{0,2} ?(?:[:(\]>!\n]|- |$)/i,
  /^\W{0,4}(?!(?:no|0|zero|without|last|standard|common|mean) )(?:[\w'`"-]{1,40} ){1,3}(?:error|exception|failed) ?(?:[:!(]|\.?$|with |for url)/i,
  /^\W{0,4}error (?:(?:code|status)\b|\d{1,5}\b|occurred|while |when |during |(?:in|from|on|at|(?!handling)[a-z]{1,20}ing) [^\n]{0,200}:)/i,
  /^\W{0,4}(?:(?:sorry|oops)\W{1,3})?(?:an? (?:\w{1,20} )?(?:error|exception) (?:has )?occurred|failed to |something went wrong|Traceback \(most)/i,
  /^(?:HTTP(?:\/[\d.]{1,3})? (?:error )?[45]\d\d\b|[45]\d\d:? (?:Bad |Unauth|Forbidden|Not |Conflict|Unprocessable|Too Many|Internal|Service Un|Gateway|Client Error|Server Error))/i,
  // A proxy's error page.
  /^<(?:!doctype|html)[\s\S]{0,300}<title>\s{0,20}[45]\d\d [A-Z]/i,
  // A Python dict that was printed, not serialised.
  /^\{'(?:error': (?!None|''|False)|(?:success|ok)': False|status': 'error')/,
];

/** These say that a call failed only when they are about all that it said. */
const BRIEF_FAILURES = [
  /^(?:sorry, )?(?:I |we )?(?:unable to|could ?n[o']t|can ?not|can't|invalid|unauthori[sz]ed|forbidden|no such|missing required|insufficient)\b/i,
  /^(?!(?:if|when|no)\b)(?:\S{1,80} ){0,6}(?:not found|does not exist|timed out|(?:permission|access) denied|(?:limit|quota) exceeded|too many requests|not authori[sz]ed|(?:service|temporarily) unavailable|internal server error|connection (?:refused|reset))\b/i,
];
const BRIEF_CHARS = 200;
const READ_CHARS = 4000;

function isErrorText(text: string): boolean {
  if (OPENINGS.some((opening) => opening.test(text))) return true;
  const isBrief = text.length <= BRIEF_CHARS;
  if (isBrief && BRIEF_FAILURES.some((failure) => failure.test(text))) return true;
  if (!text.includes(" ") || !(isBrief || text.includes("\n"))) return false;
  // Further down, an error is part of something that the tool read, such as a log or a page.
  return readErrors(text.slice(0, READ_CHARS)).some(({ firstLine, frames, type }) =>
    frames.length > 0
      ? firstLine <= 2
      : isBrief && firstLine === 0 && (!type || text.includes(`${type}:`)) && !isSentence(text),
  );
}

function isSentence(text: string): boolean {
  return /^[A-Z][a-z]{0,20} [^:]{0,200}\.$/.test(text);
}
