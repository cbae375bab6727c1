import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  connect,
  describeBinOnNewestNode,
  describeFaults,
  describeReplies,
  describeStopping,
  forTest,
  REPOSITORY,
  startWorld,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";
import { servers } from "../src/servers.ts";
import { openFixture } from "./fixture.ts";

// The gateway's tools send no request of their own.
const tools = faultlineServer.tools.filter((tool) => !faultlineServer.gateway.tools.includes(tool));

// Named one by one, so that a new server changes no snapshot.
const SNAPSHOT_SERVERS = [
  "code-failures",
  "aws-logs",
  "aws-sfn",
  "aws-ecs",
  "aws-xray",
  "aws-metrics",
  "aws-lambda",
  "aws-changes",
  "langsmith",
  "langfuse",
  "jira",
  "pdb",
];
const inSnapshots = servers.filter(
  ({ name, builtIn }) => builtIn || SNAPSHOT_SERVERS.includes(name),
);

describeFaults({ ...faultlineServer, tools }, { open: openFixture, among: servers });
describeReplies(faultlineServer, { open: openFixture, among: inSnapshots });
describeStopping("faultline", openFixture);
describeBinOnNewestNode(faultlineServer, openFixture);

it("has a fault suite for every remote server", () => {
  const remote = servers.filter(({ local, builtIn }) => !local && !builtIn).map(({ name }) => name);
  const hasSuite = (name) => existsSync(join(REPOSITORY, "packages", name, "test/faults.test.ts"));
  expect(remote).toContain("jira");
  expect(remote.filter(hasSuite)).toEqual(remote);
});

it("masks a LangSmith profile's key before LangSmith is ever called", async () => {
  const world = forTest(await startWorld());
  world.jira.store.add({ key: "PAY-1", summary: "It is plum-orchard-gate" });
  // The misspelt field keeps LangSmith from connecting at all.
  const LANGSMITH_PROFILES = JSON.stringify({ prod: { api_key: "plum-orchard-gate", projct: "" } });
  const env = { ...world.env, LANGSMITH_PROFILES };
  const client = forTest(await connect(servers, { env, args: ["--servers", "jira"] }));
  const text = await client.text("get_jira_ticket", { issue_key: "PAY-1" });
  expect(text).toContain("It is [masked:credential]");
});
