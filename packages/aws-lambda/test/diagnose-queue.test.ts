import { forTest, redriveTo, startStandIn } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { HOUR, iso, ONSET, setUp, step } from "./support.ts";

const PAY = { kind: "lambda_function", name: "pay", region: "us-east-1", account: "123456789012" };

it("tells a healthy queue and an empty dead-letter queue", async () => {
  const { queueText } = await setUp();
  expect(await queueText()).toContain("looks healthy: 6,000 sent, 6,000 deleted");
  expect(await queueText("orders-dlq")).toContain("`orders-dlq` is empty");
});

it("leads from dead letters to their failing consumer as a fact", async () => {
  const { queueEvidence, queueText, fillDeadLetters, ofFunction } = await setUp();
  fillDeadLetters();
  ofFunction({ Errors: step(0, 15) });
  const { findings } = await queueEvidence("orders-dlq");
  expect(findings).toMatchObject([
    {
      signal: { symptom: "backlog", from: 0, to: 90, onset: iso(ONSET) },
      leads: [{ clue: PAY, isSameIncident: true }],
    },
  ]);
  const text = await queueText("orders-dlq");
  expect(text).toContain("`pay` failed 450 of 6,000 invocations");
  expect(text).toContain("lacks ReportBatchItemFailures");
  expect(text.length).toBeLessThan(2500);
});

it("leads to a consumer without errors too, which may report single messages as failed", async () => {
  const { queueEvidence, fillDeadLetters } = await setUp();
  fillDeadLetters();
  for (const queue of ["orders", "orders-dlq"]) {
    expect((await queueEvidence(queue)).findings).toMatchObject([
      { leads: [{ clue: PAY, isSameIncident: true }] },
    ]);
  }
});

it("only guesses when the dead letters are old, or several consumers fit", async () => {
  const { queueEvidence, queueText, deadLetters, ofQueue, sqs, lambda, fillDeadLetters } =
    await setUp();
  const guesses = async () =>
    (await queueEvidence("orders-dlq")).findings[0]?.leads?.map(({ guess }) => guess);
  deadLetters.attributes.ApproximateNumberOfMessages = 4;
  ofQueue("orders-dlq", { ApproximateNumberOfMessagesVisible: () => 4 });
  expect(await guesses()).toEqual([expect.stringContaining("no dead letter is known")]);
  expect(await queueText()).toContain("looks healthy");
  fillDeadLetters();
  lambda.add("refund");
  lambda.trigger("refund", sqs.add("refunds", redriveTo(deadLetters.arn)).arn);
  expect(await guesses()).toEqual(Array(2).fill(expect.stringContaining("one of several")));
});

it("dates the first dead letters of a queue on which SQS had stopped reporting", async () => {
  const { queueText, deadLetters, ofQueue } = await setUp();
  deadLetters.attributes.ApproximateNumberOfMessages = 2;
  ofQueue("orders-dlq", { ApproximateNumberOfMessagesVisible: step(undefined, 2) });
  expect(await queueText("orders-dlq")).toContain(
    `It grew from 0 to 2, starting at ${iso(ONSET)}.`,
  );
});

it("blames a short visibility timeout only when runs outlast it", async () => {
  const { queueEvidence, queueText, fillDeadLetters, lambda, ofFunction } = await setUp();
  fillDeadLetters();
  lambda.update("pay", 0, { Timeout: 120 });
  expect((await queueEvidence("orders-dlq")).findings).toHaveLength(1);
  expect(await queueText("orders-dlq")).toContain("AWS advises 720 s.");
  ofFunction({ Duration: step(200, 90_000) });
  expect((await queueEvidence("orders-dlq")).findings[1]).toMatchObject({
    role: "failure",
    summary: expect.stringContaining("60 s, is under the timeout of `pay`, 120 s"),
    leads: [],
  });
});

it.each([
  [{ State: "Disabled", LastModified: ONSET / 1000 }, {}, "is off"],
  [{}, { Throttles: step(0, 50) }, "It reached its reserved concurrency of 5."],
  [{ ScalingConfig: { MaximumConcurrency: 5 } }, {}, "maximum concurrency of 5"],
])("ends a backlog at the setting that causes it: %o %o", async (trigger, series, cause) => {
  const { queueEvidence, backUp, lambda, ofFunction } = await setUp(trigger);
  backUp();
  lambda.reserve("pay", 5);
  ofFunction(series);
  expect((await queueEvidence()).findings).toMatchObject([
    { signal: { symptom: "backlog" } },
    { summary: expect.stringContaining(cause), leads: [] },
  ]);
});

it("says that the consumer was not read when no trigger names it", async () => {
  const { queueEvidence, sqs, ofQueue } = await setUp();
  sqs.add("jobs", { ApproximateNumberOfMessages: 40 });
  ofQueue("jobs", { ApproximateAgeOfOldestMessage: step(0, 1800) });
  expect((await queueEvidence("jobs")).gaps).toEqual([
    expect.stringContaining("its consumer was not read"),
  ]);
});

it("does not blame a trigger that another has replaced", async () => {
  const { queueText, backUp, lambda, orders } = await setUp({ State: "Disabled" });
  backUp();
  lambda.add("pay-next");
  lambda.trigger("pay-next", orders.arn);
  expect(await queueText()).not.toContain("is off");
});

it("finds the function whose own dead-letter queue it is, and shows a redrive", async () => {
  const { queueEvidence, queueText, sqs, lambda, ofFunction, deadLetters } = await setUp();
  const TargetArn = sqs.add("failed-events", { ApproximateNumberOfMessages: 7 }).arn;
  lambda.update("pay", 0, { DeadLetterConfig: { TargetArn } });
  ofFunction({ Errors: step(0, 15) });
  expect((await queueEvidence("failed-events")).findings[1]?.leads).toMatchObject([{ clue: PAY }]);
  deadLetters.moves.push({
    Status: "RUNNING",
    StartedTimestamp: ONSET,
    ApproximateNumberOfMessagesMoved: 3,
  });
  expect(await queueText("orders-dlq")).toContain("moved 3 messages, and is RUNNING");
});

it("sends only reads, and only to the endpoint, whatever host a queue's URL names", async () => {
  const { queueText, aws, orders } = await setUp();
  const elsewhere = forTest(await startStandIn(() => ({ status: 500 })));
  orders.url = `${elsewhere.url}/123456789012/orders`;
  expect(await queueText(orders.url)).toContain("looks healthy");
  expect(elsewhere.requests).toEqual([]);
  const sent = aws.requests.flatMap(({ headers }) => headers["x-amz-target"] ?? []);
  expect(sent.filter((target) => !/\.(?:Get|List)/.test(target))).toEqual([]);
});

it("does not call a queue healthy without its metrics", async () => {
  const { queueText, aws } = await setUp();
  aws.deny("GetMetricData");
  const text = await queueText();
  expect(text).toContain("could not be told");
  expect(text.match(/Allow the IAM action/g)).toHaveLength(1);
});

it("refuses a namesake and what is no queue, and offers a near name", async () => {
  const { client } = await setUp();
  const error = (queue: string) => client.error("diagnose_queue", { queue, ...HOUR });
  expect(await error("arn:aws:sqs:us-east-1:999999999999:orders")).toContain(
    "This is in AWS account 999999999999",
  );
  expect(await error("order")).toContain("Did you mean orders");
  expect(await error("arn:aws:sns:us-east-1:123456789012:orders")).toContain("is not an SQS queue");
});
