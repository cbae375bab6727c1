import { type Call, FaultlineError } from "@faultline-mcp/core";
import { untilAborted } from "@faultline-mcp/core/internal";
import type { Breakpoint } from "../model.ts";
import type { Program } from "../project/program.ts";
import { type Greeting, listenForEngine } from "./listener.ts";
import { LocalDebugger } from "./local-debugger.ts";
import { engineFailure, ProgramProcess } from "./program-process.ts";
import { CHANNEL_VARIABLE } from "./protocol.ts";

export interface LaunchOptions {
  stopOnEntry: boolean;
  breakpoints: readonly Breakpoint[];
}

/** Starts a program under the engine. If that fails, nothing is left running. */
export async function launch(
  call: Call,
  program: Program,
  { stopOnEntry, breakpoints }: LaunchOptions,
): Promise<LocalDebugger> {
  const listener = await listenForEngine();
  let child: ProgramProcess | undefined;
  try {
    const env = { ...program.env, [CHANNEL_VARIABLE]: listener.address };
    child = await ProgramProcess.start({ ...program, env });
    const greeting = await greetingOf(call, program, child, listener.greeted);
    const local = new LocalDebugger(child, greeting, program.interpreter.origin);
    await local.launch(call, {
      mode: program.kind,
      target: program.target ?? "",
      args: program.args,
      stop_on_entry: stopOnEntry,
      breakpoints,
      dump_file: child.dumpFile,
    });
    return local;
  } catch (error) {
    await child?.kill();
    throw error;
  } finally {
    listener.close();
  }
}

async function greetingOf(
  call: Call,
  program: Program,
  child: ProgramProcess,
  greeted: Promise<Greeting>,
): Promise<Greeting> {
  const first = await untilAborted(Promise.race([greeted, child.exited]), call.signal).catch(() => {
    const problem = `${program.interpreter.path} did not start the debugger in time.`;
    throw new FaultlineError("timeout", `${problem} Check that it is Python, or raise --timeout.`);
  });
  if ("hello" in first) return first;
  throw engineFailure(program, first, child.output.take().text);
}
