import {
  CloudWatchClient,
  DescribeAlarmHistoryCommand,
  DescribeAlarmsCommand,
  GetMetricDataCommand,
  ListMetricsCommand,
} from "@aws-sdk/client-cloudwatch";
import type { AwsSdk } from "../service.ts";
import type { CloudWatchOperation } from "./service.ts";

export const sdk: AwsSdk<CloudWatchOperation> = {
  Client: CloudWatchClient,
  commands: {
    DescribeAlarmHistory: DescribeAlarmHistoryCommand,
    DescribeAlarms: DescribeAlarmsCommand,
    GetMetricData: GetMetricDataCommand,
    ListMetrics: ListMetricsCommand,
  },
};
