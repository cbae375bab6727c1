import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

export type CloudWatchOperation =
  "DescribeAlarmHistory" | "DescribeAlarms" | "GetMetricData" | "ListMetrics";

export type CloudWatchClient = AwsClient<CloudWatchOperation>;

/** Unless it is asked for these, CloudWatch lists metric alarms alone. */
export const ALARM_TYPES = ["MetricAlarm", "CompositeAlarm", "LogAlarm"];

export const cloudWatch: AwsService<CloudWatchOperation> = {
  name: "CloudWatch",
  iamPrefix: "cloudwatch",
  operations: {
    DescribeAlarmHistory: { concurrency: 3, perSecond: 3, burst: 3 },
    DescribeAlarms: { concurrency: 4, perSecond: 9, burst: 9 },
    GetMetricData: { concurrency: 8, perSecond: 25, burst: 50 },
    ListMetrics: { concurrency: 12, perSecond: 20, burst: 25 },
  },
  listing: { operation: "DescribeAlarms", input: { MaxRecords: 1 } },
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
