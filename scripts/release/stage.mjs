// Lays out the built umbrella in a folder that needs nothing but Node.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../build/bundle.mjs";
import { ROOT } from "../workspace.mjs";

/** `files` holds the texts to add, by path. */
export function stage(folder, files) {
  rmSync(folder, { recursive: true, force: true });
  const built = join(ROOT, "apps/faultline/dist");
  const filter = (path) => path !== join(built, "lib") && basename(path) !== "__pycache__";
  cpSync(built, join(folder, "server"), { recursive: true, filter });
  cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  const texts = { ...files, "server/package.json": '{ "type": "module" }\n' };
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** contents.mjs imports TypeScript, which Node 20 cannot load as it is. */
export async function importContents() {
  const folder = mkdtempSync(join(tmpdir(), "faultline-contents-"));
  try {
    const outfile = join(folder, "contents.mjs");
    await build({
      entryPoints: [join(import.meta.dirname, "contents.mjs")],
      ...BUNDLE_OPTIONS,
      splitting: false,
      outfile,
    });
    return await import(pathToFileURL(outfile).href);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
