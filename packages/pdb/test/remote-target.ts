// Real Python processes with a pdb on a loopback port, and a client connected to them.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, forTest, sealedEnv, type TestClient } from "@faultline-mcp/testkit";
import { expect } from "vitest";
import { pdbServer } from "../src/index.ts";
import { pythonFolder } from "../src/python-folder.ts";
import { project } from "./workspace.ts";

export const PATIENTLY = { timeout: 20_000 };

/** A stock pdb on a socket file. Its options imitate other remote pdbs. */
const STOCK = `import pdb, socket, sys

def attach(crlf=False, streams=False, statements=True, wait=None, hangs_up=None):
    server = socket.socket()
    server.bind(("127.0.0.1", 0))
    server.listen(1)
    sys.stderr.write("listening on 127.0.0.1:%d\\n" % server.getsockname()[1])
    sys.stderr.flush()
    client = server.accept()[0]
    file = client.makefile("rw", newline="\\r\\n" if crlf else None)
    server.close()
    debugger = pdb.Pdb(stdin=LfLines(file) if crlf else file, stdout=file, readrc=False)
    if streams:
        sys.stdout = file
    if not statements:
        debugger.default = lambda line: debugger.error("statements are off")
    if hangs_up:
        def do_continue(argument):
            debugger.stdin, debugger.stdout = sys.stdin, sys.stdout
            if hangs_up == "for good":
                client.shutdown(socket.SHUT_RDWR)
            file.close()
            client.close()
            debugger.set_continue()
            return True
        debugger.do_continue = debugger.do_c = do_continue
        debugger.client = None if hangs_up == "unseen" else client
    if wait:
        wait()
    debugger.set_trace(sys._getframe(1))

class LfLines:
    def __init__(self, file):
        self.readline = lambda: file.buffer.readline().decode()
`;

/** `main` is on line 6, its loop's body on 10 and 11, and `add`'s body on 4. */
export function program(attach: string): string {
  return `import sys, time, stock

def add(total, step):
    return total + step

def main():
    total = 0
    ${attach}
    for step in range(5):
        total = add(total, step)
        last = step
    print("total", total, flush=True)

main()
`;
}

export class Debuggee {
  stdout = "";
  stderr = "";
  readonly root: string;
  readonly exitCode: Promise<number | null>;
  readonly child: ChildProcessWithoutNullStreams;

  constructor(python: string, args: string[], files: Record<string, string>, env = {}) {
    this.root = project({ "stock.py": STOCK, ...files });
    const settings = { PYTHONPATH: pythonFolder(), REMOTE_PDB_PORT: "0", PYTHON_COLORS: "0" };
    this.child = spawn(python, args, { cwd: this.root, env: sealedEnv({ ...settings, ...env }) });
    for (const name of ["stdout", "stderr"] as const) {
      this.child[name].on("data", (chunk) => {
        this[name] += chunk;
      });
    }
    this.exitCode = once(this.child, "close").then(([code]) => code);
    forTest({ close: () => this.child.kill("SIGKILL") });
  }

  async port(): Promise<number> {
    const address = /on 127\.0\.0\.1:(\d+)/;
    await expect.poll(() => this.stderr, PATIENTLY).toMatch(address);
    return Number(address.exec(this.stderr)?.[1]);
  }

  async expectToFinish(printed: string): Promise<void> {
    expect({ code: await this.exitCode, stdout: this.stdout, stderr: this.stderr }).toEqual({
      code: 0,
      stdout: expect.stringContaining(printed),
      stderr: expect.not.stringContaining("Traceback"),
    });
  }
}

export interface Attached {
  client: TestClient;
  // biome-ignore lint/suspicious/noExplicitAny: tests read any part of a result
  call(tool: string, args?: Record<string, unknown>): Promise<any>;
  send(command: string, wait_seconds?: number): ReturnType<Attached["call"]>;
  first: Awaited<ReturnType<Attached["call"]>>;
}

export async function jsonClient(): Promise<TestClient> {
  return forTest(await connect(pdbServer, { args: ["--output", "json"] }));
}

export async function attach(debuggee: Debuggee, args = {}): Promise<Attached> {
  const client = await jsonClient();
  const call: Attached["call"] = (tool, more) => client.json(tool, more);
  const port = await debuggee.port();
  const first = await call("connect_remote_debug", { host: "127.0.0.1", port, ...args });
  const send: Attached["send"] = (command, wait_seconds) =>
    call("send_pdb_command", { command, wait_seconds });
  return { client, call, send, first };
}

export function localsOf(report: Attached["first"]): Record<string, string> {
  const locals: { name: string; value: string }[] = report.stop.locals;
  return Object.fromEntries(locals.map(({ name, value }) => [name, value]));
}
