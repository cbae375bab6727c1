import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { InstallChecks } from "@faultline-mcp/testkit";

const crash = async (folder: string) => {
  const file_path = join(folder, "crash.py");
  writeFileSync(file_path, "total = 1234 * 5678\nprint(total / 0)\n");
  const input = { file_path, stop_on_entry: false };
  return { tool: "start_debug", input, answer: "7006652", env: {} };
};

export const checks: InstallChecks = {
  calls: [crash],
  typedUse: ["createPdb", "().startDebug({ file_path: $ })"],
};
