import { evidenceFrom } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { codeFailuresServer } from "../src/index.ts";
import { BUG, bugNote, openBase } from "./base.ts";

it("gives a close note as a past fix, and leaves a weak one out", async () => {
  const { root, hits } = await openBase({
    "leak.md": bugNote(BUG.title, `${BUG.symptom}\n\nSee PAY-7.`, BUG.fix),
  });
  const search = (query) =>
    evidenceFrom(codeFailuresServer, { args: ["--brain-path", root] }, "search_past_bugs", {
      query,
    });
  expect((await search(BUG.symptom)).findings).toMatchObject([
    {
      role: "precedent",
      kind: "past_fix",
      summary: expect.stringMatching(/Connections leak.*leak\.md/),
      lines: [`Fix: ${BUG.fix}`],
      leads: [{ clue: { kind: "ticket", key: "PAY-7" } }],
    },
  ]);
  const weak = "clients reached checkout twice";
  expect(await hits(weak)).toMatchObject([{ confidence: "low" }]);
  expect((await search(weak)).findings).toEqual([]);
});
