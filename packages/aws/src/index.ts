export { Aws } from "./aws.ts";
export type { AwsClient } from "./client.ts";
export * from "./ecs/index.ts";
export * from "./insights/index.ts";
export * from "./lambda/index.ts";
export {
  compareNewestFirst,
  type EventPosition,
  type EventQuery,
  type LogEvent,
  type LogLine,
  literalPattern,
  logEventPages,
} from "./logs/events.ts";
export {
  adviceOnName,
  findLogGroup,
  isInfrequentAccessRefusal,
  type LogGroup,
  type LogGroupRef,
  listLogGroups,
  logGroupLabel,
  logGroupPages,
  missingGroupMessage,
  parseLogGroups,
  preferName,
} from "./logs/groups.ts";
export { idsInLines } from "./logs/leads.ts";
export { type NewestEvents, type NewestQuery, readNewestEvents } from "./logs/newest.ts";
export { cloudWatchLogs, type LogsClient } from "./logs/service.ts";
export { readStreamTail, readSurroundingLines } from "./logs/stream.ts";
export type { AwsSdk, AwsService } from "./service.ts";
export { awsSettings, targetInput } from "./settings.ts";
export { type AwsTarget, describeTarget, notingProfile } from "./target.ts";
