import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import {
  binPath,
  connectToBin,
  describeSuite,
  FULL,
  forSuite,
  forTest,
  MOTO_START_TIMEOUT_MS,
  motoMissing,
  REPOSITORY,
  sealedEnv,
  startLogsStandIn,
  startMoto,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";

const BRAIN_PATH = join(REPOSITORY, "examples/knowledge-base");
const open = async ({ env, ...options } = {}) =>
  forTest(await connectToBin("faultline", { env: { BRAIN_PATH, ...env }, ...options }));

it.each(["2025", "2026"])("turns on only what is configured, for a %s client", async (era) => {
  const bare = await (await open({ era })).toolNames();
  expect(bare).toEqual(expect.arrayContaining(["check_connections", "search_past_bugs"]));
  expect(bare).not.toContain("search_logs");
  const withAws = await open({ era, env: { AWS_DEFAULT_REGION: "eu-west-1" } });
  expect(await withAws.toolNames()).toContain("search_logs");
});

it("runs code only with --pdb, and then goes from a crash to its locals", async () => {
  expect(await (await open()).toolNames()).not.toContain("start_debug");
  const client = await open({ args: ["--pdb"] });
  const file_path = join(REPOSITORY, "examples/demo/checkout.py");
  const text = await client.text("start_debug", { file_path, stop_on_entry: false });
  expect(text).toMatch(/TypeError[\s\S]*expires_at.*2031-04-01[\s\S]*- search_past_bugs\(/);
});

it("keeps check_connections when servers are chosen", async () => {
  const names = await (await open({ args: ["--servers", "aws-logs"] })).toolNames();
  expect(names).toEqual(expect.arrayContaining(["check_connections", "search_logs"]));
  expect(names).not.toContain("search_past_bugs");
});

it("tells an agent which connection fails, while the rest work", async () => {
  const aws = forTest(await startLogsStandIn());
  aws.inject({ status: 400, json: { __type: "ExpiredTokenException", message: "Expired" } });
  const client = await open({ env: { AWS_ENDPOINT_URL: aws.url, AWS_REGION: "eu-west-1" } });
  const text = await client.text("check_connections");
  expect(text).toMatch(/^Checked \d servers\. Failing: aws-logs/);
  expect(text).toMatch(/- aws-logs: failed \(authentication\)\. .*eu-west-1/);
  expect(text).toContain("- code-failures: ok.");
});

it.each([
  ["its input closes", (child) => child.stdin.end(), 0],
  ["it gets SIGTERM", (child) => child.kill(), 143],
])("exits when %s", async (_event, stop, exitCode) => {
  const child = spawn(process.execPath, [binPath("faultline")], { env: sealedEnv({ BRAIN_PATH }) });
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(child.stdout, "data");
  stop(child);
  expect((await once(child, "exit"))[0]).toBe(exitCode);
});

const runNode = (...args) =>
  promisify(execFile)(process.execPath, args, {
    cwd: join(REPOSITORY, "apps/faultline"),
    env: sealedEnv(),
  });

it("is a built library that re-exports each server and lets the process exit", async () => {
  const program = `
    import { createFaultline, createJira, jiraServer } from "faultline-mcp";
    const faultline = createFaultline({ brainPath: ${JSON.stringify(BRAIN_PATH)} });
    const { checks } = await faultline.checkConnections();
    const { kind } = await faultline.describeLogGroups().catch((error) => error);
    console.log(checks[0].status, kind);`;
  expect((await runNode("--input-type=module", "-e", program)).stdout).toBe("ok not_configured\n");
});

it("runs the demo: the README's investigation, then a crash to its past fix", FULL, async () => {
  const { stdout } = await runNode(join(REPOSITORY, "examples/demo/demo.mjs"));
  const readme = readFileSync(join(REPOSITORY, "README.md"), "utf8");
  const [, excerpt] = /^````text\n(> investigate[\s\S]+?)^````$/m.exec(readme);
  expect(stdout).toContain(excerpt);
  expect(stdout).toContain("their data is made up");
  expect(stdout).toMatch(/expires_at = '2031[\s\S]*Confidence: high[\s\S]*### Fix\n\nAttach UTC/);
  expect(stdout).not.toContain("127.0.0.1");
  expect(stdout).not.toContain(resolve(REPOSITORY));
});

describeSuite("the umbrella on moto", motoMissing(), () => {
  const moto = forSuite(startMoto, MOTO_START_TIMEOUT_MS);

  it("finds an error line, and its next step finds the past fix", async () => {
    const error = "TypeError: can't compare offset-naive and offset-aware datetimes";
    await moto().putLogEvents("/shop/checkout", [
      { timestamp: Date.now() - 2000, message: "cart loaded" },
      { timestamp: Date.now() - 1000, message: error },
    ]);
    const client = await open({ env: { AWS_ENDPOINT_URL: moto().url, AWS_REGION: "us-east-1" } });
    const found = await client.text("search_logs", {
      log_group_names: ["/shop/checkout"],
      text: "TypeError",
    });
    expect(found).toContain(error);
    const [, args] = /^- search_past_bugs\((.*)\)$/m.exec(found);
    expect(await client.text("search_past_bugs", JSON.parse(args))).toContain("Attach UTC");
  });
});
