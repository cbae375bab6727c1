/** @module-tag full */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  binPath,
  forSuite,
  forTest,
  INCIDENTS,
  REPOSITORY,
  runBuiltBin,
  sealedEnv,
  startWorld,
  tempFolder,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";

const CAUSE = "could not convert string to float: '1,249.00'";
const BRAIN_PATH = join(REPOSITORY, "examples/knowledge-base");

const world = forSuite(async () => {
  const started = await startWorld();
  INCIDENTS["a ticket's key"](started);
  return started;
});
const env = () => ({ ...world().env, BRAIN_PATH });
const run = (args, cwd) =>
  runBuiltBin("faultline", { args: ["investigate", ...args], env: env(), cwd });
const folder = () => forTest(tempFolder()).path;
const modeOf = (path) => statSync(path).mode & 0o777;

async function runOnStdin(input) {
  const args = [binPath("faultline"), "investigate", "-", "--json"];
  const child = spawn(process.execPath, args, { env: sealedEnv(env()) });
  child.stdin.end(input);
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { stdout, stderr, exitCode };
}

it("prints the report and writes a private page, from one investigation", async () => {
  const cwd = folder();
  const requests = () => world().jira.requests.length;
  const before = requests();
  const plain = await run(["SUP-212"], cwd);
  const inOneRun = requests() - before;
  const withPage = await run(["SUP-212", "--html", "page.html"], cwd);

  expect(plain).toMatchObject({ exitCode: 0, stderr: "", stdout: expect.stringContaining(CAUSE) });
  expect(withPage).toEqual({ ...plain, stderr: "faultline-mcp: Wrote page.html\n" });
  expect(requests() - before).toBe(2 * inOneRun);
  expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain(CAUSE);
  expect(modeOf(join(cwd, "page.html"))).toBe(0o600);
});

it("takes settings after the clue", async () => {
  const { stdout } = await run(["SUP-212", "--output", "json", "--timeout", "60"]);
  expect(JSON.parse(stdout)).toMatchObject({ query: "SUP-212" });
  expect(stdout).not.toContain("page_only");
});

it("joins words, prints JSON, and makes an older page private", async () => {
  const path = join(folder(), "page.html");
  writeFileSync(path, "old".repeat(50_000), { mode: 0o644 });
  const { stdout } = await run(["--html", path, "look", "at", "SUP-212", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    query: "look at SUP-212",
    cause: { error: expect.stringContaining(CAUSE) },
  });
  expect(readFileSync(path, "utf8")).toMatch(/<\/html>\n$/);
  expect(modeOf(path)).toBe(0o600);
});

it("reads a pasted stack trace from stdin", async () => {
  const { stdout, exitCode } = await runOnStdin(
    `Traceback (most recent call last):\n  File "tools.py", line 58, in issue_refund\nValueError: ${CAUSE}\n`,
  );
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    query_kind: "error",
    cause: { error: `ValueError: ${CAUSE}` },
  });
  expect(await runOnStdin("\n")).toEqual({
    exitCode: 2,
    stdout: "",
    stderr: "faultline-mcp: There was no clue on stdin.\n",
  });
});

it("refuses stdin at the limit, without waiting for its end", async () => {
  const args = [binPath("faultline"), "investigate", "-"];
  const child = spawn(process.execPath, args, { env: sealedEnv(env()) });
  child.stdin.on("error", () => undefined).write("x".repeat(1024 * 1024 + 1));
  const [stderr, [exitCode]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect(stderr).toBe("faultline-mcp: The clue on stdin is over the limit of 1 MB.\n");
  expect(exitCode).toBe(2);
});

it.each([
  ["missing/page.html", "its folder does not exist"],
  [".", "it is a folder"],
])("keeps the report when %s cannot be written", async (path, why) => {
  expect(await run(["SUP-212", `--html=${path}`], folder())).toEqual({
    exitCode: 1,
    stdout: expect.stringContaining(CAUSE),
    stderr: `faultline-mcp: Cannot write the page to ${path}: ${why}.\n`,
  });
});

it("writes no page when the call fails", async () => {
  const cwd = folder();
  const result = await run(["", "--html", "page.html"], cwd);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("invalid input") });
  expect(existsSync(join(cwd, "page.html"))).toBe(false);
});

it.each([
  [[], "investigate needs a clue"],
  [["SUP-212", "--html"], "--html needs a value"],
  [["SUP-212", "--html", "--json"], "--html needs a value"],
  [["SUP-212", "--htlm", "page.html"], "--htlm"],
])("refuses %j as bad usage", async (args, message) => {
  expect(await run(args)).toEqual({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
