import { describe, expect, it } from "vitest";
import {
  deploying,
  history,
  rolledBack,
  SCENARIOS,
  SPOT,
  settled,
  stage,
  starts,
} from "./scenarios.ts";
import { ago, exited, PRIVATE, SCALED_IN, setUp } from "./support.ts";

const TOOL = "diagnose_ecs_service";
const web = { service: "web" };

describe("a diagnosis", () => {
  it.each(Object.entries(SCENARIOS))("of %s", async (_name, scenario) => {
    const account = await setUp();
    stage(account, scenario);
    const text = await account.client.text(TOOL, web);
    const data = await account.data.json(TOOL, web);
    expect([data.status, data.finding?.cause]).toEqual([scenario.status, scenario.cause]);
    for (const words of scenario.says) expect(text).toContain(words);
    for (const words of scenario.omits ?? []) expect(text).not.toContain(words);
    for (const value of PRIVATE) expect(text + JSON.stringify(data)).not.toContain(value);
    expect(text.length).toBeLessThan(3500);
  });

  it("reads stopped tasks in pages, each revision once, and points to the newest", async () => {
    const { store, addTask, aws, data } = await setUp();
    store.addService("web", deploying());
    for (let index = 0; index < 230; index++) addTask(exited({ exitCode: 1 }));
    const newest = addTask({ ...exited({ exitCode: 1 }), stoppedAt: ago(1) });
    addTask({ ...exited({ exitCode: 2 }), service: "other" });
    const { failures, clues } = await data.json(TOOL, web);
    expect(failures).toMatchObject([{ count: 231, task_id: newest.name }]);
    expect(clues).toContainEqual(
      expect.objectContaining({ kind: "ecs_task", taskId: newest.name }),
    );
    expect(aws.calls("DescribeTaskDefinition")).toHaveLength(2);
  });

  it.each([
    [5, "healthy"],
    [3, "unstable"],
  ])("of a Spot task whose successor started %i minutes ago is %s", async (minutes, status) => {
    const { store, addTask, data } = await setUp();
    store.addService("web", settled({ desiredCount: 1, runningCount: 1 }));
    addTask({ ...SPOT, startedAt: ago(900), stoppedAt: ago(4) });
    addTask({ lastStatus: "RUNNING", startedAt: ago(minutes), stoppedAt: undefined });
    expect(await data.json(TOOL, web)).toMatchObject({
      status,
      failures: [{ cause: "spot_interruption" }],
    });
  });

  it("does not call a service healthy from some of its stopped tasks", async () => {
    const { store, addTask, client } = await setUp();
    store.addService("web", settled());
    for (let index = 0; index < 1001; index++) addTask(SCALED_IN);
    expect(await client.text(TOOL, web)).toMatch(/is not known.*Partial result/s);
  });

  it("compares with the last successful deployment, not the number before", async () => {
    const { store, addTask, data } = await setUp();
    store.addDefinition("web:3", [{ name: "web", image: "web:old" }]);
    store.addService("web", {
      taskDefinition: "web:7",
      deployments: [{ id: "ecs-svc/7", createdAt: ago(30) }],
      history: [
        { taskDefinition: "web:7", status: "SUCCESSFUL", createdAt: ago(30) },
        { taskDefinition: "web:6", status: "ROLLBACK_SUCCESSFUL", createdAt: ago(90) },
        { taskDefinition: "web:3", status: "SUCCESSFUL", createdAt: ago(900) },
      ],
    });
    addTask(exited({ exitCode: 1 }));
    const { comparison } = await data.json(TOOL, web);
    expect(comparison).toMatchObject({ baseline: "web:3", basis: "last_successful" });
  });

  it("folds routine events when they are asked for", async () => {
    const { store, client } = await setUp();
    store.addService("web", deploying(starts(40)));
    expect(await client.text(TOOL, web)).toContain("41 routine or old events left out");
    expect(await client.text(TOOL, { ...web, all_events: true })).toMatch(
      /\(40× since .*has started/,
    );
  });
});

describe("a denied call", () => {
  it.each(["ListTasks", "DescribeTasks"])("to %s is never healthy or empty", async (operation) => {
    const { store, addTask, aws, client, data } = await setUp();
    store.addService("web", settled());
    addTask(exited({ exitCode: 1 }));
    aws.deny(operation);
    const text = await client.text(TOOL, web);
    expect(text).toContain("**Could not read the stopped tasks** (denied)");
    expect(text).toContain(`ecs:${operation}`);
    expect(text).not.toMatch(/healthy|No failed task/);
    expect(await data.json(TOOL, web)).toMatchObject({ status: "unknown", failures: null });
  });

  it.each([
    "GetLogEvents",
    "DescribeTaskDefinition",
    "ListServiceDeployments",
    "DescribeServiceRevisions",
  ])("to %s leaves the cause", async (operation) => {
    const { store, addTask, aws, client } = await setUp();
    store.addService("web", rolledBack(10, { history }));
    addTask(exited({ exitCode: 1 }), ["boom"]);
    aws.deny(operation);
    const text = await client.text(TOOL, web);
    expect(text).toContain("1 task of `web:7` stopped because container `web`");
    expect(text).toMatch(new RegExp(`Could not read .*\\(denied\\).*:${operation}`));
  });

  it("to DescribeServices is not a missing service", async () => {
    const { store, aws, client } = await setUp();
    store.addService("web", settled());
    aws.deny("DescribeServices");
    expect(await client.error(TOOL, web)).toMatch(/^Error \(denied\).*ecs:DescribeServices/);
  });

  it("to ListClusters is avoided by giving the cluster", async () => {
    const { store, aws, client } = await setUp();
    store.addService("web", settled());
    aws.deny("ListClusters");
    expect(await client.error(TOOL, web)).toContain("With cluster given");
    expect(await client.text(TOOL, { ...web, cluster: "prod" })).toContain("is healthy");
  });

  it("in one cluster leaves a warning that it may have a namesake", async () => {
    const { store, aws, client } = await setUp();
    store.addService("web", settled());
    store.addCluster("staging");
    aws.deny("DescribeServices", { when: ({ input }) => input.cluster === "staging" });
    expect(await client.text(TOOL, web)).toContain(
      "`staging`, which may have a service of the same name",
    );
  });
});

describe("finding the service", () => {
  it.each([
    "arn:aws:ecs:eu-west-1:123456789012:service/prod/web",
    "https://eu-west-1.console.aws.amazon.com/ecs/v2/clusters/prod/services/web/health?region=eu-west-1",
    "https://console.aws.amazon.com/ecs/home?region=eu-west-1#/clusters/prod/services/web/events",
  ])("takes the region and cluster from %s", async (service) => {
    const { ecs, aws, client } = await setUp();
    ecs.store("eu-west-1").addService("web", settled());
    expect(await client.text(TOOL, { service })).toContain("`prod` (eu-west-1");
    expect(aws.calls("ListClusters")).toEqual([]);
  });

  it("lists the clusters of an ambiguous name, leaving out a deleted service", async () => {
    const { store, client } = await setUp();
    for (const cluster of ["prod", "staging"]) store.addService("web", settled({ cluster }));
    store.addService("web", settled({ cluster: "old", status: "INACTIVE" }));
    expect(await client.error(TOOL, web)).toContain("clusters: `prod`, `staging`. Pass cluster.");
    expect(await client.text(TOOL, { service: "staging/web" })).toContain("Cluster: `staging`");
    expect(await client.text(TOOL, { ...web, cluster: "old" })).toContain("was deleted");
  });

  it.each([
    [{ service: "chekout" }, /not found.*cluster `prod`.*Did you mean checkout\?/],
    [{ service: "checkout", cluster: "prud" }, /not found.*no cluster `prud`.*Did you mean prod\?/],
    [{ service: "a b" }, /invalid input.*not an ECS service's name/],
    [{ service: "arn:aws:ecs:us-east-1:999999999999:service/prod/checkout" }, /999999999999/],
  ])("refuses %j", async (args, message) => {
    const { store, client } = await setUp();
    store.addService("checkout", settled());
    expect(await client.error(TOOL, args)).toMatch(message);
  });
});

it("diagnoses a service that has an event without a time", async () => {
  const { aws, store, client } = await setUp();
  store.addService("web", deploying());
  const service = { serviceName: "web", desiredCount: 2, runningCount: 1 };
  aws.inject(
    { json: { services: [{ ...service, events: [{ message: "undated" }] }] } },
    { when: ({ headers }) => headers["x-amz-target"].endsWith(".DescribeServices") },
  );
  expect(await client.text(TOOL, web)).toContain("1 of 2 tasks running");
});
