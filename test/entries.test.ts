import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../scripts/workspace.mjs";

async function runtimeNames(folder: string): Promise<string[]> {
  return Object.keys(await import(join(ROOT, "packages", folder, "src/index.ts")));
}

/** The words in the code blocks and code spans of the manual and of a package's README. */
function namesInDocs(folder: string): Set<string> {
  const pages = readdirSync(join(ROOT, "docs")).filter(
    (name) => name.endsWith(".md") && name !== "reference.md",
  );
  const code = [...pages.map((name) => `docs/${name}`), `packages/${folder}/README.md`].flatMap(
    (page) => readFileSync(join(ROOT, page), "utf8").match(/```[\s\S]*?```|`[^`]+`/g) ?? [],
  );
  return new Set(code.join(" ").match(/\w+/g));
}

it("keeps core's main entry to 45 runtime names", async () => {
  expect((await runtimeNames("core")).length).toBeLessThanOrEqual(45);
});

it.each(["core", "aws", "traces"])(
  "shows all of the main entry of %s in the docs",
  async (folder) => {
    const shown = namesInDocs(folder);
    expect((await runtimeNames(folder)).filter((name) => !shown.has(name))).toEqual([]);
  },
);
