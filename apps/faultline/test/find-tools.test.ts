import { readFileSync } from "node:fs";
import { connect, forSuite, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { ASKED_FOR, SERVICE_NAMES } from "../src/catalog/vocabulary.ts";
import { servers } from "../src/servers.ts";

const EVERY_SERVER = ["--servers", servers.map(({ name }) => name).join()];
const json = forSuite(() => connect(servers, { args: [...EVERY_SERVER, "--output", "json"] }));
const found = async (query) =>
  (await json().json("find_tools", { query })).tools.map(({ name }) => name);

it.each(["held-out", "development", "further"])(
  "has the tool in its first three for nine in ten of the %s requests",
  async (set) => {
    const requests = JSON.parse(readFileSync(new URL(`requests/${set}.json`, import.meta.url)));
    const missed = [];
    for (const { request, tool } of requests) {
      if (!(await found(request)).includes(tool)) missed.push(request);
    }
    expect(missed.length, missed.join("\n")).toBeLessThanOrEqual(requests.length / 10);
  },
);

it("puts a tool first when asked for it by name", async () => {
  for (const { name } of servers.slice(1).flatMap(({ tools }) => tools)) {
    expect((await found(`arguments of ${name}`))[0]).toBe(name);
  }
});

it("has words only for tools and servers that exist", () => {
  const tools = servers.flatMap((server) => server.tools.map(({ name }) => name));
  expect(tools).toEqual(expect.arrayContaining(Object.keys(ASKED_FOR)));
  expect(servers.map(({ name }) => name)).toEqual(
    expect.arrayContaining(Object.keys(SERVICE_NAMES)),
  );
});

it("gives each tool's arguments, and the call as this client must make it", async () => {
  const client = forTest(await connect(servers, { args: EVERY_SERVER }));
  const unlisted = await client.text("find_tools", { query: "get_run_field", limit: 1 });
  expect(unlisted).toContain(
    String.raw`call_tool({"name":"get_run_field","arguments":"{\"reference_id\":`,
  );
  expect(unlisted).toMatch(/^- offset\?: integer 0\.\.\d+ = 0/m);
  expect(await client.text("find_tools", { query: "update_note" })).toContain('update_note({"id"');
});

it("says so when the best fit is off, or nothing fits", async () => {
  const client = forTest(await connect(servers));
  expect(await client.text("find_tools", { query: "who reopened this Jira ticket" })).toMatch(
    /^## The best fit is off\n\n- get_jira_ticket_activity: .*Set --jira-host/,
  );
  expect(await client.text("find_tools", { query: "zzyzx ???" })).toMatch(/^No tool matches/);
});

it("offers no tool that has only a stray word in common", async () => {
  const args = ["--servers", "aws-ecs,aws-lambda", "--output", "json"];
  const client = forTest(await connect(servers, { args }));
  const { tools, off } = await client.json("find_tools", { query: "set a breakpoint" });
  expect(off[0]).toMatchObject({ name: "set_breakpoint", how_to_turn_on: "Add pdb to --servers." });
  expect(tools.filter(({ server }) => server !== "faultline")).toEqual([]);
});
