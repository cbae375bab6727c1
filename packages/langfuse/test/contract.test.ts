import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { langfuseServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";
import { setUp, VERSIONS } from "./support.ts";

describe.each(VERSIONS)("on %s", (version) => {
  describeContract(langfuseServer, {
    serviceName: "Langfuse",
    nestedTools: ["get_metrics"],
    isVariant: version !== "v4",
    open: () => openFixture(version),
  });
});

describeReplies(langfuseServer, { open: () => openFixture("v4", 20) });

it("leaves room for the other servers in the umbrella's tool list", async () => {
  const { text } = await setUp();
  expect(JSON.stringify(await text.tools()).length).toBeLessThan(16_000);
  expect(langfuseServer.instructions.length).toBeLessThan(200);
});
