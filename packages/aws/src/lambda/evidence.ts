import { type Clue, describeClue, type ErrorClue } from "@faultline-mcp/clues";
import type { FailureFinding, HealthyFinding, Lead } from "@faultline-mcp/core";
import { errorKeyLines, errorLead, keyLines } from "@faultline-mcp/core/internal";
import { idsInLines, lastKeyLines, leadsInLog } from "../logs/leads.ts";
import {
  errorIn,
  finalErrorIn,
  hasFailed,
  isFailureLine,
  type LambdaOutcome,
  type Logged,
  toRecords,
  unhandledIn,
} from "./invocation.ts";
import { parsePlatformLine } from "./platform.ts";
import { stampedRequestId } from "./runtime-lines.ts";

export interface InvocationLog {
  outcome: LambdaOutcome;
  requestId: string;
  /** Oldest first. */
  lines: readonly string[];
  /** The traces and executions that lines before these named, the latest first. */
  earlier?: readonly Clue[];
}

type InvocationFinding = Pick<
  FailureFinding | HealthyFinding,
  "role" | "guess" | "error" | "lines" | "leads"
>;

/** What a long log points to is most likely near its end. */
const LINES_SEARCHED = 500;
/** The most telling first. */
const FAULT_WORDS = [
  /Task timed out after [\d.]+ seconds/,
  /\b(?:Runtime|Extension|Sandbox|Function)\.[A-Z]\w+/,
  /(?:Runtime|Process) exited.*/,
  /\b[Ss]tatus"?: ?"?\w+"?/,
];
/** With these, the last line can be the exception though no runtime marks it as unhandled. */
const ENDS_IN_ITS_ERROR: LambdaOutcome[] = ["possible_exception", "runtime_error", "init_error"];

/** What one invocation's lines show. Undefined when they do not show how it ended. */
export function showInvocation(log: InvocationLog): InvocationFinding | undefined {
  const all = log.lines.slice(-LINES_SEARCHED);
  const lines = ownLines(all, log.requestId);
  const shown = showOwnLines({ ...log, lines });
  if (!shown || lines.length === all.length) return shown;
  return { ...shown, leads: [...(shown.leads ?? []), ...leadsOfOtherRequests(all, lines)] };
}

/**
 * Leaves out another request's lines that name a trace or an execution. A timer that request A left
 * running may log `trace_id=…` during request B, and that trace is not B's. An exception is kept,
 * since it can still end B.
 */
export function ownLines(lines: readonly string[], requestId: string): string[] {
  return lines.filter(
    (line) =>
      (stampedRequestId(line) ?? requestId) === requestId ||
      isFailureLine(line) ||
      idsInLines([line]).length === 0,
  );
}

/** A guess, not nothing: an application may stamp its lines with a request id of its own. */
function leadsOfOtherRequests(all: readonly string[], own: readonly string[]): Lead[] {
  const known = new Set(idsInLines(own).map(describeClue));
  const clue = idsInLines(all).find((each) => !known.has(describeClue(each)));
  const guess = "its line carries another request's id";
  return clue ? [{ clue, why: "in the same log", guess }] : [];
}

function showOwnLines(log: InvocationLog): InvocationFinding | undefined {
  const { outcome, lines } = log;
  if (outcome === "completed") return showHandled(log) ?? showCompleted(lines, log.earlier);
  const isDoubtful = outcome === "possible_exception";
  if (!isDoubtful && !hasFailed(log)) return undefined;
  const records = recordsIn(lines);
  const culprit =
    unhandledIn(records) ??
    (ENDS_IN_ITS_ERROR.includes(outcome) ? finalErrorIn(records) : undefined);
  const at = culprit ? records.indexOf(culprit) : records.length;
  const texts = records.map(({ text }) => text);
  const around = {
    before: texts.slice(0, at),
    error: texts.slice(at, at + 1),
    after: texts.slice(at + 1),
  };
  const exception: ErrorClue | undefined = culprit && { kind: "error", ...errorIn(culprit) };
  const fault = faultIn(lines);
  const isKilled = outcome === "timeout" || outcome === "out_of_memory";
  // A REPORT says only `Status: timeout`, and people search their notes for the usual words.
  const isUnnamed = outcome === "timeout" && !fault?.signature.startsWith("Task");
  const named = isUnnamed ? ({ kind: "error", signature: "Task timed out" } as const) : fault;
  const error = isKilled ? (named ?? exception) : (exception ?? fault);
  return {
    role: "failure",
    guess: isDoubtful ? "the log does not show whether its last exception was handled" : undefined,
    error: keyLines([error?.signature])[0],
    lines: [
      ...lastKeyLines(around.before),
      ...(exception ? errorKeyLines(exception) : []),
      ...keyLines([fault?.signature]),
    ],
    leads: [
      ...leadsInLog(around, { earlier: log.earlier }),
      ...(error ? [errorLead(error, "the invocation's error")] : []),
    ],
  };
}

function recordsIn(lines: readonly string[]): Logged[] {
  const own = lines.filter((line) => !parsePlatformLine(line));
  return toRecords(
    own.map((message) => ({ message, timestamp: 0, stream: "", group: "", id: "" })),
  );
}

/** An answer of 5xx, or a batch's list of failed messages that is not empty. */
const FAILED_ANSWER =
  /\b(?:status(?:[ _]?code)?|respon\w{1,8}(?: with)?|return\w{0,3})["':= ]{1,5}5\d\d\b|\bitemIdentifier\b/i;

/** To Lambda it succeeded, but it logged a stack trace, or an error and an answer that failed. */
function showHandled({ lines, earlier }: InvocationLog): InvocationFinding | undefined {
  const records = recordsIn(lines);
  const errors = records.filter(({ failure }) => failure?.level === "error");
  const answer = records.find(
    ({ text, failure }) => failure?.isTemplate || FAILED_ANSWER.test(text),
  );
  const culprit =
    errors.findLast(({ failure }) => failure?.error?.stackTrace) ?? (answer && errors[0]);
  if (!culprit) return undefined;
  const texts = records.map(({ text }) => text);
  const at = records.indexOf(culprit);
  const around = { before: texts.slice(0, at), error: [culprit.text], after: texts.slice(at + 1) };
  const error: ErrorClue = { kind: "error", ...errorIn(culprit) };
  return {
    role: "failure",
    guess: answer ? undefined : "it handled this error, and may have recovered",
    error: keyLines([error.signature])[0],
    lines: [
      ...lastKeyLines(around.before),
      ...errorKeyLines(error),
      ...lastKeyLines(answer && answer !== culprit ? [answer.text] : []),
    ],
    leads: [...leadsInLog(around, { earlier }), errorLead(error, "the error that it handled")],
  };
}

/** A handler may swallow a failure that its trace still shows. */
function showCompleted(lines: readonly string[], earlier: readonly Clue[] = []): InvocationFinding {
  const traces = [...idsInLines(lines), ...earlier].filter((clue) => clue.kind === "trace");
  const [clue] = traces;
  const isOneOfMany = traces.some(({ id }) => id !== clue?.id);
  const guess = isOneOfMany ? "the last of several that it logged" : undefined;
  return { role: "healthy", leads: clue ? [{ clue, why: "logged by the invocation", guess }] : [] };
}

/** How Lambda says that it ended the invocation, in words that the log holds. */
function faultIn(lines: readonly string[]): ErrorClue | undefined {
  const faulty = lines.filter((line) => parsePlatformLine(line) && isFailureLine(line));
  const signature = FAULT_WORDS.flatMap((words) =>
    faulty.flatMap((line) => words.exec(line)?.[0] ?? []).slice(-1),
  )[0];
  return signature ? { kind: "error", signature } : undefined;
}
