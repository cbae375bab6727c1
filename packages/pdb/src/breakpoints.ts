import { abbreviate, FaultlineError } from "@faultline-mcp/core";
import { isFolder } from "@faultline-mcp/core/internal";
import type { Breakpoint } from "./model.ts";

export type NewBreakpoint = Omit<Breakpoint, "id" | "hits">;

/** How the files that a caller names are found. */
export interface SourceFiles {
  /** The file meant by a line number alone. */
  current: string | undefined;
  resolve(path: string): string;
}

const LOCATION = /^(?:(?<file>.+):)?(?:(?<line>[1-9]\d{0,8})|(?<name>[\p{L}_][\p{L}\p{N}_.]*))$/u;
/** File names and conditions may hold commas too, so a location in a .py file is tried first. */
const WITH_CONDITION = /^(.+?\.py:[\p{L}\p{N}_.]+ *|[^,]*)(?:,(.*))?$/su;

/** Reads what pdb's `b` takes: `[FILE:]LINE` or `[FILE:]FUNCTION`, then `, CONDITION`. */
export function parseBreakpoint(text: string, files: SourceFiles): NewBreakpoint {
  const [, location = "", rest = ""] = WITH_CONDITION.exec(text.trim()) ?? [];
  const { file, line, name } = LOCATION.exec(location.trim())?.groups ?? {};
  if (!line && (!name || name.endsWith(".py"))) {
    throw new FaultlineError(
      "invalid_input",
      `A breakpoint is FILE:LINE, LINE or FUNCTION, with ", CONDITION" if wanted (got ${abbreviate(text, 120)}).`,
    );
  }
  const condition = rest.trim() || undefined;
  return {
    ...resolveLocation({ file, line: line ? Number(line) : undefined, function: name }, files),
    condition,
  };
}

/** Those that a session starts with. Exceptions come last, so the others keep the first ids. */
export function requestedBreakpoints(
  request: { breakpoints: readonly string[]; break_on: readonly string[] },
  files: SourceFiles,
): NewBreakpoint[] {
  return [
    ...request.breakpoints.map((text) => parseBreakpoint(text, files)),
    ...request.break_on.map((exception) => ({ exception })),
  ];
}

/** Checks that a location is a line or a function, and makes its file absolute. */
export function resolveLocation(location: NewBreakpoint, files: SourceFiles): NewBreakpoint {
  if ((location.line === undefined) === (location.function === undefined)) {
    throw new FaultlineError("invalid_input", "Give either line_number or function.");
  }
  const given = location.file && files.resolve(location.file);
  if (location.function) return { file: given, function: location.function };
  const file = given ?? files.current;
  if (file && !isFolder(file)) return { file, line: location.line };
  throw new FaultlineError("invalid_input", `Say which file line ${location.line} is in.`);
}

/** A watch needs no location, and one that is given says whose names it uses. */
export function resolveWatch(
  watch: string,
  scope: NewBreakpoint,
  files: SourceFiles,
): NewBreakpoint {
  if (scope.line || scope.function) return { ...resolveLocation(scope, files), watch };
  return { file: scope.file && files.resolve(scope.file), watch };
}

export function isSameLocation(a: NewBreakpoint, b: NewBreakpoint): boolean {
  const parts = ["file", "line", "function", "exception", "watch"] as const;
  return parts.every((part) => a[part] === b[part]);
}

/** One at the same location is replaced, but a log message and a stop can share a line. */
export function isReplacedBy(old: NewBreakpoint, added: NewBreakpoint): boolean {
  return isSameLocation(old, added) && !old.log_message === !added.log_message;
}

export function withBreakpoints(
  existing: readonly Breakpoint[],
  additions: readonly NewBreakpoint[],
): Breakpoint[] {
  const all = [...existing];
  for (const added of additions) {
    const old = all.find((each) => isReplacedBy(each, added));
    const id = old?.id ?? Math.max(0, ...all.map((each) => each.id)) + 1;
    all[old ? all.indexOf(old) : all.length] = { ...added, id, hits: old?.hits ?? 0 };
  }
  return all;
}

export function withoutHits(breakpoints: readonly Breakpoint[]): Breakpoint[] {
  return breakpoints.map((each) => ({ ...each, hits: 0 }));
}
