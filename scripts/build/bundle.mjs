import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { writeNotices } from "./notices.mjs";
import { keepReachable } from "./prune.mjs";

// Inlined CommonJS packages call `require` for Node's own modules.
const DEFINE_REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

/** @satisfies {import("esbuild").BuildOptions} */
export const BUNDLE_OPTIONS = {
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
};

/** Bundles each `src/NAME.ts` into `outdir/NAME.js`, with the licence notices of what was inlined. */
export async function bundle(outdir, names, options) {
  const { metafile } = await build({
    entryPoints: names.map((name) => `src/${name}.ts`),
    ...BUNDLE_OPTIONS,
    outdir,
    ...options,
  });
  const entries = names.map((name) => `${outdir}/${name}.js`);
  const chunks = keepReachable(Object.keys(metafile.outputs), entries);
  const inlined = chunks.flatMap((chunk) => Object.keys(metafile.outputs[chunk].inputs));
  writeNotices(inlined, outdir);
  packOnnxRuntime(inlined, outdir);
}

/** The one WebAssembly file that is used of onnxruntime-web, for traces' encoder.ts to read. */
function packOnnxRuntime(inlined, outdir) {
  const script = inlined.find((file) => file.includes("/onnxruntime-web/dist/"));
  if (!script) return;
  const name = "ort-wasm-simd-threaded.wasm";
  writeFileSync(join(outdir, `${name}.gz`), gzipSync(readFileSync(join(dirname(script), name))));
}
