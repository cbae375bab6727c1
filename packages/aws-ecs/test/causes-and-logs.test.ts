import { evidenceFrom } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { awsEcsServer } from "../src/index.ts";
import { deploying, history, rolledBack, settled } from "./scenarios.ts";
import { ago, containers, exited, notStarted, setUp, stoppedBy, TRACEBACK } from "./support.ts";

const TOOL = "diagnose_ecs_service";
const web = { service: "web" };
const findingsOf = async (tool, args) =>
  (await evidenceFrom(awsEcsServer, { env: { AWS_REGION: "us-east-1" } }, tool, args)).findings;

const INIT = "ResourceInitializationError: unable to pull secrets or registry auth:";

it.each([
  [
    `${INIT} unable to retrieve secrets from ssm: RequestCanceled: context deadline exceeded. Please check your task network configuration.`,
    "network",
  ],
  [
    `${INIT} unable to retrieve secret from asm: failed to fetch secret: RequestCanceled: request context canceled`,
    "network",
  ],
  [`${INIT} unable to retrieve ecr registry auth: RequestError: send request failed`, "network"],
  [
    "ResourceInitializationError: failed to download env files: context deadline exceeded",
    "network",
  ],
  [`${INIT} unable to retrieve secrets from ssm: invalid parameters: /shop/db-timeout`, "secrets"],
  ["CannotStartContainerError: context deadline exceeded", "start_failure"],
  [
    "ResourceInitializationError: The task can't retrieve the secret with ARN 'db' from AWS Secrets Manager.",
    "secrets",
  ],
  [
    "AccessDeniedException: User: web is not authorized to perform: secretsmanager:GetSecretValue",
    "secrets",
  ],
  ["retrieved secret from Secrets Manager did not contain json key password", "secrets"],
  ["unable to download file with ARN arn:aws:s3:::shop/web.env: NoSuchKey", "secrets"],
  ["ECS was unable to assume the role 'web' that was provided for this task.", "permissions"],
])("takes %j for %s", async (reason, cause) => {
  const { addTask, data } = await setUp();
  const { stop } = await data.json("get_ecs_task", { task: addTask(notStarted(reason)).name });
  expect(stop.cause).toBe(cause);
});

it("reads the log of each distinct cause, up to three, and counts the failed tasks", async () => {
  const { store, addTask, client } = await setUp();
  store.addService("web", deploying());
  for (let index = 0; index < 3; index++) addTask(exited({ exitCode: 1 }), TRACEBACK);
  for (let index = 0; index < 2; index++) {
    addTask(notStarted("CannotPullContainerError: not found"));
    addTask(exited({ exitCode: 137, reason: "OutOfMemoryError: killed" }), ["loading all rows"]);
    addTask(stoppedBy("Task failed container health checks"), ["pool is full"]);
  }
  addTask(exited({ exitCode: 3 }), ["a fourth cause"]);
  const text = await client.text(TOOL, web);
  for (const line of ["KeyError", "loading all rows", "pool is full"]) expect(text).toContain(line);
  expect(text).not.toContain("a fourth cause");
  expect(await findingsOf(TOOL, web)).toMatchObject([
    { impact: { failed: 10 }, lines: expect.arrayContaining([expect.stringContaining("memory")]) },
    { impact: { failed: 3 }, error: "KeyError: 'DATABASE_URL'" },
    { role: "change" },
  ]);
});

it("names the root cause of a trace that is longer than the lines shown", async () => {
  const { store, addTask, client } = await setUp();
  store.addService("web", deploying());
  const frames = Array.from(
    { length: 40 },
    (_, n) => `\tat com.shop.Db.step${n}(Db.java:${n + 1})`,
  );
  const root = "java.net.UnknownHostException: db.internal";
  addTask(exited({ exitCode: 1 }), [
    "java.lang.IllegalStateException: no start",
    ...frames,
    `Caused by: ${root}`,
    ...frames,
  ]);
  expect(await client.text(TOOL, web)).toContain(`Its last error: \`${root}\``);
  expect((await findingsOf(TOOL, web))[1].error).toBe(root);
});

it("gives a healthy service's deployment as a change, and offers its log group", async () => {
  const { store, data } = await setUp();
  store.addDefinition("api:1", containers(1), { memory: "4096" });
  store.addDefinition("api:2", containers(1), { memory: "2048" });
  const createdAt = new Date(Math.floor(ago(30).getTime() / 1000) * 1000);
  store.addService("web", {
    taskDefinition: "api:2",
    deployments: [{ createdAt }],
    history: [{ taskDefinition: "api:1", status: "SUCCESSFUL", createdAt: ago(9000) }],
  });
  const when = createdAt.toISOString().replace(".000", "");
  expect(await findingsOf(TOOL, web)).toMatchObject([
    { role: "healthy" },
    { role: "change", guess: undefined, change: { when, difference: ["memory: 4096 -> 2048"] } },
  ]);
  expect((await data.json(TOOL, web)).clues).toMatchObject([
    { kind: "log_group", name: "/company/shop" },
  ]);
});

describe("a task that ECS no longer has", () => {
  const task = "b".repeat(32);
  const started = { createdAt: ago(305), message: `has started 1 tasks: (task ${task}).` };

  async function expire(service, lines = TRACEBACK) {
    const account = await setUp();
    account.store.addService("web", service);
    const where = { timestamp: ago(304).getTime(), stream: `app/web/${task}` };
    account.aws.logs.store.add(
      "/company/shop",
      lines.map((message) => ({ ...where, message })),
    );
    return account;
  }

  it("explains a rollback through its log, as a guess", async () => {
    const { client } = await expire(
      rolledBack(300, { history, events: [...rolledBack(300).events, started] }),
    );
    expect(await client.text(TOOL, web)).toMatch(
      /expired ends in `KeyError.*no longer has.*Traceback/s,
    );
    expect((await findingsOf(TOOL, web))[1]).toMatchObject({
      error: "KeyError: 'DATABASE_URL'",
      guess: expect.any(String),
    });
  });

  it.each([
    [TRACEBACK, true],
    [["shutting down"], false],
  ])("is shown for a healthy service only if its log ends in an error", async (lines, isShown) => {
    const { client } = await expire(settled({ events: [started] }), lines);
    const text = await client.text(TOOL, web);
    expect(text).toContain("is healthy");
    expect(text.includes(task)).toBe(isShown);
  });

  it.each([
    [[started], "web"],
    [[], undefined],
  ])("is found by its id", async (events, service) => {
    const { data } = await expire(settled({ events }));
    const found = await data.json("get_ecs_task", { task });
    expect([found.task.is_expired, found.task.service]).toEqual([true, service]);
    expect(await findingsOf("get_ecs_task", { task })).toMatchObject([
      { role: "failure", error: "KeyError: 'DATABASE_URL'" },
    ]);
  });
});
