import { type Call, FaultlineError } from "@faultline-mcp/core";
import { parseJson, untilAborted } from "@faultline-mcp/core/internal";
import type { Breakpoint } from "../model.ts";
import { projectRootOf } from "../project/files.ts";
import { findInterpreter, type Interpreter } from "../project/interpreter.ts";
import { folderOf } from "../project/program.ts";
import type { ProgramVariables } from "../project/variables.ts";
import type { Runtime } from "./program-process.ts";
import { engineFailure, ProgramProcess } from "./program-process.ts";
import { checkResult } from "./protocol.ts";

/** Throws for a breakpoint that a start would refuse. None of the program runs. */
export async function checkBreakpoints(
  call: Call,
  runtime: Runtime,
  breakpoints: readonly Breakpoint[],
): Promise<void> {
  const engine = await ProgramProcess.start(runtime, ["check"]);
  engine.write(JSON.stringify(breakpoints));
  engine.closeInput();
  const exit = await untilAborted(engine.exited, call.signal).finally(() => engine.kill());
  const { text } = engine.output.take();
  // Warnings share the output.
  const verdict = text
    .split("\n")
    .flatMap((line) => checkResult.safeParse(parseJson(line)).data ?? [])[0];
  if (!verdict) throw engineFailure(runtime, exit, text);
  if (verdict.error) throw new FaultlineError("invalid_input", verdict.error);
}

/** What the server's configuration says of the interpreter and its surroundings. */
export interface PythonSetup {
  /** The interpreter of `--python`. */
  chosen: string | undefined;
  variables(requested?: readonly string[]): ProgramVariables;
}

/** The same before any program is named, with the interpreter of the breakpoints' project. */
export async function checkInProject(
  call: Call,
  { chosen, variables }: PythonSetup,
  breakpoints: readonly Breakpoint[],
): Promise<Interpreter> {
  const root = projectRootOf(folderOf(breakpoints[0]?.file ?? process.cwd()));
  const { env } = variables();
  const interpreter = await findInterpreter({ root, env, chosen }, call.signal);
  await checkBreakpoints(call, { interpreter, cwd: root, env }, breakpoints);
  return interpreter;
}
