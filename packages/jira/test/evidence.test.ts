import { evidenceFrom } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { jiraServer } from "../src/index.ts";
import { setUp } from "./support.ts";

const EXECUTION = "arn:aws:states:us-east-1:123456789012:execution:orders:run-1";
const ERROR = "LedgerError: checksum mismatch in shard";

it("reports a ticket, and leads to what it names but not to other tickets", async () => {
  const { api } = await setUp();
  api.store.add({ key: "PAY-2" });
  api.store.add({
    key: "PAY-1",
    description: `Like PAY-2.\n\n${ERROR}`,
    comments: [`It was ${EXECUTION}`],
    links: [{ type: "Duplicate", to: "PAY-2" }],
  });
  const { findings } = await evidenceFrom(jiraServer, api, "get_jira_ticket", {
    issue_key: "PAY-1",
  });
  expect(findings).toMatchObject([
    {
      role: "report",
      error: ERROR,
      leads: [
        { clue: { arn: EXECUTION }, why: "named in a comment" },
        { clue: { signature: ERROR }, why: "quoted in the description" },
      ],
    },
  ]);
});

it("gives a ticket with every word as similar, and leaves a loose match out", async () => {
  const { api } = await setUp();
  api.store.add({ key: "PAY-1", status: "Done", resolution: "Fixed", description: ERROR });
  const search = (query) => evidenceFrom(jiraServer, api, "search_jira_tickets", { query });
  expect((await search(ERROR)).findings).toMatchObject([
    {
      role: "precedent",
      kind: "similar_ticket",
      summary: expect.stringContaining("PAY-1 (Done, Fixed)"),
      about: { key: "PAY-1" },
    },
  ]);
  expect((await search("checksum mismatch tarball")).findings).toEqual([]);
});
