import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, forTest, startStandIn, tempFolder } from "@faultline-mcp/testkit";
import { expect, it, vi } from "vitest";
import { LogFile, logsIn } from "../src/call-log/log-file.ts";
import { createLibrary, defineServer, defineTool, HttpClient, paragraph } from "../src/index.ts";
import { execute } from "../src/pipeline/execute.ts";
import { sampleServer, world } from "./sample-server.ts";

const SOON = { timeout: 10_000 };

const textIn = (folder) => readFileSync(logsIn(folder)[0].path, "utf8");
const eventsIn = (folder, event) =>
  textIn(folder)
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter((each) => each.event === event);

async function setUp({ args = [], env = {}, server = sampleServer } = {}) {
  const folder = join(forTest(tempFolder()).path, "debug");
  const settings = { FAULTLINE_DEBUG: "1", FAULTLINE_DEBUG_DIR: folder, ...env };
  const client = forTest(await connect(server, { args, env: settings }));
  const finishes = (count) =>
    vi.waitFor(() => {
      expect(eventsIn(folder, "tool_call_finish")).toHaveLength(count);
      return eventsIn(folder, "tool_call_finish");
    }, SOON);
  return { folder, client, finishes };
}

it("pairs a call's start and finish in a private file, while the server runs", async () => {
  const { folder, client, finishes } = await setUp();
  const text = await client.text("echo", { text: "hi" });
  const [finish] = await finishes(1);
  expect(eventsIn(folder, "tool_call_start")).toMatchObject([
    { call_id: finish.call_id, tool: "echo", parameters: { text: "hi" } },
  ]);
  expect(finish).toMatchObject({
    timestamp: expect.stringMatching(/Z$/),
    result: { text: "hi" },
    result_summary: { type: "object", count: 1 },
    duration_ms: expect.any(Number),
    output_chars: text.length,
  });
  const [{ path }] = logsIn(folder);
  expect(client.stderr).toContain(path);
  expect([folder, path].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
});

it("counts the distinct values that the caller saw masked", async () => {
  const { client, finishes } = await setUp();
  await client.text("echo", { text: "password=hunter2 pwd=hunter2 secret=k7Qx9ZpL2mW" });
  await client.text("echo", { text: "hi" });
  expect((await finishes(2)).map((each) => each.masked_values)).toEqual([2, undefined]);
});

it("writes nothing when it is off", async () => {
  const { folder, client } = await setUp({ env: { FAULTLINE_DEBUG: "0" } });
  await client.text("echo", { text: "hi" });
  expect(readdirSync(join(folder, ".."))).toEqual([]);
});

it("logs bad arguments, unknown tools and cancelled calls, none of them as empty", async () => {
  const { client, finishes } = await setUp();
  await client.error("echo");
  await client.call("ecco").catch(() => undefined);
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: () => stop.abort() };
  await expect(client.call("misbehave", { how: "wait" }, options)).rejects.toThrow();
  const seen = (await finishes(3)).map((each) => [
    each.tool,
    each.error.kind,
    each.result_summary.count,
  ]);
  expect(seen).toEqual([
    ["echo", "invalid_input", null],
    ["ecco", "invalid_input", null],
    ["misbehave", "cancelled", null],
  ]);
});

it("masks secrets even under --no-redact", async () => {
  const env = { SAMPLE_TOKEN: "configured-credential" };
  const { folder, client, finishes } = await setUp({ args: ["--no-redact"], env });
  await client.text("echo", { text: "configured-credential password=hunter22" });
  await client.error("misbehave", { how: "deny" });
  await finishes(2);
  expect(textIn(folder)).not.toMatch(/configured-credential|hunter22/);
  expect(textIn(folder)).toContain("[masked:credential] password=[masked:secret]");
});

it("cuts a long line, says so, and keeps the true count", async () => {
  const { folder, client, finishes } = await setUp();
  world.lines = Array.from({ length: 100 }, () => "é ".repeat(2000));
  await client.text("list_lines");
  expect(await finishes(1)).toMatchObject([
    { result_summary: { count: 100 }, truncated: { original_bytes: expect.any(Number) } },
  ]);
  expect(Buffer.byteLength(textIn(folder))).toBeLessThan(66_000);
});

it("ties a tool's own events, nested calls and retried requests to their calls", async () => {
  const api = forTest(await startStandIn(() => ({ json: {} })));
  api.inject({ status: 503 }, { times: 1 });
  const http = new HttpClient({
    service: "Api",
    baseUrl: new URL(api.url),
    headers: { "x-key": "in-a-header" },
    operations: ["GET /things"],
    quota: { concurrency: 1 },
  });
  const toolOf = (name, run) =>
    defineTool({
      name,
      description: "",
      effect: "read",
      input: {},
      run,
      render: () => paragraph("Done."),
    });
  const inner = toolOf("inner", async (_args, call) => ({
    status: (await http.send(call, "GET /things", { query: { q: "in-a-query" } })).status,
  }));
  const outer = toolOf("outer", async (_args, { log, service }) => {
    log("reasoning_step", { step: 1, event: "other" });
    await Promise.all([execute(service, "inner", {}), execute(service, "inner", {})]);
    return {};
  });
  const server = defineServer({
    name: "nest",
    instructions: "",
    settings: {},
    tools: [inner, outer],
    connect: (_settings, host) => host.toolbox,
  });
  const { folder, client, finishes } = await setUp({ server });
  await client.text("outer");
  const [unhindered, retried, parent] = await finishes(3);
  expect([unhindered.parent_call_id, retried.parent_call_id]).toEqual([
    parent.call_id,
    parent.call_id,
  ]);
  expect(eventsIn(folder, "reasoning_step")).toMatchObject([{ call_id: parent.call_id, step: 1 }]);
  const target = { method: "GET", host: new URL(api.url).host, path: "/things" };
  expect(eventsIn(folder, "upstream_request")).toMatchObject([
    { ...target, call_id: retried.call_id, status: 503, retry: 0 },
    { ...target, call_id: unhindered.call_id, status: 200, retry: 0 },
    { ...target, call_id: retried.call_id, status: 200, retry: 1 },
  ]);
  expect(textIn(folder)).not.toMatch(/in-a-header|in-a-query/);
});

it("logs a library's calls, even with arguments that JSON cannot hold", async () => {
  const debugDir = forTest(tempFolder()).path;
  const library = createLibrary(sampleServer, { debug: true, debugDir });
  const cycle = { text: "hi" };
  cycle.tags = [cycle];
  await expect(library.echo(cycle)).rejects.toMatchObject({ kind: "invalid_input" });
  await library.close();
  expect(eventsIn(debugDir, "tool_call_start")).toMatchObject([
    { unserializable: expect.any(String) },
  ]);
});

it("warns once of a folder that cannot be written, and fails no call", async () => {
  const file = join(forTest(tempFolder()).path, "file");
  writeFileSync(file, "");
  const { client } = await setUp({ args: ["--debug-dir", file] });
  for (const text of ["a", "b"]) expect(await client.text("echo", { text })).toContain(text);
  expect(client.stderr).toMatch(/^test: Cannot write the call log in [^\n]*\n$/);
});

function openFile(maxBytes?: number, folder = forTest(tempFolder()).path) {
  const said = [];
  return { folder, said, file: new LogFile(folder, (message) => said.push(message), maxBytes) };
}

it("warns once when the disk fails later", () => {
  const { folder, said, file } = openFile();
  const [{ path }] = logsIn(folder);
  rmSync(path);
  mkdirSync(path);
  for (const line of ["{}\n", "{}\n"]) {
    file.append(line);
  }
  expect(said.slice(1)).toEqual([expect.stringContaining("Cannot write the call log")]);
});

it("ends a full file with a line that says so", () => {
  const { folder, said, file } = openFile(1000);
  for (let line = 0; line < 500; line++) file.append("{}\n");
  expect(textIn(folder)).toMatch(/^(\{\}\n)+.*"log_full".*\n$/);
  expect(textIn(folder).length).toBeLessThanOrEqual(1000);
  expect(said).toHaveLength(2);
});

it("has each line on disk, once, before the process can end", () => {
  const { folder, file } = openFile();
  file.append("1\n");
  expect(textIn(folder)).toBe("1\n");
  file.append("2\n");
  expect(textIn(folder)).toBe("1\n2\n");
});

it("starts a new file when its own was removed", () => {
  const { folder, file } = openFile();
  rmSync(folder, { recursive: true });
  file.append("1\n");
  expect(textIn(folder)).toBe("1\n");
});

it("gives each log its own file, bounds the folder, and leaves the user's files alone", () => {
  const folder = forTest(tempFolder()).path;
  writeFileSync(join(folder, ".gitignore"), "mine");
  writeFileSync(join(folder, "notes.jsonl"), "");
  for (let count = 0; count < 60; count++) openFile(undefined, folder);
  expect(logsIn(folder)).toHaveLength(51);
  expect(readdirSync(folder)).toContain("notes.jsonl");
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("mine\nagentic_debug_*.jsonl\n");
});
