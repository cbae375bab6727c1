import { attempt, type Failure } from "@faultline-mcp/core";
import type { Connection } from "./connection.ts";
import { withDataIfAllowed } from "./connection.ts";
import {
  describeExecution,
  type Execution,
  historyPages,
  type RecordedEvent,
} from "./executions.ts";
import {
  type ExpressLog,
  eventFrom,
  executionFrom,
  findExpressLog,
  lossesIn,
  readExpressRecords,
} from "./express-log.ts";
import type { ExecutionRef } from "./names.ts";

/** What a `dataFailure` leaves unread. */
export const EXECUTION_DATA = "its inputs, outputs, errors and causes";

/** All that AWS has kept of one execution. */
export interface ExecutionRecord {
  execution: Execution;
  /** Oldest first. */
  events: RecordedEvent[];
  /** Why `events` is empty, or stops before the history does. */
  historyFailure?: Failure;
  /** Why only the states and times could be read, and no input, output, error or cause. */
  dataFailure?: Failure;
  /** Set when the events come from a log group. It says what the log's settings leave out. */
  log?: Pick<ExpressLog, "hasAllEvents" | "hasData" | "note">;
  /** Says that payloads were cut or events lost on the way to the log. Also part of its note. */
  losses?: string;
}

/**
 * Reads a Standard or an Express execution. It throws only when nothing is known of it. A caller
 * that reads many executions of one Express state machine passes its `log`.
 */
export function readExecution(
  connection: Connection,
  ref: ExecutionRef,
  log?: ExpressLog,
): Promise<ExecutionRecord> {
  if (!ref.isExpress) return readStandard(connection, ref);
  return ref.isMapChild ? readExpressChild(connection, ref) : readExpress(connection, ref, log);
}

async function readStandard(
  connection: Connection,
  { arn }: ExecutionRef,
): Promise<ExecutionRecord> {
  const events: RecordedEvent[] = [];
  const readHistory = async (withData: boolean): Promise<void> => {
    events.length = 0;
    for await (const page of historyPages(connection, arn, withData)) {
      for (const event of page.events) events.push(event);
    }
  };
  const [described, history] = await Promise.all([
    withDataIfAllowed((withData) => describeExecution(connection, arn, withData)),
    attempt(() => withDataIfAllowed(readHistory)),
  ]);
  return {
    execution: described.value,
    events,
    dataFailure: described.dataFailure ?? (history.ok ? history.value.dataFailure : undefined),
    ...(!history.ok && { historyFailure: history.failure }),
  };
}

async function readExpress(
  connection: Connection,
  ref: ExecutionRef,
  known?: ExpressLog,
): Promise<ExecutionRecord> {
  const log = known ?? (await findExpressLog(connection, ref.machineArn));
  const records = await readExpressRecords(log, connection.call, ref);
  const execution = executionFrom(ref.arn, records, connection.call.startedAt);
  const losses = lossesIn(records, log);
  return {
    execution: { ...execution, stateMachineArn: ref.machineArn },
    events: records.map(eventFrom),
    log: losses ? { ...log, note: `${log.note} ${losses}` } : log,
    losses,
  };
}

/** The one kind of Express execution that can be described, also where nothing is logged. */
async function readExpressChild(
  connection: Connection,
  ref: ExecutionRef,
): Promise<ExecutionRecord> {
  const { value: execution, dataFailure } = await withDataIfAllowed((withData) =>
    describeExecution(connection, ref.arn, withData),
  );
  const startedAt = execution.startDate ? Date.parse(execution.startDate) : undefined;
  const logged = await attempt(() => readExpress(connection, { ...ref, startedAt }));
  return logged.ok
    ? { ...logged.value, execution, dataFailure }
    : { execution, dataFailure, events: [], historyFailure: logged.failure };
}
