import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import {
  connect,
  connectToBin,
  forTest,
  runBuiltBin,
  SEALED_ENV,
  tempFolder,
} from "@faultline-mcp/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { servers } from "../src/servers.ts";

/** No shape gives it away, so only knowing it can mask it. */
const SECRET = "plain-words-that-unlock";
const basic = (user) => Buffer.from(`${user}:${SECRET}`).toString("base64");

function folderWith(files = {}) {
  const { path } = forTest(tempFolder());
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

async function start(env, ...args) {
  const whole = { ...SEALED_ENV, BRAIN_PATH: folderWith(), ...env };
  // Without shapes and names, as the configured credentials must not depend on them.
  const client = forTest(await connect(servers, { env: whole, args: ["--no-redact", ...args] }));
  return (text) => client.error("get_document", { id: `saw ${text} here` });
}

const MASKED = "saw [masked:credential] here";

describe("a credential in an argument", () => {
  async function withServices(token = SECRET) {
    const requests: string[] = [];
    const service = createServer((request, response) => {
      requests.push(request.url ?? "");
      response.writeHead(401).end();
    }).listen(0, "127.0.0.1");
    await once(service, "listening");
    onTestFinished(() => void service.close());
    const url = `http://127.0.0.1:${service.address().port}`;
    const env = {
      ...SEALED_ENV,
      BRAIN_PATH: folderWith(),
      AWS_REGION: "us-east-1",
      JIRA_HOST: url,
      JIRA_API_TOKEN: token,
      LANGSMITH_ENDPOINT: url,
      LANGSMITH_API_KEY: "the-key-of-langsmith",
    };
    return { requests, client: forTest(await connect(servers, { env, args: ["--no-redact"] })) };
  }

  it.each([
    ["search_jira_tickets", "jql", 'text ~ "the-key-of-langsmith"'],
    ["search_jira_tickets", "labels", ["a", SECRET]],
    ["search_logs", "filter_pattern", `?ERROR ?${SECRET}`],
    ["search_langsmith_runs", "search_text", `key=${SECRET}`],
  ])("is refused by %s in %s", async (tool, name, value) => {
    const { client, requests } = await withServices();
    expect(await client.error(tool, { [name]: value })).toContain(`${name} holds a credential`);
    expect(requests).toEqual([]);
  });

  it("is no obstacle in pasted text, or when short and part of a longer name", async () => {
    const { client } = await withServices("admin");
    const search = (args) => client.error("search_jira_tickets", args);
    expect(await search({ query: "login as admin fails" })).toContain("401");
    expect(await search({ labels: ["admin-page"] })).toContain("401");
    expect(await search({ jql: 'text ~ "admin"' })).toContain("jql holds a credential");
  });
});

describe("the first call masks", () => {
  it.each([
    [{ AWS_SECRET_ACCESS_KEY: SECRET }, SECRET],
    [{ AWS_SESSION_TOKEN: SECRET }, SECRET],
    [{ JIRA_EMAIL: "a@b.test", JIRA_API_TOKEN: SECRET }, basic("a@b.test")],
    [{ LANGFUSE_PUBLIC_KEY: "pk", LANGFUSE_SECRET_KEY: SECRET }, basic("pk")],
    [{ LANGSMITH_API_KEY: "the-preferred-key", LANGCHAIN_API_KEY: SECRET }, SECRET],
    [{ LANGSMITH_PROFILES: `{"a":{"api_key":"\\u0070${SECRET.slice(1)}"}}` }, SECRET],
    [{ LANGSMITH_PROFILES: `{'a':{'api_key': '${SECRET}'` }, SECRET],
    [{ FAULTLINE_EMBEDDINGS_KEY: SECRET }, SECRET],
    [{ FAULTLINE_HTTP_TOKEN: SECRET }, SECRET],
    [{ LANGFUSE_BASE_URL: `http://me:${SECRET}@127.0.0.1:1` }, SECRET],
    [{ HTTPS_PROXY: `http://me:${SECRET}@127.0.0.1:1` }, basic("me")],
    [{ http_proxy: "me:p%40ss%2Fword@127.0.0.1:1" }, "p@ss/word"],
  ])("%j, with its server left out", async (env, secret) => {
    const echo = await start(env, "--servers", "code-failures");
    expect(await echo(secret)).toContain(MASKED);
  });

  it("a flag's value, and the variable and the file that it overrides", async () => {
    const folder = folderWith({ env: "JIRA_API_TOKEN=from-the-file" });
    const flags = ["--jira-token", "from-the-flag", "--dotenv", join(folder, "env")];
    const echo = await start({ JIRA_API_TOKEN: "from-the-shell" }, ...flags);
    for (const place of ["flag", "shell", "file"]) {
      expect(await echo(`from-the-${place}`)).toContain(MASKED);
    }
  });

  it("the keys of every AWS profile, also after a login has rewritten them", async () => {
    const folder = folderWith({
      credentials: `[other]\r\naws_secret_access_key = ${SECRET}-1 ; old\r\n`,
      config: `[profile other]\nAWS_SESSION_TOKEN=${SECRET}-2\n`,
    });
    const echo = await start({
      AWS_SHARED_CREDENTIALS_FILE: join(folder, "credentials"),
      AWS_CONFIG_FILE: join(folder, "config"),
    });
    expect(await echo(`${SECRET}-2`)).toContain(MASKED);
    writeFileSync(join(folder, "credentials"), `[other]\naws_secret_access_key=${SECRET}-3`);
    expect(await echo(`${SECRET}-3`)).toContain(MASKED);
    expect(await echo(`${SECRET}-1`)).toContain(MASKED);
  });

  it("neither an emulator's key nor a proxy's port", async () => {
    const echo = await start({ HTTPS_PROXY: "http://127.0.0.1:3128" });
    expect(await echo("testing 3128")).toContain("saw testing 3128 here");
  });

  it("in the report, the page and the call log", async () => {
    const cwd = folderWith({ env: `AWS_SESSION_TOKEN=${SECRET}` });
    const { stdout, stderr } = await runBuiltBin("faultline", {
      args: [
        "--dotenv=env",
        "--debug",
        "--debug-dir=log",
        "investigate",
        `KeyError: saw ${SECRET} here`,
        "--html=page",
      ],
      env: { BRAIN_PATH: folderWith() },
      cwd,
    });
    const log = readdirSync(join(cwd, "log")).find((name) => name.endsWith(".jsonl"));
    const files = ["page", join("log", log)].map((name) => readFileSync(join(cwd, name), "utf8"));
    for (const text of [stdout, ...files]) expect(text).toContain("[masked:credential]");
    expect([stdout, stderr, ...files].join()).not.toContain(SECRET);
  });
});

describe("a lone server", () => {
  it("masks the keys of servers that it does not know", async () => {
    const env = { BRAIN_PATH: folderWith(), AWS_SECRET_ACCESS_KEY: "Zq8vN2kLx0Pw7RtY5uHb" };
    const notes = servers.find(({ name }) => name === "code-failures");
    const client = forTest(await connect(notes, { env }));
    const id = `saw ${env.AWS_SECRET_ACCESS_KEY} here`;
    expect(await client.error("get_document", { id })).toContain(MASKED);
  });

  it.each(servers.filter(({ builtIn }) => !builtIn))(
    "takes no other's variable for a typo: $name",
    async (server) => {
      const own = Object.values(server.settings).flatMap(({ env = [] }) => env);
      const others = servers
        .flatMap(({ settings }) => Object.values(settings).flatMap(({ env = [] }) => env))
        .filter((name) => name.startsWith("FAULTLINE_") && !own.includes(name));
      const env = Object.fromEntries(others.map((name) => [name, "1"]));
      const client = forTest(await connect(server, { env: { ...env, BRAIN_PATH: folderWith() } }));
      expect(client.stderr).not.toContain("is not a setting");
    },
  );
});

describe("a debugged program", () => {
  const ENV = {
    JIRA_API_TOKEN: "admin",
    LANGSMITH_API_KEY: SECRET,
    MY_COPY: `Bearer ${SECRET}`,
    MY_URL: "https://me:admin@127.0.0.1",
    MY_FOLDER: "/home/admin/shop",
    MY_API_KEY: "the-program's-own-key-0123",
    MY_BOTH: "from the shell",
  };
  const NAMES = [...Object.keys(ENV), "AWS_SECRET_ACCESS_KEY", "MY_FILE"];

  function launchWith(files = {}) {
    const cwd = folderWith({
      env: "MY_FILE=from the file\nMY_BOTH=from the file",
      "main.py": `import os\nprint("has", *(n for n in ${JSON.stringify(NAMES)} if n in os.environ), ".")\n`,
      "requirements.txt": "",
      ...files,
    });
    const env = { ...ENV, BRAIN_PATH: cwd };
    return { cwd, env, args: ["--servers", "pdb", "--dotenv", "env"] };
  }
  const RUN = { file_path: "main.py", stop_on_entry: false };

  it("gets nothing from --dotenv and no server's credential, and the first result says so", async () => {
    const client = forTest(await connectToBin("faultline", launchWith()));
    const first = await client.text("start_debug", RUN);
    expect(first).toContain(
      "Withheld from the program: AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, JIRA_API_TOKEN, " +
        "LANGSMITH_API_KEY, MY_COPY, MY_FILE, MY_URL.",
    );
    const again = await client.text("restart_debug");
    for (const text of [first, again]) expect(text).toContain("has MY_FOLDER MY_API_KEY MY_BOTH .");
    expect(again).not.toContain("Withheld");
  });

  it("gets a variable that the call names", async () => {
    const client = forTest(await connectToBin("faultline", launchWith()));
    const first = await client.text("start_debug", { ...RUN, env: ["MY_FILE", "MY_COPY=x"] });
    expect(first).toContain("LANGSMITH_API_KEY, MY_URL.");
    for (const text of [first, await client.text("restart_debug")]) {
      expect(text).toContain("has MY_COPY MY_FOLDER MY_API_KEY MY_BOTH MY_FILE .");
    }
    expect(await client.error("start_debug", { ...RUN, env: ["MY_TYPO"] })).toContain(
      "name a variable that the server has",
    );
  });

  it("is not the only one: the probes of its interpreter get none either", async () => {
    const launch = launchWith({ "poetry.lock": "" });
    const { cwd } = launch;
    const spy = '#!/bin/sh\n{ echo "ran $0"; env; } >> seen\n';
    writeFileSync(join(cwd, "poetry"), spy, { mode: 0o755 });
    writeFileSync(join(cwd, "python3"), spy, { mode: 0o755 });
    launch.env.PATH = `${cwd}:${process.env.PATH}`;
    await runBuiltBin("faultline", { ...launch, args: [...launch.args, "doctor"] });
    const seen = readFileSync(join(cwd, "seen"), "utf8");
    expect(seen).toMatch(/ran \S+poetry.*ran \S+python3/s);
    expect(seen).not.toMatch(new RegExp(`${SECRET}|MY_FILE`));
  });
});
