import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { isFolder } from "@faultline-mcp/core/internal";
import { shortPath } from "../render/paths.ts";
import { absolutePath, projectRootOf, requirePath } from "./files.ts";
import { findInterpreter, type Interpreter } from "./interpreter.ts";
import { kindOfSource } from "./source-kind.ts";
import type { ProgramVariables } from "./variables.ts";

export interface ProgramRequest {
  file_path?: string | undefined;
  module?: string | undefined;
  use_pytest: boolean;
  args: string;
  follow_children?: boolean;
  cwd?: string | undefined;
  python?: string | undefined;
}

/** Everything that it takes to run a program, and to run it again. */
export interface Program extends ProgramVariables {
  /** `tests` is a file of tests for which no runner was named. */
  kind: "script" | "module" | "pytest" | "tests";
  /** A path, a module's name, or a test id. Without one, pytest collects by itself. */
  target: string | undefined;
  /** The target's file or folder. */
  path: string | undefined;
  args: string[];
  cwd: string;
  root: string;
  followsChildren: boolean;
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
    kind: kind === "script" && path ? kindOfSource(path) : kind,
    target: path ? [path, ...testId].join("::") : kind === "module" ? request.module : undefined,
    path,
    args,
    cwd: givenCwd || (path ? root : base),
    root,
    followsChildren: request.follow_children ?? true,
    env: { ...env, ...interpreter.activation },
    withheld,
    interpreter,
  };
}

export function describeProgram({ kind, target = "", cwd }: Program): string {
  if (kind === "module") return `-m ${target}`;
  const runner = { script: "", pytest: "pytest", tests: "the tests in" }[kind];
  return `${runner} ${shortPath(target, cwd)}`.trim();
}

/** Tests run to their first failure, where any other program stops at its first line. */
export function runsTests({ kind, target = "", args }: Program): boolean {
  const isDjango = basename(target) === "manage.py" || target === "django";
  return (
    kind === "pytest" ||
    kind === "tests" ||
    target === "unittest" ||
    (isDjango && args[0] === "test")
  );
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

const POSIX_PIECE =
  /(?<gap>\s+)|'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\]+)/sy;
// A backslash separates folders there.
const WINDOWS_PIECE = /(?<gap>\s+)|'(?<single>[^']*)'|"(?<double>[^"]*)"|(?<plain>[^\s'"]+)/y;

/** Splits at spaces, with a shell's quoting. Nothing is expanded: `$`, `*` and `;` stay text. */
export function splitArguments(text: string, platform: string = process.platform): string[] {
  const isWindows = platform === "win32";
  const pieces = new RegExp(isWindows ? WINDOWS_PIECE : POSIX_PIECE);
  const words: string[] = [];
  let startsWord = true;
  while (pieces.lastIndex < text.length) {
    const position = pieces.lastIndex;
    const groups = pieces.exec(text)?.groups;
    if (!groups) throw unfinished(text.slice(position));
    const { gap, single, double, escaped, plain } = groups;
    if (gap === undefined) {
      const quoted = isWindows ? double : double?.replace(/\\(["\\$`])/g, "$1");
      words.push((startsWord ? "" : words.pop()) + (single ?? quoted ?? escaped ?? plain ?? ""));
    }
    startsWord = gap !== undefined;
  }
  return words;
}

function unfinished(rest: string): FaultlineError {
  const problem = rest === "\\" ? "ends in a lone backslash" : "has a quote that is never closed";
  return new FaultlineError("invalid_input", `args ${problem}: ${abbreviate(rest, 60)}`);
}
