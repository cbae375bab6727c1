import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { forTest, tempFolder } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { runCommandLine } from "../src/internal.ts";
import { sampleServer, TRACKER_ENV, trackerServer } from "./sample-server.ts";

async function run(line, { env = {}, servers = [sampleServer, trackerServer], isTTY } = {}) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const product = { name: "demo", version: "1.2.3", description: "A demo.", servers };
  const argv = line.split(" ").filter(Boolean);
  Object.assign(stdin, { isTTY }).end();
  const code = await runCommandLine(product, { argv, env: { ...env }, stdin, stdout, stderr });
  return { code, stdout: String(stdout.read() ?? ""), stderr: String(stderr.read() ?? "") };
}

const toolsOf = async (flags, options) =>
  JSON.parse((await run(`${flags} tools --json`, options)).stdout).tools.map(({ name }) => name);

describe("call", () => {
  it("reads the flags after the tool's name as its arguments", async () => {
    const { stdout, code } = await run(
      "--timeout 5 call echo --text -1d --max-count=2 --loud --tags a --tags b --json",
    );
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      text: "-1d",
      maxCount: 2,
      loud: true,
      tags: ["a", "b"],
    });
  });

  it("exits with 1 when the tool fails", async () => {
    expect(await run("call echo")).toEqual({
      code: 1,
      stdout: "",
      stderr: "Error (invalid input): echo: text is required.\n",
    });
  });

  it("describes a tool's arguments", async () => {
    expect((await run("call echo --help")).stdout).toMatch(/--text +What to return\. \(required\)/);
  });
});

it.each([
  ["--timout 5", "Unknown flag --timout. Did you mean --timeout?"],
  ["--timeout", "--timeout needs a value."],
  ["--sample-token --read-only", "--sample-token needs a value."],
  ["--timeout soon", '--timeout must be a number (got "soon").'],
  ["--output yaml", "--output must be one of text, json"],
  ["docter", "Did you mean doctor?"],
  ["tools now", 'tools takes no "now"'],
  ["call", "call needs a tool's name"],
  ["call echo hello", 'Expected --argument before "hello"'],
  ["call echo --text", "--text needs a value."],
  ["call find_ticket", "is off. Set --tracker-host (or TRACKER_HOST) and --tracker-key"],
  ["--read-only call save", "hidden by --read-only"],
  ["--servers traker", "Did you mean tracker?"],
  ["--tools echo,nope", 'unknown tool, "nope"'],
  ["--dotenv no-such-file", "Cannot read --dotenv no-such-file"],
])("refuses `%s` with exit code 2", async (line, message) => {
  expect(await run(line)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

it("makes its help from the settings' declarations", async () => {
  const { stdout } = await run("-h");
  expect(stdout).toMatch(/--tracker-host VALUE +The host\. \[TRACKER_HOST, TRACKER_SITE\]/);
  expect(stdout).toMatch(/--timeout SECONDS .*Default: 45\./);
  expect(stdout).toContain("--no-redact ");
  expect((await run("--version")).stdout).toBe("1.2.3\n");
});

it.each(["utf8", "utf16le"])(
  "prefers a flag, then a variable, then a %s file",
  async (encoding) => {
    const file = join(forTest(tempFolder()).path, ".env");
    writeFileSync(file, '\ufeffTRACKER_HOST=file\r\nexport TRACKER_KEY="key-1"\r\n', encoding);
    const hostWith = async (flags, env) =>
      JSON.parse((await run(`--dotenv ${file} ${flags} call find_ticket --json`, { env })).stdout)
        .host;
    expect(await hostWith("", { TRACKER_HOST: "" })).toBe("file");
    expect(await hostWith("", { TRACKER_SITE: "variable" })).toBe("variable");
    expect(await hostWith("--tracker-host flag", { TRACKER_HOST: "variable" })).toBe("flag");
  },
);

describe("--dotenv", () => {
  function toolsWith(text) {
    const file = join(forTest(tempFolder()).path, ".env");
    writeFileSync(file, text);
    return run(`--dotenv ${file} tools`);
  }

  it.each([
    "   ",
    "\t",
    "  # indented",
    "[section]",
    "; as in an INI file",
    "EMPTY=",
    'PEM="-----BEGIN\nabc def\n-----END" # a key',
    'QUOTED="a#b" # a comment',
  ])("keeps the setting after %j", async (line) => {
    const { stdout, stderr } = await toolsWith(`A=1\n${line}\nFAULTLINE_READ_ONLY=1\n`);
    expect(stdout).toContain("echo");
    expect(stdout).not.toContain("save");
    expect(stderr).toBe("");
  });

  it.each([
    "FAULTLINE_READ_ONLY",
    "FAULTLINE_READ_ONLY true",
    "set FAULTLINE_READ_ONLY=1",
    '$env:FAULTLINE_READ_ONLY = "1"',
    '"FAULTLINE_READ_ONLY": "1",',
  ])("refuses to start without the setting that `%s` meant", async (line) => {
    expect(await toolsWith(`A=1\n${line}\n`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Line 2 of .* does not set FAULTLINE_READ_ONLY/),
    });
  });

  it.each([
    ["a-pasted-hunter2", /Line 1 of .* is not NAME=value/],
    ["TRACKER_KEY=hunter2#rest", /Line 1 of .*TRACKER_KEY ends at the #/],
    ["FAULTLINE_READONLY=hunter2", /Did you mean FAULTLINE_READ_ONLY\?/],
    ["hunter2".repeat(200_000), /over the limit of 1 MB/],
  ])("reports what it loses, without the text (%#)", async (line, message) => {
    const { stderr } = await toolsWith(line);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("hunter2");
  });
});

describe("a FAULTLINE_ variable that nothing reads", () => {
  it.each([
    ["FAULTLINE_TIMOUT", "Did you mean FAULTLINE_TIMEOUT?"],
    ["faultline_read_only", "Did you mean FAULTLINE_READ_ONLY?"],
    ["FAULTLINE_TRACKER_HOST", "Did you mean TRACKER_HOST?"],
    ["FAULTLINE_NO_REDACT", "Did you mean --no-redact?"],
    ["FAULTLINE_ZEBRA", "See --help."],
  ])("is reported: %s", async (name, advice) => {
    expect(await run("tools", { env: { [name]: "1" } })).toMatchObject({
      code: 0,
      stderr: `demo: ${name} is not a setting, and is ignored. ${advice}\n`,
    });
  });

  it("is not reported when the test suite or Kubernetes set it", async () => {
    const env = {
      FAULTLINE_REQUIRE_SUITES: "1",
      FAULTLINE_SERVICE_HOST: "127.0.0.1",
      FAULTLINE_PORT: "tcp://127.0.0.1:80",
      FAULTLINE_PORT_80_TCP_PROTO: "tcp",
    };
    expect((await run("tools", { env })).stderr).toBe("");
  });
});

describe("several servers", () => {
  it("turn on what is configured and selected", async () => {
    const env = TRACKER_ENV;
    expect(await toolsOf("")).not.toContain("find_ticket");
    expect(await toolsOf("", { env })).toContain("find_ticket");
    expect(await toolsOf("--servers tracker", { env })).toEqual(["find_ticket"]);
    expect(await toolsOf("--tools find_ticket,echo", { env })).toEqual(["echo", "find_ticket"]);
  });

  it.each([
    [{ TRACKER_HOST: "a.test" }, "Set --tracker-key (or TRACKER_KEY)."],
    [{ ...TRACKER_ENV, TRACKER_HOST: "a b" }, "TRACKER_HOST is not valid: give a host name."],
  ])("report one that is misconfigured, and run the rest", async (env, problem) => {
    expect(await run("tools", { env })).toEqual({
      code: 0,
      stdout: expect.stringContaining("echo"),
      stderr: expect.stringContaining(problem),
    });
  });
});

it("starts a lone server without its settings, and its tools say what is missing", async () => {
  const alone = { servers: [trackerServer] };
  expect(await toolsOf("", alone)).toEqual(["find_ticket"]);
  expect((await run("call find_ticket", alone)).stderr).toMatch(
    /^Error \(not configured\): .*--tracker-host/,
  );
});

it("tells a person at a terminal what is on, on stderr", async () => {
  const { stdout, stderr } = await run("", { isTTY: true });
  expect(stdout).toBe("");
  expect(stderr).toMatch(
    /sample +on, 5 tools\n +tracker +off\. Set --tracker-host[\s\S]*mcpServers/,
  );
});

it.each([
  [undefined, 0, "tracker: off. Set --tracker-host"],
  ["up", 0, "tracker: ok. Reached up."],
  ["down", 1, "tracker: failed (authentication). [masked:credential] has expired."],
  ["slow", 1, "tracker: failed (timeout)."],
])("doctor reports a tracker that is %s", async (host, code, line) => {
  const env = host ? { ...TRACKER_ENV, TRACKER_HOST: host } : {};
  expect(await run("--timeout 1 doctor", { env })).toMatchObject({
    code,
    stdout: expect.stringContaining(`sample: ok. Ready.\n${line}`),
  });
});
