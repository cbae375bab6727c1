import { describeContract, describeReplies } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { jiraServer } from "../src/index.ts";
import { openFixture } from "./fixture.ts";
import { KINDS, setUp } from "./support.ts";

describe.each(KINDS)("on %s", (kind) => {
  describeContract(jiraServer, {
    serviceName: "Jira",
    isVariant: kind !== "cloud",
    open: () => openFixture(kind),
  });
});

describeReplies(jiraServer, { open: () => openFixture("cloud", 20) });

it("leaves room for the other servers in the umbrella's tool list", async () => {
  const { text } = await setUp();
  expect(JSON.stringify(await text.tools()).length).toBeLessThan(4500);
  expect(jiraServer.instructions.length).toBeLessThan(170);
});
