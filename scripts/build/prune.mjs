import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, normalize } from "node:path";

const RELATIVE_PATH = /"(\.\.?\/[^"\n]+\.[jt]s)"/g;

/**
 * Deletes the files that no entry imports, however indirectly, and returns the rest. esbuild writes
 * a chunk for each `import()`, even one in code that it drops, and tsc declares private modules too.
 */
export function keepReachable(files, entries) {
  const unreached = new Map(files.map((file) => [normalize(file), file]));
  const reached = [];
  const visit = (path) => {
    if (!unreached.has(path)) return;
    reached.push(unreached.get(path));
    unreached.delete(path);
    for (const [, target] of readFileSync(path, "utf8").matchAll(RELATIVE_PATH)) {
      visit(join(dirname(path), target.replace(/\.ts$/, ".d.ts")));
    }
  };
  for (const entry of entries) visit(normalize(entry));
  for (const path of unreached.keys()) rmSync(path);
  return reached;
}

/** Private modules may name the types of inlined packages, which a user does not have. */
export function keepPublicTypes(outdir, entryNames) {
  const declarations = readdirSync(outdir, { recursive: true })
    .filter((file) => file.endsWith(".d.ts"))
    .map((file) => join(outdir, file));
  const entries = entryNames.map((name) => join(outdir, `${name}.d.ts`));
  keepReachable(declarations, entries);
}
