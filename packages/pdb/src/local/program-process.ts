import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import { messageOf, parseJson, untilAborted } from "@faultline-mcp/core/internal";
import type * as z from "zod";
import type { ProgramState } from "../model.ts";
import type { Program } from "../project/program.ts";
import { pythonFolder } from "../python-folder.ts";
import { OutputBuffer } from "./output.ts";
import { HAS_PROCESS_GROUPS, killGroupIfWeDie, killTree, sendSignal } from "./process-tree.ts";
import { ENGINE_SCRIPT } from "./protocol.ts";

/** A daemon that the program started may hold its pipes open for ever. */
const LAST_OUTPUT_MS = 500;

type Exit = Extract<ProgramState, { status: "exited" }>;

export type Runtime = Pick<Program, "interpreter" | "cwd" | "env">;

/** The engine's process, in a group of its own, with its output. */
export class ProgramProcess {
  readonly output = new OutputBuffer();
  /** A scratch file that is removed when the process ends. */
  readonly dumpFile = join(tmpdir(), `faultline-pdb-${randomUUID()}.txt`);
  /** Settles once its children have been killed and its output has been read. */
  readonly exited: Promise<Exit>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #pid: number;

  static async start(
    { interpreter, cwd, env }: Runtime,
    args: string[] = [],
  ): Promise<ProgramProcess> {
    try {
      const child = spawn(interpreter.path, ["-u", join(pythonFolder(), ENGINE_SCRIPT), ...args], {
        cwd,
        env: { PYTHONIOENCODING: "utf-8:backslashreplace", ...env },
        detached: HAS_PROCESS_GROUPS,
        windowsHide: true,
      });
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      return new ProgramProcess(child, child.pid);
    } catch (error) {
      const reason = messageOf(error);
      throw new FaultlineError("invalid_input", `Could not run ${interpreter.path}: ${reason}`);
    }
  }

  private constructor(child: ChildProcessWithoutNullStreams, pid: number) {
    this.#child = child;
    this.#pid = pid;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => this.output.add(text));
    }
    // A program is free to close its stdin.
    child.stdin.on("error", () => undefined);
    this.exited = this.#cleanUpAtExit();
  }

  get stdin(): Writable {
    return this.#child.stdin;
  }

  async end(): Promise<void> {
    // The id of a process that has ended may belong to another by now.
    if (this.#child.exitCode === null && this.#child.signalCode === null) await killTree(this.#pid);
    await this.exited;
  }

  async #cleanUpAtExit(): Promise<Exit> {
    const child = this.#child;
    const cancelWatchdog = killGroupIfWeDie(this.#pid, this.dumpFile);
    const closed = new Promise((resolve) => child.once("close", resolve));
    await new Promise((resolve) => child.once("exit", resolve));
    if (HAS_PROCESS_GROUPS) sendSignal(-this.#pid, "SIGKILL");
    cancelWatchdog();
    rmSync(this.dumpFile, { force: true });
    await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    const { exitCode, signalCode } = child;
    return { status: "exited", exit_code: exitCode, ...(signalCode && { signal: signalCode }) };
  }
}

/** Runs the engine for one answer, which it prints as a line of JSON. */
export async function runErrand<Result>(
  call: Call,
  runtime: Runtime,
  args: string[],
  schema: z.ZodType<Result>,
  input = "",
): Promise<Result> {
  const engine = await ProgramProcess.start(runtime, args);
  engine.stdin.end(input);
  const exit = await untilAborted(engine.exited, call.signal).finally(() => engine.end());
  const { text } = engine.output.take();
  // Warnings share the output.
  const [answer] = text.split("\n").flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);
  if (answer) return answer;
  throw engineFailure(runtime, exit, text);
}

/** For a process that ended before the engine answered. */
export function engineFailure(
  { interpreter }: Runtime,
  exit: Exit,
  output: string,
): FaultlineError {
  return new FaultlineError(
    "not_configured",
    `${interpreter.path} ended with ${exit.signal ?? `code ${exit.exit_code}`} before the debugger started. ` +
      `It must be Python 3.9 or later.${output.trim() ? ` It printed:\n${output.trim()}` : ""}`,
  );
}
