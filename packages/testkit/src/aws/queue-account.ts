import { MINUTE } from "@faultline-mcp/core/internal";
import { CloudWatchApi } from "./cloudwatch.ts";
import { serveLambda } from "./lambda.ts";
import { invocationLog } from "./lambda-logs.ts";
import { startLogsStandIn } from "./logs.ts";
import { redriveTo, SqsApi } from "./sqs.ts";

type Series = Record<string, (time: number) => number | number[] | undefined>;

const iso = (time: number): string => new Date(time).toISOString().replace(".000Z", "Z");

interface TroubledHour {
  onset: number;
  hour: { start_time: string; end_time: string };
  step(before?: number, after?: number): (time: number) => number | undefined;
  growing(perMinute: number): (time: number) => number;
}

/** One hour of the day before `now`, whose metrics have settled. Trouble begins halfway. */
export function hourBefore(now: number): TroubledHour {
  const end = Math.floor(now / (60 * MINUTE) - 24) * 60 * MINUTE;
  const onset = end - 30 * MINUTE;
  return {
    onset,
    hour: { start_time: iso(end - 60 * MINUTE), end_time: iso(end) },
    step: (before?: number, after?: number) => (time: number) => (time < onset ? before : after),
    growing: (perMinute: number) => (time: number) =>
      time < onset ? 0 : ((time - onset) / MINUTE + 1) * perMinute,
  };
}

/** The function `pay` reads `orders`, whose dead letters go to `orders-dlq`. All is well. */
export async function openQueueAccount(
  { onset, growing }: TroubledHour,
  trigger: Record<string, unknown> = {},
) {
  const [sqs, cloudWatch] = [new SqsApi(), new CloudWatchApi()];
  const aws = await startLogsStandIn(sqs, cloudWatch);
  const lambda = serveLambda(aws);
  const ofFunction = (series: Series, dimensions = {}) =>
    cloudWatch.store().addMetrics("AWS/Lambda", { FunctionName: "pay", ...dimensions }, series);
  const ofQueue = (QueueName: string, series: Series) =>
    cloudWatch.store().addMetrics("AWS/SQS", { QueueName }, series);
  const log = (requestId: string, ending: "return" | "timeout" | "out_of_memory" = "return") =>
    aws.logs.store.add("/aws/lambda/pay", invocationLog({ requestId, start: onset, ending }));

  const deadLetters = sqs.add("orders-dlq");
  const orders = sqs.add("orders", { VisibilityTimeout: 60, ...redriveTo(deadLetters.arn) });
  lambda.update("pay", 0, { Timeout: 10 });
  lambda.trigger("pay", orders.arn, trigger);
  log("00000000-0000-4000-8000-00000000000a");
  ofFunction({
    Invocations: () => 100,
    Errors: () => 0,
    Duration: () => 200,
    ConcurrentExecutions: () => 5,
  });
  const calm = {
    ApproximateNumberOfMessagesVisible: () => 0,
    ApproximateAgeOfOldestMessage: () => 0,
  };
  ofQueue("orders-dlq", calm);
  ofQueue("orders", {
    ...calm,
    NumberOfMessagesSent: () => 100,
    NumberOfMessagesDeleted: () => 100,
  });

  const fillDeadLetters = () => {
    deadLetters.attributes.ApproximateNumberOfMessages = 90;
    ofQueue("orders-dlq", { ApproximateNumberOfMessagesVisible: growing(3) });
  };
  const backUp = () => {
    orders.attributes.ApproximateNumberOfMessages = 3000;
    ofQueue("orders", {
      ApproximateNumberOfMessagesVisible: growing(100),
      ApproximateAgeOfOldestMessage: growing(60),
    });
  };
  const parts = { aws, lambda, sqs, cloudWatch, orders, deadLetters };
  return { ...parts, ofFunction, ofQueue, log, fillDeadLetters, backUp, close: () => aws.close() };
}
