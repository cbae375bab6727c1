import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { nearNames } from "@faultline-mcp/core/internal";
import { readIfPresent } from "../project/files.ts";

const MAX_FOLDERS = 2000;
const NOT_THE_PROJECTS = /^(?:\.|node_modules$|site-packages$|__pycache__$)/;
const DEFINITION = /\bdef ([\p{L}\p{N}_]{1,200})/gu;

/**
 * The names nearest to a function's, if no file under `root` defines it. Undefined if one does, or
 * if there are too many folders to tell.
 */
export async function namesNear(
  qualified: string,
  root: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const wanted = qualified.split(".").at(-1) ?? qualified;
  const names = new Set<string>();
  const folders = [root];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS || signal.aborted) return undefined;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NOT_THE_PROJECTS.test(entry.name)) folders.push(path);
      if (!entry.isFile() || !entry.name.endsWith(".py")) continue;
      for (const [, name = ""] of readIfPresent(path).matchAll(DEFINITION)) names.add(name);
    }
    if (names.has(wanted)) return undefined;
  }
  return nearNames(wanted, names);
}
