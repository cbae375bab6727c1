import { type Clue, describeClue, type ErrorClue, findErrors } from "@faultline-mcp/clues";
import type { FailureFinding, HealthyFinding, Lead } from "@faultline-mcp/core";
import { errorKeyLines, errorLead, keyLines } from "@faultline-mcp/core/internal";
import { idsInLines, lastKeyLines, leadsInLog } from "../logs/leads.ts";
import {
  hasFailed,
  holdsError,
  isFailureLine,
  type LambdaOutcome,
  mainErrorIn,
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
  if (outcome === "completed") return showCompleted(lines, log.earlier);
  const isDoubtful = outcome === "possible_exception";
  if (!isDoubtful && !hasFailed(log)) return undefined;
  const own = lines.filter((line) => !parsePlatformLine(line));
  const at = exceptionIndex(own, outcome);
  const around = {
    before: own.slice(0, at),
    error: own.slice(at, at + 1),
    after: own.slice(at + 1),
  };
  const exception = exceptionIn(around.error);
  const fault = faultIn(lines);
  const isKilled = outcome === "timeout" || outcome === "out_of_memory";
  const error = isKilled ? (fault ?? exception) : (exception ?? fault);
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

/** A handler may swallow a failure that its trace still shows. */
function showCompleted(lines: readonly string[], earlier: readonly Clue[] = []): InvocationFinding {
  const traces = [...idsInLines(lines), ...earlier].filter((clue) => clue.kind === "trace");
  const [clue] = traces;
  const isOneOfMany = traces.some(({ id }) => id !== clue?.id);
  const guess = isOneOfMany ? "the last of several that it logged" : undefined;
  return { role: "healthy", leads: clue ? [{ clue, why: "logged by the invocation", guess }] : [] };
}

/** Past the last line, when the function wrote no exception. */
function exceptionIndex(own: readonly string[], outcome: LambdaOutcome): number {
  const last = own.length - 1;
  const mayEndInIt = ENDS_IN_ITS_ERROR.includes(outcome);
  const candidates = [
    own.findLastIndex((line) => isFailureLine(line) && holdsError(line)),
    own.findLastIndex(isFailureLine),
    mayEndInIt && holdsError(own[last] ?? "") ? last : -1,
  ];
  return candidates.find((index) => index >= 0) ?? own.length;
}

function exceptionIn([line]: readonly string[]): ErrorClue | undefined {
  if (line === undefined) return undefined;
  const [signature = ""] = lastKeyLines(line.split(/[\r\n]/, 1));
  return mainErrorIn(line) ?? { kind: "error", signature };
}

/** Lambda's own word on how it ended the invocation. */
function faultIn(lines: readonly string[]): ErrorClue | undefined {
  const faulty = lines.filter((line) => parsePlatformLine(line) && isFailureLine(line));
  const [timeout] = faulty.flatMap(findErrors).filter(({ signature }) => /^Task/.test(signature));
  const names = faulty.map(parsePlatformLine).flatMap((line) => {
    if (!line || !("fault" in line)) return [];
    return line.errorType ?? (line.fault === "timeout" ? "Task timed out" : []);
  });
  const signature = timeout?.signature ?? names.at(-1) ?? faulty[0]?.replace(/^.*?Error: /, "");
  return signature
    ? { kind: "error", signature: signature.trim().split("\n")[0] ?? "" }
    : undefined;
}
