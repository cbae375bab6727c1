import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { FULL } from "@faultline-mcp/testkit";
import { describe, expect, test } from "vitest";
import { ASKED, burst, ELEVEN, setUpJson, spread, TEN, TOOL } from "./analyze-support.ts";
import { NOON, setUp } from "./support.ts";

const LARGE = { ...FULL, timeout: 120_000 };
/** The stand-in shares this process, so a busy machine would otherwise meet the deadline. */
const TIME_TO_SPARE = ["--timeout", "110"];
const RARE = "ERROR ledger checksum mismatch for shard 7";
const rare = () => burst(NOON - 11 * MINUTE, Array(5).fill(RARE));
const usual = (n: number) =>
  n % 50 === 0 ? `ERROR upstream timed out after ${n} ms` : `INFO served request ${n}`;
const isBefore = ({ input }) => input.startTime < ELEVEN - MINUTE;

test("finds the cause below 80,000 blank lines", async () => {
  const { store, client } = await setUp();
  const message = `ERROR sync failed${"\n".repeat(80_000)}see below\n  [cause]: disk is full`;
  store.add("/app", burst(ELEVEN + MINUTE, [message]));
  expect(await client.text(TOOL, ASKED)).toContain("**New error** `disk is full`");
});

describe("what changed", () => {
  test("a rare new error comes first among 100,000 events in each window", LARGE, async () => {
    const { aws, store, client } = await setUp();
    store.add("/app", [
      ...spread(TEN, 100_000, usual),
      ...spread(ELEVEN, 99_995, usual),
      ...rare(),
    ]);
    const text = await client.text(TOOL, ASKED);
    expect(text).toContain("2,005 errors and 0 warnings among 100,000 events");
    expect(text).toContain("1. **New error** `ledger checksum mismatch for shard <*>`: 5 times");
    expect(text).toContain("First pattern per 5 min: 0 0 0 0 0 0 0 0 0 5 0 0");
    expect(text).toMatch(/search_logs.*ledger checksum mismatch for shard/);
    expect(text.length).toBeLessThan(4000);
    expect(aws.calls("StartQuery")).toEqual([]);
  });

  test("spikes need a clearly higher rate, and 5xx are told apart by route", async () => {
    const { store, analyze } = await setUpJson();
    const request = (path: string) => (n: number) =>
      `1.2.3.4 - - "GET ${path}/${n} HTTP/1.1" 500 1`;
    store.add("/app", [
      ...[...spread(TEN, 5, "ERROR pool is full"), ...spread(ELEVEN, 60, "ERROR pool is full")],
      ...[...spread(TEN, 1, "WARN slow disk"), ...spread(ELEVEN, 4, "WARN slow disk")],
      ...[...spread(TEN, 90, request("/cart")), ...spread(ELEVEN, 100, request("/cart"))],
      ...spread(ELEVEN, 2, request("/pay")),
    ]);
    const { patterns } = await analyze();
    expect(patterns.map((p) => [p.template, p.trend, p.count, p.count_before])).toEqual([
      ["HTTP 500 GET /pay/<*>", "new", 2, 0],
      ["pool is full", "spiking", 60, 5],
      ["HTTP 500 GET /cart/<*>", "ongoing", 100, 90],
      ["slow disk", "ongoing", 4, 1],
    ]);
  });

  test("nothing is new when the window before failed", async () => {
    const { aws, store, client } = await setUp();
    store.add("/app", rare());
    aws.deny("FilterLogEvents", { when: isBefore });
    const text = await client.text(TOOL, ASKED);
    expect(text).toContain("Could not read the window before");
    expect(text).toContain("1. Error `ledger");
  });

  test("nothing is new when the window before has expired", async () => {
    const { store, analyze } = await setUpJson();
    store.add("/app", burst(Date.now() - HOUR, [RARE]), { retentionInDays: 1 });
    const result = await analyze({ start_time: "20h", end_time: "" });
    expect(result).toMatchObject({ comparison: "beyond_retention", total_patterns: 1 });
    expect(result.patterns[0]?.trend).toBeUndefined();
  });

  test("nothing is new when the group did not exist before", async () => {
    const { store, analyze } = await setUpJson();
    const created = Date.UTC(2023, 0, 1);
    store.add("/app", burst(created + DAY / 2, [RARE]));
    const result = await analyze({ start_time: "2023-01-01T01:00:00Z", end_time: "2023-01-02" });
    expect(result).toMatchObject({ comparison: "before_creation", new_patterns: 0 });
  });
});

describe("a window beyond the direct limit", FULL, () => {
  const crowded = () => [...spread(TEN, 1000, usual), ...spread(ELEVEN, 300_000, usual), ...rare()];

  test.each([
    ["insights", []],
    ["direct", ["--max-scan-gb", "0"]],
    ["direct", ["--max-scan-gb", "0.001"]],
  ])("is filtered on the server: %s %s", LARGE, async (engine, args) => {
    const { store, analyze } = await setUpJson(...args, ...TIME_TO_SPARE);
    store.add("/app", crowded());
    const result = await analyze();
    expect(result.window).toMatchObject({ engine, coverage: "complete", errors: 6005 });
    expect(result.window.events_estimated).toBe(true);
    expect(result.window.events).toBeCloseTo(300_000, -4);
    expect(result.patterns[0]).toMatchObject({ trend: "new", count: 5 });
    expect(result.bytes_scanned !== undefined).toBe(engine === "insights");
    expect(result.insights_not_used !== undefined).toBe(engine === "direct");
  });

  test("is sampled under a filter, with estimates and no claim of new", LARGE, async () => {
    const { store, client } = await setUp();
    const many = (start: number) => spread(start, 300_000, "ERROR busy");
    store.add("/app", [...many(TEN), ...many(ELEVEN), ...burst(ELEVEN + 5, [RARE])]);
    const text = await client.text(TOOL, { ...ASKED, filter_pattern: "ERROR" });
    expect(text).toMatch(/Error `busy`: about (299|300),\d{3} times \([\d,]+ seen/);
    expect(text).toContain("not in what was read of the window before");
    expect(text).not.toContain("**New");
  });
});

test("Infrequent Access is read by a billed query, unless that is forbidden", async () => {
  for (const args of [[], ["--max-scan-gb", "0"]]) {
    const { store, client } = await setUp(...args);
    store.add("/app", rare(), { logGroupClass: "INFREQUENT_ACCESS" });
    const { text, isError } = await client.call(TOOL, ASKED);
    expect(isError).toBe(args.length > 0);
    expect(text).toMatch(isError ? /Infrequent Access.*forbids/ : /5 times.*Billed: .*Infrequent/s);
  }
});

test("allow_billing: false starts no query", async () => {
  const { aws, store, client } = await setUp();
  store.add("/app", rare(), { logGroupClass: "INFREQUENT_ACCESS" });
  expect(await client.error(TOOL, { ...ASKED, allow_billing: false })).toContain("allow_billing");
  expect(aws.calls("StartQuery")).toEqual([]);
});

test("running out of time gives a partial result with lower bounds", async () => {
  const { aws, store, client } = await setUp("--timeout", "5");
  aws.logs.scanLimit = 20;
  store.add("/app", spread(ELEVEN, 120, "ERROR busy"));
  aws.inject("hang", { when: ({ body }) => JSON.parse(body).startTime > NOON - 6 * MINUTE });
  const text = await client.text(TOOL, ASKED);
  expect(text).toMatch(/^At least 110 errors.*Partial result.*10 10 \?/s);
  expect(text).not.toContain("**New");
});

test("Lambda's invocations are summed up, each failure once", async () => {
  const { store, analyze } = await setUpJson();
  const report = (id: string, ms: number, rest = "") =>
    `REPORT RequestId: ${id}\tDuration: ${ms} ms\tMemory Size: 128 MB\tMax Memory Used: 90 MB\t${rest}`;
  const lines = [
    report("a", 10, "Init Duration: 200 ms"),
    "2025-03-04T11:00:00.000Z\tb\tERROR\tInvoke Error",
    report("b", 20),
    "2025-03-04T11:00:00.000Z c Task timed out after 3.00 seconds",
    report("c", 3000, "Status: timeout"),
    report("d", 40, "Status: error\tError Type: Runtime.OutOfMemory"),
    report("e", 30),
  ];
  store.add("/app", burst(ELEVEN, lines));
  const { lambda, window } = await analyze();
  expect(window.errors).toBe(3);
  expect(lambda).toMatchObject({
    estimated: false,
    invocations: 5,
    errors: 3,
    timeouts: 1,
    out_of_memory: 1,
    cold_starts: 1,
    duration_ms: { p50: 30, max: 3000 },
  });
});

test("the first page is short, and the others reach every pattern", async () => {
  const { store, client } = await setUp();
  const names = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `${letter}xError`);
  const lines = names.map((name) => `ERROR ${name}: ${"long text ".repeat(200)}`);
  store.add("/app", burst(ELEVEN, lines));
  const pages = await client.pages(TOOL, ASKED);
  expect(pages[0]?.length).toBeLessThan(4000);
  expect([...pages.join().matchAll(/\*\* `(\w+):/g)].map(([, name]) => name)).toEqual(names);
});

test("a secret where a long signature would be cut is masked whole", async () => {
  const { store, client } = await setUp("--output", "json");
  const headline = `AuthError: ${"x ".repeat(88)}AKIAIOSFODNNXEXAMPLE`;
  store.add("/app", burst(ELEVEN, [headline, "    at f (/a.js:1:2)"]));
  const text = await client.text(TOOL, ASKED);
  expect(text).toContain("[masked:");
  expect(text).not.toContain("AKIA");
});

test("none, quiet and missing do not look alike", async () => {
  const { store, client } = await setUp();
  store.add("/app");
  expect(await client.text(TOOL, ASKED)).toMatch(/^No events in \/app/);
  store.add("/app", burst(ELEVEN, ["INFO errors=0"]));
  expect(await client.text(TOOL, ASKED)).toMatch(/^No errors or warnings among 1 event in/);
  expect(await client.error(TOOL, { log_group_name: "/apps" })).toContain("Did you mean /app?");
});

test("its entry in the tool list is short", async () => {
  const { client } = await setUp();
  const entry = (await client.tools()).find(({ name }) => name === TOOL);
  expect(JSON.stringify(entry).length).toBeLessThanOrEqual(950);
});

test.each([
  ["upstream returned status 404", "upstream returned status 503"],
  ["Request failed with status code 429", "Request failed with status code 500"],
  ["worker ended with exit code 1", "worker ended with exit code 137"],
])("a new code is not hidden among the usual: %s", async (known, fresh) => {
  const { store, analyze } = await setUpJson();
  store.add("/app", [
    ...spread(TEN, 9, `ERROR ${known}`),
    ...spread(ELEVEN, 9, `ERROR ${known}`),
    ...spread(ELEVEN, 5, `ERROR ${fresh}`),
  ]);
  expect((await analyze()).patterns).toMatchObject([
    { template: fresh, trend: "new", count: 5 },
    { template: known, trend: "ongoing", count: 9 },
  ]);
});

test("Lambda's figures under a filter are not passed off as the function's", async () => {
  const { store, client } = await setUp();
  const reports = ["a\tDuration: 9 ms", "b\tDuration: 3000 ms\tStatus: timeout"];
  store.add(
    "/app",
    burst(
      ELEVEN,
      reports.map((rest) => `REPORT RequestId: ${rest}`),
    ),
  );
  const text = await client.text(TOOL, { ...ASKED, filter_pattern: "timeout" });
  expect(text).toContain("Lambda, in the matching events only: 1 invocation,");
});
