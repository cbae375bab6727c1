import { type Call, FaultlineError } from "@faultline-mcp/core";
import { untilAborted } from "@faultline-mcp/core/internal";
import type { RunOptions } from "../debugger.ts";
import type { Program } from "../project/program.ts";
import { listenForEngines } from "./listener.ts";
import { LocalDebugger } from "./local-debugger.ts";
import { engineFailure, ProgramProcess } from "./program-process.ts";
import { CHANNEL_VARIABLE } from "./protocol.ts";

/** Starts a program under the engine. If that fails, nothing is left running. */
export async function launch(
  call: Call,
  program: Program,
  options: RunOptions,
): Promise<LocalDebugger> {
  const listener = await listenForEngines();
  let child: ProgramProcess | undefined;
  try {
    const env = { ...program.env, [CHANNEL_VARIABLE]: listener.address };
    child = await ProgramProcess.start({ ...program, env });
    const local = new LocalDebugger(child, listener, program.interpreter.origin, options, {
      mode: program.kind,
      target: program.target ?? "",
      args: program.args,
      follow_children: program.followsChildren,
      ignore_breakpoint_calls: program.env.PYTHONBREAKPOINT === "0",
      dump_file: child.dumpFile,
    });
    await waitForLaunch(call, program, child, local);
    return local;
  } catch (error) {
    listener.close();
    await child?.end();
    throw error;
  }
}

async function waitForLaunch(
  call: Call,
  program: Program,
  child: ProgramProcess,
  local: LocalDebugger,
): Promise<void> {
  const first = Promise.race([local.launched, child.exited]);
  const exit = await untilAborted(first, call.signal).catch((error: unknown) => {
    if (!call.signal.aborted) throw error;
    const problem = `${program.interpreter.path} did not start the debugger in time.`;
    throw new FaultlineError("timeout", `${problem} Check that it is Python, or raise --timeout.`);
  });
  if (exit && !local.hasConnected) throw engineFailure(program, exit, child.output.take().text);
  await local.launched;
}
