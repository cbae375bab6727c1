// Where Node and this program are, as paths that will still be there next month.
import { existsSync } from "node:fs";
import { cp, realpath, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/** Where npx, pnpm dlx and bunx unpack a package, until they next clean up. */
const RUNNER_CACHE = /[\\/](?:_npx|dlx|bunx-[^\\/]+)[\\/].*node_modules[\\/]/;
const HOMEBREW_VERSION = /\/Cellar\/([^/]+)\/[^/]+\//;

export interface Program {
  node: string;
  bin: string;
  /** Whether `bin` is a copy that was made just now. */
  isCopy: boolean;
}

export async function findProgram(): Promise<Program> {
  const node = lastingNode();
  const bin = await realpath(process.argv[1] ?? "");
  if (!RUNNER_CACHE.test(bin)) return { node, bin, isCopy: false };
  const copy = join(homedir(), ".faultline", "server");
  await cp(dirname(dirname(bin)), copy, { recursive: true });
  await writeFile(join(copy, "package.json"), '{ "type": "module" }\n');
  return { node, bin: join(copy, "bin", "cli.js"), isCopy: true };
}

/** Homebrew deletes a version's folder when it upgrades, and keeps a link to the current one. */
function lastingNode(): string {
  const link = process.execPath.replace(HOMEBREW_VERSION, "/opt/$1/");
  return existsSync(link) ? link : process.execPath;
}
