import { forTest, startStandIn } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { parseTicketKey, siteOf } from "../src/client/site.ts";
import { KINDS, open, setUp } from "./support.ts";

const SEARCH = ["search_jira_tickets", { query: "ledger" }] as const;

describe.each(KINDS)("on %s", (kind) => {
  it("detects once for concurrent calls, from a pasted link", async () => {
    const { api } = await setUp(kind);
    const client = await open(api, [], { JIRA_HOST: `${api.env.JIRA_HOST}/browse/PAY-1?x=1` });
    await Promise.all([client.text(...SEARCH), client.text(...SEARCH)]);
    await client.text(...SEARCH);
    expect(api.requests.filter(({ url }) => url.pathname.endsWith("/myself"))).toHaveLength(1);
  });

  it("calls a dead token an authentication error", async () => {
    const { api } = await setUp(kind);
    const client = await open(api, [], { JIRA_API_TOKEN: "an-expired-token" });
    expect(await client.error(...SEARCH)).toMatch(/^Error \(authentication\).*--jira-token/);
  });

  it("forgets a detection that failed", async () => {
    const { api, text } = await setUp(kind);
    api.site.inject({ status: 503, headers: { "retry-after": "600" } }, { times: 1 });
    expect(await text.error(...SEARCH)).toContain("503");
    expect(await text.text(...SEARCH)).toContain("No ticket");
  });
});

it.each([
  [{ json: { issues: [] }, headers: { "x-seraph-loginreason": "AUTHENTICATED_FAILED" } }],
  [{ json: { issues: [] }, headers: { "x-ausername": "anonymous" } }],
  [{ status: 404, headers: { "x-seraph-loginreason": "OUT, AUTHENTICATED_FAILED" } }],
  [{ status: 403, headers: { "x-seraph-loginreason": "AUTHENTICATION_DENIED" } }],
  [{ status: 302, headers: { location: "/login.jsp?os_destination=x" } }],
  [{ body: "\n<!DOCTYPE html><title>Log in</title>" }],
])("knows a token that died later by %j", async (reply) => {
  const { api, text } = await setUp();
  await text.text(...SEARCH);
  api.inject(reply);
  expect(await text.error(...SEARCH)).toMatch(/^Error \(authentication\)/);
});

it("names the scopes, and searches with a token that may not read users", async () => {
  const { api, text } = await setUp("cloud-scoped");
  api.inject(api.faults.missingScope, { when: ({ url }) => url.pathname.endsWith("/myself") });
  expect(await text.text(...SEARCH)).toContain("No ticket");
  api.inject(api.faults.missingScope);
  expect(await text.error(...SEARCH)).toMatch(/^Error \(denied\).*read:jira-work/);
});

it("waits out a rate limit", async () => {
  const { api, text } = await setUp();
  api.inject(api.faults.rateLimit, { times: 1, when: ({ method }) => method === "POST" });
  expect(await text.text(...SEARCH)).toContain("No ticket");
});

it("says what is missing from the settings", async () => {
  const cloud = await open((await setUp()).api, [], { JIRA_EMAIL: "" });
  expect(await cloud.error(...SEARCH)).toMatch(/^Error \(not configured\).*--jira-email/);
  const { api } = await setUp("data-center");
  const rootless = await open(api, [], { JIRA_HOST: api.url });
  expect(await rootless.error(...SEARCH)).toContain("context path");
});

it("falls back to a password on a Data Center that turns visitors away", async () => {
  const site = forTest(
    await startStandIn(({ headers }) =>
      headers.authorization === `Basic ${btoa("dana:swordfish")}`
        ? { json: { name: "dana", issues: [{ key: "PAY-1" }], total: 1 } }
        : { status: 401 },
    ),
  );
  const env = { JIRA_HOST: site.url, JIRA_EMAIL: "dana", JIRA_API_TOKEN: "swordfish" };
  const client = await open((await setUp("data-center")).api, [], env);
  expect(await client.text(...SEARCH)).toContain("PAY-1");
});

it.each([
  ["acme.atlassian.net", "https://acme.atlassian.net"],
  ["https://acme.atlassian.net/jira/software/projects/PAY/boards/1", "https://acme.atlassian.net"],
  ["https://j.example.com/jira/software/c/projects/PAY/boards/1", "https://j.example.com"],
  ["j.example.com:8443/jira/", "https://j.example.com:8443/jira"],
  ["http://j.example.com/jira/secure/RapidBoard.jspa?rapidView=1", "http://j.example.com/jira"],
  ["https://j.example.com/jira/projects/PAY/issues/PAY-1", "https://j.example.com/jira"],
  ["https://j.example.com/issues/browse/PAY-1", "https://j.example.com/issues"],
  ["ftp://j.example.com", undefined],
])("reads the site in %s", (given, site) => {
  expect(siteOf(given)).toBe(site);
});

describe("a ticket's key", () => {
  const site = "https://j.example.com/jira";

  it.each([
    " pay-12 ",
    `${site}/browse/pay-12?focusedCommentId=3`,
    "j.example.com/jira/browse/PAY-12",
    `${site}/secure/RapidBoard.jspa?rapidView=1&selectedIssue=PAY-12`,
  ])("is read from %s", (given) => {
    expect(parseTicketKey(given, site)).toBe("PAY-12");
  });

  it.each([
    "https://other.example.com/jira/browse/PAY-12",
    "https://j.example.com/old/browse/PAY-12",
  ])("is not taken from another site's %s", (link) =>
    expect(() => parseTicketKey(link, site)).toThrow("may be another ticket"),
  );

  it.each(["../myself", "PAY", `${site}/browse/PAY`])("is not in %s", (given) => {
    expect(() => parseTicketKey(given, site)).toThrow("neither a ticket key");
  });
});
