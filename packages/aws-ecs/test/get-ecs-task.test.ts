import { describe, expect, it } from "vitest";
import {
  ago,
  awslogs,
  containers,
  exited,
  notStarted,
  PRIVATE,
  SCALED_IN,
  setUp,
  stoppedBy,
  TRACEBACK,
} from "./support.ts";

const TOOL = "get_ecs_task";

describe("a task's log", () => {
  it("comes from the definition's group and the crashed container's own stream", async () => {
    const { addTask, aws, client, data } = await setUp();
    addTask(exited({ exitCode: 1 }), ["another task's line"]);
    const { name: task } = addTask(exited({ exitCode: 1 }, { exitCode: 137 }), [
      "first",
      ...TRACEBACK,
    ]);
    const text = await client.text(TOOL, { task, lines: TRACEBACK.length });
    expect(text).toContain(`\`\`\`\n${TRACEBACK.join("\n")}\n\`\`\``);
    expect(text).toContain(
      'diagnose_ecs_service({"service":"arn:aws:ecs:us-east-1:123456789012:service/prod/web"',
    );
    expect(aws.calls("GetLogEvents")[0]?.input).toMatchObject({
      logGroupName: "/company/shop",
      logStreamName: `app/web/${task}`,
    });
    const { clues } = await data.json(TOOL, { task });
    expect(clues[0]).toMatchObject({ kind: "error", signature: "KeyError: 'DATABASE_URL'" });
  });

  const fireLens = (options: object) => ({ logDriver: "awsfirelens", options });
  it.each([
    ["another region", awslogs({ "awslogs-region": "eu-west-1" }), "app/web/ID", "eu-west-1"],
    ["no prefix", awslogs({ "awslogs-stream-prefix": undefined }), "docker-id", "us-east-1"],
    [
      "FireLens",
      fireLens({
        Name: "cloudwatch_logs",
        log_group_name: "/company/shop",
        log_stream_prefix: "x-",
      }),
      "x-web-firelens-ID",
      "us-east-1",
    ],
  ])("is found with %s", async (_name, logConfiguration, pattern, region) => {
    const { store, addTask, aws, client } = await setUp();
    store.addDefinition("web:8", containers(8, { logConfiguration }));
    const task = addTask({
      ...exited({ exitCode: 1, runtimeId: "docker-id" }),
      taskDefinition: "web:8",
    });
    const line = {
      timestamp: ago(5).getTime(),
      message: "last words",
      stream: pattern.replace("ID", task.name),
    };
    aws.logs.store.add("/company/shop", [line], { region });
    expect(await client.text(TOOL, { task: task.arn })).toContain("last words");
  });

  it.each([
    [undefined, "no log configuration"],
    [{ logDriver: "splunk" }, "`splunk` driver"],
    [fireLens({ Name: "datadog" }), "FireLens routes its output to `datadog`"],
    [awslogs({ "awslogs-group": "/gone" }), "(not found)"],
  ])("says why there is none with %j", async (logConfiguration, words) => {
    const { store, addTask, client } = await setUp();
    store.addDefinition("web:8", containers(8, { logConfiguration }));
    const task = addTask({ ...exited({ exitCode: 1 }), taskDefinition: "web:8" });
    expect(await client.text(TOOL, { task: task.name })).toContain(words);
  });

  it("is the main container's for a running task, or the one asked for", async () => {
    const { addTask, client } = await setUp();
    const { name: task } = addTask({ containers: [{ name: "envoy" }, { name: "web" }] }, [
      "serving",
    ]);
    expect(await client.text(TOOL, { task })).toMatch(/is RUNNING.*serving/s);
    expect(await client.text(TOOL, { task, container: "envoy" })).toContain(`app/envoy/${task}`);
    expect(await client.error(TOOL, { task, container: "db" })).toContain(
      "It has: `envoy`, `web`.",
    );
  });
});

describe("why a task stopped", () => {
  const INIT = "ResourceInitializationError: ";
  const AUTH = `${INIT}unable to pull secrets or registry auth: `;
  it.each([
    [notStarted("CannotPullContainerError: dial tcp 52.1.2.3:443: i/o timeout"), "image_pull"],
    [
      notStarted(`${AUTH}unable to retrieve ecr registry auth: AccessDeniedException`),
      "image_pull",
    ],
    [notStarted(`${AUTH}unable to retrieve secrets from ssm: invalid parameters`), "secrets"],
    [
      notStarted(
        `${AUTH}unable to retrieve secret from asm: arn:aws:secretsmanager:us-east-1:1:secret:eni-EBS`,
      ),
      "secrets",
    ],
    [notStarted(`${AUTH}There is a connection issue between the task and Amazon ECR.`), "network"],
    [notStarted("Fetching secret data from SSM Parameter Store in us-east-1: denied"), "secrets"],
    [notStarted("Timeout waiting for network interface provisioning to complete."), "network"],
    [notStarted(`${INIT}failed to validate logger args: The log group does not exist`), "logging"],
    [notStarted(`${INIT}failed to invoke EFS utils commands to set up EFS volumes`), "volume"],
    [notStarted("TaskFailedToStart: RESOURCE:ENI"), "no_capacity"],
    [notStarted("CannotStartContainerError: exec: no such file or directory"), "start_failure"],
    [notStarted("Something new"), "start_failure"],
    [stoppedBy("Task failed container health checks"), "health_check"],
    [stoppedBy("Your Spot Task was interrupted.", "TerminationNotice"), "spot_interruption"],
    [stoppedBy("Host EC2 (instance i-0abc) terminated.", "TerminationNotice"), "host"],
    [stoppedBy("ECS is performing maintenance on the underlying infrastructure"), "maintenance"],
    [stoppedBy("restarting after OutOfMemoryError", "UserInitiated"), "user"],
    [stoppedBy("Something new"), "unknown"],
    [SCALED_IN, "scaling"],
    [exited({ exitCode: 137 }), "application_exit"],
    [
      exited({ exitCode: 137, reason: "OutOfMemoryError: Container killed due to memory usage" }),
      "out_of_memory",
    ],
    [{ ...exited({ exitCode: 0 }, { exitCode: 137 }), service: undefined }, "completed"],
    [{ ...exited({ exitCode: 143 }, { exitCode: 0 }), service: undefined }, "application_exit"],
  ])("%j is %s", async (fields, cause) => {
    const { addTask, data } = await setUp();
    expect(await data.json(TOOL, { task: addTask(fields).arn })).toMatchObject({ stop: { cause } });
  });

  it.each([
    [1, 137, "web"],
    [137, 0, "web"],
    [137, 137, "web"],
    [1, 2, "web"],
    [143, 1, "envoy"],
    [0, 139, "envoy"],
  ])("blames, for web %i and envoy %i, %s", async (web, envoy, container) => {
    const { addTask, data } = await setUp();
    const task = addTask(exited({ exitCode: web }, { exitCode: envoy })).arn;
    expect(await data.json(TOOL, { task })).toMatchObject({ stop: { container } });
  });

  it("words a choice between essential containers as a guess", async () => {
    const { addTask, client } = await setUp();
    const text = await client.text(TOOL, { task: addTask(exited({ exitCode: 137 })).arn });
    expect(text).toContain("ECS reported no out-of-memory kill");
    expect(text).toContain("`envoy` may have exited first");
  });

  it("blames a container that is not essential only when the others waited for it", async () => {
    const { store, addTask, data } = await setUp();
    store.addDefinition("web:8", [{ name: "migrate", essential: false }, { name: "web" }]);
    const stopOf = async (fields: object, ...containers: object[]) => {
      const task = addTask({ ...fields, containers, taskDefinition: "web:8" }).arn;
      return (await data.json(TOOL, { task })).stop;
    };
    const starved = { name: "migrate", exitCode: 137, reason: "OutOfMemoryError: killed" };
    expect(await stopOf(exited({}), starved, { name: "web", exitCode: 3 })).toEqual(
      expect.objectContaining({ cause: "application_exit", container: "web", exit_code: 3 }),
    );
    expect(
      await stopOf(
        notStarted("Task failed to start"),
        { name: "migrate", exitCode: 1 },
        { name: "web" },
      ),
    ).toMatchObject({ container: "migrate", exit_code: 1 });
  });
});

it("names environment overrides without their values", async () => {
  const { addTask, client, data } = await setUp();
  const containerOverrides = [{ name: "web", environment: [{ name: "BATCH", value: PRIVATE[2] }] }];
  const task = addTask({ ...exited({ exitCode: 1 }), overrides: { containerOverrides } }).name;
  for (const text of [await client.text(TOOL, { task }), await data.text(TOOL, { task })]) {
    expect(text).toContain("BATCH");
    expect(text).not.toContain(PRIVATE[2]);
  }
});

it("finds a task by link or in any cluster, and says when one may have expired", async () => {
  const { store, addTask, client } = await setUp();
  store.addCluster("a");
  const { name } = addTask({ ...SCALED_IN, cluster: "jobs" });
  const link = `https://us-east-1.console.aws.amazon.com/ecs/v2/clusters/jobs/tasks/${name}/configuration`;
  for (const task of [name, link]) expect(await client.text(TOOL, { task })).toContain("`jobs`");
  expect(await client.error(TOOL, { task: "f".repeat(32) })).toMatch(
    /not found.*2 clusters.*about an hour/,
  );
  expect(await client.error(TOOL, { task: "web" })).toContain("invalid input");
});

it("names the cluster it was found in when the reply does not", async () => {
  const { addTask, client } = await setUp();
  const { name } = addTask({ ...exited({ exitCode: 1 }), clusterArn: undefined });
  expect(await client.text("get_ecs_task", { task: name })).toContain("Cluster: `prod`");
});
