import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import {
  describeSuite,
  forSuite,
  INSTALL_TIMEOUT_MS,
  newestNode,
  newestNodeMissing,
  REPOSITORY,
  serveBinOverHttp,
  tempFolder,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../src/servers.ts";

const CONFORMANCE = "@modelcontextprotocol/conformance@0.1.16";
const [INSPECTOR] = /@modelcontextprotocol\/inspector@[\d.]+/.exec(
  readFileSync(join(REPOSITORY, "scripts/inspect.mjs"), "utf8"),
);
const SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"];
const TOKEN = "a-long-token-for-the-team";
const MAY_INSTALL = { timeout: INSTALL_TIMEOUT_MS };

describeSuite("the protocol's own checkers", newestNodeMissing(), () => {
  const folder = forSuite(tempFolder);
  const serve = (chosen, ...flags) =>
    serveBinOverHttp("faultline", {
      args: ["--servers", chosen.map(({ name }) => name).join(), ...flags],
      env: { BRAIN_PATH: join(REPOSITORY, "examples/knowledge-base") },
    });
  // The conformance suite cannot send a token, and pdb needs one.
  const open = forSuite(() =>
    serve(
      servers.filter(({ name }) => name !== "pdb"),
      "--no-http-token",
    ),
  );
  const everyTool = servers.flatMap(({ tools }) => tools.map(({ name }) => name)).join();
  const whole = forSuite(() => serve(servers, "--http-token", TOKEN, "--tools", everyTool));

  /** Neither checker supports Node 20. It throws if the checker exits with an error. */
  async function check(...command) {
    const env = {
      ...process.env,
      PATH: [dirname(await newestNode()), process.env.PATH].join(delimiter),
      MCP_INSPECTOR_SECRET_STORE: "memory",
      NO_COLOR: "1",
    };
    const npx = ["--yes", "--prefer-offline", "--ignore-scripts", "--loglevel=error"];
    return promisify(execFile)("npx", [...npx, ...command], { env, cwd: folder().path });
  }

  it.each(SCENARIOS)("pass the conformance scenario %s", MAY_INSTALL, async (scenario) => {
    const { stdout } = await check(
      CONFORMANCE,
      "server",
      "--url",
      open().url,
      "--scenario",
      scenario,
    );
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  });

  it.each(["legacy", "modern"])(
    "find no fault in any schema, as a %s client",
    MAY_INSTALL,
    async (era) => {
      const target = [whole().url, "--header", `Authorization: Bearer ${TOKEN}`];
      const listing = ["--method", "tools/list", "--strict", "--protocol-era", era];
      const { stdout, stderr } = await check(INSPECTOR, "--cli", ...target, ...listing);
      expect(JSON.parse(stdout).tools).toHaveLength(servers.flatMap(({ tools }) => tools).length);
      // Warnings go here, and leave the exit code at 0.
      expect(stderr).toBe("");
    },
  );
});
