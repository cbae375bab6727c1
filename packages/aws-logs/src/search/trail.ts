// What the records that hold one id say when they are put in order across services.
import { parsePlatformLine, stampedRequestId } from "@faultline-mcp/aws/internal";
import { failureIn, isOnlyStatus, joinRecords, type LogFailure } from "@faultline-mcp/clues";
import { groupBy } from "@faultline-mcp/core/internal";
import { sortBy } from "es-toolkit";
import type { Match, SearchResult } from "./result.ts";

/** One log group's part. */
export interface Stop {
  group: string;
  /** Oldest first. */
  matches: [Match, ...Match[]];
  error?: LoggedError;
}

export interface LoggedError extends LogFailure {
  match: Match;
}

export interface Trail {
  /** In the order of their first records. */
  stops: Stop[];
  /** The deepest first. */
  errors: LoggedError[];
}

export function trailOf({ events, stray_events: strays = [] }: SearchResult): Trail {
  const oldestFirst = [...events, ...strays].reverse();
  const stops = groupBy(oldestFirst, ({ log_group }) => log_group).map((matches): Stop => {
    const errors = matches.flatMap(errorIn);
    const error = errors.find((each) => each.error?.stackTrace) ?? errors[0];
    return { group: matches[0].log_group, matches, error };
  });
  // A callee fails before its caller does. An access log may date its 502 from the request's start.
  const errors = sortBy(
    stops.flatMap(({ error }) => error ?? []),
    [
      ({ title, isTemplate }) => Number(isTemplate || isOnlyStatus(title)),
      ({ match }) => Date.parse(match.timestamp),
    ],
  );
  return { stops, errors };
}

function errorIn(match: Match): LoggedError[] {
  const [record] = joinRecords([{ timestamp: 0, message: match.message, stream: "" }]);
  const failure = record && failureIn(record);
  return failure?.level === "error" ? [{ ...failure, match }] : [];
}

/** The Lambda invocation that logged a match, if that is known. */
export function requestIdIn({ message, request_id }: Match): string | undefined {
  const platform = parsePlatformLine(message);
  if (platform && "requestId" in platform) return platform.requestId;
  return request_id ?? stampedRequestId(message);
}
