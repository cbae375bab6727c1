import { MINUTE } from "@faultline-mcp/core/internal";
import { redriveTo } from "../../aws/sqs.ts";
import type { Account, Metric } from "./account.ts";
import type { LambdaFunction } from "./lambda-function.ts";
import type { Workload } from "./workload.ts";

/** From then on, messages pile up in a queue at this rate. */
export interface Backlog {
  since: number;
  perMinute: number;
}

export interface QueueState {
  backlog?: Backlog;
  deadLetters?: Backlog;
  /** Fields of the event source mapping. */
  trigger?: Record<string, unknown>;
}

/** A queue that feeds a function, and its dead-letter queue, whose name ends in `-dlq`. */
export function addQueue(
  account: Account,
  name: string,
  consumer: LambdaFunction,
  { backlog, deadLetters, trigger }: QueueState = {},
): string {
  const { sqs, lambda, cloudWatch } = account.world;
  const add = (QueueName: string, pile?: Backlog, attributes = {}): string => {
    const waited = (minute: number): number => Math.max(0, minute - (pile?.since ?? Infinity));
    const depth = (minute: number): number =>
      Math.ceil((waited(minute) / MINUTE) * (pile?.perMinute ?? 0));
    const series = {
      ApproximateNumberOfMessagesVisible: depth,
      ApproximateAgeOfOldestMessage: (minute: number) => Math.round(waited(minute) / 1000),
    };
    cloudWatch.addMetrics("AWS/SQS", { QueueName }, series);
    const ApproximateNumberOfMessages = depth(account.now);
    return sqs.add(QueueName, { ApproximateNumberOfMessages, ...attributes }).arn;
  };
  const redrive = redriveTo(add(`${name}-dlq`, deadLetters));
  const arn = add(name, backlog, { VisibilityTimeout: 60, ...redrive });
  cloudWatch.addMetrics(
    "AWS/SQS",
    { QueueName: name },
    {
      NumberOfMessagesSent: (minute) => consumer.calls.attemptsIn(minute).length,
      NumberOfMessagesDeleted: (minute) => consumer.calls.count("ok")(minute) ?? 0,
    },
  );
  lambda.trigger(`${consumer.name}:live`, arn, trigger);
  return arn;
}

export function queueMetric(QueueName: string, name: string, threshold = 0): Metric {
  return { namespace: "AWS/SQS", name, dimensions: { QueueName }, statistic: "Maximum", threshold };
}

/** A REST API in front of a function, traced by X-Ray. Returns its metric of server errors. */
export function addApi(account: Account, ApiName: string, handler: LambdaFunction): Metric {
  const { apis, cloudWatch, xray } = account.world;
  apis.add("k3v9d2xq7m", { name: ApiName, targets: [`${handler.arn}:live`] });
  const { total, failed, durations, load } = handler.calls;
  const dimensions = { ApiName, Stage: "prod" };
  const series = { Count: total, "5XXError": failed, Latency: durations };
  cloudWatch.addMetrics("AWS/ApiGateway", dimensions, series);
  const stage = { name: `${ApiName}/prod`, type: "AWS::ApiGateway::Stage", load };
  xray.addService({ ...stage, calls: [handler.node()] });
  return { namespace: "AWS/ApiGateway", name: "5XXError", dimensions };
}

/** A table that takes these writes. Returns its metric of throttled writes. */
export function addTable(account: Account, TableName: string, writes: Workload): Metric {
  const dimensions = { TableName };
  account.world.cloudWatch.addMetrics("AWS/DynamoDB", dimensions, {
    ConsumedWriteCapacityUnits: writes.count("ok"),
    WriteThrottleEvents: (minute) => writes.count("throttled")(minute) || undefined,
  });
  return { namespace: "AWS/DynamoDB", name: "WriteThrottleEvents", dimensions };
}
