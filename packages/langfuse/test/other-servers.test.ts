import { describe, expect, it } from "vitest";
import type { LangfuseCostAnalysis, LangfuseDailyMetrics } from "../src/index.ts";
import { metricsRequests, spending, WINDOW } from "./spending.ts";
import { setUp, VERSIONS } from "./support.ts";

const REFUSAL = { status: 400, json: { message: "Invalid request data" } };
const asking = (pattern: RegExp) => ({
  when: ({ url }: { url: URL }) => url.pathname.endsWith("/metrics") && pattern.test(url.search),
});

/** Its root begins a second before `time`, and its $2 call a second after. */
function across(time: string) {
  const call = { model: "gpt-4o", start: Date.parse(time) + 1000, costDetails: { total: 2 } };
  return { start: Date.parse(time) - 1000, userId: "ada", tags: ["service:api"], children: [call] };
}

describe.each(VERSIONS)("edges on %s", (version) => {
  it("counts a trace on the day it began, with or without a root", async () => {
    const { store, json } = await setUp(version, { emptyPages: true });
    store.addTrace(across(WINDOW.from));
    store.addTrace(across("2026-03-11T00:00:00Z"));
    store.addTrace(spending(1, { rootless: true, start: "2026-03-12T00:00:01Z" }));
    const { dailyData } = await json.json<LangfuseDailyMetrics>("get_daily_metrics", WINDOW);
    const { breakdown } = await json.json<LangfuseCostAnalysis>("get_cost_analysis", WINDOW);
    expect(dailyData.map(({ totalTraces }) => totalTraces)).toEqual([1, 0, 1]);
    expect(breakdown.byDay?.map(({ traces }) => traces)).toEqual([1, 0, 1]);
    expect(breakdown.byDay?.map(({ cost }) => cost)).toEqual([2, 2, 1]);
  });

  it.each(["get_cost_analysis", "usage_by_service"])("%s places an earlier trace", async (tool) => {
    const { store, text } = await setUp(version);
    store.addTrace(across(WINDOW.from));
    store.addTrace(spending(1, { userId: "ada", tags: ["service:api"] }));
    expect(await text.text(tool, WINDOW)).toMatch(/\| (ada|api) \| \$3\.00/);
  });
});

it("owns up to the cost of a trace that began too long ago for v3 to join it", async () => {
  const { store, text } = await setUp("v3");
  store.addTrace({ ...across(WINDOW.from), start: "2026-01-01" });
  expect(await text.text("usage_by_service", WINDOW)).toContain("includes $2.00 that could not be");
});

it("counts an overnight trace once, by its root, when observations cannot be read", async () => {
  const { api, store, json } = await setUp();
  store.addTrace(across("2026-03-11T00:00:00Z"));
  const limited = { status: 429, headers: { "retry-after": "600" } };
  api.inject(limited, { when: ({ url }) => url.searchParams.has("toStartTime") });
  expect(await json.json("get_daily_metrics", WINDOW)).toMatchObject({
    counts_roots: true,
    dailyData: [{ totalTraces: 1 }, { totalTraces: 0 }, { totalTraces: 0 }],
  });
});

it("keeps to three requests on a server that refuses all that is undocumented", async () => {
  const { api, store, json } = await setUp("v4", { emptyPages: true });
  api.inject(REFUSAL, asking(/uniq|userId|traceId/));
  api.inject({ status: 403, json: {} }, { when: ({ url }) => url.pathname.endsWith("/projects") });
  const { id } = store.addTrace(spending(2, { userId: "ada" }));
  store.addTrace(spending(1, { model: "mini" }));
  expect(await json.json("get_cost_analysis", WINDOW)).toMatchObject({
    ...{ projectId: null, totalCost: 3 },
    breakdown: {
      byModel: [{ cost: 2, observations: 1 }, { cost: 1 }],
      byUser: [{ userId: "ada", cost: 2 }, { cost: 1 }],
      byDay: [{ traces: 0 }, { cost: 3, traces: 2 }, { traces: 0 }],
    },
  });
  expect(metricsRequests(api)).toBe(3);
  await json.json("get_cost_analysis", WINDOW);
  expect(metricsRequests(api)).toBe(3);
  expect(await json.json("project_overview", WINDOW)).toMatchObject({ totalTraces: 2 });
  expect(await json.json("top_expensive_traces", WINDOW)).toMatchObject({
    traces: [{ traceId: id, totalCost: 2 }, { totalCost: 1 }],
  });
});

it("names the tools that still rank traces when a caller's own grouping is refused", async () => {
  const { text } = await setUp("v4", { highCardinality: false });
  const refused = await text.error("get_metrics", { dimensions: [{ field: "id" }] });
  expect(refused).toContain("get_cost_analysis");
});

it("does not take a caller's bad query for a refusal to count traces", async () => {
  const { store, text, json } = await setUp();
  store.addTrace(spending(1, { rootless: true }));
  await text.error("get_metrics", { filters: [{ column: "name", operator: "like", value: "a" }] });
  expect(await json.json("project_overview", WINDOW)).toMatchObject({ totalTraces: 1 });
});

it.each(["2026-03-11", "2026-03-11T00:00:00.000Z", "2026-03-11 00:00:00"])(
  "reads the day %s, plain numbers and null sums",
  async (time_dimension) => {
    const { api, store, json } = await setUp();
    for (const name of ["a", "b"]) store.addTrace(spending(1, { name }));
    const row = { sum_totalCost: null, sum_totalTokens: null, count_count: 4 };
    api.inject({ json: { data: [{ ...row, time_dimension }] } }, asking(/timeDimension/));
    const { dailyData } = await json.json<LangfuseDailyMetrics>("get_daily_metrics", WINDOW);
    expect(dailyData[1]).toMatchObject({ totalCost: 0, totalObservations: 4, totalTraces: 2 });
  },
);
