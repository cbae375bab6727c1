import { isAbsolute } from "node:path";
import { type Call, FaultlineError } from "@faultline-mcp/core";
import type { Debugger } from "./debugger.ts";
import { checkBreakpoints } from "./local/check-breakpoints.ts";
import { launch } from "./local/launch.ts";
import type { Breakpoint } from "./model.ts";
import { absolutePath, locate, projectRootOf, requirePath } from "./project/files.ts";
import { describeProgram, type Program, splitArguments } from "./project/program.ts";
import { connectRemote, type RemoteOptions } from "./remote/remote-debugger.ts";

/** What a debug session debugs. It outlives each run or connection. */
export interface Target {
  name: string;
  isRemote: boolean;
  /** Results show paths relative to this. */
  cwd: string | undefined;
  /** The file meant by a line number alone, before there is a stop. */
  mainFile: string | undefined;
  resolveFile(path: string): string;
  open(call: Call, breakpoints: readonly Breakpoint[], stopOnEntry: boolean): Promise<Debugger>;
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
    isRemote: false,
    cwd,
    mainFile: path,
    resolveFile: (file) => requirePath(file, [cwd, root, ...beside, ...ownFolders()]),
    open: (call, breakpoints, stopOnEntry) => launch(call, program, { breakpoints, stopOnEntry }),
    withArguments: (args) => localTarget({ ...program, args: splitArguments(args) }),
    check: (call, breakpoints) => checkBreakpoints(call, program, breakpoints),
  };
}

export function remoteTarget(options: Omit<RemoteOptions, "breakpoints">): Target {
  const folders = [...(options.pathMap ?? []).map(({ local }) => local), ...ownFolders()];
  return {
    name: `${options.host}:${options.port}`,
    isRemote: true,
    cwd: undefined,
    mainFile: undefined,
    // A file may exist only on the other side.
    resolveFile: (file) => (isAbsolute(file) ? file : (locate(file, folders) ?? file)),
    open: (call, breakpoints) => connectRemote(call, { ...options, breakpoints }),
    withArguments(): never {
      throw new FaultlineError("invalid_input", "A remote program's arguments cannot be changed.");
    },
    check: async () => undefined,
  };
}
