// Builds the current package from its package.json: a library with types for "exports", a
// self-contained program for "bin", and a copy of each folder under "assets".
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { bundle } from "./bundle.mjs";
import { keepPublicTypes } from "./prune.mjs";

// This package leaves the SDK clients to its user. A server inlines the part that it calls, and with
// it those clients and no others; it depends on the package for types alone.
const INLINED_DEPENDENCY = "@faultline-mcp/aws";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const { exports, dependencies, peerDependencies, bin, assets = [] } = manifest;

rmSync("dist", { recursive: true, force: true });
await buildLibrary();
if (bin) await buildBins();
for (const folder of assets) {
  const isSource = (path) => !/^(?:__pycache__|build|\..*|.*\.egg-info)$/.test(basename(path));
  cpSync(folder, `dist/${basename(folder)}`, { recursive: true, filter: isSource });
}

/** `dist/lib/NAME.js` is built from `src/NAME.ts`. Entries share chunks, so a class exists once. */
async function buildLibrary() {
  const names = Object.values(exports).map((entry) => basename(entry.default, ".js"));
  if (spawnSync("tsc", { stdio: "inherit", shell: true }).status !== 0) process.exit(1);
  keepPublicTypes("dist/lib", names);
  const installed = Object.keys({ ...dependencies, ...peerDependencies });
  await bundle("dist/lib", names, {
    external: installed.filter((name) => name !== INLINED_DEPENDENCY),
  });
}

/** `cli.js` runs `src/main.ts`. Any other bin is built from the source file of its name. */
async function buildBins() {
  const names = Object.values(bin).map((path) => basename(path, ".js").replace(/^cli$/, "main"));
  await bundle("dist/bin", [...new Set(names)], { minify: true });
  const cli = readFileSync(new URL("cli.mjs", import.meta.url));
  writeFileSync("dist/bin/cli.js", cli, { mode: 0o755 });
}
