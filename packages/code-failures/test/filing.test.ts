import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { defineServer } from "@faultline-mcp/core";
import { connect, connectToBin, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { codeFailuresServer } from "../src/index.ts";
import { BUG, openBase } from "./base.ts";

const ID = "bugs/redis-pool-leak.md";

describe("file_bug", () => {
  it("creates the folder, and the bug is found at once and reads back whole", async () => {
    const { client, data, root } = await openBase({});
    const texts = {
      symptom: "Clients reached:\n## Fix\n---\n```js\nopen(",
      rootCause: "    indented()\n\n# Root Cause",
      fix: "```sh\n## Prevention\n```\n\\## kept",
    };
    expect(
      await client.text("file_bug", { ...BUG, ...texts, title: "a: b #c", tags: ["@x: y"] }),
    ).toBe(`Filed ${join(root, ID)}. The knowledge base has 1 note.`);
    const { results } = await data.json("search_past_bugs", { query: "clients reached" });
    expect(results).toMatchObject([
      {
        ...texts,
        id: ID,
        title: "a: b #c",
        tags: ["@x: y"],
        severity: "medium",
        versionsAffected: "unknown",
      },
    ]);
    const shown = [
      await client.text("get_document", { id: ID }),
      await client.text("search_past_bugs", { query: "clients" }),
    ];
    for (const text of Object.values(texts))
      for (const result of shown) expect(result).toContain(text);
  });

  it("overwrites only when asked", async () => {
    const { client, root } = await openBase({});
    await client.text("file_bug", BUG);
    expect(await client.error("file_bug", { ...BUG, fix: "Second" })).toContain("already exists");
    expect(readFileSync(join(root, ID), "utf8")).toContain(BUG.fix);
    expect(await client.text("file_bug", { ...BUG, fix: "Third", overwrite: true })).toMatch(
      /^Replaced/,
    );
    expect(await client.text("get_document", { id: ID })).toContain("Third");
    expect(readdirSync(join(root, "bugs"))).toEqual(["redis-pool-leak.md"]);
  });

  it("lets one of two processes win each name", async () => {
    const { root } = await openBase({});
    const open = async () =>
      forTest(await connectToBin("code-failures", { env: { BRAIN_PATH: root } }));
    const writers = await Promise.all([open(), open()]);
    for (let round = 0; round < 10; round++) {
      const results = await Promise.all(
        writers.map((writer, index) =>
          writer.call("file_bug", { ...BUG, shortName: `n${round}`, fix: `Writer ${index}` }),
        ),
      );
      expect(results.filter(({ isError }) => isError)).toHaveLength(1);
      const winner = results.findIndex(({ isError }) => !isError);
      expect(readFileSync(join(root, `bugs/redis-n${round}.md`), "utf8")).toContain(
        `Writer ${winner}`,
      );
    }
  });

  it("mentions a likely duplicate, and only that", async () => {
    const { client } = await openBase();
    expect(await client.text("file_bug", BUG)).not.toContain("duplicate");
    const again = {
      ...BUG,
      shortName: "again",
      title: "Too many clients",
      symptom: "ReplyError: ERR max number of clients reached",
    };
    expect(await client.text("file_bug", again)).toContain(`Likely duplicate of\n\n- ${ID}`);
  });

  it("makes one portable file name", async () => {
    const { data } = await openBase({});
    const filed = await data.json("file_bug", {
      ...BUG,
      library: "@AWS-sdk/client-s3",
      shortName: "slow: getObject?",
    });
    expect(filed.id).toBe("bugs/aws-sdk-client-s3-slow-getObject.md");
  });

  it.each([
    [{ shortName: "../../out" }, "must stay inside"],
    [{ library: "???" }, "needs a letter"],
    [{ shortName: "x".repeat(300) }, "Shorten"],
    [{ fix: " \n" }, "blank"],
    [
      { symptom: "a ".repeat(400_000), rootCause: "b ".repeat(400_000), fix: "c ".repeat(400_000) },
      "over 2 MB",
    ],
  ])("refuses bad input and writes nothing (%#)", async (change, cause) => {
    const { client, root } = await openBase({});
    expect(await client.error("file_bug", { ...BUG, ...change })).toContain(cause);
    expect(existsSync(root)).toBe(false);
  });

  it("does not write through a linked folder", async () => {
    const { client, root, outside } = await openBase({ "a.md": "A" });
    mkdirSync(join(outside, "elsewhere"));
    symlinkSync(join(outside, "elsewhere"), join(root, "bugs"));
    expect(await client.error("file_bug", BUG)).toContain("symbolic link");
    expect(readdirSync(join(outside, "elsewhere"))).toEqual([]);
  });
});

describe("file_reference", () => {
  const REFERENCE = {
    filename: "guides/setup.md",
    title: "Guide: setup",
    content: "---\ntype: bug\n---\n# Steps\n\nSeed it.",
  };

  it("reads back with its title, whatever the content starts with", async () => {
    const { data } = await openBase({});
    await data.json("file_reference", REFERENCE);
    const { results } = await data.json("search_references", { query: "seed" });
    expect(results).toMatchObject([
      {
        id: "guides/setup.md",
        type: "research",
        title: REFERENCE.title,
        content: REFERENCE.content,
      },
    ]);
  });

  it("stays inside the root", async () => {
    const { client, outside } = await openBase({});
    for (const filename of ["../out", "a\\..\\..\\out", join(outside, "out")]) {
      expect(await client.error("file_reference", { ...REFERENCE, filename })).toContain(
        "must stay inside",
      );
    }
    expect(readdirSync(outside)).toEqual([]);
  });

  it("does not overwrite through a link that leaves the root", async () => {
    const { client, write, root, outside } = await openBase({ "a.md": "A" });
    write("../private.md", "Private");
    symlinkSync(join(outside, "private.md"), join(root, "link.md"));
    expect(
      await client.error("file_reference", { ...REFERENCE, filename: "link", overwrite: true }),
    ).toContain("leads out of the knowledge base");
    expect(lstatSync(join(root, "link.md")).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(outside, "private.md"), "utf8")).toBe("Private");
  });
});

describe("overwrite", () => {
  const OLDER = `---
# Reviewed in March
type: bug
library: redis
owner: "@platform"   # ask them first
Severity: low # for now
versions_affected: 1.10
status: fixed
created: 2020-01-02
updated: 2020-01-03
tags: [cache,  pool]
---

# BUG: Old title

Read this first.

## Symptom

Old symptom.

## Timeline

- 09:00 paged

## Root cause: the old one

## Fix

Old fix.

### Old step

## Prevention

Alert on it.

## Discovered

2020-01-02
`;
  const REVISED = OLDER.replace("Old title", BUG.title)
    .replace("2020-01-03", "TODAY")
    .replace("Old symptom.", BUG.symptom)
    .replace("Root cause: the old one", `Root Cause\n\n${BUG.rootCause}`)
    .replace("Old fix.\n\n### Old step", BUG.fix);

  async function overwrite(older, change = {}) {
    const { client, root } = await openBase({ [ID]: older });
    await client.text("file_bug", { ...BUG, ...change, overwrite: true });
    return readFileSync(join(root, ID), "utf8").replace(/(?<=updated: )[\d-]+/, "TODAY");
  }

  it.each([
    ["a clean note", (text) => text],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["invalid YAML", (text) => text.replace('"@platform"', "@platform")],
    ["deeper headings", (text) => text.replace(/^##/gm, "###")],
    ["an appendix", (text) => text.replace("## Prevention", "# Appendix\n\nKept.\n\n$&")],
  ])("replaces what it was given and keeps the rest of %s", async (_name, vary) => {
    expect(await overwrite(vary(OLDER))).toBe(vary(REVISED));
  });

  it("replaces optional fields that are given, and keeps their comments", async () => {
    expect(await overwrite(OLDER, { severity: "high", tags: ["x"], prevention: "Test." })).toBe(
      REVISED.replace("Severity: low", "severity: high")
        .replace(" [cache,  pool]", "\n  - x")
        .replace("Alert on it.", "Test."),
    );
    expect(await overwrite(OLDER, { tags: [] })).toBe(REVISED.replace(/tags.*\n/, ""));
  });

  it("replaces a quoted title in invalid YAML", async () => {
    const text = await overwrite(`---\n"title": Old\nlibrary: @a/b\n---\n## Summary\nKept.`);
    expect(text).toContain(`---\ntitle: ${BUG.title}\nlibrary: redis\n`);
    expect(text).toContain("## Summary\nKept.");
  });

  it("adds what a hand-written note lacks", async () => {
    expect(await overwrite("A remark.\n\n## Symptom\nOld.\n\n## Links\nOne.")).toBe(
      `---\ntype: bug\nlibrary: redis\nupdated: TODAY\n---\n\n# BUG: ${BUG.title}\n\nA remark.\n\n## Symptom\n\n${BUG.symptom}\n\n## Root Cause\n\n${BUG.rootCause}\n\n## Fix\n\n${BUG.fix}\n\n## Links\nOne.\n`,
    );
  });

  it.each([
    ["---\n{ type: bug, owner: ana }\n---\nText", "front matter"],
    ["# T\n\n```\nopen\n\n## Fix\n\nOld.", "unclosed code fence"],
    ["+++\0", "not text"],
  ])("refuses a note that it would damage (%#)", async (older, cause) => {
    const { client, root } = await openBase({ [ID]: older });
    const bug = { ...BUG, fix: "```\ncode\n```", overwrite: true };
    expect(await client.error("file_bug", bug)).toContain(cause);
    expect(readFileSync(join(root, ID), "utf8")).toBe(older);
  });

  it("keeps a reference's front matter, its mode and the link to it", async () => {
    const { client, root } = await openBase({
      ".store/a.md": "---\ntype: guide\ntitle: Old\ncreated: 2020-01-02 # moved\n---\nOld text",
    });
    const target = join(root, ".store/a.md");
    chmodSync(target, 0o600);
    symlinkSync(".store/a.md", join(root, "a.md"));
    await client.text("file_reference", {
      filename: "a",
      title: "New",
      content: "Text",
      overwrite: true,
    });
    expect(readFileSync(target, "utf8")).toMatch(
      /^---\ntype: guide\ntitle: New\ncreated: 2020-01-02 # moved\ntopic: New\nupdated: .*\n---\n\nText\n$/,
    );
    expect(statSync(target).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(root, "a.md")).isSymbolicLink()).toBe(true);
  });
});

describe("secrets", () => {
  const TOKEN = "tracker-token-8f3a1c";
  const tracker = defineServer({
    name: "tracker",
    instructions: "",
    settings: {
      trackerToken: {
        description: "A token",
        schema: z.string(),
        env: ["TRACKER_TOKEN"],
        secret: true,
      },
    },
    tools: [],
    connect: () => undefined,
  });
  const NOTES = {
    file_bug: { ...BUG, prevention: "Test.", versionsAffected: "1", tags: ["a"] },
    file_reference: { filename: "a", title: "A", content: "Text", tags: ["a"] },
  };

  it.each([
    [TOKEN, "a credential"],
    ["postgres://app:s3cr3t@db.internal/shop", "a URL with a password"],
  ])("refuses %s in any field, and names the field", async (secret, what) => {
    const { root } = await openBase({});
    const env = { BRAIN_PATH: root, TRACKER_TOKEN: TOKEN };
    const client = forTest(await connect([codeFailuresServer, tracker], { env }));
    for (const [tool, note] of Object.entries(NOTES)) {
      for (const field of Object.keys(note)) {
        const value = field === "tags" ? ["a", secret] : `See ${secret}`;
        const error = await client.error(tool, { ...note, [field]: value });
        expect(error).toContain(`${field} holds ${what}`);
        expect(error).not.toContain(secret);
      }
    }
    expect(existsSync(root)).toBe(false);
  });

  it("files a URL with a placeholder or a port", async () => {
    const { client } = await openBase({});
    const fix = "Use postgres://app:<password>@db/shop and https://example.com:8443/a@b";
    expect(await client.text("file_bug", { ...BUG, fix })).toMatch(/^Filed/);
  });
});
