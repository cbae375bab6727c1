import { describeOnPythons } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { localsOf, Programs, placeOf, stopOf } from "./engine-support.ts";

const HANGS = `import asyncio

async def producer(queue):
    item = "tea"
    raise ValueError(item)

async def consumer(queue, number):
    item = await queue.get()
    print("got", item)

async def main():
    queue = asyncio.Queue()
    failed = asyncio.create_task(producer(queue), name="producer")
    consumers = [asyncio.create_task(consumer(queue, n), name=f"consumer-{n}") for n in range(3)]
    await asyncio.sleep(0)
    print("ready")
    await asyncio.gather(*consumers)

asyncio.run(main())
`;

describeOnPythons("asyncio", (python) => {
  it("shows where each task waits and what nobody retrieved, and enters a task", async () => {
    const programs = await Programs.on(python);
    programs.write("hangs.py", HANGS);
    await programs.run("hangs.py", { breakpoints: ["17"] });
    await programs.call("send_pdb_command", { command: "c", wait_seconds: 0.3 });
    const { tasks } = stopOf(await programs.call("pause_debug", { wait_seconds: 20 }));
    expect(tasks).toMatchObject([
      { name: "producer", unretrieved: "ValueError: tea", stack: [{ line: 5 }] },
      { name: "Task-1", awaits: ["consumer-0", "consumer-1", "consumer-2"], stack: [{ line: 17 }] },
      { name: "consumer-0", alike: 2, stack: [{ code: "item = await queue.get()" }] },
    ]);
    expect(localsOf(await programs.move("task producer")).item).toBe("'tea'");
    const consumer = await programs.move("task consumer-0");
    expect([consumer.task, localsOf(consumer).number]).toEqual(["consumer-0", "0"]);
    await programs.send("queue.put_nowait('milk'); asyncio.get_running_loop()._write_to_self()");
    const next = await programs.move("n");
    expect([placeOf(next), localsOf(next).item]).toEqual(["step consumer:9", "'milk'"]);
  });

  it("awaits on the program's own loop, which then goes on", async () => {
    const programs = await Programs.on(python, ["--timeout", "25"]);
    programs.write("hangs.py", HANGS);
    await programs.run("hangs.py", { breakpoints: ["15"] });
    expect(await programs.print("p await asyncio.sleep(0.01, 'slept')")).toBe("'slept'");
    await programs.send("for n in range(3): await queue.put(n)");
    await programs.send("results = await asyncio.gather(*consumers)");
    expect(await programs.print("results")).toBe("[None, None, None]");
    expect(await programs.print("await failed")).toBe("*** ValueError: tea");
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 0 });
  });

  it("awaits where no loop runs", async () => {
    const programs = await Programs.on(python);
    await programs.run("crash.py");
    expect(await programs.print("await __import__('asyncio').sleep(0, 7)")).toBe("7");
  });
});
