import { HOUR } from "@faultline-mcp/core/internal";
import { lambdaStream } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { GROUP, id, iso, run, setUpLambda } from "./lambda-support.ts";
import { setUp } from "./support.ts";

const THEN = Math.floor(Date.now() / 1000) * 1000 - 50 * HOUR;
const [FROM, TO] = [THEN - HOUR, THEN + HOUR];
const CONSOLE = "https://us-east-1.console.aws.amazon.com/cloudwatch/home?region=us-east-1#";

const escaped = (text: string) => encodeURIComponent(text).replaceAll("%", "$");
const events = (group: string, stream: string, query = "") =>
  `${CONSOLE}logsV2:log-groups/log-group/${escaped(encodeURIComponent(group))}/log-events/${escaped(encodeURIComponent(stream) + query)}`;
const insights = (range: string) =>
  `${CONSOLE}logsV2:logs-insights$3FqueryDetail$3D~(${range}~source~(~'*2fapp))`;
const inQuery = (time: number) => `'${iso(time).replaceAll(":", "*3a")}`;

async function setUpGroup() {
  const all = await setUp();
  all.store.add("/app", [
    { timestamp: THEN, stream: "web/1", message: "ERROR ledger & books differ" },
    { timestamp: THEN + 9000, stream: "web/10", message: "ERROR another stream" },
    { timestamp: Date.now() - 60_000, stream: "web/2", message: "INFO fine now" },
  ]);
  return all;
}

it.each([
  events("/app", "", `?start=${FROM}&end=${TO}`),
  events("/app", "", `?start=${-72 * HOUR}`),
  events("/app", "", `?start=${encodeURIComponent(iso(FROM))}`),
  events("/app", "web/1"),
  `<${events("/app", "web/1")}|the log>`,
  `${CONSOLE}logEventViewer:group=/app;start=${iso(FROM)};end=${iso(TO)}`,
  `${CONSOLE}logEventViewer:group=/app;stream=web/1;start=P3D`,
  insights(`end~${inQuery(TO)}~start~${inQuery(FROM)}~timeType~'ABSOLUTE`),
  insights("end~0~start~-259200~timeType~'RELATIVE~unit~'seconds"),
])("reads the time of %s", async (link) => {
  const { client } = await setUpGroup();
  expect(await client.text("search_logs", { log_group_names: [link] })).toContain("books differ");
  expect(await client.text("analyze_log_group", { log_group_name: link })).toContain(
    "books differ",
  );
});

it("queries a link's range", async () => {
  const { client } = await setUpGroup();
  const link = events("/app", "", `?start=${FROM}&end=${TO}`);
  const text = await client.text("execute_log_insights_query", {
    log_group_names: [link],
    query_string: "fields @message",
  });
  expect(text).toMatch(/^2 rows/);
});

it.each([
  [events("/app", "web/1"), "stream `web/1`"],
  [
    events("/app", "", `?start=${FROM}&filterPattern=%22ledger+%26+books%22`),
    'matching `"ledger & books"`',
  ],
])("keeps to the stream or filter of %s, and says so", async (link, words) => {
  const { client } = await setUpGroup();
  for (const text of [
    await client.text("search_logs", { log_group_names: [link] }),
    await client.text("analyze_log_group", { log_group_name: link }),
  ]) {
    expect(text).toContain(words);
    expect(text).toContain("books differ");
    expect(text).not.toContain("another stream");
  }
});

it("lets arguments win over a link", async () => {
  const { client } = await setUpGroup();
  const link = events("/app", "", `?start=${FROM}&end=${TO}&filterPattern=ERROR`);
  const text = await client.text("search_logs", {
    log_group_names: [link],
    start_time: "15m",
    text: "fine",
  });
  expect(text).toContain("fine now");
});

it("finds the invocation in a linked stream, or of a linked request", async () => {
  const { store, client } = await setUpLambda();
  store.add(GROUP, [
    ...run(1, { start: THEN, ending: "exception", stream: lambdaStream(1) }),
    ...run(2, { start: THEN + 9000, ending: "timeout", stream: lambdaStream(2) }),
  ]);
  for (const link of [
    events(GROUP, lambdaStream(1)),
    events(GROUP, "", `?start=${FROM}&filterPattern=%22${id(1)}%22`),
  ]) {
    expect(await client.text("get_lambda_invocation", { log_group_name: link })).toContain(
      `Invocation ${id(1)}`,
    );
  }
});

it("names SOURCE when a prefix has more groups than a query takes", async () => {
  const { store, client } = await setUp();
  for (let n = 0; n < 51; n++) store.add(`/many/${n}`);
  const args = { log_group_name_prefix: "/many/", query_string: "stats count()" };
  expect(await client.error("execute_log_insights_query", args)).toContain(
    "SOURCE logGroups(namePrefix: ['/many/'])",
  );
});
