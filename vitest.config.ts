import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      {
        find: /^@faultline-mcp\/([\w-]+)\/internal$/,
        replacement: `${packages}/$1/src/internal.ts`,
      },
      { find: /^@faultline-mcp\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "examples/**/*.test.ts", "test/*.test.ts"],
    setupFiles: ["packages/testkit/src/setup.ts"],
    tags: [{ name: "full", description: "Slow, or needs more than Node and Python." }],
    // Tests mostly wait for child processes and loopback, so more workers than cores pays.
    maxWorkers: availableParallelism() + 1,
    // Otherwise each file loads testkit, core and the SDKs afresh, which takes over a second.
    isolate: false,
    experimental: { fsModuleCache: true },
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});
