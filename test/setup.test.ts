import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  binPath,
  FULL,
  forSuite,
  forTest,
  INCIDENTS,
  REPOSITORY,
  runBuiltBin,
  sealedEnv,
  startWorld,
  TestClient,
  tempFolder,
} from "@faultline-mcp/testkit";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { CLIENTS } from "../apps/faultline/src/commands/setup/clients.ts";
import { servers } from "../apps/faultline/src/servers.ts";
import { settingsOf } from "../packages/core/src/server/server.ts";

const CAUSE = "could not convert string to float: '1,249.00'";
const AWKWARD = `Zoë's "notes" \\n $HOME #1`;
const NO_KEYS = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };

const world = forSuite(async () => {
  const started = await startWorld();
  INCIDENTS["a ticket's key"](started);
  return started;
});

const folder = () => forTest(tempFolder()).path;

function setup(args: string[], env = {}, HOME = folder()) {
  return runBuiltBin("faultline", { args: ["setup", ...args], env: { HOME, ...env }, cwd: HOME });
}

const shell = (script: string, env = {}) =>
  execFileSync("sh", ["-c", script], { env: sealedEnv(env), encoding: "utf8", stdio: "pipe" });

function fillIn(server, reference: RegExp, values) {
  const env = Object.entries<string>(server.env ?? {}).map(([name, value]) => [
    name,
    value.replace(reference, (_, id) => values[id]),
  ]);
  return { ...server, env: Object.fromEntries(env) };
}

/** What each client makes of its configuration, given the user's variables. */
const READERS = {
  "claude-code"({ stdout }, variables) {
    const words = shell(`claude() { printf '%s\\0' "$@"; }; ${stdout}`).split("\0").slice(0, -1);
    const [command, ...args] = words.slice(words.indexOf("--") + 1);
    const pairs = words.filter((_, index) => words[index - 1] === "--env");
    const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    return fillIn({ command, args, env }, /\$\{(\w+)\}/g, variables);
  },
  "claude-desktop"({ stdout, stderr }, variables) {
    shell(/^ {2}.* save-secrets .*/m.exec(stderr)?.[0] ?? "", variables);
    return JSON.parse(stdout).mcpServers.faultline;
  },
  codex({ stdout }, variables) {
    const { env, env_vars = [], ...server } = parseToml(stdout).mcp_servers.faultline;
    const passed = Object.fromEntries(env_vars.map((name) => [name, variables[name]]));
    return { ...server, env: { ...env, ...passed } };
  },
  cursor: ({ stdout }, variables) =>
    fillIn(JSON.parse(stdout).mcpServers.faultline, /\$\{env:(\w+)\}/g, variables),
  vscode({ stdout }, variables) {
    const { inputs, servers } = JSON.parse(stdout);
    const typed = inputs.filter(({ password }) => password).map(({ id }) => [id, variables[id]]);
    return fillIn(servers.faultline, /\$\{input:(\w+)\}/g, Object.fromEntries(typed));
  },
};

/** In another folder, and with none of the user's variables. */
async function start({ command, args, env }) {
  const cwd = folder();
  const sealed = { HOME: cwd, AWS_EC2_METADATA_DISABLED: "true", ...env };
  // Without its endpoint, an AWS client would leave loopback.
  expect(JSON.stringify([env, args])).toMatch(/AWS_ENDPOINT_URL|--dotenv/);
  const transport = new StdioClientTransport({ command, args, cwd, env: sealed });
  return forTest(await new TestClient("2025").open(transport));
}

async function pasteAndInvestigate(client: string) {
  const home = join(folder(), AWKWARD);
  mkdirSync(home);
  const variables = { ...sealedEnv(world().env), HOME: home };
  const args = ["--pdb", client, "--brain-path", "team", "--timeout=100", "--no-redact"];
  const printed = await setup(args, variables, home);

  expect(printed.stderr).toContain("jira: ok.");
  for (const name of ["JIRA_API_TOKEN", "LANGSMITH_API_KEY", "LANGFUSE_SECRET_KEY"]) {
    expect(printed.stdout + printed.stderr).not.toContain(variables[name]);
  }
  const server = await start(READERS[client](printed, variables));
  expect(await server.text("investigate", { clue: "SUP-212" })).toContain(CAUSE);
  expect(await server.toolNames()).toContain("start_debug");
  expect(await server.text("check_connections")).toContain(join(home, "team"));
}

it("prints a command for Claude Code that works when pasted", () =>
  pasteAndInvestigate("claude-code"));

describe("setup", FULL, () => {
  it.each(Object.keys(CLIENTS).slice(1))("prints what works when pasted into %s", (client) =>
    pasteAndInvestigate(client),
  );

  it("prints every client's configuration when none is named, and writes no file", async () => {
    const home = folder();
    const { stdout, stderr, exitCode } = await setup([], {}, home);
    const titles = Object.values(CLIENTS).map(({ title }) => `# ${title}`);
    expect(stdout.match(/^# .*/gm)).toEqual(["# Found", "# Checks", ...titles]);
    expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
    expect(shell(`ls -A ${home}`)).toBe("");
  });

  it("leaves a --dotenv file's values there, except those that a client would miss", async () => {
    const home = folder();
    const inFile = { ...sealedEnv(world().env), BRAIN_PATH: "team", JIRA_PROJECT: "OPS-OLD" };
    const lines = Object.entries(inFile).map(([name, value]) => `export ${name}="${value}" # a`);
    writeFileSync(join(home, "my.env"), lines.join("\r\n"));
    const printed = await setup(["cursor", "--dotenv", "my.env"], { JIRA_PROJECT: "OPS" }, home);

    const server = JSON.parse(printed.stdout).mcpServers.faultline;
    expect(server.args.slice(1)).toEqual([`--dotenv=${join(home, "my.env")}`]);
    expect(server.env).toEqual({
      BRAIN_PATH: join(home, "team"),
      JIRA_PROJECT: "OPS",
      // The tests' own shell has another one.
      AWS_ENDPOINT_URL: sealedEnv({}).AWS_ENDPOINT_URL,
    });
    expect(printed.stderr).toMatch(/^In \S+my\.env: .*JIRA_API_TOKEN/m);
  });

  it("passes on every setting that has a variable", async () => {
    const settings = Object.values(settingsOf(servers));
    const names = settings.flatMap(({ env = [] }) => env);
    const validFor = (name) => {
      const { schema } = settings.find(({ env }) => env?.includes(name));
      if (name === "FAULTLINE_SERVERS") return ["code-failures"];
      if (name === "FAULTLINE_TOOLS") return ["investigate"];
      const values = [true, 1000, "http://127.0.0.1:1", "text", "all"];
      return values.find((value) => schema.safeParse(value).success) ?? "auto";
    };
    const env = Object.fromEntries(names.map((name) => [name, String(validFor(name))]));
    const { stdout } = await setup(["cursor"], { ...env, UNRELATED_TOKEN: "x", AWS_PAGER: "cat" });
    const passed = Object.keys(JSON.parse(stdout).mcpServers.faultline.env);
    expect(passed.toSorted()).toEqual(
      [...new Set([...names, ...Object.keys(sealedEnv({}))])].filter((n) => n !== "PATH").sort(),
    );
  });

  it.each([
    ["HTTPS_PROXY", "me:hunter2@127.0.0.1:1"],
    ["http_proxy", "http://me:hun#ter2@127.0.0.1:1"],
    ["LANGFUSE_BASE_URL", "http://me:hunter2@127.0.0.1:1"],
    ["FAULTLINE_EMBEDDINGS_URL", "http://hunter2@127.0.0.1:1/v1"],
    ["AWS_ENDPOINT_URL_STS", "http://me:hunter2@127.0.0.1:1"],
    ["JIRA_HOST", "hunter2@127.0.0.1:1"],
    ["AWS_SESSION_TOKEN", "hunter2"],
    ["FAULTLINE_EMBEDDINGS_KEY", "hunter2"],
  ])("names %s=%s and never prints it", async (name, value) => {
    const { stdout, stderr } = await setup(["--no-redact"], { [name]: value });
    expect(stdout + stderr).not.toContain("ter2");
    expect(stdout).toContain(`\${env:${name}}`);
  });

  it("saves Claude Desktop's secrets as they were checked, and pins its folders", async () => {
    const HOME = folder();
    const own = Buffer.from("\ufeffKEPT=1\r\nLANGSMITH_API_KEY=old", "utf16le");
    writeFileSync(join(HOME, "own.env"), own);
    cpSync(join(REPOSITORY, "examples/knowledge-base"), join(HOME, "code_failures"), {
      recursive: true,
    });
    const variables = { HOME, LANGCHAIN_API_KEY: `it's #b "c" $d` };
    const flags = ["--debug", "--servers=code-failures", "--dotenv=own.env"];
    const printed = await setup(["Claude Desktop", ...flags], { ...NO_KEYS, ...variables }, HOME);
    const file = join(HOME, ".faultline/claude-desktop.env");
    expect(() => READERS["claude-desktop"](printed, { HOME })).toThrow("does not have LANGCHAIN");

    const { args } = READERS["claude-desktop"](printed, variables);
    expect(args.slice(3)).toEqual([
      `--dotenv=${file}`,
      `--debug-dir=${join(HOME, ".faultline/debug")}`,
      `--brain-path=${join(HOME, "code_failures")}`,
    ]);
    expect(readFileSync(file, "utf8")).toBe(`KEPT='1'\nLANGCHAIN_API_KEY=\`it's #b "c" $d\`\n`);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(HOME, "own.env"))).toEqual(own);
  });

  it("says when --tools names one that is off", async () => {
    const { stderr } = await setup(["cursor", "--tools=start_debug"], NO_KEYS);
    expect(stderr).toContain("--tools names start_debug, which is off. Set --pdb");
  });

  it.each([
    ["the default", ["default", "prod"], [], NO_KEYS, ["--aws-profile=default"]],
    ["the only one", ["prod"], [], NO_KEYS, ["--aws-profile=prod"]],
    ["none of several", ["dev", "prod"], [], NO_KEYS, []],
    ["none beside keys", ["prod"], [], {}, []],
    [
      "the one named",
      ["default", "codex"],
      ["--aws-profile", "codex"],
      NO_KEYS,
      ["--aws-profile=codex"],
    ],
  ])("lists the AWS profiles and uses %s", async (_, profiles, flags, env, expected) => {
    const AWS_CONFIG_FILE = join(folder(), "config");
    const sections = profiles.map(
      (name) => `[profile ${name}]\nregion=us-east-1\naws_access_key_id=a\naws_secret_access_key=b`,
    );
    writeFileSync(AWS_CONFIG_FILE, sections.join("\n"));
    const { AWS_ENDPOINT_URL } = world().env;
    const variables = { ...env, AWS_CONFIG_FILE, AWS_ENDPOINT_URL };
    const { stdout, stderr } = await setup([...flags, "codex"], variables);

    expect(stderr).toContain(profiles.map((name) => `${name} (us-east-1)`).join(", "));
    expect(parseToml(stdout).mcp_servers.faultline.args.slice(1)).toEqual(expected);
    expect(stderr).toContain(`aws-logs: ${expected.length > 0 ? "ok" : "off"}.`);
  });

  it("exits with 1 when a check fails, and still prints the configuration", async () => {
    const env = { ...world().env, JIRA_API_TOKEN: "an-expired-token" };
    const { stdout, stderr, exitCode } = await setup(["vscode", "--servers", "jira"], env);
    expect(stderr).toContain("jira: failed");
    expect(JSON.parse(stdout).servers.faultline.args.slice(1)).toEqual(["--servers=jira"]);
    expect(exitCode).toBe(1);
  });

  it.each([
    [["emacs"], 'no client "emacs". Clients: claude-code, claude-desktop, codex, cursor, vscode.'],
    [["--jira-token", "hunter2"], "--jira-token holds a secret, and setup prints none. Set JIRA_"],
    [["--jira-host=http://me:hunter2@127.0.0.1:1"], "--jira-host holds a secret"],
    [["cursor", "--json"], "give --output json"],
    [["cursor", `--jira-project=\${HOME}`], "for a variable"],
    [["--dotenv", "/dev/null"], "is not a plain file"],
  ])("refuses %j", async (args, message) => {
    const { stdout, stderr, exitCode } = await setup(args);
    expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 2 });
    expect(stderr).toContain(message);
    expect(stderr).not.toContain("hunter2");
  });

  it("outlives the npx cache that it ran from", async () => {
    const HOME = folder();
    const cached = join(HOME, ".npm/_npx/0123/node_modules/faultline-mcp");
    cpSync(dirname(dirname(binPath("faultline"))), join(cached, "dist"), { recursive: true });
    writeFileSync(join(cached, "package.json"), '{ "type": "module" }');
    const stdout = shell(`node ${cached}/dist/bin/cli.js setup cursor --pdb 2>/dev/null`, { HOME });
    rmSync(cached, { recursive: true });
    const server = await start(READERS.cursor({ stdout }, sealedEnv({})));
    expect(await server.text("check_connections")).toContain("pdb: ok.");
  });
});

describe("on Windows", () => {
  const launch = {
    command: String.raw`C:\Program Files\nodejs\node.exe`,
    args: [String.raw`C:\Users\O'Neil\new\cli.js`, "--servers", "jira,pdb"],
    env: {},
    secrets: ["JIRA_API_TOKEN"],
    logsInPlace: false,
    timeoutSeconds: 120,
    platform: "win32",
    home: String.raw`C:\Users\O'Neil`,
  };

  it("keeps backslashes in TOML, and lets Codex wait for the deadline", () => {
    const { command, args } = launch;
    expect(parseToml(CLIENTS.codex.setUp(launch).configuration).mcp_servers.faultline).toEqual({
      command,
      args,
      env_vars: ["JIRA_API_TOKEN"],
      tool_timeout_sec: 135,
    });
  });

  it("quotes for PowerShell", () => {
    expect(CLIENTS["claude-code"].setUp(launch).configuration).toBe(
      `claude mcp add --scope user faultline --env 'JIRA_API_TOKEN=\${JIRA_API_TOKEN}' '--' ` +
        String.raw`'C:\Program Files\nodejs\node.exe' 'C:\Users\O''Neil\new\cli.js' --servers 'jira,pdb'`,
    );
    expect(CLIENTS["claude-desktop"].setUp(launch).steps[0]).toContain(
      String.raw`& 'C:\Program Files\nodejs\node.exe' 'C:\Users\O''Neil\new\cli.js' --servers`,
    );
  });
});
