import { describeOnPythons } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { localsOf, Programs, placeOf, stopOf } from "./engine-support.ts";
import { isAlive, pidsIn } from "./workspace.ts";

const POOL = `import multiprocessing, sys

def work(n):
    return 10 // n

if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print(pool.map(work, [int(n) for n in sys.argv[2:]], 1))
`;

const PARENT = `import subprocess, sys
done = subprocess.run([sys.executable, "child.py"], env={"PYTHONPATH": "."}, capture_output=True)
print("child said", done.stdout, done.returncode)
`;

const CHILD = `import os
value = os.getpid()
print("hello")
raise SystemExit(1 // 0)
`;

const DAEMON = `import os, time
def serve():
    print("pids", os.getpid(), flush=True)
    while True:
        time.sleep(0.01)
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        serve()
    os._exit(0)
time.sleep(60)
`;

describeOnPythons("child processes", (python) => {
  it.each(["fork", "spawn", "forkserver"])("stop in a pool that uses %s", async (method) => {
    const programs = await Programs.on(python);
    programs.write("workers.py", POOL);
    const args = `${method} 1 2 5 10`;
    const stop = stopOf(await programs.run("workers.py", { args, breakpoints: ["4"] }));
    expect([placeOf(stop), stop.pid]).toEqual(["breakpoint work:4", expect.any(Number)]);
    expect(await programs.move("n")).toMatchObject({ reason: "return", pid: stop.pid });
    // The other worker is waiting at the same breakpoint.
    await programs.call("clear_breakpoint", { line_number: 4 });
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 0 });
    expect(programs.output).toContain("[10, 5, 2, 1]");
  });

  it("stop in a subprocess with its own environment, whose output and crash stay its parent's", async () => {
    const programs = await Programs.on(python);
    programs.write("parent.py", PARENT);
    programs.write("child.py", CHILD);
    const child = `${programs.folder}/child.py`;
    await programs.call("set_breakpoint", { file_path: child, line_number: 2, log_message: "log" });
    const stop = stopOf(await programs.run("parent.py", { breakpoints: ["child.py:3"] }));
    expect(localsOf(stop).value).toBe(String(stop.pid));
    expect(await programs.send("c")).toMatchObject({ exit_code: 0, unhit_breakpoints: [] });
    expect(programs.output).toBe("log\nchild said b'hello\\n' 1\n");

    const alone = await programs.run("parent.py", {
      breakpoints: ["child.py:3"],
      follow_children: false,
    });
    expect(alone).toMatchObject({ exit_code: 0, unhit_breakpoints: [{ line: 3 }] });
  });

  it("can be paused and given breakpoints as they run, and end with the session", async () => {
    const programs = await Programs.on(python);
    programs.write("daemon.py", DAEMON);
    await programs.run("daemon.py", { wait_seconds: 0 });
    await programs.untilPrinted("\n");
    const [pid = 0] = pidsIn(programs.output);
    const paused = stopOf(await programs.call("pause_debug", { wait_seconds: 20 }));
    expect(paused.processes?.map((each) => each.pid)).toContain(pid);
    const child = stopOf(await programs.call("pause_debug", { pid, wait_seconds: 20 }));
    expect([child.pid, child.frame.function]).toEqual([pid, "serve"]);
    await programs.call("send_pdb_command", { command: "c", wait_seconds: 0 });
    await programs.call("set_breakpoint", { line_number: 5 });
    const hit = await programs.call("get_debug_status", { wait_seconds: 20 });
    expect(stopOf(hit)).toMatchObject({ reason: "breakpoint", pid });
    await programs.call("end_debug");
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  it("are missed by name if they die at a stop", async () => {
    const programs = await Programs.on(python);
    programs.write("daemon.py", DAEMON);
    const { pid = Number.NaN } = stopOf(
      await programs.run("daemon.py", { breakpoints: ["serve"] }),
    );
    process.kill(pid, "SIGKILL");
    await expect.poll(() => programs.call("get_debug_status")).toMatchObject({ lost_pid: pid });
    expect(await programs.refusal("p 1")).toContain(`Process ${pid} ended while it was stopped`);
  });

  it("show the user's frame of a pool's traceback", async () => {
    const programs = await Programs.on(python);
    programs.write("workers.py", POOL);
    const stop = stopOf(await programs.run("workers.py", { args: "fork 0" }));
    expect(stop.worker_stack).toMatchObject([
      { function: "work", line: 4, code: "return 10 // n" },
    ]);
  });
});
