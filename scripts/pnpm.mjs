// Runs the pinned pnpm on a machine that has only Node and npm: installs, then runs the arguments.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const { packageManager } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));

export function pnpm(...args) {
  const { status, error } = spawnSync("npx", ["--yes", packageManager, ...args], {
    cwd: root,
    // stdin and stdout may be an MCP channel, so all output goes to stderr.
    stdio: ["ignore", 2, 2],
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1", FAULTLINE_BOOTSTRAPPED: "1" },
    shell: process.platform === "win32",
  });
  if (error) console.error(`Could not run npx: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv[1] === import.meta.filename) {
  const args = process.argv.slice(2);
  // A frozen install would refuse the very change that `install` is run to record.
  if (args[0] !== "install") pnpm("install", "--frozen-lockfile");
  pnpm(...args);
}
