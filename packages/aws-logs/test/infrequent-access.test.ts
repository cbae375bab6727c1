import { expect, it } from "vitest";
import { analyzeLogGroup } from "../src/tools/analyze-log-group.ts";
import { MORNING, messagesIn, NOON, series, setUp } from "./support.ts";

const COLD = { logGroupClass: "INFREQUENT_ACCESS" } as const;
const SEARCH = { log_group_names: ["/app/cold"], ...MORNING };
const at = (messages: string[]) =>
  messages.map((message, index) => ({ timestamp: NOON - index, message }));

it("searches an Infrequent Access group beside others, and says that it is billed", async () => {
  const { aws, store, client } = await setUp();
  store.add("/app/cold", series("cold", 2, { end: NOON - 500 }), COLD);
  store.add("/app/hot", series("hot", 2));
  const text = await client.text("search_logs", { log_group_name_prefix: "/app/", ...MORNING });
  expect(messagesIn(text)).toEqual(["hot 1", "cold 1", "hot 0", "cold 0"]);
  expect(text).toMatch(/\*\*Billed:\*\* Logs Insights scanned 12 B .*\(\/app\/cold\)/);
  expect(aws.logs.insights.billed).toHaveLength(1);
});

it("pages through events of the same millisecond without loss or repeat", async () => {
  const { store, client } = await setUp();
  const events = series("cold", 25, { stepMs: 0.1 });
  store.add("/app/cold", events, COLD);
  const pages = await client.pages("search_logs", { ...SEARCH, limit: 7 });
  expect(pages.flatMap(messagesIn).sort()).toEqual(events.map(({ message }) => message).sort());
});

it.each([
  { text: 'a/ | limit 1 # "b" \\' },
  { text: "[1.5]" },
  { filter_pattern: "?ERROR ?WARN" },
  { filter_pattern: 'ERROR -"disk full"' },
  { filter_pattern: "%GET /v[0-9]%" },
  { filter_pattern: "ERROR", text: "disk" },
])("finds with %j what a standard group gives", async (search) => {
  const { store, client } = await setUp();
  const events = at([
    'a/ | limit 1 # "b" \\',
    "[1.5]",
    "[105]",
    "ERROR disk full",
    "ERROR db",
    "WARN GET /v2",
  ]);
  store.add("/app/cold", events, COLD);
  store.add("/app/hot", events);
  const found = async (group: string) =>
    messagesIn(
      await client.text("search_logs", { ...MORNING, ...search, log_group_names: [group] }),
    );
  const expected = await found("/app/hot");
  expect(expected).not.toEqual([]);
  expect(await found("/app/cold")).toEqual(expected);
});

it("bills nothing for a clue, a pattern it cannot translate, or a scan over the limit", async () => {
  const { aws, store, client } = await setUp();
  store.add("/app/cold", series("cold", 10), COLD);
  const followed = analyzeLogGroup.follows.log_group({ kind: "log_group", name: "/app/cold" }, {});
  const refusal = /Infrequent Access.*allow_billing/;
  expect(await client.error("analyze_log_group", followed)).toMatch(refusal);
  expect(await client.error("search_logs", { ...SEARCH, allow_billing: false })).toMatch(refusal);
  expect(await client.error("search_logs", { ...SEARCH, filter_pattern: "{ $.a = 1 }" })).toContain(
    "execute_log_insights_query",
  );
  expect(aws.calls("StartQuery")).toEqual([]);
  aws.logs.insights.byteScale = 1024 ** 3;
  expect(await client.error("search_logs", SEARCH)).toContain("--max-scan-gb 60");
  expect(aws.logs.insights.billed).toEqual([]);
});

it("shares one budget among the groups of a call", async () => {
  const { aws, store, client } = await setUp();
  for (const name of ["/app/a", "/app/b"]) store.add(name, series("cold", 5), COLD);
  aws.logs.insights.byteScale = 1024 ** 3;
  const text = await client.text("search_logs", { log_group_name_prefix: "/app/", ...MORNING });
  expect(text).toMatch(/Billed.*30 GB.*Could not read \/app\/[ab].*has used 30 GB/s);
  expect(aws.logs.insights.billed).toHaveLength(1);
});

it("reads a cut event whole without another scan", async () => {
  const { aws, store, client } = await setUp();
  const message = `start ${"word ".repeat(2000)}end`;
  store.add("/app/cold", at([message]), COLD);
  const [, call] = /get_log_record\((\{.*?\})\)/.exec(await client.text("search_logs", SEARCH));
  expect(await client.text("get_log_record", JSON.parse(call))).toContain(message);
  expect(aws.logs.insights.billed).toHaveLength(1);
});
