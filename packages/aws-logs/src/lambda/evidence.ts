import type { LambdaMatch } from "@faultline-mcp/aws";
import { lastKeyLines, parsePlatformLine, showInvocation } from "@faultline-mcp/aws/internal";
import {
  type Clue,
  findClues,
  foundIn,
  shortenError,
  shortenMessage,
  uniqueClues,
} from "@faultline-mcp/clues";
import { code, type Evidence, type Finding } from "@faultline-mcp/core";
import { formatRange, gapFrom, toSummaryLine } from "@faultline-mcp/core/internal";
import { placeOfGroup } from "../event.ts";
import { describeHidingLevel, describeInvocation, describeUnread } from "./render.ts";
import type {
  InvocationDetails,
  LambdaInvocationResult,
  LambdaInvocationResult as Result,
} from "./result.ts";

const LAST_WORDS_CHARS = 160;

const GUESSES: Record<LambdaMatch, string | undefined> = {
  request_id: undefined,
  time: "matched by time, not by request id",
  nearest_time: "the nearest in time, as none ran then",
  latest_failed: "the function's latest failure in the time searched, not matched by request id",
  latest: "the function's latest invocation, as no failure was found",
};

export function evidenceInInvocation(result: Result): Evidence {
  const { invocation, log_group, range } = result;
  const gaps = [
    ...gapFrom("the function's configuration", result.configuration_failure),
    ...gapFrom("every attempt at the request", result.attempts_failure),
    ...gapFrom("every invocation that logged an error", result.search_failure),
    ...(result.hiding_log_level ? [describeHidingLevel(result.hiding_log_level)] : []),
  ];
  if (!invocation) {
    const none = `${code(log_group)} has no such invocation from ${formatRange(range)}.`;
    return { findings: [], gaps: [none, ...gaps] };
  }
  const summary = toSummaryLine(describeInvocation(result, invocation));
  const finding = findingIn(result, invocation, summary + lastWords(result, invocation));
  const unread = describeUnread(invocation);
  return {
    findings: finding ? [finding] : [],
    gaps: [...(finding ? [] : [summary]), ...(unread ? [toSummaryLine(unread)] : []), ...gaps],
  };
}

/** That time ran out says nothing of why. What it was doing then does. */
function lastWords({ lines }: Result, { outcome }: InvocationDetails): string {
  const own = lines.map(({ message }) => message).filter((line) => !parsePlatformLine(line));
  const last = outcome === "timeout" ? lastKeyLines(own).at(-1) : undefined;
  return last ? ` It last logged ${code(shortenMessage(last, LAST_WORDS_CHARS))}.` : "";
}

function findingIn(
  result: Result,
  invocation: InvocationDetails,
  summary: string,
): Finding | undefined {
  const { lines, matched_by } = result;
  const { outcome, request_id: requestId, function_name: functionName } = invocation;
  const shown = showInvocation({ outcome, requestId, lines: lines.map(({ message }) => message) });
  if (!shown) return undefined;
  const time =
    invocation.exception_event?.timestamp ?? invocation.end_time ?? invocation.start_time;
  const guess = GUESSES[matched_by];
  if (!guess) return { ...shown, summary, time };
  const { name: logGroup, ...place } = placeOfGroup(result.log_group, result);
  const about = { kind: "lambda_request", requestId, functionName, logGroup, ...place } as const;
  const leads = shown.role === "failure" ? shown.leads : [];
  return { ...shown, summary, time, about, guess, leads };
}

/** What a long log points to is most likely near its end. */
const LINES_SEARCHED = 500;

/** The exception first, then what the lines point to, then the rest of the group. */
export function cluesInInvocation(result: LambdaInvocationResult): Clue[] {
  const { invocation, lines } = result;
  const group = placeOfGroup(result.log_group, result);
  if (!invocation) return [];
  const { error: signature, stack_trace: stackTrace, exception_event: exception } = invocation;
  const own: Clue[] =
    exception && signature ? [shortenError({ kind: "error", signature, stackTrace })] : [];
  const mentioned = lines
    .slice(-LINES_SEARCHED)
    .reverse()
    .flatMap(({ message }) => findClues(message).map((clue) => foundIn(group, clue)))
    .filter((clue) => {
      if (clue.kind === "lambda_request") return clue.requestId !== invocation.request_id;
      return clue.kind !== "lambda_function" || clue.name !== invocation.function_name;
    });
  return uniqueClues([...own, ...mentioned, { kind: "log_group", ...group }]);
}
