import { awsEcsServer } from "@faultline-mcp/aws-ecs";
import { awsLogsServer } from "@faultline-mcp/aws-logs";
import { awsSfnServer } from "@faultline-mcp/aws-sfn";
import { connectToAws, EcsApi, forTest, startSfnStandIn } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

const TARGET_GROUP =
  "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/front/0123456789abcdef";
const ID = "7f3a9c21-4b5d-4e6f-8a7b-1c2d3e4f5a6b";
const TRACE = `Traceback (most recent call last):\n  File "/app/a.py", line 9, in post\nKeyError: 'iban'`;

const ago = (minutes: number) => Date.now() - minutes * 60_000;

/** A service whose tasks are well, and answer with errors. */
async function setUp() {
  const ecs = new EcsApi();
  const aws = forTest(await startSfnStandIn(ecs));
  const options = { "awslogs-group": "/ecs/ledger", "awslogs-stream-prefix": "app" };
  const container = { name: "web", logConfiguration: { logDriver: "awslogs", options } };
  const store = ecs.store();
  store.addDefinition("ledger:1", [container]);
  const loadBalancers = [{ targetGroupArn: TARGET_GROUP }];
  store.addService("shop-ledger", { taskDefinition: "ledger:1", loadBalancers });
  const failure = (id: string, timestamp: number) => ({
    timestamp,
    message: `ERROR ${id} cannot post\n${TRACE}`,
  });
  const time = ago(5);
  aws.logs.store.add("/ecs/ledger", [
    failure("a", ago(9)),
    failure("b", ago(7)),
    failure(ID, time),
  ]);
  aws.logs.store.add("/front", [{ timestamp: time + 9, message: `ERROR ${ID} ledger said no` }]);
  const servers = [faultlineServer, awsLogsServer, awsEcsServer, awsSfnServer];
  const client = await connectToAws(servers, aws.url);
  const investigate = (clue: string, more = {}) => client.text("investigate", { clue, ...more });
  return { aws, investigate };
}

it.each(["shop-ledger", "why is ledger failing?", "/ecs/ledger", TARGET_GROUP, ID])(
  "goes from %s to the error in a service's log",
  async (clue) => {
    const { aws, investigate } = await setUp();
    const [opening] = (await investigate(clue)).split(/\n#+ /);
    expect(opening).toContain("KeyError: 'iban'");
    expect(aws.calls("StartQuery")).toEqual([]);
  },
);

it("finds a state machine by its name, and reads only the incident's time", async () => {
  const { aws, investigate } = await setUp();
  const machine = aws.sfn.store.addMachine("nightly-payouts", {});
  const failed = { Earlier: 300, During: 90 };
  for (const [error, minutes] of Object.entries(failed)) {
    const time = ago(minutes) / 1000;
    const described = { status: "FAILED", error, startDate: time, stopDate: time + 1 };
    aws.sfn.store.addExecution(machine, `run-${error}`, { described });
  }
  const report = await investigate("payouts", { start_time: "2h" });
  expect(report).toContain("run-During");
  expect(report).not.toContain("Earlier");
});
