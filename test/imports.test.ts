import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { forTest, tempFolder } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { folderCycles, importViolations, missingFromSkeleton } from "../scripts/import-rules.mjs";
import {
  packagesWithBins,
  publishedPackages,
  ROOT,
  workspacePackages,
} from "../scripts/workspace.mjs";

it("keeps the import direction", () => {
  expect(importViolations(ROOT)).toEqual([]);
});

it.each(publishedPackages())("has no circle among the folders of $folder", ({ path }) => {
  expect(folderCycles(path)).toEqual([]);
});

const servers = packagesWithBins().filter(({ folder }) => folder.startsWith("packages/"));

it.each(servers)("lays out $folder like every server", async ({ path }) => {
  const exported = Object.entries(await import(join(path, "src/server.ts")));
  const found = exported.filter(([name]) => name.endsWith("Server"));
  expect(found.map(([, server]) => missingFromSkeleton(path, server))).toEqual([[]]);
});

/** The real packages, with these source files among them. */
function workspaceWith(sources: Record<string, string>): string {
  const root = forTest(tempFolder()).path;
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const { folder, manifest } of workspacePackages()) {
    write(`${folder}/package.json`, JSON.stringify(manifest));
  }
  for (const [file, source] of Object.entries(sources)) write(file, source);
  return root;
}

it.each([
  ["jira/src", 'import { a } from "@faultline-mcp/pdb";', "imports go"],
  ["jira/src", 'import type { A } from "faultline-mcp";', "imports go"],
  ["aws/src/deep", 'export * from "@faultline-mcp/traces";', "imports go"],
  ["core/src", 'await import("@faultline-mcp/aws");', "imports go"],
  ["clues/src", 'import {\n  a,\n} from "@faultline-mcp/core/dist/lib/a.js";', "imports go"],
  ["jira/src", 'import "@modelcontextprotocol/server/stdio";', "only core"],
  ["aws/src", 'import { a } from "@modelcontextprotocol/sdk/server/mcp.js";', "only core"],
  ["aws/src", 'import { a } from "../../aws-logs/src/a.ts";', "may not leave"],
  ["jira/test", 'import { a } from "../../core/src/a.ts";', "may not leave"],
  ["jira/src", 'import { a } from "@faultline-mcp/testkit";', "only tests"],
])("catches, in %s, %j", (folder, source, reason) => {
  const file = `packages/${folder}/a.ts`;
  expect(importViolations(workspaceWith({ [file]: source }))).toEqual([
    expect.stringMatching(`^${file} imports .*${reason}`),
  ]);
});

it("catches a circle of three, also through a type import, and a missing part", () => {
  const root = workspaceWith({
    "packages/jira/src/a/one.ts": 'import { b } from "../b/two.ts"; import "./own.ts";',
    "packages/jira/src/b/two.ts": 'import { c } from "../server.ts";',
    "packages/jira/src/server.ts": 'import type { A } from "./a/own.ts";',
  });
  const path = join(root, "packages/jira");
  expect(folderCycles(path)).toEqual([expect.stringContaining("server.ts → a/own.ts")]);
  expect(missingFromSkeleton(path, { tools: [{ name: "get_ticket" }] })).toEqual([
    "index.ts",
    "main.ts",
    "tools/get-ticket.ts",
    "client/",
  ]);
});
