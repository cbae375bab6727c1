import { isRecord } from "@faultline-mcp/core/internal";
import { ACCOUNT } from "./json-protocol.ts";
import type { NewEvent } from "./log-store.ts";

/** An event as GetExecutionHistory sends it, with its time in epoch seconds. */
export interface SfnEvent {
  id: number;
  type: string;
  previousEventId?: number;
  timestamp?: unknown;
  [details: string]: unknown;
}

export interface NewMachine {
  definition?: object;
  type?: "STANDARD" | "EXPRESS";
  region?: string;
  account?: string;
  /** It has a customer managed key that the caller may not use, so only metadata can be read. */
  isKeyDenied?: boolean;
  logging?: { group: string; level?: string; includeExecutionData?: boolean };
}

export interface StoredMachine extends NewMachine {
  name: string;
  arn: string;
}

export interface NewExecution {
  events?: readonly SfnEvent[];
  /** What it ran. By default, the state machine's definition when the execution is added. */
  definition?: object;
  /** Makes it a child of this Map Run. */
  mapRunArn?: string;
  /** In place of the ARN that the names give. */
  arn?: string;
  /** Fields of DescribeExecution, over those that the events give. Times are epoch seconds. */
  described?: Record<string, unknown>;
}

export interface StoredExecution extends NewExecution {
  arn: string;
  machine: StoredMachine;
  events: readonly SfnEvent[];
  described: Record<string, unknown>;
}

const PASS = { StartAt: "Done", States: { Done: { Type: "Pass", End: true } } };

const ENDINGS: Record<string, string> = {
  ExecutionSucceeded: "SUCCEEDED",
  ExecutionFailed: "FAILED",
  ExecutionTimedOut: "TIMED_OUT",
  ExecutionAborted: "ABORTED",
};

/** What the Step Functions stand-in holds. Each `add` returns an ARN. */
export class SfnStore {
  readonly machines = new Map<string, StoredMachine>();
  readonly executions = new Map<string, StoredExecution>();
  /** By ARN, the fields of DescribeMapRun. */
  readonly mapRuns = new Map<string, object>();

  /** Adding a name again updates that state machine. */
  addMachine(name: string, machine: NewMachine = {}): string {
    const { region = "us-east-1", account = ACCOUNT } = machine;
    const arn = `arn:aws:states:${region}:${account}:stateMachine:${name}`;
    this.machines.set(arn, {
      definition: PASS,
      type: "STANDARD",
      ...machine,
      region,
      account,
      name,
      arn,
    });
    return arn;
  }

  addExecution(machineArn: string, name: string, execution: NewExecution = {}): string {
    const machine = this.machines.get(machineArn);
    if (!machine) throw new Error(`Add the state machine ${machineArn} first`);
    const { events = [], mapRunArn, definition = machine.definition } = execution;
    const arn = execution.arn ?? `${machineArn.replace(":stateMachine:", ":execution:")}:${name}`;
    const described = {
      executionArn: arn,
      stateMachineArn: machineArn,
      name,
      mapRunArn,
      ...describedBy(events),
      ...execution.described,
    };
    this.executions.set(arn, { arn, machine, events, definition, mapRunArn, described });
    return arn;
  }

  addMapRun(mapRunArn: string, fields: object = {}): string {
    this.mapRuns.set(mapRunArn, { mapRunArn, status: "FAILED", ...fields });
    return mapRunArn;
  }
}

function describedBy(events: readonly SfnEvent[]): object {
  const [first] = events;
  const last = events.at(-1);
  const status = ENDINGS[last?.type ?? ""];
  const start = { startDate: first?.timestamp, input: detailsOf(first).input };
  if (!status) return { ...start, status: "RUNNING" };
  const { output, error, cause } = detailsOf(last);
  return { ...start, status, stopDate: last?.timestamp, output, error, cause };
}

function detailsOf(event: SfnEvent | undefined): Record<string, unknown> {
  const [, details] = Object.entries(event ?? {}).find(([key]) => key.endsWith("Details")) ?? [];
  return isRecord(details) ? details : {};
}

/** The lines that an Express execution with these events writes to its log group. */
export function expressLogEvents(executionArn: string, events: readonly SfnEvent[]): NewEvent[] {
  return events.map((event) => {
    const timestamp = Math.round(Number(event.timestamp) * 1000);
    const record = {
      id: String(event.id),
      type: event.type,
      details: detailsOf(event),
      previous_event_id: String(event.previousEventId ?? 0),
      event_timestamp: String(timestamp),
      execution_arn: executionArn,
      redrive_count: "0",
    };
    return { timestamp, message: JSON.stringify(record), stream: "states/express" };
  });
}
