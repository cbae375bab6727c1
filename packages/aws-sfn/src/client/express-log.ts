import {
  cloudWatchLogs,
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  logEventPages,
  parseLogGroups,
  readNewestEvents,
} from "@faultline-mcp/aws";
import { literalPattern, preferName } from "@faultline-mcp/aws/internal";
import { type Call, code, countOf, FaultlineError, formatTime } from "@faultline-mcp/core";
import { DAY, isRecord, MINUTE, parseJson, toError } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Connection } from "./connection.ts";
import { type Execution, nameInArn, type RecordedEvent } from "./executions.ts";
import { count, epochMs, payload } from "./fields.ts";
import { describeMachine, logGroupArnOf } from "./machines.ts";
import type { ExecutionRef } from "./names.ts";

/** As long as AWS keeps a Standard execution. */
const DAYS_SEARCHED = 90;

/** An Express execution ends within five minutes. */
export const LONGEST_EXPRESS_MS = 6 * MINUTE;

export const STATUS_AFTER: Record<string, string> = {
  ExecutionSucceeded: "SUCCEEDED",
  ExecutionFailed: "FAILED",
  ExecutionTimedOut: "TIMED_OUT",
  ExecutionAborted: "ABORTED",
};

/** The log group that holds an Express state machine's histories. */
export interface ExpressLog {
  logs: LogsClient;
  group: LogGroupRef;
  hasAllEvents: boolean;
  hasData: boolean;
  /** Names the group, and what its settings leave out. */
  note: string;
}

export async function findExpressLog(connection: Connection, arn: string): Promise<ExpressLog> {
  const machine = await describeMachine(connection, arn);
  const { name = arn, loggingConfiguration: logging } = machine;
  const groupArn = logGroupArnOf(machine);
  const level = logging?.level ?? "OFF";
  if (!groupArn || level === "OFF") {
    throw new FaultlineError(
      "not_found",
      `AWS keeps Express executions only in a log group, and logging is off for ${code(name)}. ` +
        "Set its log level to ALL, with execution data, and run it again.",
    );
  }
  const [group] = parseLogGroups(groupArn);
  const { call, sfn } = connection;
  const logs = await call.service.clientFor(cloudWatchLogs, call, sfn.target, [group]);
  const hasAllEvents = level === "ALL";
  const hasData = logging?.includeExecutionData === true;
  const sentences = [
    `Express: rebuilt from the log group ${code(group.name)}, where delivery is best effort.`,
    !hasAllEvents && `Its level is ${level}, so only failures are logged.`,
    !hasData && "Inputs and outputs are not logged (includeExecutionData is off).",
  ];
  return {
    logs,
    group:
      group.account === sfn.target.account
        ? { name: group.name }
        : await preferName(logs, call, group),
    hasAllEvents,
    hasData,
    note: sentences.filter(Boolean).join(" "),
  };
}

const logRecord = z.object({
  execution_arn: z.string(),
  type: z.string(),
  id: count,
  previous_event_id: count,
  event_timestamp: epochMs,
  details: z.record(z.string(), z.unknown()).catch({}),
});

export type ExpressRecord = z.output<typeof logRecord> & { time: number };

/** Undefined for any other line, since a log group can be shared. */
export function recordIn({ message, timestamp }: LogEvent): ExpressRecord | undefined {
  const record = logRecord.safeParse(parseJson(message)).data;
  return record && { ...record, time: record.event_timestamp ?? timestamp };
}

/** What DescribeExecution would say, as far as one execution's records tell. */
export function executionFrom(arn: string, records: ExpressRecord[], now: number): Execution {
  const start = records.find(({ type }) => type === "ExecutionStarted");
  const end = records.find(({ type }) => Object.hasOwn(STATUS_AFTER, type));
  const mayRun = records.every(({ time }) => now - time < LONGEST_EXPRESS_MS);
  return {
    name: nameInArn(arn),
    arn,
    status: (end && STATUS_AFTER[end.type]) ?? (mayRun ? "RUNNING" : "UNKNOWN"),
    startDate: start && formatTime(start.time),
    stopDate: end && formatTime(end.time),
    input: payload.parse(start?.details.input),
    output: payload.parse(end?.details.output),
    error: payload.parse(end?.details.error),
    cause: payload.parse(end?.details.cause),
  };
}

/** One execution's records in the order of their ids, each once. */
export async function readExpressRecords(
  log: ExpressLog,
  call: Call,
  { arn, startedAt }: ExecutionRef,
): Promise<ExpressRecord[]> {
  const time = startedAt ?? (await findTime(log, call, arn));
  const range = { start: Math.max(0, time - LONGEST_EXPRESS_MS), end: time + LONGEST_EXPRESS_MS };
  const query = { group: log.group, range, filterPattern: literalPattern(arn) };
  const records = new Map<number | string, ExpressRecord>();
  for await (const { events } of logEventPages(log.logs, call, query)) {
    for (const event of events) {
      const record = recordIn(event);
      if (record?.execution_arn === arn) records.set(record.id ?? event.id, record);
    }
  }
  if (records.size === 0) throw notLogged(log, arn, "around its start");
  return [...records.values()].sort((a, b) => (a.id ?? 0) - (b.id ?? 0));
}

/** An Express ARN holds no time, so the log is searched backwards for any record of it. */
async function findTime(log: ExpressLog, call: Call, arn: string): Promise<number> {
  const { events, failure } = await readNewestEvents(log.logs, call, {
    group: log.group,
    range: { start: call.startedAt - DAYS_SEARCHED * DAY, end: call.startedAt },
    filterPattern: literalPattern(arn),
    wanted: 1,
    keep: (event) => recordIn(event)?.execution_arn === arn,
  });
  if (events[0]) return events[0].timestamp;
  if (failure) throw toError(failure);
  throw notLogged(log, arn, `in the last ${DAYS_SEARCHED} days`);
}

function notLogged({ logs, note }: ExpressLog, arn: string, when: string): FaultlineError {
  return new FaultlineError(
    "not_found",
    `${logs.source} has no record of ${code(arn)} ${when}. ${note} Logs can lag, and expire.`,
  );
}

/** What one execution's records lack although the log's settings ask for it. */
export function lossesIn(records: ExpressRecord[], log: ExpressLog): string | undefined {
  const cut = records.filter(({ details }) =>
    Object.values(details).some((value) => isRecord(value) && value.truncated === true),
  );
  const missing = log.hasAllEvents ? (records.at(-1)?.id ?? 0) - records.length : 0;
  const sentences = [
    cut.length > 0 &&
      `CloudWatch Logs cut the payload of ${countOf(cut.length, "event")}, first in event ${cut[0]?.id}.`,
    missing > 0 && `The log lacks ${countOf(missing, "event")}, so a state may be misplaced.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A record in the shape that GetExecutionHistory sends. */
export function eventFrom(record: ExpressRecord): RecordedEvent {
  const { id, previous_event_id: previousEventId, type, time: timestamp, details } = record;
  const subject = /State(?:Entered|Exited)$/.exec(type)?.[0] ?? type;
  const key = `${subject.charAt(0).toLowerCase()}${subject.slice(1)}EventDetails`;
  return { id, previousEventId, type, timestamp, [key]: details };
}
