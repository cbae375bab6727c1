import { type LogEvent, readNewestEvents } from "@faultline-mcp/aws";
import { type Failure, FaultlineError, paginate } from "@faultline-mcp/core";
import { groupBy, toError, toFailure } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Connection, PAGE_SIZE } from "./connection.ts";
import { nameInArn, summaryFields } from "./executions.ts";
import {
  type ExpressRecord,
  executionFrom,
  findExpressLog,
  LONGEST_EXPRESS_MS,
  recordIn,
  STATUS_AFTER,
} from "./express-log.ts";
import { text } from "./fields.ts";
import { isExpressRefusal } from "./machines.ts";
import { parseExecutionArn } from "./names.ts";

export const STATUSES = [
  "RUNNING",
  "SUCCEEDED",
  "FAILED",
  "TIMED_OUT",
  "ABORTED",
  "PENDING_REDRIVE",
] as const;

export interface ExecutionSummary {
  name: string;
  arn: string;
  status: string;
  startDate?: string;
  stopDate?: string;
  redriveCount?: number;
  redriveDate?: string;
}

/** A place in a listing: a page, and the execution to start at on that page or a later one. */
export interface Position {
  token?: string;
  /** The end of its ARN, which keeps a cursor short. */
  key?: string;
  time?: number;
}

interface ExecutionQuery {
  /** Of a state machine or a Map Run. */
  arn: string;
  status?: (typeof STATUSES)[number];
  /** Epoch milliseconds. Keeps the executions that started, ended or were redriven since then. */
  since?: number;
  /** Leaves out those that started later. */
  until?: number;
  limit: number;
  from?: Position;
}

interface ExecutionListing {
  executions: ExecutionSummary[];
  /** Where the listing goes on, when there may be more. */
  next?: Position;
  /** What stopped the listing early. */
  failure?: Failure;
  /** How many were seen that started before `since` and still run. */
  olderRunning: number;
  /** For an Express state machine: where the list comes from, and what it cannot hold. */
  note?: string;
}

/** The time that AWS sorts by. */
export function lastActive(execution: ExecutionSummary): number | undefined {
  const time = execution.stopDate ?? execution.redriveDate ?? execution.startDate;
  return time === undefined ? undefined : Date.parse(time);
}

export function compareLatestFirst(a: ExecutionSummary, b: ExecutionSummary): number {
  return (lastActive(b) ?? 0) - (lastActive(a) ?? 0);
}

export function positionOf(execution: ExecutionSummary, token?: string): Position {
  return {
    token,
    key: execution.arn.slice(execution.arn.lastIndexOf(":")),
    time: lastActive(execution),
  };
}

/**
 * Where a listing goes on. If the cursor's execution was running and has since ended, AWS has moved
 * it up the list, so the listing goes on at the first one older than the cursor's time.
 */
function indexOfPosition(executions: ExecutionSummary[], { key, time }: Position): number {
  const exact = executions.findIndex(
    (each) => key && each.arn.endsWith(key) && lastActive(each) === time,
  );
  if (exact >= 0 || time === undefined) return exact;
  return executions.findIndex((each) => (lastActive(each) ?? time) < time);
}

const summary = z.object({ executionArn: z.string(), ...summaryFields }).transform(
  ({ executionArn: arn, name, status, ...rest }): ExecutionSummary => ({
    name: name ?? nameInArn(arn),
    arn,
    status: status ?? "UNKNOWN",
    ...rest,
  }),
);

const listReply = z.object({ executions: z.array(summary), nextToken: text });

/** The executions of a state machine, Standard or Express, or a Map Run's children. Newest first. */
export async function listExecutions(
  connection: Connection,
  query: ExecutionQuery,
): Promise<ExecutionListing> {
  const listing: ExecutionListing = { executions: [], olderRunning: 0 };
  try {
    await collect(connection, query, listing);
    return listing;
  } catch (error) {
    if (isExpressRefusal(error)) return listExpressExecutions(connection, query);
    if (listing.executions.length === 0 || !(error instanceof FaultlineError)) throw error;
    return { ...listing, failure: toFailure(error) };
  }
}

async function collect(
  connection: Connection,
  query: ExecutionQuery,
  listing: ExecutionListing,
): Promise<void> {
  const { since = Number.NEGATIVE_INFINITY, until = Infinity, limit, status } = query;
  const isOld = (execution: ExecutionSummary): boolean => (lastActive(execution) ?? since) < since;
  let skipTo = query.from?.key ? query.from : undefined;
  for await (const page of executionPages(connection, query)) {
    const start = skipTo ? indexOfPosition(page.executions, skipTo) : 0;
    if (start < 0) continue;
    skipTo = undefined;
    for (const execution of page.executions.slice(start)) {
      if (Date.parse(execution.startDate ?? "") > until) continue;
      if (isOld(execution)) {
        listing.olderRunning += Number(execution.status === "RUNNING");
      } else if (listing.executions.length < limit) {
        listing.executions.push(execution);
      } else {
        listing.next = positionOf(execution, page.token);
        return;
      }
    }
    // Running executions come first whatever their age, so only an old finished one ends the window.
    const last = page.executions.at(-1);
    const isPastWindow = last && isOld(last) && (last.status !== "RUNNING" || status === "RUNNING");
    listing.next = page.next && !isPastWindow ? { token: page.next } : undefined;
    if (isPastWindow) return;
  }
}

function executionPages(
  { sfn, call }: Connection,
  { arn, status, from }: ExecutionQuery,
): AsyncGenerator<{ executions: ExecutionSummary[]; token?: string; next?: string }, void> {
  const owner = arn.includes(":mapRun:") ? { mapRunArn: arn } : { stateMachineArn: arn };
  return paginate(
    sfn.source,
    async (token) => {
      const input = { ...owner, statusFilter: status, maxResults: PAGE_SIZE, nextToken: token };
      const reply = await sfn.send(call, "ListExecutions", input, listReply);
      // An emulator may ignore the filter. A child that waits for a redrive keeps its old status.
      const executions = reply.executions.filter(
        (execution) => !status || status === "PENDING_REDRIVE" || execution.status === status,
      );
      return { executions, token, next: reply.nextToken };
    },
    from?.token,
  );
}

/** Lists from the log group's records of executions that started or ended. */
async function listExpressExecutions(
  connection: Connection,
  query: ExecutionQuery,
): Promise<ExecutionListing> {
  const { call } = connection;
  const { arn, status, since = 0, until = call.startedAt, limit, from } = query;
  const { logs, group, note } = await findExpressLog(connection, arn);
  const ending = Object.keys(STATUS_AFTER).find((type) => STATUS_AFTER[type] === status);
  // Read past the cursor: with one at 10:00, a run from 09:59 to 10:02 would else seem to be running.
  const end = from?.time === undefined ? until : from.time + LONGEST_EXPRESS_MS;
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
