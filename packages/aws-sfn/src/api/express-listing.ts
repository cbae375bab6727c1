import { type LogEvent, readNewestEvents } from "@faultline-mcp/aws";
import { groupBy, toError } from "@faultline-mcp/core/internal";
import {
  type ExpressRecord,
  executionFrom,
  expressLogOf,
  LONGEST_EXPRESS_MS,
  recordIn,
  STATUS_AFTER,
} from "./express-log.ts";
import { parseExecutionArn } from "./names.ts";
import type { Connection } from "./service.ts";
import {
  compareLatestFirst,
  type ExecutionListing,
  type ExecutionQuery,
  type ExecutionSummary,
  indexOfPosition,
  positionOf,
} from "./summary.ts";

/** Lists from the log group's records of executions that started or ended. */
export async function listExpressExecutions(
  connection: Connection,
  query: ExecutionQuery,
): Promise<ExecutionListing> {
  const { call } = connection;
  const { arn, status, since = 0, limit, from } = query;
  const { logs, group, note } = await expressLogOf(connection, arn);
  const ending = Object.keys(STATUS_AFTER).find((type) => STATUS_AFTER[type] === status);
  // Past the place to go on from, so that an execution which began before it is seen to have ended.
  const end = from?.time === undefined ? call.startedAt : from.time + LONGEST_EXPRESS_MS;
  const start = status === "RUNNING" ? Math.max(since, call.startedAt - LONGEST_EXPRESS_MS) : since;
  // Each execution has two records at most, so this many always fill a page.
  for (let wanted = 2 * (limit + 1); ; wanted *= 4) {
    const { events, completeFrom, failure } = await readNewestEvents(logs, call, {
      group,
      range: { start, end },
      filterPattern: `{ $.type = "${ending ?? "Execution*"}" }`,
      wanted,
      keep: (event) => isBoundaryOf(arn, recordIn(event)),
    });
    const certain = events.filter(({ timestamp }) => timestamp >= completeFrom);
    const found = select(summariesIn(certain, call.startedAt), query);
    if (failure && found.length === 0) throw toError(failure);
    const firstLeft = found[limit];
    if (firstLeft || failure || events.length < wanted) {
      const next = firstLeft ? positionOf(firstLeft) : failure && { time: completeFrom };
      return { executions: found.slice(0, limit), next, failure, olderRunning: 0, note };
    }
  }
}

function isBoundaryOf(machineArn: string, record: ExpressRecord | undefined): boolean {
  if (!record?.type.startsWith("Execution")) return false;
  const owner = parseExecutionArn(record.execution_arn)?.machineArn;
  return owner !== undefined && `${machineArn}:`.startsWith(`${owner}:`);
}

function summariesIn(events: LogEvent[], now: number): ExecutionSummary[] {
  const all = events.flatMap((event) => recordIn(event) ?? []);
  return groupBy(all, (record) => record.execution_arn)
    .map((records) => executionFrom(records[0].execution_arn, records, now))
    .map(({ name, arn, status, startDate, stopDate }) => ({
      name,
      arn,
      status,
      startDate,
      stopDate,
    }))
    .sort(compareLatestFirst);
}

function select(all: ExecutionSummary[], { status, from }: ExecutionQuery): ExecutionSummary[] {
  const wanted = all.filter((execution) => !status || execution.status === status);
  const start = from ? indexOfPosition(wanted, from) : 0;
  return start < 0 ? [] : wanted.slice(start);
}
