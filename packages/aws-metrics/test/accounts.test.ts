import { connectToAws, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsMetricsServer } from "../src/index.ts";
import { openAccount } from "./support.ts";

const [OURS, THEIRS] = ["123456789012", "999999999999"];
const pay = (account: string) => ({
  resource: `arn:aws:lambda:us-east-1:${account}:function:pay`,
});

/** The region has our own `pay`, and no alarm that would show the account. */
async function setUp({ hasSts = true } = {}) {
  const { aws, store } = forTest(await openAccount());
  store.alarms.clear();
  if (!hasSts) aws.inject({ status: 404 }, { when: ({ body }) => body.includes("CallerIdentity") });
  return { aws, client: await connectToAws(awsMetricsServer, aws.url) };
}

it("asks STS once, and reads no namesake of another account's resource", async () => {
  const { aws, client } = await setUp();
  const machine = { resource: `arn:aws:states:us-east-1:${THEIRS}:stateMachine:pay` };
  for (const args of [machine, pay(THEIRS), { ...pay(THEIRS), region: "us-east-1" }]) {
    expect(await client.error("get_resource_health", args)).toContain(`are for account ${OURS}`);
  }
  expect(aws.calls("GetMetricData")).toEqual([]);
  expect(await client.text("get_resource_health", pay(OURS))).toContain("Errors");
  await client.text("list_alarms", { account: OURS, region: "eu-west-1" });
  expect(aws.calls("GetCallerIdentity")).toHaveLength(1);
});

it("shows nothing until some read shows the account, where STS does not answer", async () => {
  const { aws, client } = await setUp({ hasSts: false });
  expect(await client.error("get_resource_health", pay(THEIRS))).toContain("whose the credentials");
  expect(await client.text("get_resource_health", { resource: "pay" })).toContain("Errors");
  aws.logs.store.add("/aws/lambda/pay", [{ timestamp: 0, message: "started" }]);
  expect(await client.text("get_resource_health", pay(OURS))).toContain("Errors");
  expect(await client.error("get_resource_health", pay(THEIRS))).toContain(`for account ${OURS}`);
});
