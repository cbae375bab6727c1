import { connect, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../src/servers.ts";

const reference = (name: string) => `\${${name}}`;
const start = async (args: string[], env = {}) => forTest(await connect(servers, { args, env }));

it.each([
  ["--pdb=false", false],
  ["--pdb=0", false],
  ["--pdb=", false],
  [`--pdb=${reference("user_config.pdb")}`, false],
  ["--pdb=true", true],
])("with %s, offers the debugger: %s", async (flag, isOn) => {
  const names = await (await start([flag])).toolNames();
  expect(names.includes("start_debug")).toBe(isOn);
});

it.each(["", reference("user_config.field")])(
  "takes a field of %j for not given",
  async (empty) => {
    const env = { AWS_PROFILE: empty, LANGSMITH_API_KEY: empty, FAULTLINE_TIMEOUT: empty };
    const client = await start([`--dotenv=${empty}`], env);
    expect(await client.toolNames()).toEqual(await (await start([])).toolNames());
    expect(client.stderr).toBe("");
  },
);

it.each(["LANGSMITH_API_KEY", "env:LANGSMITH_API_KEY"])(
  "does not send the unfilled reference to %s as a key",
  async (name) => {
    const client = await start([], { LANGSMITH_API_KEY: reference(name) });
    expect(await client.toolNames()).toEqual(await (await start([])).toolNames());
    expect(client.stderr).toContain("LANGSMITH_API_KEY is not set where the client was started");
  },
);
