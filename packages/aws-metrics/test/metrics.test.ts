import { serveApiGateway } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { setUp } from "./support.ts";

const arn = (service, resource) => `arn:aws:${service}:us-east-1:123456789012:${resource}`;
const LoadBalancer = "app/shop/50dc6c495c0c9188";
const TargetGroup = "targetgroup/web/73e2d6bc24d8a067";
const MACHINE = arn("states", "stateMachine:orders");

describe("get_resource_health", () => {
  it.each([
    [
      arn("lambda", "function:fn:live"),
      "fn",
      "Lambda",
      { FunctionName: "fn" },
      "Invocations",
      "Throttles",
      "throttles",
    ],
    [
      MACHINE,
      "orders",
      "States",
      { StateMachineArn: MACHINE },
      "ExecutionsStarted",
      "ExecutionsFailed",
      "errors",
    ],
    [
      arn("ecs", "service/prod/web"),
      "web",
      "ECS",
      { ClusterName: "prod", ServiceName: "web" },
      "CPUUtilization",
      "MemoryUtilization",
      "saturation",
    ],
    [
      arn("sqs", "jobs"),
      "jobs",
      "SQS",
      { QueueName: "jobs" },
      "ApproximateNumberOfMessagesVisible",
      "ApproximateAgeOfOldestMessage",
      "backlog",
    ],
    [
      arn("elasticloadbalancing", `loadbalancer/${LoadBalancer}`),
      "shop",
      "ApplicationELB",
      { LoadBalancer },
      "RequestCount",
      "HTTPCode_ELB_5XX_Count",
      "errors",
    ],
    [
      arn("elasticloadbalancing", TargetGroup),
      "web",
      "ApplicationELB",
      { LoadBalancer, TargetGroup },
      "RequestCount",
      "TargetResponseTime",
      "latency",
    ],
    [
      "api stage shop/prod",
      "shop",
      "ApiGateway",
      { ApiName: "shop", Stage: "prod" },
      "Count",
      "5XXError",
      "errors",
    ],
    [
      "api stage a1b2c3d4e5/$default",
      "a1b2c3d4e5",
      "ApiGateway",
      { ApiId: "a1b2c3d4e5", Stage: "$default" },
      "Count",
      "5xx",
      "errors",
    ],
    [
      arn("dynamodb", "table/carts"),
      "carts",
      "DynamoDB",
      { TableName: "carts" },
      "ConsumedReadCapacityUnits",
      "ReadThrottleEvents",
      "throttles",
    ],
    [
      arn("rds", "db:ledger"),
      "ledger",
      "RDS",
      { DBInstanceIdentifier: "ledger" },
      "CPUUtilization",
      "DatabaseConnections",
      "saturation",
    ],
  ])(
    "finds what moved in %s",
    async (full, name, namespace, dimensions, steady, moving, symptom) => {
      const { aws, evidence, store, step, iso } = await setUp();
      serveApiGateway(aws);
      store.addMetrics(`AWS/${namespace}`, dimensions, {
        [steady]: () => 50,
        [moving]: step(25, 2, 90),
      });
      for (const resource of [full, name]) {
        expect((await evidence("get_resource_health", { resource })).findings).toMatchObject([
          { role: "signal", signal: { symptom, from: 2, to: 90, onset: iso(25) } },
        ]);
      }
    },
  );

  it("says what healthy rests on, and takes more traffic for no trouble", async () => {
    const { evidence, store, step, iso } = await setUp();
    store.addMetrics(
      "AWS/Lambda",
      { FunctionName: "ok" },
      { Invocations: step(30, 10, 50), Errors: () => 0 },
    );
    const { findings } = await evidence("get_resource_health", {
      resource: "ok",
      start_time: iso(70),
      end_time: iso(10),
    });
    expect(findings).toMatchObject([
      { role: "healthy", read: expect.stringContaining("1,400 invocations, none failed") },
    ]);
  });

  it("does not call a function healthy that has always failed", async () => {
    const { evidence, store } = await setUp();
    store.addMetrics(
      "AWS/Lambda",
      { FunctionName: "bad" },
      { Invocations: () => 4, Errors: () => 4 },
    );
    const [{ role, impact }] = (await evidence("get_resource_health", { resource: "bad" }))
      .findings;
    expect([role, impact.failed]).toEqual(["failure", impact.total]);
  });

  it("takes a fall in free storage for trouble", async () => {
    const { client, store, step } = await setUp();
    store.addMetrics(
      "AWS/RDS",
      { DBInstanceIdentifier: "db" },
      { FreeStorageSpace: step(30, 2 ** 33, 2 ** 20) },
    );
    expect(await client.text("get_resource_health", { resource: "rds db" })).toContain(
      "FreeStorageSpace fell from 8 GB to 1 MB",
    );
  });

  it("leads from a load balancer to its target groups", async () => {
    const { evidence, store, step } = await setUp();
    store.addMetrics(
      "AWS/ApplicationELB",
      { LoadBalancer },
      { RequestCount: () => 90, HTTPCode_Target_5XX_Count: step(20, undefined, 9) },
    );
    store.addMetrics(
      "AWS/ApplicationELB",
      { LoadBalancer, TargetGroup },
      { RequestCount: () => 90 },
    );
    const { findings } = await evidence("get_resource_health", { resource: "shop" });
    expect(findings).toMatchObject([
      { leads: [{ clue: { kind: "target_group", name: TargetGroup } }] },
    ]);
  });

  it("tells idle, missing and ambiguous apart", async () => {
    const { client, store } = await setUp();
    store.addMetrics("AWS/Lambda", { FunctionName: "idle" }, { Invocations: () => undefined });
    store.addMetrics(
      "AWS/SQS",
      { QueueName: "pay" },
      { ApproximateNumberOfMessagesVisible: () => 0 },
    );
    const kind = "lambda_function";
    expect(await client.text("get_resource_health", { resource: "idle", kind })).toContain(
      "no data in this range",
    );
    expect(await client.error("get_resource_health", { resource: "idel1", kind })).toMatch(
      /not found.*named `idel1`/,
    );
    expect(await client.error("get_resource_health", { resource: "pay" })).toContain(
      "lambda_function `pay`, queue `pay`",
    );
  });

  it("is not healthy when a series was refused", async () => {
    const { data, aws } = await setUp();
    const MetricDataResults = [
      { Id: "m0", StatusCode: "Complete" },
      { Id: "m1", StatusCode: "Forbidden" },
    ];
    aws.inject({ json: { MetricDataResults } });
    const health = await data.json("get_resource_health", { resource: "lambda pay" });
    expect([health.status, health.work]).toEqual(["unknown", undefined]);
  });
});

describe("get_cloudwatch_metric", () => {
  const errors = {
    namespace: "AWS/Lambda",
    metric: "Errors",
    dimensions: "FunctionName=pay",
    statistic: "SUM",
  };

  it.each([
    "FunctionName=pay",
    '{"FunctionName":"pay"}',
    "Name=FunctionName,Value=pay",
    "[FunctionName = pay]",
  ])("takes the dimensions %s", async (dimensions) => {
    const { data, iso } = await setUp();
    expect(
      (await data.json("get_cloudwatch_metric", { ...errors, dimensions })).moved,
    ).toMatchObject({ from: 0, to: 30, onset: iso(40) });
  });

  it.each([
    { metric: "errors" },
    { dimensions: "" },
    { dimensions: "FunctionName=pey" },
    { namespace: "Lambda" },
  ])("names the nearest metric to one with %j", async (mistake) => {
    const { client } = await setUp();
    expect(await client.error("get_cloudwatch_metric", { ...errors, ...mistake })).toMatch(
      /not found.*Nearest: `AWS\/Lambda Errors FunctionName=pay`/,
    );
  });

  it("does not show a silent metric as zero", async () => {
    const { client, store } = await setUp();
    store.addMetrics("Shop", {}, { Refunds: () => undefined });
    expect(
      await client.text("get_cloudwatch_metric", { namespace: "Shop", metric: "Refunds" }),
    ).toContain("exists. No data in this range, which is not zero.");
  });
});
