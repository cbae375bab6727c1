import { awsEcsServer } from "@faultline-mcp/aws-ecs";
import { awsMetricsServer } from "@faultline-mcp/aws-metrics";
import {
  alarmOn,
  CloudWatchApi,
  connectToAws,
  EcsApi,
  forTest,
  startLogsStandIn,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

async function setUp() {
  const cloudWatch = new CloudWatchApi();
  const aws = forTest(await startLogsStandIn(new EcsApi(), cloudWatch));
  const client = await connectToAws([faultlineServer, awsEcsServer, awsMetricsServer], aws.url);
  return { aws, store: cloudWatch.store(), client };
}

it("goes from an alarm's name to the metric that moved on its resource", async () => {
  const { store, client } = await setUp();
  const onset = Date.now() - 30 * 60_000;
  const table = { TableName: "carts" };
  store.addMetrics("AWS/DynamoDB", table, {
    ReadThrottleEvents: (time) => (time < onset ? 0 : 70),
  });
  store.addAlarm("carts-throttled", alarmOn("AWS/DynamoDB", "ReadThrottleEvents", table));
  store.fire("carts-throttled", onset);
  expect(await client.text("investigate", { clue: "carts-throttled" })).toContain(
    "ReadThrottleEvents of DynamoDB table carts rose from 0 to 70 a minute",
  );
});

it("does not count a denied CloudWatch as a failed connection", async () => {
  const { aws, client } = await setUp();
  aws.deny("DescribeAlarms");
  const text = await client.text("check_connections", {});
  expect(text).toMatch(
    /aws-metrics: unavailable \(denied\).*Allow the IAM action cloudwatch:DescribeAlarms/,
  );
  expect(text).not.toContain("Failing");
});
