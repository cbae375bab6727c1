import { binOf, callOnce, withClient } from "./support/bins.mjs";
import { awsEnv, loadStandIn } from "./support/services.mjs";
import { fastestOfThree } from "./support/timing.mjs";

const { CloudWatchApi, redriveTo, SqsApi, serveLambda, startLogsStandIn } = await loadStandIn(
  "aws",
  ["cloudwatch.ts", "lambda.ts", "logs.ts", "sqs.ts"],
);

const BUDGET = 2500;
/** So far above the time spent computing that only waiting for a reply can start a new round. */
const SLOW_MS = 1500;
const CALLS = {
  diagnose_lambda: { input: { function_name: "pay" }, expected: /failed/, rounds: 4 },
  diagnose_queue: { input: { queue: "orders-dlq" }, expected: /failed/, rounds: 6 },
};

/** Diagnoses a failing consumer and its dead-letter queue through the built bin. */
export async function measure() {
  const rows = [];
  for (const [tool, { input, expected, rounds }] of Object.entries(CALLS)) {
    const { text, arrivals } = await inAccount(1, (aws, env) =>
      withClient({ args: [binOf("aws-lambda")], env }, async (call) => {
        await call(tool, input, expected);
        aws.requests.length = 0;
        aws.latencyMs = SLOW_MS;
        const text = await call(tool, input, expected);
        return { text, arrivals: aws.requests.map(({ arrivedAt }) => arrivedAt) };
      }),
    );
    const chain = [];
    for (const time of arrivals)
      if (time - (chain.at(-1) ?? -Infinity) >= SLOW_MS) chain.push(time);
    rows.push(
      {
        measure: `Characters of \`${tool}\``,
        target: `under ${BUDGET}`,
        result: text.length,
        met: text.length < BUDGET,
      },
      {
        measure: "Its round trips in sequence",
        target: `at most ${rounds}`,
        result: `${chain.length} (${arrivals.length} requests)`,
        met: chain.length <= rounds,
      },
    );
  }
  const withSources = (count) =>
    inAccount(count, (_aws, env) =>
      fastestOfThree(() =>
        callOnce("aws-lambda", ["diagnose_queue", "--queue", "orders-dlq"], env),
      ),
    );
  const [small, large] = [await withSources(300), await withSources(3000)];
  const [time, memory] = [large.ms / small.ms, large.megabytes / small.megabytes];
  return [
    ...rows,
    {
      measure: "CPU time and memory for a dead-letter queue of 3,000 queues, against 300",
      target: "at most 10x",
      result: `${time.toFixed(1)}x and ${memory.toFixed(1)}x`,
      met: Math.max(time, memory) <= 10,
    },
  ];
}

async function inAccount(sources, use) {
  const [sqs, cloudWatch] = [new SqsApi(), new CloudWatchApi()];
  const aws = await startLogsStandIn(sqs, cloudWatch);
  const lambda = serveLambda(aws);
  const onset = Date.now() - 30 * 60_000;
  const rising = (time) => (time < onset ? 0 : 40);
  const { arn } = sqs.add("orders-dlq", { ApproximateNumberOfMessages: 40 });
  const queues = Array.from({ length: sources }, (_, n) => sqs.add(`orders-${n}`, redriveTo(arn)));
  lambda.add("pay");
  lambda.trigger("pay", queues[0].arn);
  const store = cloudWatch.store();
  store.addMetrics(
    "AWS/Lambda",
    { FunctionName: "pay" },
    { Invocations: () => 100, Errors: rising },
  );
  store.addMetrics(
    "AWS/SQS",
    { QueueName: "orders-dlq" },
    { ApproximateNumberOfMessagesVisible: rising },
  );
  return use(aws, awsEnv(new URL(aws.url).port)).finally(() => aws.close());
}
