import { readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { forSuite, forTest, SEALED_ENV, tempFolder } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { WORKFLOW } from "../../apps/faultline/src/workflow.ts";
import { ROOT, readJson } from "../../scripts/workspace.mjs";
import { launch, projectWith, run } from "./project.ts";
import { CHECKS } from "./scenarios.ts";

const CLAUDE_CODE = "@anthropic-ai/claude-code@2.1.358";

/** Claude Code gets a home of its own and no service to call. The build keeps the user's caches. */
function environment(home: string) {
  return {
    npm_config_userconfig: join(homedir(), ".npmrc"),
    npm_config_cache: join(homedir(), ".npm"),
    XDG_CACHE_HOME: join(homedir(), ".cache"),
    XDG_DATA_HOME: join(homedir(), ".local/share"),
    TURBO_CACHE_DIR: join(ROOT, ".turbo/cache"),
    ...process.env,
    ...SEALED_ENV,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
}

// The clone has the last commit, so changes that are not committed are not tested here.
const plugin = forSuite(async () => {
  const home = await projectWith([CLAUDE_CODE]);
  const { PATH: _, ...env } = environment(home.path);
  const claude = (...args: string[]) =>
    run(home.path, [join(home.path, "node_modules/.bin/claude"), "plugin", ...args], env);
  const clone = join(home.path, "a clone");
  await run(home.path, ["git", "clone", "--quiet", ROOT, clone]);

  await claude("marketplace", "add", clone);
  const installing = await claude("install", "faultline@faultline", "--yes");
  const updating = await claude("update", "faultline@faultline", "--yes");
  const details = await claude("details", "faultline");
  const [{ installPath }] = JSON.parse(await claude("list", "--json"));
  // What Claude Code has copied must be all that the plugin needs.
  rmSync(clone, { recursive: true });
  return { ...home, claude, installing, updating, details, path: installPath };
});

it("installs from a fresh clone, and passes Claude Code's validator", async () => {
  const { claude, installing, updating, path } = plugin();
  expect(installing).toContain("Successfully installed");
  expect(updating).toContain("already");
  for (const folder of [ROOT, path]) {
    expect(await claude("validate", folder)).toMatch(/Validation passed$/m);
  }
});

it("has the order of work as its skill", () => {
  const { details, path } = plugin();
  const [, , body] = readFileSync(join(path, "skills/debug/SKILL.md"), "utf8").split(/^---\n+/m);
  expect(body).toBe(WORKFLOW);
  expect(details).toMatch(/Skills \(1\)\s+debug/);
});

it("investigates and debugs, started as its manifest says", async () => {
  const { path } = plugin();
  const { mcpServers, userConfig } = readJson(join(path, ".claude-plugin/plugin.json"));
  const values = { CLAUDE_PLUGIN_ROOT: path, "user_config.pdb": true };
  const fillIn = (word: string) =>
    word.replace(/\$\{((?:user_config\.)?(\w+))\}/, (_, name, key) =>
      String(values[name] ?? userConfig[key].default),
    );
  const { command, args } = mcpServers.faultline;
  for (const stage of CHECKS["faultline-mcp"].calls) {
    const project = forTest(tempFolder()).path;
    const { tool, input, answer, env } = await stage(project);
    const client = forTest(await launch(project, [command, ...args.map(fillIn)], env));
    expect(await client.text(tool, input)).toContain(answer);
  }
});
