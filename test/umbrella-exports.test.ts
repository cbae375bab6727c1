import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import * as umbrella from "../apps/faultline/src/index.ts";
import { umbrellaFiles } from "../scripts/umbrella-servers.mjs";
import { packagesWithBins } from "../scripts/workspace.mjs";

const servers = packagesWithBins().filter(({ folder }) => folder.startsWith("packages/"));

it.each(servers)("re-exports all of $folder from the umbrella", async ({ path }) => {
  const exported = Object.entries(await import(join(path, "src/index.ts")));
  expect(exported.length).toBeGreaterThan(1);
  expect(Object.entries(umbrella)).toEqual(expect.arrayContaining(exported));
});

it("has the list of servers that its package.json gives", () => {
  for (const [path, source] of Object.entries(umbrellaFiles())) {
    expect(readFileSync(path, "utf8"), "Run `npm run reference`.").toBe(source);
  }
});
