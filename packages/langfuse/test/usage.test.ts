import { describe, expect, it } from "vitest";
import type {
  LangfuseDailyMetrics,
  LangfuseExpensiveTraces,
  LangfuseUsageByModel,
  LangfuseUsageByService,
} from "../src/index.ts";
import { INSIDE, metricsRequests, spending, sum, WINDOW } from "./spending.ts";
import { setUp, VERSIONS } from "./support.ts";

describe.each([...VERSIONS, "v4-legacy"] as const)("project_overview on %s", (version) => {
  it("adds counts that arrive as strings, by environment, rootless traces included", async () => {
    const { store, json } = await setUp(version);
    for (let n = 0; n < 6; n++) store.addTrace(spending(0.5, { environment: "production" }));
    for (let n = 0; n < 4; n++) {
      store.addTrace(spending(0.25, { environment: "staging", rootless: n === 0 }));
    }
    expect(await json.json("project_overview", WINDOW)).toMatchObject({
      ...WINDOW,
      projectId: store.project.id,
      totalCostUsd: 4,
      totalTokens: 1000,
      totalTraces: 10,
      byEnvironment: [
        { environment: "production", cost: 3, tokens: 600, traces: 6, percentage: 75 },
        { environment: "staging", cost: 1, tokens: 400, traces: 4, percentage: 25 },
      ],
    });
    const staging = await json.json("project_overview", { ...WINDOW, environment: "staging" });
    expect(staging).toMatchObject({ totalCostUsd: 1, totalTraces: 4 });
  });
});

it("counts roots, and says so, where observations cannot be read nor distinct traces counted", async () => {
  const { api, store, text } = await setUp();
  const refusal = { status: 400, json: { message: "Invalid aggregation: uniq" } };
  api.inject(refusal, { when: ({ url }) => url.search.includes("uniq") });
  api.inject({ status: 403 }, { when: ({ url }) => url.searchParams.has("toStartTime") });
  store.addTrace(spending(1));
  store.addTrace(spending(2));
  const overview = await text.text("project_overview", WINDOW);
  expect(overview).toContain("$3.00 for 200 tokens in 2 traces");
  expect(overview).toContain("traces without a root are not counted");
  expect(await text.text("get_metrics", WINDOW)).toContain("count_count: 2");
});

describe.each(VERSIONS)("usage on %s", (version) => {
  it("looks at the last 7 days by default, and says where it found nothing", async () => {
    const { store, text, json } = await setUp(version);
    store.addTrace(spending(1, { start: Date.now() - 6 * 86_400_000 }));
    store.addTrace(spending(2, { start: Date.now() - 8 * 86_400_000 }));
    expect(await json.json("usage_by_model")).toMatchObject({ totalCost: 1 });
    expect(await json.json("usage_by_model", { from: "9d" })).toMatchObject({ totalCost: 3 });
    expect(await text.text("usage_by_model", { ...WINDOW, environment: "qa" })).toBe(
      `No cost or tokens were recorded from ${WINDOW.from} to ${WINDOW.to} in environment \`qa\`.`,
    );
  });

  it("calls a model without a price unpriced, and has a row for the rest", async () => {
    const { store, text, json } = await setUp(version);
    store.addTrace(spending(3));
    store.addTrace(spending(1, { model: "mini" }));
    store.addTrace(spending(undefined, { model: "llama", tokens: 7000 }));
    const all = await text.text("usage_by_model", WINDOW);
    expect(all).toContain("| llama | unpriced |");
    expect(all).toContain("Costs leave out what is unpriced: `llama` (7,000 tokens)");
    expect(await json.json("usage_by_model", { ...WINDOW, limit: 1 })).toMatchObject({
      totalCost: 4,
      models: [
        { model: "gpt-4o", totalCost: 3, totalTokens: 100, observationCount: 1 },
        { kind: "rest", totalCost: 1, totalTokens: 7100, observationCount: 2 },
      ],
    });
  });

  it("keeps the total whole when the row limit cuts the groups", async () => {
    const { store, text, json } = await setUp(version);
    for (let n = 0; n < 1100; n++) store.addTrace(spending(0.01, { model: `tuned-${n}` }));
    const usage = await json.json<LangfuseUsageByModel>("usage_by_model", WINDOW);
    expect(usage).toMatchObject({ totalCost: 11, totalTokens: 110_000, is_cut: true });
    expect(sum(usage.models.map(({ totalCost }) => totalCost))).toBeCloseTo(11, 9);
    expect(await text.text("usage_by_model", WINDOW)).toContain("Partial result");
  });

  it("counts a trace with two service tags once", async () => {
    const { store, text, json } = await setUp(version);
    store.addTrace(spending(4, { tags: ["service:api", "tier:pro"] }));
    store.addTrace(spending(1, { tags: ["service:api"] }));
    store.addTrace(spending(2, { tags: ["service:worker", "service:api"] }));
    store.addTrace(spending(8));
    const usage = await json.json<LangfuseUsageByService>("usage_by_service", WINDOW);
    expect(usage.totalCost).toBe(15);
    expect(usage.services).toMatchObject([
      { service: "api", totalCost: 5, totalTokens: 200, traceCount: 2 },
      { service: "api + worker", totalCost: 2, traceCount: 1 },
      { kind: "none", totalCost: 8, traceCount: 1 },
    ]);
    expect(await text.text("usage_by_service", { ...WINDOW, serviceTagKey: "app" })).toContain(
      "Keys that serviceTagKey can take: `service`, `tier`",
    );
  });

  it("finds the dearest trace though it is the oldest", async () => {
    const { store, text, json } = await setUp(version);
    const labels = { userId: "ada", tags: ["beta"], metadata: { plan: "pro" } };
    const start = "2026-03-10T16:00:00Z";
    const { id } = store.addTrace(spending(5, { ...labels, start }));
    for (let n = 0; n < 150; n++) store.addTrace(spending(0.1));
    const { traces } = await json.json<LangfuseExpensiveTraces>("top_expensive_traces", WINDOW);
    expect(traces).toHaveLength(10);
    expect(traces[0]).toMatchObject({
      ...labels,
      ...{ traceId: id, name: "chat", totalCost: 5, totalTokens: 100, timestamp: start },
    });
    const shown = await text.text("top_expensive_traces", { ...WINDOW, limit: 1 });
    expect(shown).toContain("Of the window's $20.00, 25% went on the 1 trace below");
    expect(shown).toContain(`get_trace_detail({"traceId":"${id}"})`);
  });

  it("keeps a partial first day, and fills the missing ones on request", async () => {
    const { store, text, json } = await setUp(version);
    store.addTrace(spending(9, { start: "2026-03-10T15:00:00Z" }));
    store.addTrace(spending(1, { start: "2026-03-10T16:00:00Z" }));
    store.addTrace(spending(3, { start: "2026-03-10T17:00:00Z" }));
    store.addTrace(spending(2, { start: "2026-03-12T01:00:00Z" }));
    const { dailyData } = await json.json<LangfuseDailyMetrics>("get_daily_metrics", WINDOW);
    expect(dailyData).toMatchObject([
      {
        date: "2026-03-10",
        totalCost: 4,
        totalTraces: 2,
        avgCostPerTrace: 2,
        totalObservations: 4,
      },
      { date: "2026-03-11", totalCost: 0, totalTraces: 0, avgCostPerTrace: null },
      { date: "2026-03-12", totalCost: 2, avgTokensPerTrace: 100 },
    ]);
    expect(dailyData.map(({ partial }) => partial)).toEqual([true, undefined, true]);
    const sparse = await text.text("get_daily_metrics", { ...WINDOW, fillMissingDays: false });
    expect(sparse).toContain("█·▄ Peak: $4.00 on 2026-03-10 (partial)");
    expect(sparse).not.toContain("| 2026-03-11");
  });

  it("reads more days than one reply holds, and lets every one be reached", async () => {
    const { store, text } = await setUp(version);
    const first = Date.parse("2023-01-01T12:00Z");
    for (let n = 0; n < 1096; n++) store.addTrace(spending(1, { start: first + n * 86_400_000 }));
    const pages = await text.pages("get_daily_metrics", { from: "2023-01-01", to: "2026-01-01" });
    expect(pages[0]).toContain("Total cost: $1,096.00");
    expect(pages.join("\n").match(/^\| \d{4}-\d\d-\d\d \| \$1\.00 \| 100 \| 1 /gm)).toHaveLength(
      1096,
    );
  });
});

describe("a server that refuses to group by trace", () => {
  it("gets a scan, and is not asked again", async () => {
    const { api, store, text } = await setUp("v4", { highCardinality: false });
    const { id } = store.addTrace(spending(5));
    store.addTrace(spending(1));
    const shown = await text.text("top_expensive_traces", WINDOW);
    expect(shown).toContain("added up from all 4 observations of the window");
    expect(shown).toContain(`| ${id} | chat | $5.00 |`);
    api.reset();
    await text.text("top_expensive_traces", { ...WINDOW, from: INSIDE });
    expect(metricsRequests(api)).toBe(1);
  });

  it("scans on past 5,000 observations", async () => {
    const { store, text } = await setUp("v4", { highCardinality: false });
    store.addTrace(spending(5, { start: WINDOW.from }));
    for (let n = 0; n < 2600; n++) store.addTrace(spending(0.001));
    expect(await text.text("top_expensive_traces", WINDOW)).toMatch(/\$5\.00.*all 5,202 obs/s);
  });

  it("says where a scan stopped, so that the next one neither skips nor repeats", async () => {
    const { api, store, json } = await setUp("v4", { highCardinality: false });
    for (let n = 0; n < 600; n++) store.addTrace(spending(0.001));
    api.inject({ status: 422, json: {} }, { when: ({ url }) => url.searchParams.has("cursor") });
    const rank = (to?: string) =>
      json.json<LangfuseExpensiveTraces>("top_expensive_traces", { ...WINDOW, to });
    const { scan } = await rank(WINDOW.to);
    expect(scan).toMatchObject({ complete: false, observations_read: 600 });
    const older = await rank(scan?.read_back_to);
    expect(older.scan).toMatchObject({ complete: true, observations_read: 600 });
  });
});
