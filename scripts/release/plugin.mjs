// Builds the Claude Code plugin and prints its folder. The command in .claude-plugin/marketplace.json
// runs this on install, where a build has ten minutes, and again once in each session.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../workspace.mjs";

const folder = join(ROOT, "dist/plugin");
const stamp = `${folder}.commit`;
const run = (command, ...args) => spawnSync(command, args, { cwd: ROOT, encoding: "utf8" });

const commit = existsSync(join(ROOT, ".git")) && run("git", "rev-parse", "HEAD").stdout;
const isBuilt = existsSync(folder) && existsSync(stamp) && readFileSync(stamp, "utf8") === commit;

if (!isBuilt) {
  rmSync(stamp, { force: true });
  // Claude Code shows any output as a warning, so it is kept for a failure.
  const { status, stderr } = run(process.execPath, join(ROOT, "scripts/pnpm.mjs"), "run", "build");
  if (status !== 0) {
    console.error(`Faultline did not build. To see why, run "npm run setup" in ${ROOT}\n${stderr}`);
    process.exit(1);
  }
  // It needs what has just been installed.
  const { importContents, stage } = await import("./stage.mjs");
  const { pluginFiles } = await importContents();
  stage(folder, pluginFiles());
  if (commit) writeFileSync(stamp, commit);
}
console.log(folder);
