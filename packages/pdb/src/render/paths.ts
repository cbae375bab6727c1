import { sep } from "node:path";

const LIBRARY_PREFIX = /^.*[\\/](?:(?:site|dist)-packages|lib[\\/]python\d\.\d+t?)[\\/]/;

/** Relative to a folder where it lies inside it. */
export function shortPath(path: string, folder: string | undefined): string {
  return folder && path.startsWith(folder + sep) ? path.slice(folder.length + 1) : path;
}

export interface SourceLocation {
  file: string;
  line?: number | undefined;
  library?: boolean | undefined;
}

/** A library's file goes by its place within the library. */
export function formatLocation(
  { file, line, library }: SourceLocation,
  cwd: string | undefined,
): string {
  const path = shortPath(library ? file.replace(LIBRARY_PREFIX, "…/") : file, cwd);
  return line ? `${path}:${line}` : path;
}
