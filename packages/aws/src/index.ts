export { Aws } from "./aws.ts";
export type { AwsClient } from "./client.ts";
export type { EcsStopCause } from "./ecs/causes.ts";
export type { EcsContainerLog } from "./ecs/container-log.ts";
export type { TaskDefinition } from "./ecs/definition.ts";
export { type EcsTaskReport, explainEcsTask, renderEcsStop } from "./ecs/explain.ts";
export type { EcsClient } from "./ecs/service.ts";
export type { EcsStop } from "./ecs/stop.ts";
export { type EcsTask, ecsTask, parseStoppedTask } from "./ecs/task.ts";
export { ScanBudget, type ScanEstimate } from "./insights/budget.ts";
export {
  type InsightsEventQuery,
  type InsightsEvents,
  readEventsByQuery,
  readRecord,
} from "./insights/events.ts";
export {
  type InsightsQuery,
  type QueryLanguage,
  type QueryRow,
  type QueryState,
  type QueryStatistics,
  readQuery,
  stopQuery,
  waitForQuery,
} from "./insights/query.ts";
export { type QueryRun, runQuery, runQueryToEnd } from "./insights/run.ts";
export type { ReadInvocation } from "./lambda/around.ts";
export type { LambdaSummary } from "./lambda/find.ts";
export type { LambdaOutcome } from "./lambda/invocation.ts";
export type { LambdaMetrics, PlatformFault, PlatformLine } from "./lambda/platform.ts";
export {
  type LambdaMatch,
  type LambdaQuery,
  type LambdaReading,
  readLambdaInvocation,
} from "./lambda/read.ts";
export {
  type EventPosition,
  type EventQuery,
  type LogEvent,
  type LogLine,
  logEventPages,
  readStreamTail,
  readSurroundingLines,
} from "./logs/events.ts";
export {
  type LogGroup,
  type LogGroupRef,
  listLogGroups,
  logGroupPages,
  parseLogGroups,
} from "./logs/groups.ts";
export { type NewestEvents, type NewestQuery, readNewestEvents } from "./logs/newest.ts";
export { cloudWatchLogs, type LogsClient } from "./logs/service.ts";
export type { AwsSdk, AwsService } from "./service.ts";
export { awsSettings, targetInput } from "./settings.ts";
export type { AwsTarget } from "./target.ts";
