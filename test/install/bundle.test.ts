import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";
import { forSuite, forTest, tempFolder } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../../apps/faultline/src/servers.ts";
import { ROOT, readJson } from "../../scripts/workspace.mjs";
import { launch, run } from "./project.ts";
import { CHECKS } from "./scenarios.ts";

const bundle = forSuite(async () => {
  const folder = tempFolder();
  const mcpbPath = join(folder.path, "faultline.mcpb");
  const path = join(folder.path, "Claude Extensions", "faultline");
  await run(ROOT, ["node", "scripts/release/bundle.mjs", mcpbPath]);
  expect(await unpackExtension({ mcpbPath, outputDir: path, silent: true })).toBe(true);
  return { ...folder, path, manifest: readJson(join(path, "manifest.json")) };
});

const fields = () => Object.entries(bundle().manifest.user_config);

/** As a desktop app does: from the manifest and the form, with `/` as the working directory. */
async function start(HOME: string, userConfig: object, ambient = {}) {
  const { manifest, path: extensionPath } = bundle();
  const host = { manifest, extensionPath, userConfig, systemDirs: { HOME }, pathSeparator: "/" };
  const { command, args, env } = await getMcpConfigForManifest(host);
  return forTest(await launch("/", [command, ...args], { HOME, ...ambient, ...env }));
}

it("has a valid manifest, whose form has each server's settings and hides the secrets", () => {
  expect(validateManifest(join(bundle().path, "manifest.json"))).toBe(true);
  const form = new Map(fields().map(([, field]) => [field.title, field]));
  for (const { env, secret } of servers.flatMap(({ settings }) => Object.values(settings))) {
    if (env) expect(form.get(env[0]).sensitive, env[0]).toBe(secret);
  }
  expect(form.get("JIRA_API_TOKEN").sensitive).toBe(true);
  expect(existsSync(join(bundle().path, "server/bin/THIRD-PARTY-NOTICES.txt"))).toBe(true);
});

it("investigates and debugs with the answers to its form", async () => {
  for (const stage of CHECKS["faultline-mcp"].calls) {
    const home = forTest(tempFolder()).path;
    const { tool, input, answer, env = {} } = await stage(home);
    const answers = fields().flatMap(([key, { title }]) => (env[title] ? [[key, env[title]]] : []));
    const form = { ...Object.fromEntries(answers), pdb: true, timeout: 100 };
    const endpoint = env.AWS_ENDPOINT_URL && { AWS_ENDPOINT_URL: env.AWS_ENDPOINT_URL };
    expect(await (await start(home, form, endpoint)).text(tool, input)).toContain(answer);
  }
});

it("with an empty form, has only the notes on, and keeps them and its log at home", async () => {
  const home = forTest(tempFolder()).path;
  const client = await start(home, { debug: true });
  const report = await client.text("check_connections");
  expect(report).toContain("Checked 1 server. Nothing failed.");
  expect(report).toContain(join(home, ".faultline/code_failures"));
  expect(await client.toolNames()).not.toContain("start_debug");
  expect(readdirSync(join(home, ".faultline/debug")).join()).toContain(".jsonl");
});
