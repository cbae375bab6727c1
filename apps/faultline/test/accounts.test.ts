import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { awsEcsServer } from "@faultline-mcp/aws-ecs";
import { awsLogsServer } from "@faultline-mcp/aws-logs";
import { awsSfnServer } from "@faultline-mcp/aws-sfn";
import {
  connectToAws,
  EcsApi,
  forTest,
  invocationLog,
  serveLambda,
  sfnEvent,
  startSfnStandIn,
  tempFolder,
  useEnv,
} from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

// Two accounts hold the same names. Whatever is read says whose it is.

const [OURS, THEIRS] = ["123456789012", "999999999999"];
const REQUEST = "8f507cfc-4a3b-4c1d-9e2f-000000000001";
const T = Date.now() - 600_000;
const CONSOLE = `https://${THEIRS}-a1b2c3d4.us-east-1.console.aws.amazon.com`;
const SERVICE_PAGE = "/ecs/v2/clusters/prod/services/web/health";
const SERVICE = `arn:aws:ecs:us-east-1:${THEIRS}:service/prod/web`;
const FUNCTION = `arn:aws:lambda:us-east-1:${THEIRS}:function:pay`;
const NEEDED = `This is in AWS account ${THEIRS}, but the default credentials are for account ${OURS}.`;
const CHOSEN = `account ${THEIRS}, profile theirs, chosen as that account's only profile`;

const profile = (name: string) =>
  `[profile ${name}]\nsso_account_id=${THEIRS}\naws_access_key_id=KEY${THEIRS}\naws_secret_access_key=x\n`;

async function setUp(config = "", ...args: string[]) {
  const path = join(forTest(tempFolder()).path, "config");
  writeFileSync(path, config);
  useEnv({ AWS_CONFIG_FILE: path });
  const ecs = new EcsApi();
  const aws = forTest(await startSfnStandIn(ecs));
  serveLambda(aws).add("pay");
  aws.logs.store.unlinked.add(THEIRS);
  const tasks: Record<string, string> = {};
  for (const [account, whose] of [
    [OURS, "OursError"],
    [THEIRS, "TheirsError"],
  ]) {
    const line = `${whose}: broken`;
    const store = ecs.store("us-east-1", account);
    const options = { "awslogs-group": "/ecs/web", "awslogs-stream-prefix": "app" };
    const logConfiguration = { logDriver: "awslogs", options };
    store.addDefinition("web:1", [{ name: "web", image: whose, logConfiguration }]);
    store.addService("web", { taskDefinition: "web:1", runningCount: 0 });
    const task = store.addTask({
      service: "web",
      taskDefinition: "web:1",
      stopCode: "EssentialContainerExited",
      stoppedAt: new Date(T),
      containers: [{ name: "web", exitCode: 1 }],
    });
    tasks[account] = JSON.stringify({
      TaskArn: task.arn,
      TaskDefinitionArn: task.fields.taskDefinitionArn,
      StopCode: "EssentialContainerExited",
      StoppedAt: T,
      Containers: [{ Name: "web", ExitCode: 1 }],
    });
    const stream = `app/web/${task.name}`;
    aws.logs.store.add("/ecs/web", [{ timestamp: T, message: line, stream }], { account });
    const [start, ...rest] = invocationLog({ requestId: REQUEST, start: T });
    const thrown = { ...start, message: `[ERROR] ${line}\nTraceback (most recent call last):\n` };
    aws.logs.store.add("/aws/lambda/pay", [start, thrown, ...rest], { account });
  }
  const fail = (name: string, account: string, scheduled: object, cause: string) => {
    const failure = { error: "States.TaskFailed", cause };
    const events = Object.entries({
      ExecutionStarted: {},
      TaskStateEntered: { name: "Work" },
      TaskScheduled: { ...scheduled },
      TaskFailed: failure,
      ExecutionFailed: failure,
    }).map(([type, details], link) => sfnEvent({ id: link + 1, link, time: T }, type, details));
    const { store } = aws.sfn;
    return store.addExecution(store.addMachine(name, { account }), "run", { events });
  };
  const umbrella = [faultlineServer, awsLogsServer, awsSfnServer, awsEcsServer];
  const client = await connectToAws(umbrella, aws.url, ...args);
  const investigate = (query: string) => client.text("investigate", { clue: query });
  return { aws, client, investigate, fail, tasks };
}

const QUERIES = {
  "a service's ARN": SERVICE,
  "an ARN without a cluster": SERVICE.replace("prod/", ""),
  "a link with the account in its host": CONSOLE + SERVICE_PAGE,
  "an access portal's link": `https://d-1.awsapps.com/start/#/console?account_id=${THEIRS}&role_name=Read&destination=${encodeURIComponent(`https://console.aws.amazon.com${SERVICE_PAGE}`)}`,
  "a sign-in link": `https://${THEIRS}.signin.aws.amazon.com/console?redirect_uri=${encodeURIComponent(`https://console.aws.amazon.com${SERVICE_PAGE}`)}`,
  "a link that switches role": `https://signin.aws.amazon.com/switchrole?account=${THEIRS}&roleName=Read&redirect_uri=${encodeURIComponent(`https://console.aws.amazon.com${SERVICE_PAGE}`)}`,
  "a function's ARN": FUNCTION,
  "a request beside a function's ARN": `${FUNCTION} RequestId: ${REQUEST}`,
  "a log group's link": `${CONSOLE}/cloudwatch/home#logsV2:log-groups/log-group/$252Faws$252Flambda$252Fpay`,
  "an alarm's mail": `Alarm\n- AWS Account: ${THEIRS}\n- MetricNamespace: AWS/Lambda\n- Dimensions: [FunctionName = pay]`,
};

describe.each(Object.entries(QUERIES))("investigating %s", (_name, query) => {
  it("names the account that is needed", async () => {
    const text = await (await setUp()).client.call("investigate", { clue: query });
    expect(JSON.stringify(text)).toContain(NEEDED);
    expect(JSON.stringify(text)).not.toContain("OursError");
  });

  it("uses that account's only profile, and says so", async () => {
    const text = await (await setUp(profile("theirs"))).investigate(query);
    expect(text).toContain("TheirsError");
    expect(text).toContain(CHOSEN);
    expect(text).not.toContain("OursError");
  });
});

it.each([
  [{ RoleArn: `arn:aws:iam::${THEIRS}:role/work` }, [THEIRS]],
  [{ "RoleArn.$": "$.role" }, []],
  [undefined, [OURS]],
])("a definition's function with Credentials %j is in %j", async (Credentials, accounts) => {
  const { aws, client } = await setUp("", "--json");
  const Resource = "arn:aws:states:::lambda:invoke";
  const Work = {
    Type: "Task",
    Resource,
    Parameters: { FunctionName: "pay" },
    Credentials,
    End: true,
  };
  aws.sfn.store.addMachine("orders", { definition: { StartAt: "Work", States: { Work } } });
  const text = await client.text("get_state_machine_definition", { state_machine_arn: "orders" });
  const functions = JSON.parse(text).clues.filter((clue) => JSON.stringify(clue).includes("pay"));
  expect(functions.map(({ account }) => account)).toEqual(accounts);
});

describe("a tool given another account's resource", () => {
  it("takes a profile's account from its role_arn, before that of its sign-in", async () => {
    const role = (name: string) =>
      `${profile(name).replace(THEIRS, OURS)}role_arn=arn:aws:iam::${THEIRS}:role/${name}\n`;
    const { client } = await setUp(role("reader") + role("admin"));
    const text = await client.error("diagnose_ecs_service", { service: SERVICE });
    expect(text).toContain(NEEDED);
    expect(text).toMatch(/reader.*admin|admin.*reader/);
  });

  it("refuses a namesake that a link's bare name would find", async () => {
    const { client, aws } = await setUp();
    const task_definition = `${CONSOLE}/ecs/v2/task-definitions/web/1`;
    expect(await client.error("get_ecs_task_definition", { task_definition })).toContain(NEEDED);
    expect(aws.calls("DescribeTaskDefinition")).toEqual([]);
  });

  it("does not choose among profiles", async () => {
    const { client } = await setUp(profile("read") + profile("admin"));
    const error = await client.error("diagnose_ecs_service", { service: SERVICE });
    expect(error).toContain(`${NEEDED} Pass profile: \`read\` or \`admin\`.`);
  });

  it.each([[["--shared"]], [["--aws-profiles", "other"]]])(
    "neither uses nor names a profile that %j withholds",
    async (args) => {
      const { client } = await setUp(profile("hidden"), ...args);
      const error = await client.error("diagnose_ecs_service", { service: SERVICE });
      expect(error).toMatch(/account 999999999999.*--aws-profiles/);
      expect(error).not.toContain("hidden");
    },
  );

  it("reads a linked account's log as the monitoring account, with no other profile", async () => {
    const { client, aws } = await setUp(profile("theirs"));
    aws.logs.store.unlinked.clear();
    const text = await client.text("get_lambda_invocation", { function_name: FUNCTION });
    expect(text).toContain("TheirsError");
    expect(aws.calls().filter(({ account }) => account !== OURS)).toEqual([]);
  });
});

it("reads its own account's ARN without the right to list anything", async () => {
  const { client, aws } = await setUp();
  aws.deny("ListClusters");
  const service = SERVICE.replace(THEIRS, OURS);
  const text = await client.text("diagnose_ecs_service", { service });
  expect(text).toContain("OursError");
  expect(text).toContain(`(us-east-1, account ${OURS}, default credentials)`);
});

describe.each(["function", "task", "child"])("a state that ran a %s with Credentials", (kind) => {
  async function diagnose(config: string) {
    const { client, fail, tasks } = await setUp(config);
    const taskCredentials = { roleArn: `arn:aws:iam::${THEIRS}:role/work` };
    const invoke = {
      resourceType: "lambda",
      resource: "invoke",
      parameters: '{"FunctionName":"pay"}',
    };
    const cause = JSON.stringify({ requestId: REQUEST });
    const child = JSON.stringify({ ExecutionArn: fail("child", THEIRS, invoke, cause) });
    const [scheduled, failure] = {
      function: [invoke, cause],
      task: [{ resourceType: "ecs", resource: "runTask.sync" }, tasks[THEIRS]],
      child: [{ resourceType: "states", resource: "startExecution.sync" }, child],
    }[kind];
    const target = fail("parent", OURS, { ...scheduled, taskCredentials }, failure);
    return client.text("diagnose_step_function", { target });
  }

  it("names the account that is needed", async () => {
    const text = await diagnose("");
    expect(text).toContain(NEEDED);
    expect(text).not.toContain("OursError");
  });

  it("is followed with that account's only profile", async () => {
    const text = await diagnose(profile("theirs"));
    expect(text).toContain("TheirsError");
    expect(text).toContain(CHOSEN);
    expect(text).not.toContain("OursError");
  });
});
