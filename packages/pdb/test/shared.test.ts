import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect, connectOverHttp, forTest, serveOverHttp } from "@faultline-mcp/testkit";
import { afterEach, expect, it, vi } from "vitest";
import { pdbServer } from "../src/index.ts";
import { LOOP, project } from "./workspace.ts";

const token = "a-long-token-for-the-team";
const HOUR = 3_600_000;

async function serve(source, ...flags) {
  const root = project({ "main.py": source });
  const server = forTest(
    await serveOverHttp(pdbServer, { args: ["--http-token", token, ...flags] }),
  );
  const caller = async (era) => forTest(await connectOverHttp(server.url, { era, token }));
  return { root, file_path: join(root, "main.py"), caller };
}

const idIn = (text) => Number(/^Session (\d{15}):/m.exec(text)?.[1]);

afterEach(() => void vi.useRealTimers());

it("is not served over HTTP without a token", async () => {
  await expect(serveOverHttp(pdbServer, { args: ["--no-http-token"] })).rejects.toThrow(
    /pdb server runs code.*--no-http-token/,
  );
});

it("shows a session only to a caller who names it", async () => {
  const { file_path, caller } = await serve(LOOP);
  const [ann, bob] = [await caller("2025"), await caller("2026")];
  const session_id = idIn(await ann.text("start_debug", { file_path }));
  const needed = { command: "n", variable_name: "x", text: "x", line_number: 3, function: "add" };
  const tools = (await bob.tools()).filter(({ inputSchema }) => inputSchema.properties.session_id);
  expect(tools).toHaveLength(11);
  for (const { name, inputSchema } of tools) {
    const args = Object.fromEntries(
      Object.entries(needed).filter(([key]) => key in inputSchema.properties),
    );
    expect(await bob.error(name, args)).toContain("pass the session_id");
    const guess = await bob.error(name, { ...args, session_id: 1 });
    expect(guess).toContain("There is no debug session 1.");
    expect(guess).not.toMatch(/\d{15}|main\.py/);
  }

  const own = idIn(await bob.text("start_debug", { file_path }));
  expect(Math.abs(own - session_id)).toBeGreaterThan(1000);
  for (const name of ["get_debug_status", "end_debug"]) {
    expect(await bob.text(name, { session_id: own })).not.toContain(String(session_id));
  }
  expect(await ann.text("send_pdb_command", { command: "p 6 * 7", session_id })).toContain("42");
});

it("does not hand one caller's unused breakpoints to the next", async () => {
  const { file_path, caller } = await serve(LOOP);
  const client = await caller();
  const run = { file_path, stop_on_entry: false };
  const session_id = idIn(await client.text("start_debug", run));
  await client.text("set_breakpoint", { file_path, line_number: 3, session_id });
  expect(await client.text("start_debug", run)).toContain("exited with code 0");
});

it("puts the id in the call that continues a cut result", async () => {
  const locals = Array.from({ length: 30 }, (_, n) => `value_${n} = "${"x".repeat(60)}"\n`);
  const { file_path, caller } = await serve(`${locals.join("")}1 / 0\n`, "--max-output-chars=1500");
  const pages = await (await caller()).pages("start_debug", { file_path, stop_on_entry: false });
  expect(pages[0]).toContain(`"session_id":${idIn(pages[0])}`);
  expect(pages.slice(1).join()).toContain("value_29");
});

it("ends a program whose caller left before learning the id", async () => {
  const source = `import os, time\nwith open("pid.new", "w") as f: f.write(str(os.getpid()))\nos.rename("pid.new", "pid")\ntime.sleep(60)\n`;
  const { root, file_path, caller } = await serve(source);
  const client = await caller();
  client.call("start_debug", { file_path, stop_on_entry: false, wait_seconds: 40 }).catch(() => {});
  await expect.poll(() => existsSync(join(root, "pid")), { timeout: 15_000 }).toBe(true);
  const pid = Number(readFileSync(join(root, "pid"), "utf8"));
  await client.close();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 10_000);
});

it("ends a session that nobody has named for an hour", async () => {
  const file_path = join(project({ "main.py": LOOP }), "main.py");
  const client = forTest(await connect(pdbServer, { args: ["--shared"] }));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  const session_id = idIn(await client.text("start_debug", { file_path }));
  for (const _ of [1, 2]) {
    vi.advanceTimersByTime(0.9 * HOUR);
    expect(await client.text("get_debug_status", { session_id })).toContain("main.py");
  }
  vi.advanceTimersByTime(HOUR);
  expect(await client.error("get_debug_status", { session_id })).toContain("ends when unused");
});
