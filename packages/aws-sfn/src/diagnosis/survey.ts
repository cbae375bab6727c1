import { attempt, FaultlineError } from "@faultline-mcp/core";
import { groupBy, mapConcurrently, toError } from "@faultline-mcp/core/internal";
import {
  type Connection,
  type ExecutionSummary,
  listExecutions,
  parseExecutionArn,
  readExecution,
} from "../api/index.ts";
import { compareLatestFirst } from "../api/summary.ts";
import { analyse, FAILED_STATUSES } from "./analyse.ts";
import { decodeCause } from "./cause.ts";

import type { FailureGroup, FailureSurvey } from "./result.ts";

/** Each holds a whole history in memory while it is read. */
const READ_AT_ONCE = 8;

export interface SurveyQuery {
  /** Of a state machine or a Map Run. */
  arn: string;
  since?: number;
  limit: number;
  statuses?: (typeof FAILED_STATUSES)[number][];
}

/** Reads the latest executions that did not succeed, and groups them by state and error. */
export async function surveyFailures(
  connection: Connection,
  { statuses = [...FAILED_STATUSES], ...query }: SurveyQuery,
): Promise<FailureSurvey> {
  const attempts = await Promise.all(
    statuses.map((status) => attempt(() => listExecutions(connection, { ...query, status }))),
  );
  const listings = attempts.flatMap((each) => (each.ok ? [each.value] : []));
  const listed = listings.flatMap(({ executions }) => executions).sort(compareLatestFirst);
  const unread: FailureSurvey["unread"] = [];
  const read = await mapConcurrently(
    listed.slice(0, query.limit),
    READ_AT_ONCE,
    async (summary) => {
      const ending = await attempt(() => readEnding(connection, summary));
      if (!ending.ok) unread.push({ arn: summary.arn, failure: ending.failure });
      return (ending.ok && ending.value) || [];
    },
  );
  const endings = read.flat();
  return {
    groups: groupEndings(endings),
    examined: endings.length,
    has_more: listed.length > query.limit || listings.some(({ next }) => next),
    unread,
    listing_failure: attempts.map((each) => (each.ok ? each.value : each).failure).find(Boolean),
    note: listings[0]?.note,
  };
}

/** Undefined for an execution that has been redriven since it was listed. */
async function readEnding(
  connection: Connection,
  { arn, startDate, stopDate }: ExecutionSummary,
): Promise<FailureGroup | undefined> {
  const ref = parseExecutionArn(arn);
  if (!ref) throw new FaultlineError("upstream", `${connection.sfn.source} sent a malformed ARN.`);
  const time = stopDate ?? startDate;
  const startedAt = time === undefined ? undefined : Date.parse(time);
  const record = await readExecution(connection, { ...ref, startedAt });
  const { failure, status, led_by } = analyse(
    record,
    undefined,
    connection.call.startedAt,
  ).diagnosis;
  if (record.historyFailure && !failure?.error) throw toError(record.historyFailure);
  if (!failure) return undefined;
  return {
    ...failure,
    status,
    decoded_cause: decodeCause(failure.cause),
    after: led_by && { state: led_by.state, error: led_by.error },
    count: 1,
    last_at: time,
    latest_arn: arn,
  };
}

function groupEndings(latestFirst: FailureGroup[]): FailureGroup[] {
  return groupBy(latestFirst, ({ status, state, error, after }) =>
    JSON.stringify([status, state, error, after]),
  )
    .map((group) => ({ ...group[0], count: group.length, first_at: group.at(-1)?.last_at }))
    .sort((a, b) => b.count - a.count);
}
