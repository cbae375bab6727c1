import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { messageOf } from "@faultline-mcp/core/internal";
import type { RunOptions } from "../debugger.ts";
import type { Ending } from "../model.ts";
import { pythonFolder } from "../python-folder.ts";
import { checkBreakpoints } from "./check-breakpoints.ts";
import { listenForEngines } from "./listener.ts";
import { type Debuggee, LocalDebugger } from "./local-debugger.ts";
import { OutputBuffer } from "./output.ts";
import { type Runtime, runErrand } from "./program-process.ts";
import { injectionResult } from "./protocol.ts";
import { isRunning, USE_RPDB } from "./running-process.ts";

const POLL_MS = 200;

/** Has a running Python load the engine, which it does when it next runs Python code. */
export async function attach(
  call: Call,
  pid: number,
  runtime: Runtime,
  options: RunOptions,
): Promise<LocalDebugger> {
  if (options.breakpoints.length > 0) await checkBreakpoints(call, runtime, options.breakpoints);
  const listener = await listenForEngines();
  const debuggee = new AttachedProcess(pid, listener.address);
  const local = new LocalDebugger(debuggee, listener, "attached", options);
  local.launched.catch((error: unknown) => debuggee.end(messageOf(error)));
  try {
    const args = ["attach", String(pid), debuggee.script];
    const { version, too_old, error } = await runErrand(call, runtime, args, injectionResult);
    if (too_old) {
      const problem = `Process ${pid} runs Python ${version}, and attaching needs 3.14 or later.`;
      throw new FaultlineError("invalid_input", `${problem} ${USE_RPDB}`);
    }
    if (error) throw refusal(pid, error);
    return local;
  } catch (error) {
    debuggee.removeScript();
    await local.end();
    throw error;
  }
}

function refusal(pid: number, error: string): FaultlineError {
  const isDenied = error.startsWith("PermissionError");
  const rights = isDenied ? " It takes the right to ptrace on Linux, and root on macOS." : "";
  return new FaultlineError(
    isDenied ? "denied" : "invalid_input",
    `Could not attach to process ${pid}: ${error.replace(/\.?$/, ".")}${rights} ${USE_RPDB}`,
  );
}

/** A process that goes on running when its session ends. */
class AttachedProcess implements Debuggee {
  readonly output = new OutputBuffer();
  readonly exited: Promise<Ending>;
  /** Only its owner can read the folder, since the script holds the token. */
  readonly #folder = mkdtempSync(join(tmpdir(), "faultline-pdb-"));
  readonly script = join(this.#folder, "attach.py");
  readonly #poll: NodeJS.Timeout;
  #finish = (_ending: Ending): void => undefined;

  constructor(pid: number, address: string) {
    writeFileSync(this.script, this.#removeSelf() + loadEngine(address));
    this.exited = new Promise((resolve) => {
      this.#finish = resolve;
    });
    const check = (): void => {
      if (isRunning(pid)) return;
      this.removeScript();
      void this.end(`process ${pid} has ended.`);
    };
    this.#poll = setInterval(check, POLL_MS).unref();
  }

  removeScript(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async end(reason = "the debugger has left the process."): Promise<void> {
    clearInterval(this.#poll);
    try {
      // A blocked process has yet to run it, and would print an error if it were gone.
      writeFileSync(this.script, this.#removeSelf());
    } catch {
      // It has run, and removed its folder.
    }
    this.#finish({ status: "disconnected", reason });
  }

  #removeSelf(): string {
    return `import os\nos.remove(${JSON.stringify(this.script)})\nos.rmdir(${JSON.stringify(this.#folder)})\n`;
  }
}

function loadEngine(address: string): string {
  return `import sys
sys.path.insert(0, ${JSON.stringify(pythonFolder())})
try:
    from faultline_pdb.engine.attached import attach
finally:
    del sys.path[0]
attach(${JSON.stringify(address)})
`;
}
