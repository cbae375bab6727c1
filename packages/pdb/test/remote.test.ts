/** @module-tag full */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { describeOnPythons, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import { attach, Debuggee, jsonClient, localsOf, program } from "./remote-target.ts";
import { project } from "./workspace.ts";

vi.setConfig({ testTimeout: 60_000 });

const UNTIL_GO = 'while not __import__("os").path.exists("go"): time.sleep(0.01)';

describeOnPythons("a stock pdb on a socket", (python) => {
  const start = (source: string, files = {}) =>
    new Debuggee(python.path, ["main.py"], { "main.py": source, ...files });
  const go = ({ root }: Debuggee) => writeFileSync(join(root, "go"), "");

  it.each(["", "crlf=True", "streams=True"])(
    "steps, examines and detaches (%s)",
    async (options) => {
      const target = start(program(`stock.attach(${options})`));
      const { first, call, send } = await attach(target);
      expect(first).toMatchObject({ status: "stopped", stop: { frame: { function: "main" } } });
      expect(first.output).toBeUndefined();
      await call("set_breakpoint", {
        file_path: "main.py",
        line_number: 10,
        condition: "step == 3",
      });
      const hit = await send("c");
      expect(hit.stop).toMatchObject({ reason: "breakpoint", breakpoint: 1, frame: { line: 10 } });
      expect(localsOf(hit)).toEqual({ total: "3", step: "3", last: "2" });
      const step = await send("n");
      expect(step.stop.reason).toBe("step");
      expect(step.output).toBeUndefined();
      expect(step.stop.locals[0]).toMatchObject({ name: "total", value: "6", change: "changed" });
      const page = await call("examine_variable", { variable_name: "[step * i for i in (1, 2)]" });
      expect(JSON.stringify(page)).toContain("[3, 6]");
      await call("set_breakpoint", { line_number: 11 });
      await call("end_debug");
      await target.expectToFinish(options.includes("streams") ? "" : "total 10");
    },
  );

  it("runs statements, keeps their edits and leaves no names behind", async () => {
    const target = start(
      program("stock.attach()").replace(
        "main()\n",
        "main()\nprint(sorted(n for n in globals() if 'faultline' in n or n[0] != '_'))\n",
      ),
    );
    const { send, call } = await attach(target);
    await send("total = 100");
    expect((await send("up")).stop.frame.function).toBe("<module>");
    expect(localsOf(await send("down")).total).toBe("100");
    expect((await send("c = 5")).status).toBe("unchanged");
    expect((await send('print("(Pdb) ", end="")')).printed).toBe("(Pdb) ");
    expect((await send("input()")).printed).toContain("EOFError");
    expect((await send("raise SystemExit")).printed).toContain("SystemExit");
    expect((await send("for i in (1, 2):\n    print(i)")).printed).toBe("1\n2");
    await call("end_debug");
    await target.expectToFinish("total 110\n['add', 'main', 'stock', 'sys', 'time']");
  });

  it("counts hits, logs, and stops in a function by name", async () => {
    const { call, send, client } = await attach(start(program("stock.attach()")));
    await call("set_breakpoint", { function: "add", hit_count: 3 });
    await call("set_breakpoint", { line_number: 11, log_message: "sum {total}" });
    const hit = await send("c");
    expect(localsOf(hit)).toEqual({ total: "1", step: "2" });
    expect(hit.output).toBe("sum 0\nsum 1\n");
    expect((await call("list_breakpoints")).breakpoints).toMatchObject([{ hits: 3 }, { hits: 2 }]);
    const refused = (args: Record<string, unknown>) => client.error("set_breakpoint", args);
    expect(await refused({ line_number: 5 })).toContain("nearest valid line is 6");
    expect(await refused({ line_number: 10, condition: "a ==" })).toContain("not a Python expr");
    expect(await refused({ function: "missing" })).toContain("no function named missing");
    await send("cl");
    await send("tbreak 12");
    expect((await send("c")).stop.frame.line).toBe(12);
    expect((await call("list_breakpoints")).breakpoints).toEqual([]);
    expect((await send("c")).status).toBe("disconnected");
  });

  it.each(["", "statements=False"])("takes a command's name for a variable (%s)", async (how) => {
    const target = start(program(`q = n = run = b = a = 3; stock.attach(${how})`));
    const { send, call } = await attach(target);
    for (const text of ["q == 3", "n == 3", "run == 3", "b == 3", "q > 2", "q.real == 3"]) {
      expect((await send(text)).printed, text).toMatch(how ? /statements are off/ : /^True$/);
    }
    if (!how) expect((await send("a == 3")).printed).toBe("True");
    await call("end_debug");
    await target.expectToFinish("total 10");
  });

  it("does not name the breakpoint that a jump has left", async () => {
    const { send } = await attach(start(program("stock.attach()")));
    await send("b 11");
    await send("c");
    const { stop } = await send("jump 10");
    expect([stop.reason, stop.breakpoint, stop.frame.line]).toEqual(["step", undefined, 10]);
  });

  it("leaves alive a program that makes a new pdb for each stop", async () => {
    const target = start(`import pdb, socket, sys
server = socket.create_server(("127.0.0.1", 0))
print("on 127.0.0.1:%d" % server.getsockname()[1], file=sys.stderr, flush=True)
file = server.accept()[0].makefile("rw")
for step in range(3):
    pdb.Pdb(stdin=file, stdout=file).set_trace()
    last = step
print("done")
`);
    await (await attach(target)).call("end_debug");
    await target.expectToFinish("done");
  });

  it("does not take a printed prompt for a stop", async () => {
    const target = start(`import time, stock
stock.attach(streams=True)
print("(Pdb) ", end="", flush=True)
${UNTIL_GO}
done = True
`);
    const { call, send, client } = await attach(target);
    await send("b 5");
    expect((await send("c", 0.5)).status).toBe("running");
    expect(await client.error("pause_debug")).toContain("cannot be paused");
    expect(await client.error("set_breakpoint", { line_number: 3 })).toContain("only at a stop");
    go(target);
    const stop = await call("get_debug_status", { wait_seconds: 20 });
    expect(stop).toMatchObject({ stop: { frame: { line: 5 } } });
    expect(stop.output).toContain("(Pdb) ");
  });

  it.each(["q", "p 1;;q", "EOF", "server closes"])(
    "leaves the program alive on: %s",
    async (how) => {
      const target = start(program("stock.attach()"));
      const { send, client } = await attach(target);
      await send("b 10");
      await (how === "server closes" ? client.close() : send(how));
      await target.expectToFinish("total 10");
    },
  );

  it.each(["", "statements=False"])("detaches from a running program (%s)", async (options) => {
    const target = start(program(`stock.attach(${options})\n    ${UNTIL_GO}`));
    const { send, call } = await attach(target);
    await send("b 11");
    expect((await send("c", 0)).status).toBe("running");
    await call("end_debug");
    go(target);
    await target.expectToFinish("total 10");
  });

  it("keeps its breakpoints in a pdb that hangs up on continue", async () => {
    const target = start(program('stock.attach(hangs_up="at once")'));
    const { send } = await attach(target);
    await send("b 10, step > 2");
    expect(localsOf(await send("c")).step).toBe("3");
    expect(localsOf(await send("c")).step).toBe("4");
    await send("cl");
    expect((await send("c")).status).toBe("disconnected");
    await target.expectToFinish("total 10");
  });

  it.each(["for good", "unseen"])("says so where they are lost (%s)", async (how) => {
    const target = start(program(`stock.attach(hangs_up="${how}")`));
    const { send } = await attach(target);
    await send("b 10");
    expect((await send("c")).reason).toContain("Breakpoint 1 can no longer stop it");
    await target.expectToFinish("total 10");
  });

  it("takes no breakpoint in plain text from a pdb that may hang up", async () => {
    const target = start(program('stock.attach(hangs_up="at once", statements=False)'));
    const { client, send } = await attach(target);
    expect(await client.error("set_breakpoint", { line_number: 10 })).toContain("may hang up");
    await send("c");
    await target.expectToFinish("total 10");
  });

  it.each(["", "statements=False"])("evaluates no lazy local (%s)", async (options) => {
    const target = start(`import stock
class Lazy:
    def __repr__(self):
        print("evaluated")
def make():
    lazy, held = Lazy(), [Lazy()]
    stock.attach(${options})
    return ${options ? "1" : "lazy"}
make()
print("done")
`);
    const { send, call } = await attach(target);
    expect(localsOf(await send("r")).lazy).toContain("Lazy object");
    await call("end_debug");
    await target.expectToFinish("done");
    expect(target.stdout).toBe("done\n");
  });

  it("waits for a first prompt, and then sets the breakpoints", async () => {
    const waiting = `def wait():\n        ${UNTIL_GO}\n    stock.attach(wait=wait)`;
    const target = start(program(waiting));
    const { first, call, send } = await attach(target, { wait_seconds: 0, token: "unneeded" });
    expect(first).toMatchObject({
      status: "running",
      output: expect.stringContaining("no prompt"),
    });
    await call("set_breakpoint", { function: "add" });
    go(target);
    expect((await call("get_debug_status", { wait_seconds: 20 })).status).toBe("stopped");
    expect((await send("c")).stop.frame.function).toBe("add");
  });

  it("falls back to plain text where the helper code cannot run", async () => {
    const target = start(program("stock.attach(statements=False)"));
    const { first, call, send, client } = await attach(target);
    expect(first.output).toContain("plain-text mode");
    await call("set_breakpoint", { line_number: 10, condition: "step > 0", hit_count: 2 });
    const hit = await send("c");
    expect(localsOf(hit)).toEqual({ total: "1", step: "2", last: "1" });
    expect(hit.stop.stack).toMatchObject([
      { function: "<module>" },
      { function: "main", line: 10 },
    ]);
    expect(hit.stop.source).toContainEqual({ line: 11, text: "        last = step" });
    expect(
      JSON.stringify(await call("examine_variable", { variable_name: "step + 40" })),
    ).toContain('"42"');
    const log = { line_number: 11, log_message: "x" };
    expect(await client.error("set_breakpoint", log)).toContain("cannot log");
    await call("end_debug");
    await target.expectToFinish("total 10");
  });

  it("maps paths both ways", async () => {
    const source = program("stock.attach()");
    const [target, local] = [start(source), project({ "main.py": source })];
    const { first, call, send } = await attach(target, { path_map: [`${local}=${target.root}`] });
    expect(first.stop.frame.file).toBe(join(local, "main.py"));
    await call("set_breakpoint", { file_path: join(local, "main.py"), line_number: 4 });
    expect((await send("c")).stop.frame).toMatchObject({ file: join(local, "main.py"), line: 4 });
  });

  it.each([true, false])("guesses a path by its end (the target sees ours: %s)", async (sees) => {
    const source = program("stock.attach()");
    const local = project({ "ours/main.py": source, "ours/b/main.py": "x = 1\n".repeat(9) });
    const { call, send, client } = await attach(start(source));
    if (!sees) {
      await send(
        "import os; os.path.isfile = lambda p, f=os.path.isfile: 'ours' not in p and f(p)",
      );
      const other = { file_path: join(local, "ours/b/main.py"), line_number: 4 };
      expect(await client.error("set_breakpoint", other)).toContain("Give path_map");
    }
    await call("set_breakpoint", { file_path: join(local, "ours/main.py"), line_number: 4 });
    const hit = await send("c");
    expect(hit.stop.frame).toMatchObject({ file: join(local, "ours/main.py"), line: 4 });
    expect(hit.output).toContain("guessed that");
  });
});

describe("connecting", () => {
  async function listen(greet: (socket: Socket) => void, port = 0) {
    const server = forTest(createServer(greet).listen(port, "127.0.0.1"));
    await once(server, "listening");
    return { server, port: (server.address() as AddressInfo).port };
  }
  const failure = async (port: number, timeout = 20) =>
    (await jsonClient()).error("connect_remote_debug", { host: "127.0.0.1", port, timeout });

  it.each(["SSH-2.0-Test\r\n", "\0\0\x01binary"])(
    "sends nothing to what says %j",
    async (banner) => {
      const received: unknown[] = [];
      const { port } = await listen((socket) =>
        socket.on("data", (d) => received.push(d)).write(banner),
      );
      expect(await failure(port)).toContain("is not a pdb");
      expect(received).toEqual([]);
    },
  );

  it("tries a refused connection until the timeout", async () => {
    const { server, port } = await listen(() => undefined);
    await new Promise((closed) => server.close(closed));
    expect(await failure(port, 0.3)).toContain("the connection was refused");
    const late = failure(port);
    setTimeout(() => listen((socket) => socket.end("hello\n"), port), 300);
    expect(await late).toContain("is not a pdb");
  });

  it("tries again where a forwarded port closes at once", async () => {
    let tries = 0;
    const { port } = await listen((socket) => socket.end(++tries < 3 ? "" : "hello\n"));
    expect(await failure(port)).toContain("hello");
  });
});
