import { describe, expect, it } from "vitest";
import type { JiraTicketSearch } from "../src/index.ts";
import { KINDS, open, setUp } from "./support.ts";

const TOOL = "search_jira_tickets";
const keysOf = ({ results }: JiraTicketSearch) => results.map(({ key }) => key);
const isSearch = ({ url }: { url: URL }) => /\/search(?:\/jql)?$/.test(url.pathname);

async function setUpSearch(...options: Parameters<typeof setUp>) {
  const { api, text, json } = await setUp(...options);
  const search = (args: Record<string, unknown>) => json.json<JiraTicketSearch>(TOOL, args);
  const addMany = (count: number) => {
    for (let n = 1; n <= count; n++) {
      const where = n % 3 === 0 ? "summary" : "description";
      api.store.add({ key: `PAY-${n}`, summary: "Other", status: "Open", [where]: "ledger drift" });
    }
  };
  return { api, store: api.store, text, json, search, addMany };
}

describe.each(KINDS)("on %s", (kind) => {
  it("keeps the original's fields, with nulls, and adds the resolution", async () => {
    const { store, search } = await setUpSearch(kind);
    store.add({
      key: "PAY-1",
      summary: "Totals",
      type: "Bug",
      status: "Done",
      resolution: "Fixed",
    });
    store.add({ key: "PAY-2", type: "Task", status: "Done" });
    expect(await search({ issue_type: "Bug", status: "Done" })).toMatchObject({
      total: 1,
      total_is: "exact",
      jql: 'issuetype = "Bug" AND status = "Done" ORDER BY updated DESC',
      results: [
        { key: "PAY-1", summary: "Totals", issue_type: "Bug", resolution: "Fixed", assignee: null },
      ],
      clues: [{ kind: "ticket", key: "PAY-1" }],
    });
  });

  it("finds text in summaries, descriptions and comments, the best match first", async () => {
    const { store, search } = await setUpSearch(kind);
    store.add({ key: "PAY-1", summary: "Ledger drift" });
    store.add({ key: "PAY-2", summary: "Totals", description: "The ledger shows drift" });
    store.add({ key: "PAY-3", summary: "Totals", comments: ["ledger drift again"] });
    store.add({ key: "PAY-4", summary: "Ledger" });
    expect(keysOf(await search({ query: "ledger drift" }))).toEqual(["PAY-1", "PAY-2", "PAY-3"]);
  });

  it("ranks a name that is typed in lower case as it ranks the name itself", async () => {
    const { store, search } = await setUpSearch(kind);
    store.add({ key: "PAY-1", summary: "Totals", description: "It raises TypeError" });
    store.add({ key: "PAY-2", summary: "TypeError in totals" });
    store.add({ key: "PAY-3", summary: "Totals", description: "It raises TypeError" });
    for (const query of ["TypeError", "typeerror"]) {
      expect(keysOf(await search({ query }))[0]).toBe("PAY-2");
    }
  });

  it("reaches each ticket once through cursors, in a small budget and a loose search", async () => {
    const { api, addMany } = await setUpSearch(kind);
    addMany(70);
    const small = await open(api, ["--max-output-chars", "1800"]);
    const pages = await small.pages(TOOL, { query: "ledger drift zebra", limit: 30 });
    const keys = pages.flatMap((page) => page.match(/(?<=^\| )PAY-\d+/gm) ?? []);
    expect([keys.length, new Set(keys).size]).toEqual([70, 70]);
    for (const page of pages) expect(page).toContain("**Loose match:**");
  });

  it("counts every match, not the page", async () => {
    const { search, addMany } = await setUpSearch(kind);
    addMany(60);
    const { total, total_is, results } = await search({ status: "Open" });
    const how = kind === "data-center" ? "exact" : "approximate";
    expect([total, total_is, results.length]).toEqual([60, how, 10]);
  });

  it("takes an assignee by name, e-mail, me or unassigned", async () => {
    const { store, search, text } = await setUpSearch(kind);
    store.add({ key: "PAY-1", assignee: "Ann Lee" });
    store.add({ key: "PAY-2", assignee: "Ann Leeson" });
    store.add({ key: "PAY-3", assignee: "Dana Dev" });
    store.add({ key: "PAY-4" });
    const names = ["ann lee", "ann.leeson@example.com", "me", "Unassigned"];
    const found = await Promise.all(names.map((assignee) => search({ assignee })));
    expect(found.map(keysOf)).toEqual([["PAY-1"], ["PAY-2"], ["PAY-3"], ["PAY-4"]]);
    expect(await text.error(TOOL, { assignee: "Ann" })).toMatch(/several people.*Lee .*Leeson/);
    expect(await text.error(TOOL, { assignee: "Annie" })).toMatch(/is nobody.*Similar: .*Ann Lee/);
  });
});

it("relaxes step by step, in at most four searches, and says how far", async () => {
  const { api, store, search, text } = await setUpSearch();
  const query = "LedgerError: posting rejected for merchant Acme";
  const steps = [
    ["one", "LedgerError at night"],
    ["two", "LedgerError in posting"],
    ["all_but_one", "LedgerError: posting rejected for merchant Globex"],
    ["all", query],
  ];
  expect(await text.text(TOOL, { query })).toMatch(/^No ticket .* and then for at least one of/);
  expect(api.requests.filter(isSearch)).toHaveLength(4);
  for (const [index, [level, summary]] of steps.entries()) {
    const { key } = store.add({ key: `PAY-${index + 1}`, summary });
    expect(await search({ query })).toMatchObject({ match: { level }, results: [{ key }] });
    expect((await text.text(TOOL, { query })).includes("Loose match")).toBe(level !== "all");
  }
});

it("does not settle for words that every error has", async () => {
  const { store, search } = await setUpSearch();
  store.add({ key: "PAY-1", summary: "Request failed" });
  expect((await search({ query: "zebra request failed" })).total).toBe(0);
});

it.each([
  [
    "Python",
    'Traceback (most recent call last):\n  File "/app/cart.py", line 12, in total\n    x = row["sku"]\nKeyError: \'unit_price\'',
    "KeyError unit_price",
  ],
  [
    "Java, by its root cause",
    "java.lang.RuntimeException: wrapped\n\tat a.B.c(B.java:1)\nCaused by: java.sql.SQLException: ORA-00942: table missing in 30012ms\n\tat a.D.e(D.java:2)",
    "SQLException ORA 00942 table missing",
  ],
  [
    "Java, without a message",
    "java.lang.NullPointerException\n\tat com.shop.Cart.applyCoupon(Cart.java:41)\n\tat a.B.main(B.java:1)",
    "NullPointerException applyCoupon",
  ],
  [
    "Node",
    "Error: connect ECONNREFUSED 10.0.0.7:5432\n    at afterConnect (node:net:1595:16)",
    "ECONNREFUSED connect",
  ],
  [
    "Go",
    "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:8 +0x1d",
    "assignment entry nil map",
  ],
  [
    "a log line",
    "2026-03-01T10:00:00Z ERROR [req-8f3a91] user=ada charge ord_1042 declined with status 502 at /v1/pay 3f2b8c1e-aaaa-4bbb-8ccc-1234567890ab",
    "502 charge declined status",
  ],
  [
    "a JSON log line",
    '{"time":"2026-03-01T10:00:00Z","level":"error","msg":"card declined","host":"web"}',
    "card declined",
  ],
  ["typed words, with their ids", "refund ord_1042 AND 504", "ord_1042 504 refund"],
  ["a megabyte", `${"INFO all is well\n".repeat(55_000)}KeyError: 'sku'`, "KeyError sku"],
])("reduces %s to its distinctive words", async (_, query, words) => {
  const { store, search } = await setUpSearch();
  store.add({ key: "PAY-1", description: words });
  expect((await search({ query })).jql).toBe(`text ~ "${words}"`);
});

it("sends no secret, even under --no-redact", async () => {
  const { api } = await setUpSearch();
  const client = await open(api, ["--no-redact"]);
  const query = `checkout password=swordfish ghp_${"a".repeat(36)} ${api.env.JIRA_API_TOKEN}`;
  await client.text(TOOL, { query });
  const sent = JSON.parse(api.requests.find(isSearch)?.body ?? "");
  expect(sent.jql).toBe('text ~ "checkout password"');
});

it("keeps raw JQL inside the other filters, with its order", async () => {
  const { api, store, search, text } = await setUpSearch();
  store.add({ key: "PAY-1", labels: ["a", "b"], summary: "order by date" });
  store.add({ key: "PAY-2", labels: ["a", "b"], status: "Done" });
  store.add({ key: "PAY-3", labels: ["a"], status: "Done" });
  store.add({ key: "OPS-1", labels: ["a", "b"], status: "Done" });
  const jql = 'summary ~ "order by" OR status = Done order by key ASC';
  const found = await search({ project: "PAY", labels: ["a", "b"], jql });
  expect(keysOf(found)).toEqual(["PAY-1", "PAY-2"]);
  expect(await text.error(TOOL, { jql: "a = 1) OR (b = 2" })).toContain("parentheses");
  expect(await text.error(TOOL, { jql: "colour = red" })).toContain("`Field 'colour' does not");

  const inOps = await open(api, ["--jira-project", "OPS", "--output", "json"]);
  const totalOf = async (args: object) =>
    (await inOps.json(TOOL, { status: "Done", ...args })).total;
  const totals = [{}, { project: "*" }, { jql: "project = PAY" }].map(totalOf);
  expect(await Promise.all(totals)).toEqual([1, 3, 2]);
});

it("bounds time to the millisecond, whatever the user's zone", async () => {
  const { store, search } = await setUpSearch();
  store.add({ key: "PAY-1", created: "2026-03-01T09:59:59Z" });
  store.add({ key: "PAY-2", created: "2026-03-01T10:00:00Z" });
  store.add({ key: "PAY-3", created: "2026-03-02T00:00:00Z" });
  const bounds = { start_time: "2026-03-01T12:00:00+02:00", end_time: "2026-03-02" };
  expect(await search({ ...bounds, time_field: "created" })).toMatchObject({
    results: [{ key: "PAY-2" }],
    range: { start: "2026-03-01T10:00:00Z", end: "2026-03-02T00:00:00Z" },
  });
});

it("says that the count is unknown when counting fails", async () => {
  const { api, search, addMany } = await setUpSearch();
  addMany(60);
  api.inject({ status: 403 }, { when: ({ url }) => url.pathname.endsWith("count") });
  expect(await search({ status: "Open" })).toMatchObject({ total: null, total_is: "unknown" });
});

it("stops at a repeated page token, and marks the result as partial", async () => {
  const { api, text } = await setUpSearch();
  api.inject({ json: { issues: [{ key: "PAY-1" }], nextPageToken: "same" } }, { when: isSearch });
  const result = await text.text(TOOL, { query: "ledger" });
  expect(result).toMatch(/Partial result.*same page token/);
  expect(result.match(/^\| PAY-1/gm)).toHaveLength(1);
});

it.each([
  [{}, "Give at least one"],
  [{ jql: "ORDER BY created" }, "Give at least one"],
  [{ query: "*** the ???" }, "no word to search for"],
  [{ start_time: "03/04/2026" }, "start_time"],
  [{ cursor: "abc" }, "cursor"],
])("refuses %j without a request", async (args, reason) => {
  const { api, text } = await setUpSearch();
  expect(await text.error(TOOL, args)).toContain(reason);
  expect(api.requests).toEqual([]);
});
