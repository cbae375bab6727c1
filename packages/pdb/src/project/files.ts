import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { expandHome } from "@faultline-mcp/core/internal";

const ROOT_MARKERS = [
  "pyproject.toml",
  ".git",
  "setup.py",
  "requirements.txt",
  "Pipfile",
  "poetry.lock",
  "environment.yml",
  "environment.yaml",
];

const SOURCE_FOLDERS = ["", "src", "tests", "lib"];

/** A folder and those above it, the nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** The nearest folder that looks like a project's top, or else the folder itself. */
export function projectRootOf(folder: string): string {
  const isRoot = (each: string): boolean =>
    ROOT_MARKERS.some((marker) => existsSync(join(each, marker)));
  return ancestorsOf(folder).find(isRoot) ?? folder;
}

export function absolutePath(path: string, base: string = process.cwd()): string {
  return resolve(base, expandHome(path));
}

/** Looks under each base, and under its usual source folders. */
export function locate(path: string, bases: readonly string[]): string | undefined {
  const found = SOURCE_FOLDERS.flatMap((folder) =>
    bases.map((base) => absolutePath(path, join(base, folder))),
  ).find(existsSync);
  return found && realpathSync(found);
}

export function requirePath(path: string, bases: readonly string[]): string {
  const found = locate(path, bases);
  if (found) return found;
  const isAbsolute = absolutePath(path, "/a") === absolutePath(path, "/b");
  const where = isAbsolute
    ? ""
    : ` in ${[...new Set(bases)].join(" or ")}, or under src, tests or lib there. Give an absolute path`;
  throw new FaultlineError("not_found", `There is no file ${abbreviate(path, 300)}${where}.`);
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The text of a file that may be absent or unreadable. */
export function readIfPresent(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** One line of a file that may be absent, without its indentation. */
export function readSourceLine(file: string, line: number): string | undefined {
  const text = readIfPresent(file);
  return text ? text.split("\n")[line - 1]?.trim() : undefined;
}
