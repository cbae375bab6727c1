import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { isFolder } from "@faultline-mcp/core/internal";
import { shortPath } from "../render/paths.ts";
import { absolutePath, projectRootOf, requirePath } from "./files.ts";
import { findInterpreter, type Interpreter } from "./interpreter.ts";
import { splitArguments } from "./split-arguments.ts";
import type { ProgramVariables } from "./variables.ts";

export interface ProgramRequest {
  file_path?: string | undefined;
  module?: string | undefined;
  use_pytest: boolean;
  args: string;
  cwd?: string | undefined;
  python?: string | undefined;
}

/** Everything that it takes to run a program, and to run it again. */
export interface Program extends ProgramVariables {
  kind: "script" | "module" | "pytest";
  /** A path, a module's name, or a test id. Without one, pytest collects by itself. */
  target: string | undefined;
  /** The target's file or folder. */
  path: string | undefined;
  args: string[];
  cwd: string;
  root: string;
  interpreter: Interpreter;
}

export async function resolveProgram(
  request: ProgramRequest,
  { env, withheld }: ProgramVariables,
  signal: AbortSignal,
): Promise<Program> {
  const kind = kindOf(request);
  const args = splitArguments(request.args);
  const givenCwd = request.cwd && workingFolder(request.cwd);
  const base = givenCwd || process.cwd();
  const [file, ...testId] = request.file_path?.split("::") ?? [];
  const path = file ? requirePath(file, [base, projectRootOf(base)]) : undefined;
  const root = projectRootOf(path ? folderOf(path) : base);
  const interpreter = await findInterpreter({ root, env, chosen: request.python }, signal);
  return {
    kind,
    target: path ? [path, ...testId].join("::") : kind === "module" ? request.module : undefined,
    path,
    args,
    cwd: givenCwd || (path ? root : base),
    root,
    env: { ...env, ...interpreter.activation },
    withheld,
    interpreter,
  };
}

export function describeProgram({ kind, target = "", cwd }: Program): string {
  if (kind === "module") return `-m ${target}`;
  return `${kind === "pytest" ? "pytest " : ""}${shortPath(target, cwd)}`.trim();
}

export function folderOf(path: string): string {
  return isFolder(path) ? path : dirname(path);
}

function kindOf({ file_path, module, use_pytest }: ProgramRequest): Program["kind"] {
  if (module === "pytest") return "pytest";
  if (module && (file_path || use_pytest))
    throw invalid("Give module alone, without file_path or use_pytest.");
  if (module && !/^[\p{L}\p{N}_]+(\.[\p{L}\p{N}_]+)*$/u.test(module)) {
    throw invalid(`module must be a name such as app.main (got ${abbreviate(module, 80)}).`);
  }
  if (module) return "module";
  if (use_pytest || file_path?.includes("::")) return "pytest";
  if (file_path) return "script";
  throw invalid("Give file_path, module or use_pytest, to say what to run.");
}

function workingFolder(cwd: string): string {
  const folder = absolutePath(cwd);
  if (isFolder(folder)) return realpathSync(folder);
  throw new FaultlineError("not_found", `cwd is not a folder: ${abbreviate(folder, 300)}`);
}

function invalid(message: string): FaultlineError {
  return new FaultlineError("invalid_input", message);
}
