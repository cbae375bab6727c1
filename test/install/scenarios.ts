import { join } from "node:path";
import { callInIncident, type InstallChecks } from "@faultline-mcp/testkit";
import { packagesWithBins } from "../../scripts/workspace.mjs";

const servers: Record<string, InstallChecks> = {};
for (const { folder, path, manifest } of packagesWithBins()) {
  if (!folder.startsWith("packages/")) continue;
  servers[manifest.name] = (await import(join(path, "test/install.ts"))).checks;
}

const awsClients = Object.values(servers).flatMap((each) => Object.entries(each.awsClients ?? {}));

/** By package with a bin. Each server keeps its own in its `test/install.ts`. */
export const CHECKS: Record<string, InstallChecks> = {
  ...servers,
  "faultline-mcp": {
    calls: [
      callInIncident("a ticket's key", "investigate", (clue) => ({ clue })),
      ...servers["@faultline-mcp/pdb"].calls,
    ],
    typedUse: ["createFaultline", "({ timeout: 5 }).investigate({ clue: $ })"],
    awsClients: Object.fromEntries(awsClients),
  },
};
