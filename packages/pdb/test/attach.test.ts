import { spawn } from "node:child_process";
import { once } from "node:events";
import { describeOnCondaPythons, forTest, type TestPython } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { isAlive, workspace } from "./workspace.ts";

const SERVICE = `import sys, time

def tick(count):
    time.sleep(0.02)
    return count + 1

print("ready", flush=True)
if sys.argv[1:]:
    input()
count = 0
while True:
    count = tick(count)
    print(count, flush=True)
`;

async function running(python: Pick<TestPython, "path">, ...args: string[]) {
  const space = await workspace(SERVICE);
  const child = spawn(python.path, [space.main, ...args], { cwd: space.root });
  forTest({ close: () => child.kill("SIGKILL") });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  await once(child.stdout, "data");
  const goesOn = async () => {
    for (let line = 0; line < 3; line++) await once(child.stdout, "data");
    expect(errors).toBe("");
  };
  return { ...space, child, pid: child.pid ?? 0, goesOn };
}

describeOnCondaPythons(
  "attach_debug",
  (python) => {
    it("pauses a process, breaks in it, leaves it running, and can come back", async () => {
      const { client, send, pid, goesOn, child } = await running(python);
      expect(await client.text("attach_debug", { pid })).toMatch(/^Paused at main.py:\d+ /);
      await client.text("set_breakpoint", { function: "tick" });
      expect(await send("c")).toMatch(/^Hit breakpoint 1 at main.py:4 .*count = \d+/s);
      expect(await client.text("end_debug")).toContain("left running");
      await goesOn();
      const again = await client.text("attach_debug", { pid, breakpoints: ["main.py:5"] });
      expect(again).toMatch(/^Hit breakpoint 1 at main.py:5 /);
      child.kill("SIGKILL");
      await expect.poll(() => client.text("get_debug_status")).toContain(`${pid} has ended`);
    });

    it("says that a blocked process has yet to load it, and leaves no trace there", async () => {
      const { client, pid, goesOn, child } = await running(python, "blocked");
      const text = await client.text("attach_debug", { pid, wait_seconds: 0.2 });
      expect(text).toContain("has not loaded the debugger yet");
      await client.text("end_debug");
      child.stdin.write("\n");
      await goesOn();
    });
  },
  ["3.15"],
);

describeOnCondaPythons(
  "attach_debug",
  (python) => {
    it("points to rpdb for an older Python", async () => {
      const { client, pid } = await running(python);
      expect(await client.error("attach_debug", { pid })).toMatch(/needs 3\.14 or later.*rpdb/);
      expect(isAlive(pid)).toBe(true);
    });
  },
  ["3.12"],
);

it("refuses a process that is not Python, or is not there", async () => {
  const { client } = await workspace("");
  const other = spawn("sleep", ["60"]);
  await once(other, "spawn");
  expect(await client.error("attach_debug", { pid: other.pid })).toContain("is not Python");
  other.kill();
  await once(other, "exit");
  expect(await client.error("attach_debug", { pid: other.pid })).toContain("There is no process");
});
