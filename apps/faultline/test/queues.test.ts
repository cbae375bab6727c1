import { awsLambdaServer } from "@faultline-mcp/aws-lambda";
import { awsLogsServer } from "@faultline-mcp/aws-logs";
import {
  connectToAws,
  forTest,
  hourBefore,
  invocationLog,
  openQueueAccount,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

/** The hour that began one to two hours ago, which `investigate` covers by default. */
const times = hourBefore(Date.now() + 24 * 3_600_000);
const { onset, step } = times;

async function setUp(trigger?: Record<string, unknown>) {
  const account = forTest(await openQueueAccount(times, trigger));
  const servers = [faultlineServer, awsLogsServer, awsLambdaServer];
  const client = await connectToAws(servers, account.aws.url);
  const investigate = (clue: string) => client.text("investigate", { clue });
  return { ...account, investigate };
}

it("goes from a dead-letter queue's name to its consumer as a fact, and on to an exception", async () => {
  const { aws, fillDeadLetters, ofFunction, investigate } = await setUp();
  fillDeadLetters();
  ofFunction({ Errors: step(0, 15) });
  const requestId = "00000000-0000-4000-8000-00000000000b";
  const failed = invocationLog({ requestId, start: onset + 60_000, ending: "exception" });
  aws.logs.store.add("/aws/lambda/pay", failed);
  const report = await investigate("orders-dlq");
  expect(report).toContain(requestId);
  expect(report).toContain("(diagnose_lambda; from [1], it handles the queue's messages. Fact.)");
});

it("ends a backlog at the trigger that is off", async () => {
  const { backUp, orders, investigate } = await setUp({
    State: "Disabled",
    LastModified: onset / 1000,
  });
  backUp();
  const report = await investigate(orders.url);
  expect(report.slice(0, 400)).toContain("is off");
});

it("finds a function among 300 by part of its name, picks none of several, and lists once", async () => {
  const { aws, lambda, investigate } = await setUp();
  for (let number = 0; number < 300; number++) lambda.add(`worker-${number}`);
  lambda.add("Shop-ExportFn1A2B-x9");
  expect(await investigate("export")).toContain("Shop-ExportFn1A2B-x9");
  expect(await investigate("worker")).toMatch(/None was picked.*worker-7 .*292 more matches/s);
  expect(aws.requests.filter(({ url }) => url.pathname.endsWith("/functions"))).toHaveLength(7);
});
