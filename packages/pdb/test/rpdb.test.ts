/** @module-tag full */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import {
  describeOnCondaPythons,
  describeOnPythons,
  forTest,
  sealedEnv,
} from "@faultline-mcp/testkit";
import { expect, it, vi } from "vitest";
import { pythonFolder } from "../src/python-folder.ts";
import { PAUSE } from "../src/remote/protocol.ts";
import { attach, Debuggee, jsonClient, localsOf, PATIENTLY, program } from "./remote-target.ts";
import { CRASH, LOOP, project } from "./workspace.ts";

vi.setConfig({ testTimeout: 90_000 });

const RPDB = ["-m", "faultline_pdb.rpdb"];

async function rawClient(target: Debuggee) {
  const socket = connect(await target.port(), "127.0.0.1");
  forTest({ close: () => socket.destroy() });
  const client = { socket, text: "", closed: once(socket, "close").catch(() => undefined) };
  socket.on("data", (chunk) => {
    client.text += chunk;
  });
  return client;
}

describeOnPythons("rpdb", (python) => {
  const rpdb = (source: string, env = {}, args = ["main.py"]) =>
    new Debuggee(python.path, [...RPDB, ...args], { "main.py": source }, env);

  it("shares one debugger between the terminal and the agent", async () => {
    const target = rpdb(LOOP);
    const { first, send, call } = await attach(target);
    expect(first.stop).toMatchObject({ reason: "entry", stack: [{ function: "<module>" }] });
    await send("b 9");
    await send("c");
    await send("p 6 * 7");
    await expect.poll(() => target.stdout, PATIENTLY).toContain("(Pdb) p 6 * 7\n42\n(Pdb) ");
    expect(target.stdout).toContain("(Pdb) c\n> ");
    expect(target.stdout).not.toMatch(/faultline'|END/);
    target.child.stdin.write("total = 50\nc\n");
    const status = async () => localsOf(await call("get_debug_status", { wait_seconds: 5 }));
    await expect.poll(status, PATIENTLY).toEqual({ total: "50", step: "1" });
    await send("cl 1");
    expect(await send("c")).toMatchObject({ status: "exited", exit_code: 0, output: "total 60\n" });
    await target.expectToFinish("total 60");
  });

  it("runs the terminal's command first", async () => {
    const slow = "p __import__('time').sleep(0.5)";
    const target = rpdb(LOOP);
    const client = await rawClient(target);
    client.socket.write(`${slow}\np 'client'\n`);
    await expect.poll(() => target.stdout, { ...PATIENTLY, interval: 5 }).toContain(slow);
    target.child.stdin.write("p 'terminal'\n");
    await expect.poll(() => client.text, PATIENTLY).toMatch(/'terminal'\n.*'client'\n/s);
  });

  it("takes pdb's flags, and gives the program its arguments and its exit status", async () => {
    const source = "import sys\nx = sys.argv[1:]\nsys.exit(3)\n";
    const target = rpdb(source, {}, ["-c", "b 3", "-c", "c", "-m", "main", "one"]);
    const { first, send } = await attach(target);
    expect(localsOf(first)).toEqual({ x: "['one']" });
    expect(await send("c")).toMatchObject({ status: "exited", exit_code: 3 });
    expect(await target.exitCode).toBe(3);
  });

  it("stops after an uncaught exception", async () => {
    const { send } = await attach(rpdb(CRASH));
    const { stop } = await send("c");
    expect(stop).toMatchObject({ post_mortem: true, exceptions: [{ type: "ZeroDivisionError" }] });
    expect(stop.stack).toMatchObject([{ function: "<module>" }, { function: "unit_price" }]);
    expect(await send("c")).toMatchObject({ status: "exited", exit_code: 1 });
  });

  it("enters the cause of an exception", async () => {
    const source = `def parse(text):
    return int(text)
try:
    parse("x")
except ValueError as error:
    raise RuntimeError("bad input") from error
`;
    const { send } = await attach(rpdb(source));
    await send("c");
    expect(localsOf(await send("exceptions 1"))).toEqual({ text: "'x'" });
  });

  it.each(["time.sleep(600)", "n += 1"])(
    "pauses, and breaks while running, in %s",
    async (work) => {
      const source = `import time\ndef never():\n    pass\nn = 0\nprint("busy")\nwhile True:\n    ${work}\n`;
      const target = rpdb(source);
      const { send, call } = await attach(target);
      await send("c", 0);
      await expect.poll(() => target.stdout + target.stderr, PATIENTLY).toContain("(Pdb) c\n");
      await call("get_debug_status", { wait_seconds: 1 });
      await call("set_breakpoint", { function: "never" });
      expect((await call("get_debug_status", { wait_seconds: 0.2 })).status).toBe("running");
      const { stop } = await call("pause_debug");
      expect(stop).toMatchObject({ reason: "pause", stack: [{ function: "<module>" }] });
      await send("c", 0);
      await call("end_debug");
      const again = await attach(target, { wait_seconds: 0.2 });
      expect(again.first.status).toBe("running");
      expect((await again.call("pause_debug")).stop.reason).toBe("pause");
      expect((await again.send("!'bdb', __import__('bdb').Breakpoint.bplist")).printed).toContain(
        "{}",
      );
    },
  );

  it("keeps a pause that arrives together with the continue before it", async () => {
    const client = await rawClient(rpdb("import time\nwhile True:\n    time.sleep(600)\n"));
    await expect.poll(() => client.text, PATIENTLY).toContain("(Pdb) ");
    client.socket.write(`c\n${PAUSE}\n`);
    await expect.poll(() => client.text.split("(Pdb) ").length, PATIENTLY).toBe(3);
  });

  it("goes on when the agent leaves in the middle of a step", async () => {
    const target = rpdb("import time\ntime.sleep(1)\nprint('done')\n");
    const { send, call } = await attach(target);
    await send("n");
    await send("n", 0);
    await call("end_debug");
    await target.expectToFinish("done");
  });

  it("goes on when the agent leaves before its pause has landed", async () => {
    // Like a long C call, a blocked signal is handled late.
    const target = rpdb(`import os, signal, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG])
print("blocked", flush=True)
while not os.path.exists("go"): time.sleep(0.01)
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGURG])
print("done")
`);
    const { send, call } = await attach(target);
    await send("c", 0);
    await expect.poll(() => target.stdout, PATIENTLY).toContain("blocked\n");
    expect((await call("pause_debug", { wait_seconds: 0.1 })).status).toBe("running");
    await call("end_debug");
    writeFileSync(join(target.root, "go"), "");
    await target.expectToFinish("done");
  });

  it("does not stop a forked child, which no client could reach", async () => {
    const target = rpdb(`import os
def work():
    return 1
if os.fork() == 0:
    work()
    breakpoint()
    os._exit(0)
os.wait()
work()
`);
    const { send } = await attach(target);
    await send("b 3");
    expect((await send("c")).stop.stack).toMatchObject([{ line: 9 }, { line: 3 }]);
  });

  it("reports the exit only once the program's threads have ended", async () => {
    const { send } = await attach(
      rpdb(`import threading
def work():
    threading.main_thread().join()
    breakpoint()
    print("done")
threading.Thread(target=work).start()
`),
    );
    const stopped = await send("c");
    expect([stopped.status, stopped.output]).toEqual(["stopped", undefined]);
    expect(await send("c")).toMatchObject({ status: "exited", exit_code: 0, output: "done\n" });
  });

  it("steps on from a pause, without entering its own code", async () => {
    const { send, call } = await attach(
      rpdb("import time\nwhile True:\n    print(1)\n    time.sleep(0.05)\n"),
    );
    await send("c", 0.3);
    await call("pause_debug");
    for (let step = 0; step < 5; step++) {
      const { stop } = await send("s");
      expect(stop).toMatchObject({ reason: "step", stack: [{ function: "<module>" }] });
    }
  });

  it("finds a breakpoint() after a flood and a printed prompt, in any thread", async () => {
    const source = `import threading
def work():
    mine = 1
    breakpoint()
    return mine
print("(Pdb) ", "line\\n" * 2_000_000)
threading.Thread(target=work, name="worker").run()
worker = threading.Thread(target=work, name="worker")
worker.start()
worker.join()
`;
    const { send } = await attach(rpdb(source));
    const first = await send("c", 40);
    expect(first.stop.stack).toMatchObject([{ function: "<module>" }, {}, { function: "work" }]);
    expect(first.output_dropped_chars).toBeGreaterThan(9_000_000);
    expect((await send("c")).stop).toMatchObject({ thread: "worker", frame: { function: "work" } });
    expect((await send("c")).status).toBe("exited");
  });

  it("reads a real terminal, where q ends the program", async () => {
    const inTerminal = `import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.executable, [sys.executable, "-m", "faultline_pdb.rpdb", "main.py"])
os.write(terminal, b"p 6 * 7\\n")
seen = b""
while b"42" not in seen:
    seen += os.read(terminal, 1000)
os.write(terminal, b"q\\n")
print("status", os.waitpid(pid, 0)[1])
`;
    const target = new Debuggee(python.path, ["-c", inTerminal], { "main.py": "exit(5)\n" });
    await target.expectToFinish("status 0");
  });

  it("holds its stop for a restart", async () => {
    const target = rpdb(LOOP);
    const { send, call } = await attach(target);
    const { frame } = (await send("n")).stop;
    expect(await call("restart_debug")).toMatchObject({ status: "stopped", stop: { frame } });
    await call("end_debug");
    await target.expectToFinish("total 10");
  });

  it("holds its stop for a client that leaves and returns, and seats one at a time", async () => {
    const target = rpdb(LOOP);
    target.child.stdin.end();
    const client = await rawClient(target);
    client.socket.write("n\n");
    await expect.poll(() => client.text, PATIENTLY).toContain("def main");
    const second = await rawClient(target);
    await second.closed;
    expect(second.text).toBe("rpdb: busy\n");
    client.socket.destroy();
    const { first, call } = await attach(target);
    expect(first.stop.frame.line).toBe(6);
    await call("end_debug");
    await target.expectToFinish("total 10");
  });

  it("sends and runs nothing without the token", async () => {
    const target = rpdb(LOOP, { REMOTE_PDB_TOKEN: "open sesame" });
    const stranger = await rawClient(target);
    stranger.socket.write("p 'ran'\n");
    await stranger.closed;
    expect(stranger.text).toBe("rpdb: refused\n");
    const client = await jsonClient();
    const address = { host: "127.0.0.1", port: await target.port() };
    const refusal = (token?: string) => client.error("connect_remote_debug", { ...address, token });
    expect(await refusal("wrong")).toContain("refused the token");
    expect(await refusal()).toMatch(/needs a token/);
    expect(target.stdout).toBe("");
    expect((await attach(target, { token: "open sesame" })).first.status).toBe("stopped");
  });

  it("runs nothing of an HTTP request", async () => {
    const target = rpdb(LOOP);
    const client = await rawClient(target);
    client.socket.write("POST / HTTP/1.1\r\n\r\np 'r' + 'an'\r\n");
    await client.closed;
    await (await attach(target)).send("p 1");
    expect(target.stdout).not.toContain("'ran'");
  });

  it("refuses an address beyond loopback without a token, before any socket exists", async () => {
    const check = `import socket
from faultline_pdb.rpdb import set_trace
socket.socket = socket.create_server = None
for host in ("0.0.0.0", "::", "192.0.2.1", ""):
    try:
        set_trace(host)
    except Exception as error:
        print(error)
`;
    const target = new Debuggee(python.path, ["-c", check], {});
    await target.exitCode;
    expect(target.stdout.match(/refusing to listen on \S+ without a token/g)).toHaveLength(4);
  });

  it.each([
    [{ REMOTE_PDB_ACCEPT_TIMEOUT: "0.2" }, "no client connected within 0.2 s"],
    [{ REMOTE_PDB_PORT: "http" }, "REMOTE_PDB_PORT must be a number"],
  ])("does not start the program with %j", async (env, message) => {
    const target = rpdb(LOOP, env);
    expect(await target.exitCode).toBe(1);
    expect(target).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
  });

  it("lets the program go on where nobody comes to a set_trace", async () => {
    const files = { "main.py": program("import mcp_pdb.rpdb; mcp_pdb.rpdb.set_trace()") };
    const env = { REMOTE_PDB_ACCEPT_TIMEOUT: "0.2" };
    await new Debuggee(python.path, ["main.py"], files, env).expectToFinish("total 10");
  });

  it("serves every breakpoint() on one connection", async () => {
    const files = { "main.py": "for i in range(2):\n    breakpoint()\n    j = i\nprint('done')\n" };
    const env = { PYTHONBREAKPOINT: "faultline_pdb.rpdb.set_trace" };
    const target = new Debuggee(python.path, ["main.py"], files, env);
    const { first, send } = await attach(target);
    expect(localsOf(first).i).toBe("0");
    const second = await send("c");
    expect([second.stop.reason, localsOf(second).i]).toEqual(["breakpoint", "1"]);
    await send("q");
    await target.expectToFinish("done");
  });

  it.each([{}, { "other/mcp_pdb/__init__.py": "" }])("gives way to mcp-pdb (%j)", async (init) => {
    const files = { "other/mcp_pdb/rpdb.py": "set_trace = 'original'\n", ...init };
    const args = ["-c", "from mcp_pdb.rpdb import set_trace; print(set_trace)"];
    const env = { PYTHONPATH: [pythonFolder(), "other"].join(delimiter) };
    await new Debuggee(python.path, args, files, env).expectToFinish("original");
  });
});

describeOnCondaPythons("rpdb with pytest", (python) => {
  it("is pytest's debugger", async () => {
    const files = { "test_it.py": "def test_it():\n    got = 41\n    assert got == 42\n" };
    const args = ["-m", "pytest", "--pdb", "--pdbcls=faultline_pdb.rpdb:Debugger"];
    const target = new Debuggee(python.path, args, files);
    const { first, call } = await attach(target);
    expect(localsOf(first)).toEqual({ got: "41" });
    expect(first.stop.exceptions).toMatchObject([{ type: "AssertionError" }]);
    await call("end_debug");
    expect(await target.exitCode).toBe(1);
    expect(target.stdout).toContain("1 failed");
  });
});

describeOnCondaPythons(
  "pip",
  (python) => {
    it("installs the rpdb script, and overwrites nothing of mcp-pdb", async () => {
      const theirs = "site/lib/python3.12/site-packages/mcp_pdb/rpdb.py";
      const root = project({ [theirs]: "set_trace = 'original'\n" });
      cpSync(pythonFolder(), join(root, "source"), { recursive: true });
      const offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check"];
      const install = ["-m", "pip", "install", ...offline, "--prefix", "site", "./source"];
      await promisify(execFile)(python.path, install, { cwd: root, env: sealedEnv({}) });
      expect(readFileSync(join(root, theirs), "utf8")).toContain("original");
      const env = { PYTHONPATH: join(root, theirs, "../..") };
      const check = ["-c", "import mcp_pdb.rpdb as r; print(r.set_trace)"];
      await new Debuggee(python.path, check, {}, env).expectToFinish("original");
      const script = [join(root, "site/bin/rpdb"), "-m", "main"];
      const target = new Debuggee(python.path, script, { "main.py": LOOP }, env);
      await (await attach(target)).call("end_debug");
      await target.expectToFinish("total 10");
    });
  },
  ["3.12"],
);
