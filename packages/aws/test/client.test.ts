import { withDeadline } from "@faultline-mcp/core/internal";
import { forTest, startLogsStandIn, useEnv } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import * as z from "zod";
import { Aws, cloudWatchLogs, readStreamTail } from "../src/index.ts";

async function setUp() {
  const standIn = forTest(await startLogsStandIn());
  useEnv({ AWS_ENDPOINT_URL: standIn.url });
  return { standIn, aws: new Aws({ awsRegion: "us-east-1" }, { addSecret() {} }) };
}

const inCall = (work) => withDeadline({ timeoutMs: 20_000 }, work);

it("sends only the operations that a service lists", async () => {
  const { aws, standIn } = await setUp();
  const narrow = {
    ...cloudWatchLogs,
    name: "Narrow",
    operations: { DescribeLogGroups: { concurrency: 1 } },
  };
  const client = await aws.client(narrow, {});
  const send = (operation) => inCall((call) => client.send(call, operation, {}, z.unknown()));
  await send("DescribeLogGroups");
  await expect(send("GetLogEvents")).rejects.toThrow("not among the operations allowed");
  expect(standIn.calls().map(({ operation }) => operation)).toEqual(["DescribeLogGroups"]);
});

it("reads the region that a call's ARNs name, before its argument", async () => {
  const { aws } = await setUp();
  const client = await aws.client(cloudWatchLogs, { region: "us-west-2" }, [
    undefined,
    "eu-west-1",
  ]);
  expect(client.target.region).toBe("eu-west-1");
});

it("keeps one client, and so one quota, for each region", async () => {
  const { aws } = await setUp();
  const first = await aws.client(cloudWatchLogs, {});
  expect(await aws.client(cloudWatchLogs, { region: "us-east-1" })).toBe(first);
  const named = inCall((call) =>
    aws.clientFor(cloudWatchLogs, call, {}, [{ region: "eu-west-1" }]),
  );
  expect(await named).not.toBe(first);
});

it.each([
  [2, ["10", "20"]],
  [9, ["0", "10", "20"]],
])("reads the last %i lines of a stream across empty pages", async (lines, expected) => {
  const { aws, standIn } = await setUp();
  const events = Array.from({ length: 40 }, (_, time) => ({
    timestamp: time,
    message: `${time}`,
    stream: time % 10 ? "noisy" : "quiet",
  }));
  standIn.logs.store.add("web", events);
  standIn.logs.scanLimit = 4;
  const logs = await aws.client(cloudWatchLogs, {});
  const query = { group: { name: "web" }, stream: "quiet", range: { start: 0, end: 20 }, lines };
  const tail = await inCall((call) => readStreamTail(logs, call, query));
  expect(tail.map(({ message }) => message)).toEqual(expected);
});

it("stops a running query at exit, however many clients were made since", async () => {
  const { aws } = await setUp();
  let stops = 0;
  (await aws.client(cloudWatchLogs, {})).beforeExit.add(async () => stops++);
  for (let number = 1; number <= 70; number++) {
    await aws.client({ ...cloudWatchLogs, name: `Service ${number}` }, {});
  }
  await aws.close();
  expect(stops).toBe(1);
});
