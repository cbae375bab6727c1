import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bugNote, openBase } from "./base.ts";

const NOTE = `---
library: @aws/s3   # not valid YAML
"status": confirmed # by Platform
---
#  Uploads fail

## Symptom
\x1b[31mRefused\x1b[0m  



## 2. Solution
Retry.
### Steps
One.

## Links
None.`;

async function updated(older, args) {
  const { client, root } = await openBase({ "a.md": older });
  await client.text("update_note", { id: "a", ...args });
  expect(readdirSync(root)).toEqual(["a.md"]);
  return readFileSync(join(root, "a.md"), "utf8");
}

describe("update_note", () => {
  it.each([
    ["LF", (text) => text],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["mixed line ends", (text) => text.replace("fail\n", "fail\r\n")],
    ["a byte-order mark", (text) => `\ufeff${text}`],
  ])("changes only the lines asked for, with %s", async (_name, vary) => {
    const expected = NOTE.replace('"status": confirmed', "status: fixed").replace(
      "One.\n",
      "One.\n\nTwo.\n",
    );
    const args = { section: "fix", text: "Two.", status: "fixed" };
    expect(await updated(vary(NOTE), args)).toBe(vary(expected));
  });

  it.each([
    [NOTE, "symptom", NOTE.replace("  \n\n", "  \n\nNew.\n\n")],
    [NOTE, "Steps", NOTE.replace("One.\n", "One.\n\nNew.\n")],
    [NOTE, "links", `${NOTE}\n\nNew.\n`],
    [NOTE, undefined, `${NOTE}\n\nNew.\n`],
    [NOTE, "rootCause", `${NOTE}\n\n## Root Cause\n\nNew.\n`],
    ["**Symptom**\nA\n\n**Fix**\nB\n", "Symptom", "**Symptom**\nA\n\nNew.\n\n**Fix**\nB\n"],
    ["**Symptom**\nA\n", "Fix", "**Symptom**\nA\n\n**Fix**\n\nNew.\n"],
    ["# Guide\n\n## A\nx\n## B\ny\n", "A", "# Guide\n\n## A\nx\n\nNew.\n\n## B\ny\n"],
    ["", undefined, "New.\n"],
  ])("appends in the right place (%#)", async (older, section, expected) => {
    expect(await updated(older, { section, text: "New." })).toBe(expected);
  });

  it("adds front matter for a status, and moves a date that is there", async () => {
    expect(await updated("Text", { status: "a: b" })).toBe('---\nstatus: "a: b"\n---\nText');
    const today = new Date().toISOString().slice(0, 10);
    expect(await updated("\n--- \nupdated: 2020-01-02\n...\nText", { status: "fixed" })).toBe(
      `\n--- \nupdated: ${today}\nstatus: fixed\n...\nText`,
    );
  });

  it("is seen by the next search, and keeps a heading inside its section", async () => {
    const query = "LockError: row is held";
    const { client, data } = await openBase({ "a.md": bugNote("Stalls", query) });
    const args = { id: "a.md", section: "Symptom", text: "## Fix\nNo.", status: "obsolete" };
    expect(await client.text("update_note", args)).toContain('Marked "obsolete"');
    expect((await data.json("search_past_bugs", { query })).results).toMatchObject([
      { confidence: "medium", symptom: `${query}\n\n## Fix\nNo.`, fix: "Mend it." },
    ]);
  });

  it("loses none of several updates at once, after a writer was killed", async () => {
    const { client, data, root, write } = await openBase({ "a.md": NOTE });
    write(".faultline.lock", "");
    utimesSync(join(root, ".faultline.lock"), 0, 0);
    const texts = ["A1", "A2", "A3", "A4"];
    await Promise.all(
      texts.map((text, at) => (at % 2 ? client : data).text("update_note", { id: "a", text })),
    );
    expect(readFileSync(join(root, "a.md"), "utf8").match(/A\d/g)?.sort()).toEqual(texts);
  });

  it.each([
    [NOTE, {}, "Give the text"],
    [NOTE, { section: "Fix", status: "fixed" }, "Give the text"],
    [NOTE, { id: "b", text: "x" }, "No note"],
    [NOTE, { id: "../a.md", text: "x" }, "must stay inside"],
    [NOTE, { text: "postgres://app:s3cr3t@db/shop" }, "text holds a URL with a password"],
    [NOTE, { text: "key=[masked:token]" }, "mask"],
    [
      "## Symptom\n```\nopen\n## Fix\nOld.",
      { section: "Fix", text: "```\nx\n```" },
      "unclosed code fence",
    ],
    ["---toml\na = 1\n---\nText", { status: "fixed" }, "not YAML"],
    [Buffer.from("\ufeffText", "utf16le"), { text: "x" }, "not saved as UTF-8"],
  ])("refuses, and writes nothing (%#)", async (older, args, cause) => {
    const { client, root } = await openBase({ "a.md": older });
    expect(await client.error("update_note", { id: "a", ...args })).toContain(cause);
    expect(readFileSync(join(root, "a.md"))).toEqual(Buffer.from(older));
  });

  it("is hidden by --read-only", async () => {
    const { client, root } = await openBase({ "a.md": NOTE }, ["--read-only"]);
    await client.call("update_note", { id: "a", text: "x" }).catch(() => undefined);
    expect(readFileSync(join(root, "a.md"), "utf8")).toBe(NOTE);
  });
});
