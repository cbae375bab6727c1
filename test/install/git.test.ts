import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { forSuite, forTest } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { ROOT } from "../../scripts/workspace.mjs";
import { launch, NPX, projectWith } from "./project.ts";
import { CHECKS } from "./scenarios.ts";

// npm clones the last commit, so changes that are not committed are not tested here.
const project = forSuite(() => projectWith([`git+${pathToFileURL(ROOT).href}`]));

it("installs from a git URL a faultline-mcp that investigates and debugs", async () => {
  for (const stage of CHECKS["faultline-mcp"].calls) {
    const { tool, input, answer, env } = await stage(project().path);
    const client = forTest(await launch(project().path, [...NPX, "faultline-mcp", "--pdb"], env));
    expect(await client.text(tool, input)).toContain(answer);
  }
});

it("brings the notices of inlined code", () => {
  const notices = "node_modules/faultline/apps/faultline/dist/bin/THIRD-PARTY-NOTICES.txt";
  expect(readFileSync(join(project().path, notices), "utf8")).toContain("Apache License");
});
