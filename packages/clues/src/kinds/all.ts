import type { ErrorClue } from "../errors/error.ts";
import { type AlarmClue, alarmKind } from "./alarm.ts";
import type { ClueKindDefinition } from "./clue.ts";
import { type EcsServiceClue, ecsServiceKind } from "./ecs-service.ts";
import { type EcsTaskClue, ecsTaskKind } from "./ecs-task.ts";
import { errorKind } from "./error.ts";
import { type ExecutionClue, executionKind } from "./execution.ts";
import { type IdClue, idKind } from "./id.ts";
import { type LambdaFunctionClue, lambdaFunctionKind } from "./lambda-function.ts";
import { type LambdaRequestClue, lambdaRequestKind } from "./lambda-request.ts";
import { type LogGroupClue, logGroupKind } from "./log-group.ts";
import {
  apiStageKind,
  dynamoDbTableKind,
  loadBalancerKind,
  type MonitoredClue,
  rdsInstanceKind,
  targetGroupKind,
} from "./monitored.ts";
import { type NameClue, nameKind } from "./name.ts";
import { type OverviewClue, overviewKind } from "./overview.ts";
import { type QueueClue, queueKind } from "./queue.ts";
import { type StateMachineClue, stateMachineKind } from "./state-machine.ts";
import { type TicketClue, ticketKind } from "./ticket.ts";
import { type TraceClue, traceKind } from "./trace.ts";
import { type XrayServiceClue, xrayServiceKind } from "./xray-service.ts";
import { type XrayTraceClue, xrayTraceKind } from "./xray-trace.ts";

export type {
  AlarmClue,
  EcsServiceClue,
  EcsTaskClue,
  ErrorClue,
  ExecutionClue,
  IdClue,
  LambdaFunctionClue,
  LambdaRequestClue,
  LogGroupClue,
  MonitoredClue,
  NameClue,
  OverviewClue,
  QueueClue,
  StateMachineClue,
  TicketClue,
  TraceClue,
  XrayServiceClue,
  XrayTraceClue,
};

/** The type of each kind. A server with a kind of its own adds to this by declaration merging. */
export interface Clues {
  alarm: AlarmClue;
  execution: ExecutionClue;
  state_machine: StateMachineClue;
  lambda_function: LambdaFunctionClue;
  lambda_request: LambdaRequestClue;
  ecs_service: EcsServiceClue;
  ecs_task: EcsTaskClue;
  queue: QueueClue;
  load_balancer: MonitoredClue<"load_balancer">;
  target_group: MonitoredClue<"target_group">;
  api_stage: MonitoredClue<"api_stage">;
  dynamodb_table: MonitoredClue<"dynamodb_table">;
  rds_instance: MonitoredClue<"rds_instance">;
  trace: TraceClue;
  xray_trace: XrayTraceClue;
  xray_service: XrayServiceClue;
  log_group: LogGroupClue;
  ticket: TicketClue;
  error: ErrorClue;
  id: IdClue;
  name: NameClue;
  overview: OverviewClue;
}

/** Clues that are found in plain text come out in this order. */
export const BUILT_IN_KINDS: readonly ClueKindDefinition[] = [
  alarmKind,
  executionKind,
  stateMachineKind,
  lambdaFunctionKind,
  lambdaRequestKind,
  ecsServiceKind,
  ecsTaskKind,
  queueKind,
  loadBalancerKind,
  targetGroupKind,
  apiStageKind,
  dynamoDbTableKind,
  rdsInstanceKind,
  traceKind,
  xrayTraceKind,
  xrayServiceKind,
  logGroupKind,
  ticketKind,
  errorKind,
  idKind,
  nameKind,
  overviewKind,
];
