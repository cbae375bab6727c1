/** @module-tag full */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { forTest, runBuiltBin } from "@faultline-mcp/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MOST_FILES_UNWATCHED } from "../src/folder/mirror.ts";
import { Watcher } from "../src/folder/watcher.ts";
import { BUG, bugNote, openBase } from "./base.ts";

const filler = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`old/${index}.md`, "Filler"]));

describe.each([
  ["a small folder", 0],
  ["a watched folder", MOST_FILES_UNWATCHED + 1],
])("%s", (_name, count) => {
  it("shows each outside change in the next search", async () => {
    const { found, write, root } = await openBase({
      ...filler(count),
      "bugs/a.md": bugNote("T", "walrus"),
    });
    // Only Linux queues a watcher's event before the write returns.
    const timeout = count === 0 || process.platform === "linux" ? 0 : 5000;
    const expectFound = async (query, ids) => {
      if (timeout > 0)
        await vi.waitFor(async () => expect(await found(query)).toEqual(ids), timeout);
      expect(await found(query)).toEqual(ids);
    };
    await expectFound("walrus", ["bugs/a.md"]);

    write("bugs/a.md", bugNote("T", "badger"));
    await expectFound("badger", ["bugs/a.md"]);
    await expectFound("walrus", []);

    write("bugs/.a.md.swp", bugNote("T", "falcon"));
    renameSync(join(root, "bugs/.a.md.swp"), join(root, "bugs/a.md"));
    await expectFound("falcon", ["bugs/a.md"]);

    renameSync(join(root, "bugs/a.md"), join(root, "bugs/b.md"));
    await expectFound("falcon", ["bugs/b.md"]);

    renameSync(join(root, "bugs"), join(root, "moved"));
    await expectFound("falcon", ["moved/b.md"]);

    rmSync(join(root, "moved/b.md"));
    await expectFound("falcon", []);

    write("new/deep/c.md", "heron");
    await expectFound("heron", ["new/deep/c.md"]);

    rmSync(root, { recursive: true });
    write("d.md", "heron");
    await expectFound("heron", ["d.md"]);
  });

  it("follows links that stay inside the root", async () => {
    const { found, write, root, client } = await openBase({
      ...filler(count),
      ".store/a.md": "walrus",
      ".store/bugs/b.md": "badger",
    });
    symlinkSync(".store/a.md", join(root, "a.md"));
    symlinkSync(".store/bugs", join(root, "bugs"));
    symlinkSync(".", join(root, "loop"));
    symlinkSync("nowhere.md", join(root, "broken.md"));
    expect(await found("walrus")).toEqual(["a.md"]);
    expect(await found("badger")).toEqual(["bugs/b.md"]);

    write(".store/a.md", "falcon");
    expect(await found("falcon")).toEqual(["a.md"]);
    await client.text("file_bug", BUG);
    expect(await client.text("get_document", { id: "bugs/redis-pool-leak" })).toContain(BUG.fix);
    expect(await client.error("get_document", { id: "broken.md" })).toContain("broken symbolic");
  });
});

describe("the watcher", () => {
  const FOLDERS = new Set(["", "bugs", "linked"]);

  async function readyWatcher() {
    const base = await openBase({ "bugs/a.md": "A", ".store/b.md": "B" });
    symlinkSync(".store", join(base.root, "linked"));
    const watcher = forTest(new Watcher(base.root, FOLDERS));
    await vi.waitFor(async () => expect(await watcher.takeChanges()).toEqual([]), 20_000);
    return { ...base, watcher };
  }

  // Only Linux queues a watcher's event before the write returns.
  describe.runIf(process.platform === "linux")("at once", () => {
    it("reports each edit, and asks for no scan over other files", async () => {
      const { watcher, write } = await readyWatcher();
      for (const id of ["bugs/a.md", "bugs/a.md", "new.md", "linked/b.md", "linked/c.md"]) {
        write(id, "Edited");
        write(`${id}~`, "An editor's backup");
        expect(await watcher.takeChanges()).toContain(id);
      }
    });

    it.each([
      ["is made", (root) => mkdirSync(join(root, "bugs/new"))],
      ["is moved", (root) => renameSync(join(root, "bugs"), join(root, ".old"))],
      ["is the root, and is moved", (root) => renameSync(root, `${root}-old`)],
    ])("asks for a scan when a folder %s", async (_name, change) => {
      const { watcher, root } = await readyWatcher();
      change(root);
      expect(await watcher.takeChanges()).toBeUndefined();
      expect(watcher.covers(FOLDERS)).toBe(false);
    });
  });
});

it("shows an edit at once in a large folder when chokidar is told to poll", async () => {
  vi.stubEnv("CHOKIDAR_USEPOLLING", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { data, write } = await openBase(filler(MOST_FILES_UNWATCHED + 1));
  for (let edit = 0; edit < 10; edit++) {
    write("old/0.md", `# Edit ${edit}`);
    expect(await data.json("get_document", { id: "old/0.md" })).toMatchObject({
      title: `Edit ${edit}`,
    });
  }
});

describe("the folder", () => {
  it("is said to be missing, and is not created by reading", async () => {
    const { client, root } = await openBase({});
    const missing = `${root} does not exist`;
    expect(await client.error("list_documents")).toContain(missing);
    expect(await client.error("search_past_bugs", { query: "walrus" })).toContain(missing);
    const doctor = await runBuiltBin("code-failures", { args: ["--brain-path", root, "doctor"] });
    expect(doctor).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(missing) });
    expect(existsSync(root)).toBe(false);
    mkdirSync(root);
    expect(await client.text("list_documents")).toBe(`0 notes in ${root}.`);
  });

  it("is an error, not an empty list, when it is a file", async () => {
    const { client, root } = await openBase({});
    writeFileSync(root, "");
    expect(await client.error("list_documents")).toContain("is not a folder");
  });

  it("may itself be a link", async () => {
    const { client, found, write, root, outside } = await openBase({});
    mkdirSync(join(outside, "real"));
    symlinkSync(join(outside, "real"), root);
    write(".store/a.md", "walrus");
    symlinkSync(".store/a.md", join(root, "a.md"));
    await client.text("file_bug", BUG);
    expect(await found("walrus")).toEqual(["a.md"]);
    expect(await found(BUG.symptom)).toEqual(["bugs/redis-pool-leak.md"]);
  });

  it("names the files that it skips, and serves the rest", async () => {
    const { client, data, write, found, root, outside } = await openBase({
      "good.md": "walrus",
      "huge.md": "walrus ".repeat(400_000),
      "binary.md": "walrus\0",
      ".hidden/a.md": "walrus",
      "other.txt": "walrus",
    });
    write("../private/secret.md", "walrus");
    symlinkSync(join(outside, "private/secret.md"), join(root, "link.md"));
    symlinkSync(join(outside, "private"), join(root, "linked"));
    expect(await found("walrus")).toEqual(["good.md"]);
    const { skipped } = await data.json("list_documents");
    expect(skipped.map(({ file }) => file).sort()).toEqual([
      "binary.md",
      "huge.md",
      "link.md",
      "linked",
    ]);
    expect(await client.text("list_documents")).toContain(
      "huge.md: 2,800,000 bytes, over the limit of 2 MB",
    );
    expect(await client.text("search_past_bugs", { query: "walrus" })).toContain(
      "4 files could not be searched",
    );
    expect(await client.error("get_document", { id: "link.md" })).toContain("symbolic link");
  });

  it("is chosen by variable, then ./code_failures, then the home folder", async () => {
    const { outside: cwd, write } = await openBase({});
    const listed = async (env = {}) =>
      (
        await runBuiltBin("code-failures", {
          args: ["call", "list_documents"],
          env: { HOME: cwd, USERPROFILE: cwd, ...env },
          cwd,
        })
      ).stdout;
    expect(await listed()).toContain(join(cwd, ".faultline/code_failures"));
    mkdirSync(join(cwd, "code_failures"));
    expect(await listed()).toContain(join(cwd, "code_failures"));
    write("../.faultline/code_failures/a.md", "A");
    write("../code_failures/bugs/.gitkeep", "");
    expect(await listed()).toContain(`1 note in ${join(cwd, ".faultline/code_failures")}`);
    write("../code_failures/bugs/b.md", "B");
    expect(await listed()).toContain(`1 note in ${join(cwd, "code_failures")}`);
    mkdirSync(join(cwd, "mine"));
    expect(await listed({ CODE_FAILURES_PATH: "~/mine" })).toContain(join(cwd, "mine"));
  });

  it("lets a library user's process end while it is watched", async () => {
    const { root } = await openBase(filler(MOST_FILES_UNWATCHED + 1));
    const library = pathToFileURL(join(import.meta.dirname, "../dist/lib/index.js"));
    const script = `import { createCodeFailures } from "${library}";
      console.log((await createCodeFailures({ brainPath: process.argv[1] }).listDocuments()).total);`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script, root], {
      timeout: 25_000,
    });
    expect(String(output)).toContain(String(MOST_FILES_UNWATCHED + 1));
  });
});
