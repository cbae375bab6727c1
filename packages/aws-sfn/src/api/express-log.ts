import {
  cloudWatchLogs,
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  parseLogGroups,
} from "@faultline-mcp/aws";
import { preferName } from "@faultline-mcp/aws/internal";
import { code, FaultlineError, formatTime } from "@faultline-mcp/core";
import { MINUTE, parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type Execution, nameInArn } from "./executions.ts";
import { count, epochMs, payload } from "./fields.ts";
import { describeMachine, logGroupArnOf } from "./machines.ts";
import type { Connection } from "./service.ts";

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

export async function expressLogOf(connection: Connection, arn: string): Promise<ExpressLog> {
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
