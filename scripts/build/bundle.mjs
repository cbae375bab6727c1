import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { writeNotices } from "./notices.mjs";
import { keepReachable } from "./prune.mjs";

// Inlined CommonJS packages call `require` for Node's own modules.
const DEFINE_REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** Bundles each `src/NAME.ts` into `outdir/NAME.js`, with the licence notices of what was inlined. */
export async function bundle(outdir, names, options) {
  const { metafile } = await build({
    entryPoints: names.map((name) => `src/${name}.ts`),
    bundle: true,
    // Entries share their code, and what `import()` loads gets a chunk of its own.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // It resolves workspace packages to their source, where unused code drops out.
    tsconfig: fileURLToPath(new URL("../../tsconfig.json", import.meta.url)),
    mainFields: ["module", "main"],
    banner: { js: DEFINE_REQUIRE },
    legalComments: "none",
    metafile: true,
    outdir,
    ...options,
  });
  const entries = names.map((name) => `${outdir}/${name}.js`);
  const chunks = keepReachable(Object.keys(metafile.outputs), entries);
  const inlined = chunks.flatMap((chunk) => Object.keys(metafile.outputs[chunk].inputs));
  writeNotices(inlined, outdir);
}
