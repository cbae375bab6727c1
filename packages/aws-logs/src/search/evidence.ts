import { functionOfStream, lastKeyLines } from "@faultline-mcp/aws/internal";
import { code, countOf, type Evidence, type Finding, type Lead } from "@faultline-mcp/core";
import { errorKeyLines, formatRange, gapFrom, toSummaryLine } from "@faultline-mcp/core/internal";
import { cluesInEvents, placeOfGroup } from "../event.ts";
import { describeCoverage, describePath } from "./render.ts";
import type { SearchResult } from "./result.ts";
import { foldFailures } from "./search-groups.ts";
import { type LoggedError, requestIdIn, type Stop, trailOf } from "./trail.ts";

const MOST_ERRORS = 4;
const MOST_INVOCATIONS = 3;
/** The usual names in an access log for `$context.integration.requestId` and its kin. */
const INTEGRATION_ID =
  /(?:integration|awsEndpoint|lambda)[._]?request_?id"?\s?[:=]\s?"?([\w-]{8,128})/i;

/** Takes the text for one request's id: its errors lie beneath each other, the deepest last. */
export function evidenceInSearch(result: SearchResult, text = "the text"): Evidence {
  const { stops, errors } = trailOf(result);
  const covered = toSummaryLine(describeCoverage(result));
  const gaps = [
    ...(result.sweep?.groups_left ? [`There was time to search only ${covered}.`] : []),
    ...gapFrom("the whole range", result.partial),
    ...foldFailures(result.failed_log_groups ?? []).flatMap((each) =>
      gapFrom(each.log_group, each),
    ),
    ...(result.next_cursor && result.events.length > 0 && !result.sweep?.groups_left
      ? [`Only the newest ${countOf(result.events.length, "match", "matches")} were read.`]
      : []),
  ];
  if (stops.length === 0) {
    const none = `${code(text)} was not found in ${covered}, from ${formatRange(result.range)}.`;
    return { findings: [], gaps: [toSummaryLine(none), ...gaps] };
  }
  const [deepest] = errors;
  const path = `${code(text)} is in ${describePath(stops)}. Searched ${covered}.`;
  // A timeout or a crash ends an invocation without a line that has the id.
  const invocations = stops
    .filter((stop) => !deepest || liesBeneath(stop, deepest, stops))
    .flatMap((stop) => invocationOf(stop, result))
    .slice(-MOST_INVOCATIONS);
  const onward = [...invocations, ...integrationOf(result, text)];
  const overview: Finding = {
    role: "report",
    summary: toSummaryLine(deepest ? path : `${path} No record with it is an error.`),
    time: stops[0]?.matches[0].timestamp,
    lines: deepest ? [] : lastKeyLines(result.events.map(({ message }) => message).reverse()),
    leads: deepest ? [] : onward,
  };
  const failures = errors.slice(0, MOST_ERRORS).map((error): Finding => {
    const { match, title: signature } = error;
    const clue = { kind: "error", signature, stackTrace: error.error?.stackTrace } as const;
    const lines = errorKeyLines(clue);
    const named = cluesInEvents([match], result)
      .filter(({ kind }) => kind === "trace" || kind === "execution")
      .map((each) => ({ clue: each, why: "logged with the error" }));
    return {
      role: "failure",
      summary: `${code(match.log_group)} logged an error with that id.`,
      via: "by the same id",
      // An invocation stands for its function. Any other error is known only by its group.
      ...(error === deepest && onward.length === 0 && { about: groupOf(match.log_group, result) }),
      error: lines[0],
      lines,
      time: match.timestamp,
      leads: error === deepest ? [...onward, ...named] : [],
    };
  });
  return { findings: [overview, ...failures.reverse()], gaps };
}

function groupOf(group: string, result: SearchResult): Finding["about"] {
  return { kind: "log_group", ...placeOfGroup(group, result) };
}

/** Whether it is the error's own service, or one that was reached later and logged none. */
function liesBeneath(stop: Stop, error: LoggedError, stops: readonly Stop[]): boolean {
  if (stop.error) return stop.error === error;
  const isLater = stops.indexOf(stop) > stops.findIndex((each) => each.error === error);
  // A gateway that logs only its answer comes after what it called.
  return isLater || (error.isTemplate && stops.every((each) => !each.error?.error));
}

/** What an API calls has a request id of its own, and only the access log has both. */
function integrationOf({ events }: SearchResult, text: string): Lead[] {
  const id = events.map(({ message }) => INTEGRATION_ID.exec(message)?.[1]).find(Boolean);
  return id && id !== text ? [{ clue: { kind: "id", id }, why: "the request that it made" }] : [];
}

function invocationOf({ group, matches, error }: Stop, result: SearchResult): Lead[] {
  const match = [...matches, ...(error ? [error.match] : [])].findLast(requestIdIn) ?? matches[0];
  const { name: logGroup, ...place } = placeOfGroup(group, result);
  const { functionName } = functionOfStream({ group: logGroup, stream: match.log_stream });
  const requestId = requestIdIn(match);
  if (!functionName || !requestId) return [];
  const request = { requestId, functionName, logGroup, time: match.timestamp, ...place };
  return [
    { clue: { kind: "lambda_request", ...request }, why: "the invocation that logged the id" },
  ];
}
