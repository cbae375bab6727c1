import { serveRestApis } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { setUp } from "./support.ts";

const LINK =
  "https://us-east-1.console.aws.amazon.com/apigateway/main/apis/r3st4p1xyz/stages?api=r3st4p1xyz&region=us-east-1";

it("finds a REST API by its id, ARN, link or URL, and asks for its name if it cannot", async () => {
  const { aws, store, step, client } = await setUp();
  const metrics = { Count: () => 500, "5XXError": step(40, 0, 80) };
  store.addMetrics("AWS/ApiGateway", { ApiName: "Shop API", Stage: "prod" }, metrics);
  expect(await client.error("get_resource_health", { resource: LINK })).toContain("name/stage");

  serveRestApis(aws, { a1b2c3d4e5: "admin", r3st4p1xyz: "Shop API" });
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
