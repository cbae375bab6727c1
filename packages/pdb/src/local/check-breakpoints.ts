import { type Call, FaultlineError } from "@faultline-mcp/core";
import type { Breakpoint } from "../model.ts";
import { projectRootOf } from "../project/files.ts";
import { findInterpreter, type Interpreter } from "../project/interpreter.ts";
import { folderOf } from "../project/program.ts";
import type { ProgramVariables } from "../project/variables.ts";
import { type Runtime, runErrand } from "./program-process.ts";
import { checkResult } from "./protocol.ts";

/** Throws for a breakpoint that a start would refuse. None of the program runs. */
export async function checkBreakpoints(
  call: Call,
  runtime: Runtime,
  breakpoints: readonly Breakpoint[],
): Promise<void> {
  const table = JSON.stringify(breakpoints);
  const { error } = await runErrand(call, runtime, ["check"], checkResult, table);
  if (error) throw new FaultlineError("invalid_input", error);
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
