import { readFileSync } from "node:fs";
import { decodeText } from "@faultline-mcp/core/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { composeBug, composeReference } from "../src/notes/compose.ts";
import { trimBlankLines } from "../src/notes/markdown.ts";
import { parseNote, sectionText } from "../src/notes/note.ts";

const fixture = (id) => readFileSync(new URL(`fixtures/format/${id}`, import.meta.url), "utf8");
const read = async (bytes, id = "note.md") => parseNote(id, await decodeText(Buffer.from(bytes)));
const texts = (note) => note.sections.map(({ heading, text }) => [heading, text]);

// These files stand for notes that users already have. Add to them, and never change them.
describe("the stored format", () => {
  it("reads a bug as code-failures-mcp wrote it, invalid YAML included", async () => {
    const note = await read(fixture("bugs/legacy-scoped-library.md"));
    expect(note).toMatchObject({
      type: "bug",
      title: "Uploads fail: checksum header refused",
      library: "@aws-sdk/client-s3",
      versionsAffected: ">=3.729",
      status: "confirmed",
      severity: "high",
      updated: "2026-03-03",
      tags: ["s3", "@checksums"],
    });
    expect(texts(note)).toEqual([
      ["Symptom", "PutObject returns NotImplemented."],
      ["Root Cause", "The client now sends a CRC32 header."],
      ["Fix", `# fix the client's options\nrequestChecksumCalculation: "WHEN_REQUIRED"`],
      ["Discovered", "2026-03-03 — auto-filed by code-failures-mcp."],
    ]);
  });

  it("reads a reference as code-failures-mcp wrote it", async () => {
    expect(await read(fixture("legacy-reference.md"))).toMatchObject({
      type: "research",
      title: "Guide: local setup",
      body: "Start the database first.",
    });
  });

  it("reads and writes escapes", async () => {
    const stored = fixture("bugs/escaped.md");
    const bug = {
      library: "@docs/render",
      versionsAffected: "1.10",
      severity: "low",
      tags: ["markdown"],
      title: "Headings vanish",
      symptom: "This input loses its heading:\n## Fix\n```js",
      rootCause: "```md\n## Prevention\n```",
      fix: "### First\n\nClose the fence.",
    };
    const note = await read(stored);
    expect(note.versionsAffected).toBe("1.10");
    expect(note.sections.map(({ text }) => text)).toEqual([
      bug.symptom,
      bug.rootCause,
      bug.fix,
      "2026-12-01",
    ]);
    expect((await composeBug(bug)).replace(/\d{4}-\d\d-\d\d/g, "2026-12-01")).toBe(stored);
  });
});

describe("notes as people save them", () => {
  const clean =
    "---\ntype: bug\nlibrary: pg\nseverity: high\ntags:\n  - sql\n  - pool\n---\n\n# BUG: Café leak\n\n## Symptom\n\nHangs.\n\n## Root Cause\n\nNo release.\n\n## Fix\n\nRelease it.\n";
  const withTags = (tags) => clean.replace("\n  - sql\n  - pool", tags);
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");

  it.each(
    Object.entries({
      "a BOM": `\ufeff${clean}`,
      CRLF: clean.replaceAll("\n", "\r\n"),
      CR: clean.replaceAll("\n", "\r"),
      "UTF-16 LE": utf16,
      "UTF-16 BE": Buffer.from(utf16).swap16(),
      "Windows-1252": Buffer.from(clean, "latin1"),
      "colour codes": clean.replace(/^#.*/gm, "\x1b[1m$&\x1b[0m"),
      "no-break spaces": clean.replace("Root Cause", "Root\xa0Cause").replace(": pg", ":\xa0pg"),
      "dots for a closing fence": clean.replace("\n---\n", "\n... \n"),
      "a named language": clean.replace("---", "--- YML "),
      "a blank first line": `\n${clean}`,
      "upper-case headings": clean.replace(/^## .*/gm, (line) => line.toUpperCase()),
      "upper-case front matter": clean.replace(/^---[^#]*/, (block) => block.toUpperCase()),
      "deeper headings": clean.replace(/^#/gm, "##"),
      "one heading level": clean.replace(/^##/gm, "#"),
      "mixed heading levels": clean.replace("## Fix", "### Fix:"),
      "bold labels": clean.replace(/^## (.*)/gm, "**$1**"),
      "underlined headings": clean.replace(/^## (.*)/gm, "$1\n---").replace(/^# (.*)/m, "$1\n==="),
      "tags in a string": withTags(" sql, pool"),
      "tags in brackets": withTags(' [sql, "pool"]'),
      hashtags: withTags(" #sql #pool"),
      "a comment": clean.replace("high", "high # for now"),
      "a repeated key": clean.replace("type: bug", "type: 'bug'\ntype: bug"),
    }),
  )("reads %s like a clean file", async (_name, bytes) => {
    const { body, ...expected } = await read(clean);
    expect(expected).toMatchObject({ title: "Café leak", tags: ["sql", "pool"] });
    expect(await read(bytes)).toMatchObject(expected);
  });

  it("knows a bug without front matter", async () => {
    expect(await read("# Fix the pool\n## Symptom\nHangs.\n## Fix\nRelease it.")).toMatchObject({
      type: "bug",
      title: "Fix the pool",
      sections: [{ name: "symptom" }, { name: "fix", text: "Release it." }],
    });
    expect(await read("Some words.", "team_setup.md")).toMatchObject({
      type: "unknown",
      title: "team setup",
    });
  });

  it("keeps a subsection in its section, and a section of the writer's own", async () => {
    const note = await read("## Symptom\nA\n### Fix attempts\nB\n## Links\nC\n## Fix (for now)\nD");
    expect(texts(note)).toEqual([
      ["Symptom", "A\n### Fix attempts\nB"],
      ["Links", "C"],
      ["Fix (for now)", "D"],
    ]);
  });

  it("keeps a # in an unquoted topic", async () => {
    expect((await read("---\ntopic: Notes on PR #12\n---\nText")).title).toBe("Notes on PR #12");
  });

  it("keeps prose between two rules", async () => {
    expect((await read("---\nJust a remark.\n---\nMore")).body).toContain("Just a remark.");
  });

  it("keeps a note whose first rule is never closed", async () => {
    const text = "---\ntype: bug\n--- a/file\n-----\nText";
    expect(await read(text)).toMatchObject({ type: "unknown", body: text });
  });

  it.each(["toml", "js", "javascript", "JS", " js"])("never runs ---%s", async (language) => {
    const note = await read(`---${language}\n{ type: (globalThis.ranNote = "bug") }\n---\nText`);
    expect(note).toMatchObject({ type: "unknown", body: "Text" });
    expect(globalThis.ranNote).toBeUndefined();
  });
});

describe("what is filed reads back", () => {
  const line = fc.oneof(
    fc.constantFrom(
      "## Fix",
      "# Symptom",
      "### Prevention",
      "### Other",
      "\\## Fix",
      "\\\\```",
      "  ## Fix",
      "    ## Fix",
      "---",
      "---js",
      "===",
      "```",
      "```py",
      "````",
      "~~~",
      "  ```",
      "**Fix**",
      "",
      "##",
      "## ",
      "type: x",
    ),
    fc.string(),
  );
  const block = fc
    .array(line, { minLength: 1, maxLength: 8 })
    .map((lines) => trimBlankLines(lines.join("\n")))
    .filter(Boolean);
  const value = fc
    .oneof(
      fc.string(),
      fc.constantFrom("@a/b", "a: b", ">=1.10", "null", "a #b", "C #", "[x]", "---", "Fix"),
    )
    .map((text) => text.replace(/\s+/g, " ").trim())
    .filter(Boolean);
  const options = { seed: 7, numRuns: 1000 };

  it("for a bug", async () => {
    const bugs = fc.record({
      title: value,
      library: value,
      versionsAffected: value,
      symptom: block,
      rootCause: block,
      fix: block,
      prevention: fc.option(block, { nil: undefined }),
    });
    await fc.assert(
      fc.asyncProperty(bugs, async (bug) => {
        const note = await read(await composeBug({ ...bug, severity: "low" }));
        expect(note).toMatchObject({
          title: bug.title,
          library: bug.library.toLowerCase(),
          versionsAffected: bug.versionsAffected,
        });
        for (const name of ["symptom", "rootCause", "fix", "prevention"])
          expect(sectionText(note.sections, name)).toBe(bug[name]);
      }),
      options,
    );
  });

  it("for a reference", async () => {
    await fc.assert(
      fc.asyncProperty(value, block, async (title, content) => {
        expect(await read(await composeReference({ title, content }))).toMatchObject({
          type: "research",
          title,
          body: content,
        });
      }),
      options,
    );
  });
});
