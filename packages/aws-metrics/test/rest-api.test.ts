import { serveApiGateway } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { setUp } from "./support.ts";

const LINK =
  "https://us-east-1.console.aws.amazon.com/apigateway/main/apis/r3st4p1xyz/stages?api=r3st4p1xyz&region=us-east-1";

it("finds a REST API by its id, ARN, link or URL, and asks for its name if it cannot", async () => {
  const { aws, store, step, client } = await setUp();
  const metrics = { Count: () => 500, "5XXError": step(40, 0, 80) };
  store.addMetrics("AWS/ApiGateway", { ApiName: "Shop API", Stage: "prod" }, metrics);
  expect(await client.error("get_resource_health", { resource: LINK })).toContain("name/stage");

  const apis = serveApiGateway(aws);
  apis.add("a1b2c3d4e5", { name: "admin" });
  apis.add("r3st4p1xyz", { name: "Shop API" });
  for (const resource of [
    LINK,
    "r3st4p1xyz",
    "r3st4p1xyz/prod",
    "arn:aws:apigateway:us-east-1::/restapis/r3st4p1xyz/stages/prod",
    "https://r3st4p1xyz.execute-api.us-east-1.amazonaws.com/prod/cart",
  ]) {
    expect(await client.text("get_resource_health", { resource })).toContain(
      "`Shop API/prod`: **5XXError moved**",
    );
  }
  expect(await client.error("get_resource_health", { resource: "a1b2c3d4e5" })).toContain(
    "`admin`",
  );
});

const arnOf = (name: string) => `arn:aws:lambda:us-east-1:123456789012:function:${name}`;

it.for([
  ["a REST API", { name: "shop" }, { ApiName: "shop" }, "5XXError"],
  ["an HTTP API", {}, { ApiId: "r3st4p1xyz" }, "5xx"],
] as const)("names the function of %s that failed with it", async ([, named, api, errors]) => {
  const { aws, store, step, client } = await setUp();
  const metrics = { Count: () => 500, [errors]: step(40, 0, 80) };
  store.addMetrics("AWS/ApiGateway", { ...api, Stage: "prod" }, metrics);
  for (const [FunctionName, minutes] of [
    ["search", 150],
    ["cart", 40],
  ] as const) {
    const own = { Invocations: () => 250, Errors: step(minutes, 0, 80) };
    store.addMetrics("AWS/Lambda", { FunctionName }, own);
  }
  const apis = serveApiGateway(aws);
  apis.add("r3st4p1xyz", {
    ...named,
    targets: [
      arnOf(`search:\${stageVariables.alias}`),
      arnOf(`\${stageVariables.cart}`),
      "https://example.com",
    ],
    stages: { test: { cart: "cart-test" }, prod: { cart: "cart:live" } },
  });
  const resource = `${Object.values(api)}/prod`;
  const text = await client.text("get_resource_health", { resource });
  expect(text.match(/It calls .*/g)).toEqual([
    "It calls `cart`, whose Errors moved at the same time.",
    "It calls `search`.",
  ]);

  apis.deny();
  const denied = await client.text("get_resource_health", { resource });
  expect(denied).toContain(`**${errors} moved**`);
  expect(denied).toMatch(/the API's functions.*Allow the IAM action apigateway:GET/);
});
