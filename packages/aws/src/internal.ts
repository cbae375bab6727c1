// What only Faultline's own packages need. Any release may change it.

export {
  functionsOfHttpApi,
  functionsOfRestApi,
  type IntegratedFunction,
} from "./api-gateway/integrations.ts";
export { apiInUrl, listRestApis } from "./api-gateway/rest-apis.ts";
export { apiGateway, apiGatewayV2 } from "./api-gateway/services.ts";
export { causeInReason } from "./ecs/causes.ts";
export { logGroupsIn } from "./ecs/container-log.ts";
export { readTaskDefinition } from "./ecs/definition.ts";
export { evidenceInEcsTask, gapsInLog, showExpired, showStop } from "./ecs/evidence.ts";
export { cluesInContainerLog, renderContainerLog, renderStopReason } from "./ecs/explain.ts";
export { elasticContainerService } from "./ecs/service.ts";
export {
  describeChange,
  type EcsChange,
  type EcsSetting,
  findChanges,
  maskedSettings,
  previousRevision,
} from "./ecs/settings.ts";
export { classifyStop, describeStop } from "./ecs/stop.ts";
export { ECS_TASK_ID, ecsName } from "./ecs/task.ts";
export { describeScan, scanCostUsd } from "./insights/budget.ts";
export { estimateScan } from "./insights/estimate.ts";
export { containsText, filterPatternConditions, parseInsightsTime } from "./insights/events.ts";
export { isUnderWay } from "./insights/query.ts";
export { watchOf } from "./insights/run.ts";
export { ownLines, showInvocation } from "./lambda/evidence.ts";
export { functionOfStream, locateLogs, parseFunction } from "./lambda/locate.ts";
export { parsePlatformLine } from "./lambda/platform.ts";
export { stampedRequestId } from "./lambda/runtime-lines.ts";
export { type LambdaClient, lambdaService, listLambdaItems } from "./lambda/service.ts";
export {
  type LambdaAlias,
  type LambdaVersion,
  listAliases,
  listVersions,
  readLatestVersion,
} from "./lambda/versions.ts";
export { compareNewestFirst, joinMessages, literalPattern } from "./logs/events.ts";
export {
  adviceOnName,
  findLogGroup,
  isInfrequentAccessRefusal,
  logGroupLabel,
  missingGroupMessage,
  preferName,
} from "./logs/groups.ts";
export { idsInLines, lastKeyLines } from "./logs/leads.ts";
export { listedRecently, matchName, type NamedResource } from "./look-up.ts";
export {
  finestPeriodMs,
  type Grid,
  gridOver,
  type Metric,
  type MetricQuery,
  metricQuery,
  readSeries,
  type Values,
} from "./metrics/series.ts";
export { ALARM_TYPES, type CloudWatchClient, cloudWatch } from "./metrics/service.ts";
export { findShift, present } from "./metrics/shift.ts";
export {
  type Movement,
  readTrends,
  type Trend,
  type Trends,
  type WatchedMetric,
} from "./metrics/trends.ts";
export { describeMovement, formatFigure, signalIn, textChart } from "./metrics/wording.ts";
export { describeTarget, notingProfile } from "./target.ts";
