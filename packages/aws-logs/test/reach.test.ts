import { evidenceFrom, FULL, invocationLog } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { timingIn } from "../src/analyze/durations.ts";
import { awsLogsServer } from "../src/index.ts";
import { ASKED, burst, ELEVEN, spread, TEN } from "./analyze-support.ts";
import { GROUP, id, setUpLambda } from "./lambda-support.ts";
import { MORNING, messagesIn, NOON, series, setUp } from "./support.ts";

const MINUTE = 60_000;
const HALF_PAST = ELEVEN + 30 * MINUTE;
const TRACE = [
  "Traceback (most recent call last):",
  '  File "/app/stock.py", line 9, in reserve',
  "KeyError: 'sku'",
];

const read = (tool, args) =>
  evidenceFrom(awsLogsServer, { env: { AWS_REGION: "us-east-1" } }, tool, args);

describe("a search of the account", () => {
  it("follows an id through more than 50 groups to the deepest error", async () => {
    const { store } = await setUp();
    for (let index = 0; index < 50; index++) store.add(`/aws/lambda/idle-${index}`);
    store.add("/gateway", burst(ELEVEN, ['req_7f "POST /orders HTTP/1.1" 502 0']));
    store.add("/orders", [
      ...burst(ELEVEN + 5, ["INFO req_7f received"]),
      ...burst(ELEVEN + 90, ["ERROR req_7f stock is unavailable"]),
    ]);
    store.add("/stock", burst(ELEVEN + 20, ["ERROR req_7f cannot reserve", ...TRACE]));
    const { findings, gaps } = await read("search_logs", { text: "req_7f", ...MORNING });
    expect(gaps).toEqual([]);
    expect(findings[0].summary).toContain("/gateway, /orders, /stock. Searched all 53 log groups");
    expect(findings.slice(1).map(({ error }) => error)).toEqual([
      "HTTP 502 POST /orders",
      expect.stringContaining("stock is unavailable"),
      "KeyError: 'sku'",
    ]);
  });

  it("goes on with the groups that it had no time for, the unlikely ones last", FULL, async () => {
    const { store, client } = await setUp("--timeout", "4");
    const names = ["/aws/rds/main", ...Array.from({ length: 119 }, (_, n) => `/web/${n}`)];
    for (const name of names) store.add(name, series(`hit ${name}`, 1));
    // The quota is too low for 120 groups in four seconds.
    const pages = await client.pages("search_logs", { text: "hit", limit: 200, ...MORNING });
    expect(pages[0]).toMatch(/ of 120 log groups.*no time for \d+ more log group/s);
    expect(pages[0]).not.toContain("/aws/rds/main");
    expect(pages.flatMap(messagesIn).sort()).toEqual(names.map((name) => `hit ${name} 0`).sort());
  });

  it("does not count a group that failed on an earlier page as searched", async () => {
    const { aws, store, client } = await setUp();
    for (const name of ["/web", "/pay"]) store.add(name, series(`hit ${name}`, 3));
    const isPay = ({ input }) => JSON.stringify(input).includes("/pay");
    aws.deny("FilterLogEvents", { times: 1, when: isPay });
    const pages = await client.pages("search_logs", { text: "hit", limit: 2, ...MORNING });
    expect(pages.length).toBeGreaterThan(1);
    for (const page of pages) expect(page).toContain("in 1 of 2 log groups");
    expect(pages.at(-1)).toContain("At least 1 log group could not be read on an earlier page");
  });

  it("leads to the invocation that printed the id, whose exception does not have it", async () => {
    const { store } = await setUpLambda();
    const script = {
      requestId: id(1),
      start: ELEVEN,
      lines: ["order req_7f"],
      ending: "exception",
    };
    store.add(GROUP, invocationLog(script));
    const { findings } = await read("search_logs", { text: "req_7f", ...MORNING });
    expect(findings).toMatchObject([{ leads: [{ clue: { requestId: id(1) } }] }]);
  });

  it("says where an id is not", async () => {
    (await setUp()).store.add("/app", series("line", 3));
    expect(await read("search_logs", { text: "req_7f", ...MORNING })).toEqual({
      findings: [],
      gaps: [expect.stringContaining("not found in all 1 log group")],
    });
  });
});

describe("the errors of a group", () => {
  const served = [...spread(TEN, 500, "INFO served"), ...spread(ELEVEN, 500, "INFO served")];
  const usual = [
    ...spread(TEN, 5, "ERROR no such cart"),
    ...spread(ELEVEN, 6, "ERROR no such cart"),
  ];

  it("lead to the one that grew, from when it did, and not to a stray new one", async () => {
    const spike = spread(ELEVEN, 120, "ERROR no such cart").slice(60);
    const stray = burst(NOON - MINUTE, ["ERROR ValueError: odd"]);
    (await setUp()).store.add("/app", [...served, ...usual, ...spike, ...stray]);
    const [finding] = (await read("analyze_log_group", ASKED)).findings;
    expect(finding.error).toContain("no such cart");
    expect(finding.time).toMatch(/T11:30/);
  });

  it("are no failure when they are few and as before", async () => {
    (await setUp()).store.add("/app", [...served, ...usual]);
    expect((await read("analyze_log_group", ASKED)).findings).toMatchObject([{ role: "healthy" }]);
  });

  it("of a function have their share, their version, and the last line before a timeout", async () => {
    const { store } = await setUpLambda();
    for (let n = 0; n < 60; n++) {
      const isLate = n >= 30;
      const events = invocationLog({
        requestId: id(n),
        start: ELEVEN + n * MINUTE,
        lines: ["started", `calling the bank for order ${n}`],
        ...(isLate && n % 2 === 0 && { ending: "timeout" }),
      });
      const stream = `2025/03/04/[${isLate ? 42 : 41}]${"a".repeat(32)}`;
      store.add(
        GROUP,
        events.map((event) => ({ ...event, stream })),
      );
    }
    const args = { ...ASKED, log_group_name: undefined, function_name: "charge" };
    const finding = (await read("analyze_log_group", args)).findings.at(-1);
    expect(finding.impact).toEqual({ failed: 15, total: 30, noun: "invocations" });
    expect(finding.summary).toContain("only on version 42");
    expect(finding.summary).toMatch(/15 of 15 timeouts: .*calling the bank/);
  });
});

describe("durations", () => {
  it.each([
    ['{"msg":"done","duration_ms":12}', 12, "ms"],
    ['{"responseLatency": "41"}', 41, undefined],
    ["level=info latency=0.3s", 300, "ms"],
    ["GET /cart 200 12.5 ms - 310", 12.5, "ms"],
    ['{"requestTime":"2025-03-04T10:00:00Z"}', undefined, undefined],
    ['{"requestTime":"04/Mar/2025:10:00:00 +0000"}', undefined, undefined],
  ])("are read from %s", (message, value, unit) => {
    const timing = timingIn({ timestamp: 0, message });
    expect([timing?.value, timing?.unit]).toEqual([value, unit]);
  });

  it.each([
    [900, [{ role: "signal", signal: { symptom: "latency", onset: "2025-03-04T11:30:00Z" } }]],
    [50, [{ role: "healthy" }]],
  ])("that go from 40 ms to %d are a signal only if far slower", async (later, findings) => {
    const events = [...spread(TEN, 300, ""), ...spread(ELEVEN, 300, "")].map(
      ({ timestamp }, n) => ({
        timestamp,
        message: JSON.stringify({ duration_ms: (timestamp < HALF_PAST ? 40 : later) + (n % 7) }),
      }),
    );
    (await setUp()).store.add("/app", events);
    expect(await read("analyze_log_group", ASKED)).toMatchObject({ findings });
  });
});

it.each([
  ["answers 500", '{"statusCode": 500}', undefined],
  ["fails a message", '{"batchItemFailures": [{"itemIdentifier": "m1"}]}', undefined],
  ["goes on", "done", expect.stringContaining("handled")],
])("an invocation that logs a trace and %s is a failure", async (_name, last, guess) => {
  const { store } = await setUpLambda();
  const lines = [["ERROR", `cannot reserve\n${TRACE.join("\n")}`], last];
  store.add(GROUP, invocationLog({ requestId: id(1), start: ELEVEN, lines }));
  const args = { function_name: "charge", request_id: id(1), ...MORNING };
  const { findings } = await read("get_lambda_invocation", args);
  expect(findings).toMatchObject([{ role: "failure", error: "KeyError: 'sku'", guess }]);
});
