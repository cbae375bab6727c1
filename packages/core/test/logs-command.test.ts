import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { forTest, tempFolder } from "@faultline-mcp/testkit";
import { expect, it, vi } from "vitest";
import { runCommandLine } from "../src/internal.ts";
import { sampleServer } from "./sample-server.ts";

// The first release's format. Every later release must read it.
const LOG = String.raw`{"timestamp":"2026-03-01T10:00:00.000Z","event":"log_start","format_version":1,"pid":7}
{"timestamp":"2026-03-01T10:00:01.000Z","event":"tool_call_start","call_id":"7-1","tool":"search","parameters":{"a":1,"b":2}}
{"timestamp":"2026-03-01T10:00:01.005Z","event":"upstream_request","call_id":"7-1","method":"GET","host":"api.test","path":"/x","retry":1,"status":200,"duration_ms":4}
{"timestamp":"2026-03-01T10:00:01.010Z","event":"tool_call_finish","call_id":"7-1","tool":"search","duration_ms":10,"output_chars":20,"result_summary":{"type":"list","count":0,"sample":null},"result":{}}
{"timestamp":"2026-03-01T10:00:02.000Z","event":"tool_call_start","call_id":"7-2","tool":"search","parameters":{"b":2,"a":1}}
{"timestamp":"2026-03-01T10:00:02.090Z","event":"tool_call_finish","call_id":"7-2","tool":"search","duration_ms":90,"output_chars":30,"result_summary":{"type":"error","count":null,"sample":"No."},"result":null,"error":{"kind":"denied","message":"\u001b[31mNo.\u009b2J"}}
{"timestamp":"2026-03-01T10:00:03.000Z","event":"from_the_future","duration_ms":"long","new":true}
{"timestamp":"2026-03-01T10:00:04.000Z","event":"tool_call_start","call_id":"7-3","tool":"read","parameters":{}}
{"timestamp":"2026-03-01T10:00:0`;

function setUp(text?: string) {
  const folder = forTest(tempFolder()).path;
  const file = join(folder, "agentic_debug_20260301_100000.jsonl");
  if (text !== undefined) writeFileSync(file, text);
  const output = { stdout: "", stderr: "" };
  const into = (name) => new PassThrough().on("data", (chunk) => (output[name] += chunk));
  const stop = new AbortController();
  const run = (...argv) =>
    runCommandLine(
      { name: "demo", version: "1", description: "", servers: [sampleServer] },
      {
        argv,
        env: { FAULTLINE_DEBUG: "1", FAULTLINE_DEBUG_DIR: folder },
        stdin: new PassThrough(),
        stdout: into("stdout"),
        stderr: into("stderr"),
        signal: stop.signal,
      },
    );
  return { folder, file, output, run, stop };
}

it("shows the latest log, and warns of what went wrong", async () => {
  const { run, output } = setUp(LOG);
  expect(await run("logs")).toBe(0);
  expect(output.stdout).toBe(`10:00:00.000 log_start {"format_version":1,"pid":7}
10:00:01.000 [7-1] → search {"a":1,"b":2}
10:00:01.005 [7-1] GET api.test/x (retry 1) in 4 ms: 200
10:00:01.010 [7-1] ← search in 10 ms: EMPTY, 20 characters
10:00:02.000 [7-2] → search {"b":2,"a":1}
10:00:02.090 [7-2] ← search in 90 ms: ERROR (denied) No.
10:00:03.000 from_the_future {"new":true}
10:00:04.000 [7-3] → read {}

Warnings: 1 error, 1 empty result, 1 repeated call, 1 unfinished call, 1 torn line.
Warning, line 4: Empty result: search {"a":1,"b":2}
Warning, line 5: The same call, 2 times now: search {"a":1,"b":2}
Warning, line 6: search failed: (denied) No.
Warning, line 9: It is torn or no log entry, and was skipped.
Warning, line 8: Never finished, or still runs: read {}
`);
});

it("sums up each tool, as a table or as JSON", async () => {
  const { run, output, file } = setUp(LOG);
  await run("logs", file, "--summary", "--json");
  expect(JSON.parse(output.stdout).tools).toMatchObject([
    { tool: "search", calls: 2, errors: 1, p50_ms: 10, p95_ms: 90, p95_output_chars: 30 },
    { tool: "read", calls: 1, errors: 0, p50_ms: null },
  ]);
  await run("logs", "--summary");
  expect(output.stdout).toMatch(/\nsearch +2 +1 +10 ms +90 ms +20 +30\n/);
});

it("follows a log, and waits for the rest of a line", async () => {
  const { run, output, file, stop } = setUp(LOG);
  const following = run("logs", "--follow");
  const shows = (text) => vi.waitFor(() => expect(output.stdout).toContain(text), 10_000);
  await shows("→ read");
  appendFileSync(file, '5.000Z","event":"later"}\n');
  await shows("10:00:05.000 later");
  stop.abort();
  expect(await following).toBe(0);
  expect(output.stdout).not.toContain("torn");
});

it("says when there is no log, and makes none", async () => {
  const { run, output, folder, file } = setUp();
  expect(await run("logs")).toBe(1);
  expect(output.stderr).toContain(`There is no call log in ${folder}.`);
  expect(await run("logs", file)).toBe(2);
  expect(output.stderr).toContain(`Cannot read ${file}`);
  expect(readdirSync(folder)).toEqual([]);
});

it("reads what `call` has logged", async () => {
  const { run, output } = setUp();
  await run("call", "echo", "--text", "hi");
  output.stdout = "";
  await run("logs", "--json");
  expect(JSON.parse(output.stdout)).toMatchObject({
    events: [{ event: "log_start" }, { event: "tool_call_start" }, { result: { text: "hi" } }],
    warnings: [],
  });
});
