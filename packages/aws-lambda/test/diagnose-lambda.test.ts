import { expect, it } from "vitest";
import { HOUR, iso, MINUTE, ONSET, setUp, step } from "./support.ts";

const REQUEST = "00000000-0000-4000-8000-00000000000b";

it("says what a healthy verdict rests on", async () => {
  const { lambdaText, lambdaEvidence, lambda, deadLetters } = await setUp();
  lambda.onFailure("pay", deadLetters.arn);
  const text = await lambdaText();
  expect(text).toContain("looks healthy: 6,000 invocations, 0 errors, 0 throttles");
  expect(text).toMatch(/Memory: 128 MB; up to \d+ MB used in the last 1 invocation/);
  expect(text).toContain("failures go to `sqs:orders-dlq`");
  expect((await lambdaEvidence()).findings).toMatchObject([{ role: "healthy" }]);
});

it("takes neither its usual errors nor more of them under more traffic for a problem", async () => {
  const { lambdaText, ofFunction } = await setUp();
  ofFunction({ Errors: () => 1 });
  expect(await lambdaText()).toContain("looks healthy");
  ofFunction({ Errors: step(2, 20), Invocations: step(100, 1000) });
  expect(await lambdaText()).toContain("looks healthy");
});

it("does not call a function healthy when its invocations have stopped", async () => {
  const { lambdaText, ofFunction } = await setUp();
  ofFunction({ Invocations: step(100, 0) });
  expect(await lambdaText()).toContain(`is no longer invoked since ${iso(ONSET)}`);
  ofFunction({ Invocations: step(100, 20) });
  expect(await lambdaText()).toContain("looks healthy");
});

it("reports a function that has always failed", async () => {
  const { lambdaEvidence, ofFunction } = await setUp();
  ofFunction({ Errors: () => 100 });
  expect((await lambdaEvidence()).findings).toMatchObject([
    { role: "failure", impact: { failed: 6000, total: 6000 } },
  ]);
});

it.each([
  [5, "It reached its reserved concurrency of 5."],
  [50, "peaked at 5, under its reserved concurrency of 50"],
  [0, "Its reserved concurrency is 0"],
  [undefined, "the account's unreserved concurrency of 1,000 was used up"],
])("explains throttles with %s reserved, and not by a stray error", async (reserved, why) => {
  const { lambdaEvidence, lambda, ofFunction, cloudWatch } = await setUp();
  if (reserved !== undefined) lambda.reserve("pay", reserved);
  cloudWatch.store().addMetrics("AWS/Lambda", {}, { UnreservedConcurrentExecutions: () => 1000 });
  ofFunction({ Throttles: step(0, 40), Errors: (time) => Number(time === ONSET - 9 * MINUTE) });
  const { findings } = await lambdaEvidence();
  expect(findings).toMatchObject([
    { signal: { symptom: "throttles", from: 0, to: 40, onset: iso(ONSET) }, lines: [], leads: [] },
  ]);
  expect(findings[0]?.summary).toContain(why);
});

it.each([
  ["only on version `2`", step(0, 40), 0],
  ["mostly on version `2`", step(1, 40), 1],
  [undefined, step(0, 80), 0],
])("blames a version only when every error is accounted for: %s", async (blame, Errors, old) => {
  const { lambdaText, lambda, ofFunction } = await setUp();
  lambda.publish("pay", 0);
  lambda.alias("pay", "live", lambda.publish("pay", 0));
  ofFunction({ Errors });
  ofFunction({ Invocations: () => 100, Errors }, { Resource: "pay:live" });
  const live = (ExecutedVersion: string) => ({ Resource: "pay:live", ExecutedVersion });
  ofFunction({ Invocations: step(100, 0), Errors: step(old, 0) }, live("1"));
  ofFunction({ Invocations: step(0, 100), Errors: step(0, 40) }, live("2"));
  const text = await lambdaText();
  expect(/(?:only|mostly) on version `\d`/.exec(text)?.[0]).toBe(blame);
  expect(text).toContain("| 2 | 3,000 | 1,200 |");
});

it.each([
  ["timeout", 10_000, /reached its timeout of 10 s.* 1 timed out/],
  ["out_of_memory", 200, /1 ran out of memory/],
] as const)("leads from a %s to an invocation", async (ending, duration, said) => {
  const { lambdaEvidence, ofFunction, log } = await setUp();
  ofFunction({ Errors: step(0, 40), Duration: step(200, duration) });
  log(REQUEST, ending);
  const [finding] = (await lambdaEvidence()).findings;
  expect(finding?.summary).toMatch(said);
  expect(finding?.leads).toMatchObject([{ clue: { requestId: REQUEST, functionName: "pay" } }]);
});

it("does not call errors timeouts for one slow run at another time", async () => {
  const { lambdaText, ofFunction } = await setUp();
  ofFunction({
    Errors: step(0, 40),
    Duration: (time) => (time === ONSET - 9 * MINUTE ? 10_000 : 200),
  });
  const text = await lambdaText();
  expect(text).not.toContain("reached its timeout");
  expect(text).toContain("A run took 10 s, against a timeout of 10 s.");
});

it.each([
  [{ Duration: step(200, 4000) }, "from 200 ms to 4 s on average"],
  [{ IteratorAge: step(100, 600_000) }, "records waited up to 10 min"],
  [{ DestinationDeliveryFailures: step(0, 2) }, "could not deliver 60 events"],
])("reports %o", async (series, said) => {
  const { lambdaText, ofFunction } = await setUp();
  ofFunction(series);
  expect(await lambdaText()).toContain(said);
});

it.each([
  [{ State: "Disabled", LastModified: ONSET / 1000 }, "from `sqs:orders` is off"],
  [{ State: "Disabled" }, "looks healthy"],
  [{ State: "Disabled", LastModified: Date.now() / 1000 }, "looks healthy"],
  [{ LastProcessingResult: "PROBLEM: Connection error" }, "reports `PROBLEM: Connection error`"],
])("judges the trigger %o", async (trigger, said) => {
  expect(await (await setUp(trigger)).lambdaText()).toContain(said);
});

it("finds the trigger of an alias", async () => {
  const { lambdaText, lambda, sqs } = await setUp();
  lambda.add("pay:live");
  lambda.trigger("pay:live", sqs.add("refunds").arn, {
    State: "Disabled",
    LastModified: ONSET / 1000,
  });
  expect(await lambdaText()).toContain("The trigger of `pay:live` from `sqs:refunds` is off");
});

it("names each denied action once, answers from the log, and never says healthy", async () => {
  const { lambdaText, lambdaEvidence, aws, lambda, log } = await setUp();
  aws.deny("GetMetricData");
  lambda.deny("ListEventSourceMappings");
  expect((await lambdaEvidence()).findings).toEqual([]);
  log(REQUEST, "timeout");
  const text = await lambdaText();
  expect(text).toContain("1 timed out");
  expect(text.match(/Allow the IAM action \w+:\w+/g)).toEqual([
    "Allow the IAM action cloudwatch:GetMetricData",
    "Allow the IAM action lambda:ListEventSourceMappings",
  ]);
});

it("takes an ARN or a link, refuses a namesake, and offers a near name", async () => {
  const { lambdaText, client } = await setUp();
  const error = (function_name: string) =>
    client.error("diagnose_lambda", { function_name, ...HOUR });
  expect(await error("arn:aws:lambda:us-east-1:999999999999:function:pay")).toContain(
    "This is in AWS account 999999999999",
  );
  expect(await error("pays")).toContain("Did you mean pay?");
  for (const named of [
    "arn:aws:lambda:us-east-1:123456789012:function:pay",
    "https://us-east-1.console.aws.amazon.com/lambda/home?region=us-east-1#/functions/pay?tab=code",
  ]) {
    expect(await lambdaText(named)).toContain("looks healthy");
  }
});
