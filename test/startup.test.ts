import { FULL } from "@faultline-mcp/testkit";
import { build } from "esbuild";
import { beforeAll, expect, it } from "vitest";
import { BUNDLE_OPTIONS } from "../scripts/build/bundle.mjs";
import { ROOT } from "../scripts/workspace.mjs";

/** The umbrella holds every server, so what its start avoids, theirs do. */
const ENTRY = "apps/faultline/src/main.ts";

/** Any other package belongs behind `import()`, unless it is only a few KB. */
const LOADED_AT_START = [
  "@modelcontextprotocol/core",
  "@modelcontextprotocol/server",
  "@opentelemetry/api",
  "zod",
  "es-toolkit",
  "lru-cache",
  "fastest-levenshtein",
  "p-limit",
  "proxy-from-env",
  "yocto-queue",
];

const files = new Set<string>();

beforeAll(async () => {
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    absWorkingDir: ROOT,
    entryPoints: { main: ENTRY },
    outdir: "dist",
    write: false,
  });
  const chunks = new Set(["dist/main.js"]);
  for (const chunk of chunks) {
    const { inputs = {}, imports = [] } = metafile.outputs[chunk] ?? {};
    for (const [file, { bytesInOutput }] of Object.entries(inputs)) {
      if (bytesInOutput > 0) files.add(file);
    }
    for (const { path, kind, external } of imports) {
      if (kind !== "dynamic-import" && !external) chunks.add(path);
    }
  }
});

it("loads only the MCP SDK, zod and a few small packages at the start", FULL, () => {
  const packages = [...files].flatMap(
    (file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
  );
  expect(new Set(packages)).toEqual(new Set(LOADED_AT_START));
});
