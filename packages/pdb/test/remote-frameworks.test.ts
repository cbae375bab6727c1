import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { forTest } from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import { describeOnFrameworks } from "./frameworks.ts";
import { attach, Debuggee, localsOf, PATIENTLY } from "./remote-target.ts";

vi.setConfig({ testTimeout: 60_000 });

/** It stops before line 10, waits there for a file named `go`, and has its loop's body on 12. */
function task(setTrace: string): string {
  return `import os, socket, sys, time
with socket.create_server(("127.0.0.1", 0)) as free: port = free.getsockname()[1]
os.environ.update(CELERY_RDB_HOST="127.0.0.1", CELERY_RDB_PORT=str(port))
import remote_pdb; from celery.contrib import rdb
print("on 127.0.0.1:%d" % port, file=sys.stderr, flush=True)

def task():
    total = 0
    ${setTrace}
    while not os.path.exists("go"): time.sleep(0.01)
    for step in range(5):
        total += step
    return total

assert task() == 10
print("done", flush=True)
`;
}

/** A relay whose connections can be cut, as the server's are when it is killed. */
async function relayTo(port: number): Promise<{ port: number; cut(): void }> {
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1").on("error", () => near.destroy());
    near.on("error", () => far.destroy());
    near.pipe(far).pipe(near);
    sockets.push(near, far);
  });
  await once(forTest(relay).listen(0, "127.0.0.1"), "listening");
  const cut = (): void => {
    for (const socket of sockets) if (!socket.destroyed) socket.resetAndDestroy();
  };
  return { port: (relay.address() as AddressInfo).port, cut };
}

describeOnFrameworks("real remote pdbs", (python) => {
  const start = (source: string) => new Debuggee(python.path, ["main.py"], { "main.py": source });
  const go = ({ root }: Debuggee) => writeFileSync(join(root, "go"), "");

  describe.each([
    "rdb.set_trace()",
    'remote_pdb.set_trace("127.0.0.1", port)',
    'remote_pdb.set_trace("127.0.0.1", port, patch_stdstreams=True)',
  ])("%s", (setTrace) => {
    /** The last of the three keeps the program's output on its socket. */
    const printed = setTrace.includes("patch") ? "" : "done";

    it("stops at a breakpoint after continue, and goes on after end_debug", async () => {
      const target = start(task(setTrace));
      const { send, call } = await attach(target);
      go(target);
      await send("b 12, step > 2");
      expect(localsOf(await send("c")).step).toBe("3");
      expect((await send("n")).stop.frame.line).toBe(11);
      expect(localsOf(await send("c")).step).toBe("4");
      await call("end_debug");
      await target.expectToFinish(printed);
    });

    it.each([
      ["end_debug", "c"],
      ["end_debug", "until 11"],
      ["a dead server", "p 1"],
      ["a dead server", "c"],
      ["a dead server", "until 11"],
    ])("goes on after %s, following `%s`", async (ending, command) => {
      const target = start(task(setTrace));
      const relay = await relayTo(await target.port());
      const { send, call } = await attach(target, { port: relay.port });
      await send("b 12");
      await send(command, 0.2);
      if (ending === "end_debug") await call("end_debug");
      else relay.cut();
      go(target);
      await target.expectToFinish("done");
    });
  });

  it("leaves Celery able to open its next session", async () => {
    const target = start(`${task("rdb.set_trace()")}task()\nprint("twice")\n`);
    const relay = await relayTo(await target.port());
    const { send } = await attach(target, { port: relay.port });
    await send("until 11", 0.2);
    relay.cut();
    go(target);
    await expect.poll(() => target.stdout, PATIENTLY).toContain("done");
    const next = await attach(target);
    await next.send("b 13");
    expect(localsOf(await next.send("c")).total).toBe("10");
    await next.call("end_debug");
    await target.expectToFinish("twice");
  });
});
