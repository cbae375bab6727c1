import { createLibrary, type Library, type LibraryOptions } from "@faultline-mcp/core";
import { awsMetricsServer } from "./server.ts";

export type { AlarmExplanation } from "./alarms/explain.ts";
export type { ResourceHealth } from "./health/assess.ts";
export type { CloudWatchMetricResult } from "./tools/get-cloudwatch-metric.ts";
export type { AlarmList } from "./tools/list-alarms.ts";
export { awsMetricsServer };

export function createAwsMetrics(
  options?: LibraryOptions<typeof awsMetricsServer>,
): Library<typeof awsMetricsServer> {
  return createLibrary(awsMetricsServer, options);
}
