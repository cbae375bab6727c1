import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { forTest, tempFolder } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { createFile, replaceFile } from "../src/files.ts";

function withPage() {
  const folder = forTest(tempFolder()).path;
  const page = join(folder, "page.html");
  fs.writeFileSync(page, "older");
  return { folder, page };
}

it("creates a file only where there is none", async () => {
  const { folder, page } = withPage();
  expect(await createFile(page, "newer")).toBe(false);
  expect(await createFile(join(folder, "other"), "newer")).toBe(true);
  expect(fs.readFileSync(page, "utf8")).toBe("older");
  expect(fs.readdirSync(folder).sort()).toEqual(["other", "page.html"]);
});

it("leaves the older file whole when the write fails part-way", () => {
  const { folder, page } = withPage();
  const core = pathToFileURL(join(import.meta.dirname, "../dist/lib/internal.js"));
  const script = `import { replaceFile } from "${core}";
    await replaceFile(process.argv[1], "x".repeat(100_000));`;
  const limited = ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, "--input-type=module"];
  expect(String(spawnSync("sh", [...limited, "-e", script, page]).stderr)).toContain("EFBIG");
  expect(fs.readFileSync(page, "utf8")).toBe("older");
  expect(fs.readdirSync(folder)).toEqual(["page.html"]);
});

it("keeps a mode that the umask would narrow", async () => {
  const { page } = withPage();
  fs.chmodSync(page, 0o666);
  await replaceFile(page, "newer");
  expect(fs.statSync(page).mode & 0o777).toBe(0o666);
});

it.each(["page.html", "not-yet.html"])("writes through a link to %s", async (target) => {
  const { folder } = withPage();
  fs.symlinkSync(target, join(folder, "link"));
  await replaceFile(join(folder, "link"), "newer");
  expect(fs.readlinkSync(join(folder, "link"))).toBe(target);
  expect(fs.readFileSync(join(folder, target), "utf8")).toBe("newer");
});

it("writes into a pipe", async () => {
  const pipe = join(withPage().folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const [text] = await Promise.all([
    fs.promises.readFile(pipe, "utf8"),
    replaceFile(pipe, "newer"),
  ]);
  expect(text).toBe("newer");
});

it("clears the draft of a killed write, but not one in use or another program's", async () => {
  const { folder, page } = withPage();
  const [abandoned, inUse] = [0, 1].map(() => `.faultline-${crypto.randomUUID()}.tmp`);
  for (const name of [abandoned, inUse, ".other.tmp"]) {
    fs.writeFileSync(join(folder, name), "half");
    if (name !== inUse) fs.utimesSync(join(folder, name), 0, 0);
  }
  await replaceFile(page, "newer");
  expect(fs.readdirSync(folder).sort()).toEqual([inUse, ".other.tmp", "page.html"]);
});
