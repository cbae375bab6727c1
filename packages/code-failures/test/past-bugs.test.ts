import { evidenceFrom } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { codeFailuresServer } from "../src/index.ts";
import { parseNote, sectionText } from "../src/notes/note.ts";
import { bugNote, openBase } from "./base.ts";

const ERROR = "QuotaError: export exceeds the daily allowance";
const [CAUSE, FIX] = ["Retries were counted twice.", "Count each export once."];
const headed = (symptom, cause, fix) =>
  `# Exports stop\n\n${symptom}\n\n${ERROR}\n\n${cause}\n\n${CAUSE}\n\n${fix}\n\n${FIX}\n`;

describe("a past bug", () => {
  it.each([
    headed("## Problem", "## Cause", "## Solution"),
    headed("## 1. Problem statement", "## 2) Diagnosis", "## 3. The fix"),
    headed("## I. Summary", "## IV. Root Cause Analysis", "## V. Immediate Fix"),
    headed("## Summary", "## Root causes and contributing factors", "## Resolution"),
    headed("## 🐛 What happened?", "## Why it happened", "## How we fixed it"),
    headed("### Issue:", "### RCA", "### Resolution & recovery"),
    headed("## Impact", "## Analysis\n\n### Underlying cause", "## Workaround"),
    headed("**Problem**", "**Cause:**", "__Solution__"),
    headed("Problem\n-------", "Cause\n-----", "Solution\n--------"),
    `# Exports stop\n\n**Problem:** ${ERROR}\n**Cause**: ${CAUSE}\n**Solution:** ${FIX}\n`,
    `Problem: ${ERROR}\nCause: ${CAUSE}\nSolution: ${FIX}\n`,
    `1. **Symptom:** ${ERROR}\n2. **Root cause:** ${CAUSE}\n3. **Fix:** ${FIX}\n`,
    `## Summary\n${ERROR}\n\n- **Root cause:** ${CAUSE}\n- **Fix:** ${FIX}\n`,
    `## Problem - ${ERROR}\n## Cause: ${CAUSE}\n## Solution: ${FIX}\n`,
  ])("is read from %j", async (text) => {
    const { type, sections } = await parseNote("exports.md", text);
    expect(type).toBe("bug");
    expect(sections.filter(({ name }) => name).map((section) => section.text)).toEqual([
      ERROR,
      CAUSE,
      FIX,
    ]);
  });

  it.each([
    ["a.md", "---\ntype: incident\n---\n"],
    ["a.markdown", "---\ntype: Post-Mortem\n---\n"],
    ["a.mdx", "---\ntype: note\ntags: [postmortem]\n---\n"],
    ["a.md", "# Postmortem: exports\n"],
    ["ops/incidents/a.md", ""],
  ])("is known as %s with %j", async (id, start) => {
    const { data } = await openBase({ [id]: `${start}It stopped with \`${ERROR}\`.` });
    const { results } = await data.json("search_past_bugs", { query: ERROR });
    expect(results).toMatchObject([{ id, confidence: "high" }]);
    expect((await data.json("list_documents", { type: "bug" })).total).toBe(1);
    expect((await data.json("get_document", { id: id.replace(/\.\w+$/, "") })).id).toBe(id);
  });

  it.each([
    "# Setup\n## Overview\nA\n## Error handling\nB\n## Workaround\nC",
    "# Design\n## Problem\nA\n## Proposed solution\nB",
    "# Postmortem process\nWrite one within a week.",
    "# Logs\nError: no\nCause: none",
    `---\ntype: research\n---\n${headed("## Problem", "## Cause", "## Solution")}`,
  ])("is not %j", async (text) => {
    expect((await parseNote("a.md", text)).type).not.toBe("bug");
  });

  it("takes the closest heading, and keeps a filed section's own subsections", async () => {
    const fix = "B\n### Solution\nC\n### Lessons learned\nD";
    const { sections } = await parseNote("a.md", `## Symptom\nS\n## Workaround\nA\n## Fix\n${fix}`);
    expect(sectionText(sections, "fix")).toBe(fix);
    expect(sections).toContainEqual({ heading: "Workaround", text: "A" });
  });
});

it.each([
  "aliases: [Badge reader outage]",
  "alias: Badge reader outage",
  "description: >\n  The badge reader\n  outage",
  "library: @a/b\ndescription: >-\n  The badge reader\n  outage",
])("finds a note by %j", async (entry) => {
  const { found } = await openBase({ "a.md": `---\n${entry}\n---\n` });
  expect(await found("badge reader outage")).toEqual(["a.md"]);
});

describe("high", () => {
  const python = (name, error) =>
    `Traceback (most recent call last):\n  File "/srv/${name}.py", line 4, in ${name}\n    run()\n${error}`;
  const dotnet = (inner) =>
    `Shop.SaveException: Saving failed. See the inner exception.\n ---> ${inner}\n   at Shop.Db.Run(String sql)\n   --- End of inner exception stack trace ---\n   at Shop.Orders.Save()`;
  const POOL = "Npgsql.NpgsqlException (0x80004005): The pool is exhausted";
  const confidenceOf = async (symptom, query) =>
    (await (await openBase({ "a.md": bugNote("Stops", symptom) })).hits(query))[0]?.confidence;

  it.each([
    ["KeyError: 'order_id'", "KeyError: 'order_id'"],
    [python("load", "KeyError: 'order_id'"), python("refund", "KeyError: 'order_id'")],
    [
      "We saw ZeroDivisionError: division by zero when the cart is empty.",
      "ZeroDivisionError: division by zero",
    ],
    [
      "Error: connect ECONNREFUSED 10.0.0.4:5432",
      "api-1  | Error: connect ECONNREFUSED 10.2.7.19:5432",
    ],
    ["LockError: row 17 is held by job 9f3ac21b", "LockError: row 4021 is held by job 77be01cd"],
    ["NpgsqlException: The pool is exhausted", dotnet(POOL)],
    [`Checkout logs:\n\n\`\`\`\n${dotnet(POOL)}\n\`\`\``, POOL],
    ["It says ERR max number of clients reached.", "ERR max number of clients reached"],
    ["RuntimeError: no running event loop", "no running event loop"],
  ])("is a note on %j for %j", async (symptom, query) => {
    expect(await confidenceOf(symptom, query)).toBe("high");
  });

  it.each([
    [
      "RuntimeError: asyncio.run() cannot be called from a running event loop",
      "RuntimeError: no running event loop",
    ],
    ["RuntimeError: This event loop is already running", "no running event loop"],
    [python("load", "ValueError: 'order_id'"), python("load", "KeyError: 'order_id'")],
    [python("load", "KeyError: 'user_id'"), python("load", "KeyError: 'order_id'")],
    ["ImportError: No module named 'psycopg2'", "ImportError: No module named 'boto3'"],
    ["ApiError: upstream returned status 403", "ApiError: upstream returned status 503"],
    ["Error: pool timeout exceeded by the replica", "Error: pool timeout"],
    [dotnet('Npgsql.PostgresException: 23502: column "sku" may not be null'), dotnet(POOL)],
    ["Shop.SaveException: Saving failed. See the inner exception.", dotnet(POOL)],
    [
      "LoopError: loop is closed\n\n## Root Cause\n\nUnlike `LoopError: loop is busy`.",
      "LoopError: loop is busy",
    ],
  ])("is no note on %j for %j", async (symptom, query) => {
    expect(await confidenceOf(symptom, query)).not.toBe("high");
  });

  it.each([
    ["java.lang.OutOfMemoryError: Java heap space", "java.util.Arrays.copyOf"],
    ["java.lang.AssertionError: expected:<1> but was:<2>", "org.junit.Assert.fail"],
    ["java.lang.AssertionError", "org.junit.Assert.fail"],
    ["java.lang.NullPointerException", "com.google.common.base.Preconditions.checkNotNull"],
  ])("needs the same function for %s", async (headline, thrower) => {
    const from = (caller) => `${headline}\n\tat ${thrower}(A.java:1)\n\tat ${caller}(B.java:2)`;
    const symptom = from("shop.Export.write");
    expect(await confidenceOf(symptom, symptom)).toBe("high");
    expect(await confidenceOf(symptom, from("shop.Cart.total"))).not.toBe("high");
  });

  it("puts the note on the root cause before one on the wrapper", async () => {
    const { hits } = await openBase({
      "null.md": bugNote("Null sku", dotnet("Npgsql.PostgresException: 23502: no sku")),
      "pool.md": bugNote("Runs dry", "Npgsql.NpgsqlException: The pool is exhausted"),
    });
    const described = `Since the release this morning about one order in five is lost at checkout, and support has had calls.\n${dotnet(POOL)}`;
    for (const query of [dotnet(POOL), described]) {
      const [first, second] = await hits(query);
      expect(first).toMatchObject({ id: "pool.md", confidence: "high" });
      expect(second?.confidence).not.toBe("high");
    }
  });

  it("is no note among many with one message", async () => {
    const refused = "ConnectException: Connection refused";
    const notes = ["Mail", "Cache", "Search"].map((name) => [`${name}.md`, bugNote(name, refused)]);
    const { hits } = await openBase(Object.fromEntries(notes));
    expect((await hits(refused)).map(({ confidence }) => confidence)).toEqual(
      Array(3).fill("medium"),
    );
  });
});

describe("an obsolete note", () => {
  const NOTE = headed("## Symptom", "## Root Cause", "## Fix");

  it.each([
    [`---\nstatus: Obsolete\n---\n${NOTE}`, "Obsolete"],
    [`---\nstatus: superseded by b.md\n---\n${NOTE}`, "superseded by b.md"],
    [`---\ndeprecated: true\n---\n${NOTE}`, "deprecated"],
    [`---\nsuperseded_by: b.md\n---\n${NOTE}`, "superseded by b.md"],
    [NOTE.replace("# Exports", "# [DEPRECATED] Exports"), "DEPRECATED"],
    [NOTE.replace("## Symptom", "> **Obsolete:** see b.md\n\n$&"), "Obsolete: see b.md"],
    [NOTE.replace("## Symptom", "## Status\n\nSuperseded\n\n$&"), "Superseded"],
    [`---\ndeprecated: false\ntags: [deprecated]\n---\n${NOTE}`, undefined],
    ["# Deprecated: strlen() gets null\n\nDeprecated: strlen() gets null", undefined],
  ])("is known by its mark (%#)", async (text, mark) => {
    expect((await parseNote("a.md", text)).obsolete).toBe(mark);
  });

  it("says so first, is never high, and follows its successor", async () => {
    const { client, hits, root } = await openBase({
      "a.md": `---\nstatus: obsolete\n---\n${NOTE}`,
      "b.md": NOTE,
    });
    expect(await hits(ERROR)).toMatchObject([
      { id: "b.md", confidence: "high" },
      { id: "a.md", confidence: "medium", obsolete: "obsolete" },
    ]);
    const notice = '# Obsolete: Exports stop\n\nMarked "obsolete"';
    expect(await client.text("search_past_bugs", { query: ERROR })).toContain(notice);
    expect((await client.text("get_document", { id: "a" })).startsWith(notice)).toBe(true);
    expect(await client.text("list_documents")).toContain("Obsolete: Exports stop");
    const args = ["--brain-path", root];
    const { findings } = await evidenceFrom(codeFailuresServer, { args }, "search_past_bugs", {
      query: ERROR,
    });
    expect(findings[1]).toMatchObject({
      summary: expect.stringMatching(/^Obsolete: /),
      guess: expect.stringContaining("medium"),
      lines: [expect.stringContaining("may no longer hold"), `Root cause: ${CAUSE}`, `Fix: ${FIX}`],
    });
  });
});
