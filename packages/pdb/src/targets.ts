import { isAbsolute } from "node:path";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import type { Debugger, RunOptions } from "./debugger.ts";
import { attach } from "./local/attach.ts";
import { checkBreakpoints } from "./local/check-breakpoints.ts";
import { launch } from "./local/launch.ts";
import type { Runtime } from "./local/program-process.ts";
import type { Breakpoint } from "./model.ts";
import { absolutePath, locate, projectRootOf, requirePath } from "./project/files.ts";
import { describeProgram, type Program, splitArguments } from "./project/program.ts";
import { connectRemote, type RemoteOptions } from "./remote/remote-debugger.ts";

/** What a debug session debugs. It outlives each run or connection. */
export interface Target {
  name: string;
  /** Absent for one that somebody else started, which is left running. */
  program?: Program;
  /** Results show paths relative to this. */
  cwd: string | undefined;
  /** The file meant by a line number alone, before there is a stop. */
  mainFile: string | undefined;
  resolveFile(path: string): string;
  open(call: Call, options: RunOptions): Promise<Debugger>;
  /** The same program with other arguments. */
  withArguments(args: string): Target;
  /** Checks breakpoints while nothing is open. */
  check(call: Call, breakpoints: readonly Breakpoint[]): Promise<void>;
}

export function ownFolders(): string[] {
  return [process.cwd(), projectRootOf(process.cwd())];
}

export function localTarget(program: Program): Target {
  const { cwd, root, path } = program;
  const beside = path ? [absolutePath("..", path)] : [];
  return {
    name: describeProgram(program),
    program,
    cwd,
    mainFile: path,
    resolveFile: (file) => requirePath(file, [cwd, root, ...beside, ...ownFolders()]),
    open: (call, options) => launch(call, program, options),
    withArguments: (args) => localTarget({ ...program, args: splitArguments(args) }),
    check: (call, breakpoints) => checkBreakpoints(call, program, breakpoints),
  };
}

export function attachedTarget(pid: number, runtime: Runtime): Target {
  const { cwd } = runtime;
  return {
    name: `process ${pid}`,
    cwd,
    mainFile: undefined,
    resolveFile: (file) => requirePath(file, [cwd, projectRootOf(cwd), ...ownFolders()]),
    open: (call, options) => attach(call, pid, runtime, options),
    withArguments: refuseArguments,
    check: (call, breakpoints) => checkBreakpoints(call, runtime, breakpoints),
  };
}

export function remoteTarget(options: Omit<RemoteOptions, "breakpoints">): Target {
  const folders = [...(options.pathMap ?? []).map(({ local }) => local), ...ownFolders()];
  return {
    name: `${options.host}:${options.port}`,
    cwd: undefined,
    mainFile: undefined,
    // A file may exist only on the other side.
    resolveFile: (file) => (isAbsolute(file) ? file : (locate(file, folders) ?? file)),
    async open(call, { breakpoints }): Promise<Debugger> {
      refuseLocalKinds(breakpoints);
      return connectRemote(call, { ...options, breakpoints });
    },
    withArguments: refuseArguments,
    check: async (_call, breakpoints) => refuseLocalKinds(breakpoints),
  };
}

function refuseArguments(): never {
  throw new FaultlineError("invalid_input", "A remote program's arguments cannot be changed.");
}

export function refuseLocalKinds(breakpoints: readonly Breakpoint[]): void {
  if (!breakpoints.some(({ watch, exception }) => watch ?? exception)) return;
  throw new FaultlineError(
    "invalid_input",
    "A remote pdb cannot watch an expression. Use start_debug or attach_debug for that, or a breakpoint with a condition.",
  );
}
