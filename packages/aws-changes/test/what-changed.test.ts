import {
  connectToAws,
  evidenceFrom,
  forTest,
  serveApiGateway,
  serveRolePolicies,
  useEnv,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { commitIn } from "../src/change.ts";
import { awsChangesServer } from "../src/index.ts";
import { parseResource } from "../src/resource.ts";
import { deployCheckout, NEW_VALUE, openAccount, PRIVATE } from "./fixture.ts";

const CHECKOUT = { resource: "checkout", service: "lambda" };
const FUNCTION = { logicalId: "Checkout", physicalId: "checkout", type: "AWS::Lambda::Function" };
const TABLE = { logicalId: "Orders", physicalId: "orders", type: "AWS::DynamoDB::Table" };

async function setUp() {
  const account = forTest(await openAccount());
  const client = await connectToAws(awsChangesServer, account.aws.url, "--no-redact");
  async function ask(args: Record<string, unknown> = {}) {
    const text = await client.text("what_changed", args);
    for (const value of PRIVATE) expect(text).not.toContain(value);
    return text;
  }
  const at = (minutes: number) => new Date(account.ago(minutes)).toISOString();
  return { ...account, account, client, ask, at };
}

it("makes one entry of a deploy, with its difference, commit and distance", async () => {
  const { account, ask, at } = await setUp();
  deployCheckout(account);
  const text = await ask({ resource: "checkout", time: at(20) });
  expect(text).toMatch(/^\*\*1 change\*\*/);
  expect(text).toMatch(/\(10 ?m\w* before\): version 2 \(against version 1\), UpdateFunctionCode,/);
  expect(text).toContain("by role/deploy/ci\n  commit 9f3c2ab");
  expect(text).toContain("memory: 4096 -> 2048\n  environment.SETTING: changed (value masked)");
  expect(text).toContain("alias live: functionVersion = 2");
  expect(text).toContain("last minutes may be missing");
  expect(text.length).toBeLessThan(2500);
});

it("reads a role's changes in us-east-1, and leaves out namesakes and neighbours", async () => {
  const { lambda, trail, ago, ask } = await setUp();
  const region = "eu-west-1";
  lambda.add("checkout");
  const Statement = { Effect: "Deny", Action: "s3:GetObject", Resource: "*" };
  const request = { roleName: "checkout-role", policyDocument: JSON.stringify({ Statement }) };
  trail.add({ time: ago(10), action: "iam:PutRolePolicy", request });
  const policyArn = "arn:aws:iam::123456789012:policy/shared";
  trail.add({ time: ago(15), action: "iam:CreatePolicyVersion", request: { policyArn } });
  const action = "lambda:UpdateFunctionCode20150331v2";
  const own = { time: ago(20), action, request: { functionName: "checkout" } };
  trail.add(own);
  trail.add({ ...own, region, errorCode: "AccessDenied" });
  trail.add({ ...own, region, request: { functionName: "checkout-v2" } });
  trail.add({ ...own, region, action: "dynamodb:UpdateTable", request: { tableName: "checkout" } });
  const text = await ask({ ...CHECKOUT, region });
  expect(text).toMatch(/^\*\*1 change\*\*.*PutRolePolicy on iam checkout-role/s);
  expect(text).toContain("policy now: Deny s3:GetObject on *");
  expect(text).toContain("which its roles may have: `shared`");
  expect(text).toContain("1 request that failed");
});

it("lists an edit of a managed policy only for what has it", async () => {
  const { aws, lambda, trail, ago, ask } = await setUp();
  lambda.add("checkout");
  const arn = (name: string) => `arn:aws:iam::123456789012:policy/${name}`;
  serveRolePolicies(aws, { "checkout-role": [arn("team/shared")] });
  for (const policyArn of [arn("team/shared"), arn("unrelated")]) {
    trail.add({ time: ago(15), action: "iam:CreatePolicyVersion", request: { policyArn } });
  }
  const role = { resource: "arn:aws:iam::123456789012:role/checkout-role" };
  for (const args of [{ ...CHECKOUT, region: "eu-west-1" }, role]) {
    const text = await ask(args);
    expect(text).toMatch(/^\*\*1 change\*\*.*CreatePolicyVersion on iam shared/s);
    expect(text).not.toMatch(/unrelated|may have/);
  }
});

it("lists edits of a function's triggers and secrets, and not of another's", async () => {
  const { lambda, trail, ago, ask } = await setUp();
  const account = "us-east-1:123456789012";
  const secret = `arn:aws:secretsmanager:${account}:secret:shared/db-AbC123`;
  lambda.update("checkout", ago(9000), { Environment: { Variables: { DB: secret } } });
  lambda.trigger("checkout", `arn:aws:sqs:${account}:orders`, { UUID: "mapping-1" });
  const target = { arn: `arn:aws:lambda:${account}:function:checkout:live` };
  const edits: [string, object][] = [
    ["events:DisableRule", { name: "Tick4F" }],
    ["events:DisableRule", { name: "checkout-schedule" }],
    ["events:DisableRule", { name: "checkout-eu-schedule" }],
    ["scheduler:UpdateSchedule", { name: "nightly", state: "DISABLED", target }],
    ["lambda:UpdateEventSourceMapping20150331", { uUID: "mapping-1", enabled: false }],
    ["lambda:UpdateEventSourceMapping20150331", { uUID: "mapping-2", enabled: false }],
    ["secretsmanager:PutSecretValue", { secretId: "shared/db" }],
    ["secretsmanager:PutSecretValue", { secretId: "shared/mail" }],
  ];
  for (const [at, [action, request]] of edits.entries()) {
    trail.add({ time: ago(10 + 5 * at), action, request });
  }
  const changed = (text: string) => text.match(/(?<= on \w+ )\S+$/gm);
  const byName = await ask(CHECKOUT);
  expect(changed(byName)).toEqual(["checkout-schedule", "nightly", "mapping-1", "shared/db"]);
  expect(byName.match(/by its name alone/g)).toHaveLength(1);

  lambda.permit("checkout", `arn:aws:events:${account}:rule/jobs/Tick4F`);
  expect(changed(await ask(CHECKOUT))).toEqual(["Tick4F", "nightly", "mapping-1", "shared/db"]);
  lambda.deny("GetPolicy");
  expect(await ask(CHECKOUT)).toContain("Allow the IAM action lambda:GetPolicy");
});

it("finds a REST API's changes by its name or its URL", async () => {
  const { aws, trail, ago, ask } = await setUp();
  const apis = serveApiGateway(aws);
  apis.add("a1b2c3d4e5", { name: "admin" });
  apis.add("r3st4p1xyz", { name: "Shop API" });
  for (const restApiId of ["a1b2c3d4e5", "r3st4p1xyz"]) {
    trail.add({ time: ago(15), action: "apigateway:CreateDeployment", request: { restApiId } });
  }
  const url = "https://r3st4p1xyz.execute-api.us-east-1.amazonaws.com/prod/cart";
  for (const args of [{ resource: "Shop API/prod", service: "apigateway" }, { resource: url }]) {
    expect(await ask(args)).toMatch(/^\*\*1 change.*CreateDeployment on apigateway r3st4p1xyz\n/s);
  }
  expect(await ask({ resource: "admin" })).toContain("on apigateway a1b2c3d4e5\n");
});

it("dates a function's last edit when only its configuration may be read", async () => {
  const { aws, account, lambda, ask } = await setUp();
  deployCheckout(account);
  aws.deny("LookupEvents");
  for (const operation of ["ListVersionsByFunction", "ListAliases"]) lambda.deny(operation);
  const text = await ask({ resource: "checkout" });
  expect(text).toContain("$LATEST edited on lambda checkout");
  expect(text).toContain("Allow the IAM action lambda:ListVersionsByFunction");
});

it("says that a secret variable was added or removed, with masking on", async () => {
  const { aws, lambda, ago } = forTest(await openAccount());
  lambda.publish("checkout", ago(5000), { Environment: { Variables: { OLD_PASS: NEW_VALUE } } });
  lambda.publish("checkout", ago(30), { Environment: { Variables: { DB_PASS: NEW_VALUE } } });
  const client = await connectToAws(awsChangesServer, aws.url);
  expect(await client.text("what_changed", CHECKOUT)).toMatch(/DB_PASS: added.*OLD_PASS: removed/s);
});

it("includes a state machine's role", async () => {
  const { aws, trail, ago, ask } = await setUp();
  const resource = aws.sfn.store.addMachine("orders");
  trail.add({ time: ago(10), action: "iam:DetachRolePolicy", request: { roleName: "orders" } });
  expect(await ask({ resource })).toContain("DetachRolePolicy on iam orders");
});

it("dates an older version from when an alias was pointed at it, and keeps an undoing apart", async () => {
  const { lambda, trail, ago, ask, at } = await setUp();
  lambda.publish("checkout", ago(6000));
  lambda.publish("checkout", ago(5000), { Timeout: 1 });
  const move = (minutes: number, functionVersion: string) => {
    const request = { functionName: "checkout", name: "live", functionVersion };
    trail.add({ time: ago(minutes), action: "lambda:UpdateAlias20150331", request });
  };
  move(20.25, "2");
  move(18.5, "1");
  const text = await ask({ ...CHECKOUT, time: at(20) });
  expect(text).toMatch(
    /^\*\*2 changes.* after\).*functionVersion = 1.* before\).*timeout: 3 -> 1/s,
  );
});

it("compares an ECS deployment with the last that succeeded, and sees a tag that moved", async () => {
  const { ecs, trail, ago, ask } = await setUp();
  for (const [revision, tag] of ["1a2b3c4", "broken", "main-5d6e7f8"].entries()) {
    const environment = [{ name: "MODE", value: NEW_VALUE + revision }];
    const containers = [{ name: "app", image: `registry/web:${tag}`, environment }];
    ecs.addDefinition(`web:${revision + 1}`, containers);
  }
  const deployed = (minutes: number, revision: number, status: string, imageDigest = "a") => ({
    ...{ createdAt: new Date(ago(minutes)), taskDefinition: `web:${revision}`, status },
    containerImages: [{ image: "registry/proxy:latest", imageDigest }],
  });
  const history = [
    deployed(30, 3, "SUCCESSFUL", "b"),
    deployed(5000, 1, "SUCCESSFUL"),
    deployed(60, 2, "ROLLBACK_SUCCESSFUL"),
  ];
  ecs.addService("web", { taskDefinition: "web:3", history });
  const update = { time: ago(30), action: "ecs:UpdateService" };
  trail.add({ ...update, request: { cluster: "prod", service: "web" } });
  trail.add({ ...update, time: ago(10), request: { cluster: "staging", service: "web" } });
  const text = await ask({ resource: "prod/web", service: "ecs" });
  expect(text).toMatch(/^\*\*2 changes.*deployment of web:3 \(against web:1\), UpdateService/s);
  expect(text).toContain("commit 5d6e7f8\n  registry/proxy:latest: same tag, another image");
  expect(text).toContain("app.environment.MODE: changed (value masked)");
  expect(text).toContain("outcome: ROLLBACK_SUCCESSFUL");
  expect(await ask({ resource: "prod/web" })).toMatch(/^\*\*2 changes.*web:1\), UpdateService/s);
});

it("joins a stack's update to what it changed, and only if it touched the resource", async () => {
  const { lambda, stacks, trail, ago, ask } = await setUp();
  lambda.add("checkout");
  stacks.update("shop", ago(90), [TABLE]);
  stacks.update("shop", ago(30), [FUNCTION, { ...TABLE, failure: "Limit exceeded" }]);
  const request = { stackName: "shop", parameters: [{ parameterValue: NEW_VALUE }] };
  trail.add({ time: ago(30), action: "cloudformation:UpdateStack", request, by: "user/ana" });
  trail.add({
    ...{ time: ago(29.95), action: "lambda:UpdateFunctionCode20150331v2" },
    ...{ request: { functionName: "checkout" }, invokedBy: "cloudformation.amazonaws.com" },
  });
  const [one, all, stack] = await Promise.all([ask(CHECKOUT), ask(), ask({ resource: "shop" })]);
  expect(one).toMatch(/^\*\*1 change\*\*.*stack update, UpdateFunctionCode/s);
  expect(one).toContain("UPDATE_ROLLBACK_COMPLETE: Orders failed: Limit exceeded");
  expect(all).toMatch(
    /^\*\*2 changes.*stack update, UpdateStack, UpdateFunctionCode.*by user\/ana/s,
  );
  expect(stack).toMatch(/^\*\*2 changes/);
});

it("shows no value of a parameter, a secret or a field that it does not know", async () => {
  const { trail, ago, ask } = await setUp();
  const request = { name: "/shop/pin", value: 73914628, newField: NEW_VALUE };
  trail.add({ time: ago(10), action: "ssm:PutParameter", request });
  trail.add({ time: ago(9), action: "logs:CreateLogStream", request: { logGroupName: "a" } });
  const text = await ask();
  expect(text).toContain("PutParameter on ssm /shop/pin");
  expect(text).not.toContain("73914628");
  expect(text).toContain("1 routine write");
});

it("shares CloudTrail's pages among calls", async () => {
  const { aws, account, ask, at } = await setUp();
  deployCheckout(account);
  const about = (resource: string) => ask({ resource, service: "lambda", time: at(20) });
  await Promise.all(["checkout", "a", "b"].map(about));
  expect(await about("c")).toContain("Nothing that was read shows that it exists");
  expect(aws.calls("LookupEvents")).toHaveLength(1);
});

it("looks a resource up by name where there are too many writes, and says so", async () => {
  const { trail, ago, ask } = await setUp();
  for (let each = 0; each < 60; each++) trail.add({ time: ago(5), action: "logs:CreateLogStream" });
  const change = { time: ago(30), action: "dynamodb:UpdateTable", listedAs: ["orders"] };
  trail.add({ ...change, request: { tableName: "orders" } });
  const text = await ask({ resource: "orders", service: "dynamodb", max_events: 50 });
  expect(text).toMatch(/^\*\*1 change.*Partial result.*UpdateTable on dynamodb orders/s);
});

it("answers from the other sources when one is denied, and names it once", async () => {
  const { aws, account, stacks, client, ask } = await setUp();
  deployCheckout(account);
  aws.deny("LookupEvents");
  stacks.deny();
  const text = await ask({ resource: "checkout", region: "eu-west-1" });
  expect(text).toContain("memory: 4096 -> 2048");
  expect(text.match(/Allow the IAM action cloud\w+/g)).toHaveLength(2);
  expect(await client.error("what_changed", {})).toContain("cloudtrail:LookupEvents");
});

it("never answers for another account's namesake", async () => {
  const { account, client } = await setUp();
  deployCheckout(account);
  const resource = "arn:aws:sqs:us-east-1:999999999999:checkout";
  expect(await client.error("what_changed", { resource })).toContain("account 999999999999");
});

it("gives findings for a resource, and none for the account", async () => {
  const account = forTest(await openAccount());
  deployCheckout(account);
  useEnv({ AWS_ENDPOINT_URL: account.aws.url });
  const launch = { env: { AWS_REGION: "us-east-1" } };
  const evidence = (args: Record<string, unknown>) =>
    evidenceFrom(awsChangesServer, launch, "what_changed", args);
  const difference = expect.arrayContaining(["memory: 4096 -> 2048", "commit 9f3c2ab"]);
  expect((await evidence(CHECKOUT)).findings).toMatchObject([
    { role: "change", change: { who: "role/deploy/ci", difference } },
  ]);
  expect((await evidence({})).findings).toEqual([]);
});

it.each([
  ["registry/web:v1.4.0-3-g9f3c2ab", "9f3c2ab"],
  ["Deployed commit 1234567", "1234567"],
  ["registry/web-4f9a1c2e:latest", undefined],
  ["registry/web:20261229", undefined],
  [`registry/web@sha256:${"a1".repeat(32)}`, undefined],
  [`registry/cdk-assets:${"a1".repeat(32)}`, undefined],
  ["build 123e4567-e89b-12d3-a456-426614174000", undefined],
])("finds in %s the commit %s", (text, commit) => expect(commitIn(text)).toBe(commit));

it.each([
  ["arn:aws:lambda:eu-west-1:123456789012:function:pay:live", "lambda", "pay"],
  ["https://eu-west-1.console.aws.amazon.com/lambda/home#/functions/pay", "lambda", "pay"],
  ["https://sqs.eu-west-1.amazonaws.com/123456789012/jobs", "sqs", "jobs"],
  ["arn:aws:iam::123456789012:role/service-role/pay", "iam", "pay"],
  ["arn:aws:rds:eu-west-1:123456789012:db:main", "rds", "main"],
  [
    "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/shop/50dc",
    "elasticloadbalancing",
    "shop",
  ],
])("reads %s", (text, service, name) =>
  expect(parseResource(text)).toMatchObject({ service, name }),
);
