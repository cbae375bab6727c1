import { DAY, HOUR } from "@faultline-mcp/core/internal";
import { FULL, generateLangfuseData, LangfuseData, type TraceSpec } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import type {
  LangfuseCostAnalysis,
  LangfuseMetrics,
  LangfuseUsageByService,
} from "../src/index.ts";
import { INSIDE, spending, WINDOW } from "./spending.ts";
import { routesOf, setUp, VERSIONS } from "./support.ts";

const ADA = { userId: "ada", tags: ["service:api"] };
const BOB = { userId: "bob", tags: ["service:mail"], name: "mail" };
const SERVERS = [
  ["v3", false],
  ["v4", false],
  ["v4", true],
] as const;

/** Its $2 call starts two idle hours after it. */
function slow(start: number): TraceSpec {
  const call = { model: "gpt-4o", usageDetails: { input: 10 }, costDetails: { total: 2 } };
  return { name: "chat", start, children: [{ ...call, start: start + 2 * HOUR }] };
}

describe.each(SERVERS)("a trace's attributes on %s, propagated: %s", (version, propagates) => {
  /** Ada spends $5 in 2 traces and one that began earlier, and Bob $4 in one. */
  async function ask<Result>(tool: string, args = {}) {
    const data = new LangfuseData();
    const traces = [
      { ...slow(Date.parse(WINDOW.from) - HOUR), ...ADA, id: "earlier" },
      { ...slow(Date.parse("2026-03-11T23:00Z")), ...ADA, id: "overnight" },
      spending(1, { ...ADA, id: "cheap" }),
      spending(4, { ...BOB, id: "bobs" }),
    ];
    for (const trace of traces) data.addTrace({ ...trace, propagates });
    return (await setUp(version, { data })).json.json<Result>(tool, { ...WINDOW, ...args });
  }

  it("split cost by tag, user and day, with each trace counted where it began", async () => {
    expect(await ask("usage_by_service")).toMatchObject({
      services: [
        { service: "api", totalCost: 5, traceCount: 2 },
        { service: "mail", totalCost: 4, traceCount: 1 },
      ],
    });
    expect(await ask("get_cost_analysis")).toMatchObject({
      breakdown: {
        byUser: [
          { userId: "ada", cost: 5, traces: 2 },
          { userId: "bob", cost: 4, traces: 1 },
        ],
        byDay: [
          { cost: 2, traces: 0 },
          { cost: 5, traces: 3 },
          { cost: 2, traces: 0 },
        ],
      },
    });
    expect(await ask("project_overview")).toMatchObject({ totalCostUsd: 9, totalTraces: 3 });
  });

  it("group and filter a caller's own query", async () => {
    const { rows } = await ask<LangfuseMetrics>("get_metrics", { dimensions: [{ field: "name" }] });
    expect(rows).toMatchObject([
      { labels: { name: "chat" }, values: { sum_totalCost: 5, count_count: 2 } },
      { labels: { name: "mail" }, values: { sum_totalCost: 4, count_count: 1 } },
    ]);
    const { metrics } = await ask<LangfuseMetrics>("get_metrics", {
      view: "observations",
      metrics: ["max", "p50"].map((aggregation) => ({ measure: "totalCost", aggregation })),
      filters: [
        { column: "userId", operator: "=", value: "ada" },
        { column: "type", operator: "=", value: "GENERATION" },
      ],
    });
    expect(metrics.map(({ value }) => value)).toEqual([2, 2]);
  });

  it("choose the traces and observations of a list", async () => {
    expect(
      await ask("get_traces", {
        name: "chat",
        minCost: 0.5,
        orderBy: "totalCost",
        to: "2026-03-13",
      }),
    ).toMatchObject({
      traces: [{ id: "overnight", totalCost: 2 }, { id: "cheap" }],
    });
    expect(await ask("get_observations", { userId: "ada", type: "GENERATION" })).toMatchObject({
      observations: [{ traceId: "overnight" }, { traceId: "cheap" }, { traceId: "earlier" }],
    });
  });
});

it("gives the same reports on both generations for a busy project", async () => {
  const data = generateLangfuseData({
    seed: 3,
    observations: 3000,
    users: 40,
    start: "2026-03-09",
    end: "2026-03-13",
  });
  // Only v3 knows when a trace without a root began. On v4 its first observation stands in.
  for (const trace of data.traces) trace.timestamp = trace.observations[0]?.start ?? 0;
  const [v4, v3] = await Promise.all([setUp("v4", { data }), setUp("v3", { data })]);
  for (const tool of [
    "project_overview",
    "usage_by_service",
    "get_cost_analysis",
    "get_daily_metrics",
    "get_metrics",
  ]) {
    expect(await v4.json.json(tool, WINDOW), tool).toEqual(await v3.json.json(tool, WINDOW));
  }
  expect(v4.api.requests.length).toBeLessThan(30);
});

describe("a window too large to read whole on v4", FULL, () => {
  async function withTraces(count: number, { calls = 1, spans = 0, propagates = false }) {
    const all = await setUp("v4");
    const call = { model: "gpt-4o", usageDetails: { input: 1 }, costDetails: { total: 0.01 } };
    const children = [...Array(calls).fill(call), ...Array(spans).fill({})];
    for (let n = 0; n < count; n++) {
      all.store.addTrace({ ...ADA, start: Date.parse(INSIDE) + n * 1000, children, propagates });
    }
    return all;
  }

  it("is left to Langfuse where attributes are propagated", async () => {
    const { api, json } = await withTraces(110, { calls: 100, propagates: true });
    expect(await json.json("usage_by_service", WINDOW)).toMatchObject({
      services: [{ service: "api", totalCost: 110, traceCount: 110 }],
    });
    expect(api.requests.length).toBeLessThan(10);
  });

  it("is matched by its roots and model calls where they are not", async () => {
    const { json } = await withTraces(110, { spans: 100 });
    const analysis = await json.json<LangfuseCostAnalysis>("get_cost_analysis", WINDOW);
    expect(analysis.breakdown.byUser).toMatchObject([{ userId: "ada", cost: 1.1, traces: 110 }]);
    expect(analysis.incomplete).toBeUndefined();
  });

  it("is marked partial where those do not fit in 30 requests", async () => {
    const { api, json } = await withTraces(150, { calls: 100 });
    const usage = await json.json<LangfuseUsageByService>("usage_by_service", WINDOW);
    expect(usage).toMatchObject({ totalCost: 150, unattributed_cost: 10 });
    expect(usage.services).toMatchObject([{ service: "api", totalCost: 140 }, { kind: "rest" }]);
    expect(usage.incomplete).toContain("may be too low");
    expect(api.requests.length).toBeLessThanOrEqual(30);
  });
});

it("gives no tag $0 when a rate limit keeps the observations from being read", async () => {
  const { api, store, text } = await setUp();
  store.addTrace(spending(2, ADA));
  api.inject(
    { status: 429, headers: { "retry-after": "600" } },
    { when: ({ url }) => url.searchParams.has("toStartTime") },
  );
  const usage = await text.text("usage_by_service", WINDOW);
  expect(usage).toMatch(/Partial result.*may be too low/);
  expect(usage).toMatch(/Could not read the window's observations.*Could not read which calls/s);
  expect(usage).not.toContain("$0");
  expect(
    await text.text("get_cost_analysis", { ...WINDOW, includeDailyBreakdown: false }),
  ).not.toContain("$0");
  const byUser = await text.text("get_metrics", { ...WINDOW, dimensions: [{ field: "userId" }] });
  expect(byUser).toContain("| ada | unknown | unknown | 1 |");
});

describe.each(VERSIONS)("on %s", (version) => {
  it("an application's root under a span that was not exported is the trace's root", async () => {
    const { store, text } = await setUp(version);
    const call = { model: "gpt-4o", input: "You are a router. Classify this.", output: "orders" };
    const root = { parentId: "http-span", input: "Where is my order?", output: "It ships today." };
    const { id: traceId } = store.addTrace({ ...root, sessionId: "s", children: [call] });
    const session = await text.text("get_langfuse_session", { sessionId: "s" });
    expect(session).toMatch(/Where is my order\?.*It ships today/s);
    expect(session).not.toMatch(/router|of its own/);
    expect(await text.text("get_trace_detail", { traceId })).not.toContain("parent");
  });

  it("a model that is priced for only some calls is flagged", async () => {
    const { store, text } = await setUp(version);
    store.addTrace(spending(3));
    store.addTrace(spending(undefined, { tokens: 700 }));
    store.addTrace(spending(0, { tokens: 5 }));
    expect(await text.text("usage_by_model", WINDOW)).toContain(
      "unpriced: some calls of `gpt-4o` (700 tokens)",
    );
  });

  it("an unpriced or empty sum is no zero", async () => {
    const { store, text, json } = await setUp(version);
    const { id: traceId } = store.addTrace(spending(undefined));
    store.addTrace(spending(undefined, { start: Date.parse(INSIDE) - 2 * DAY }));
    const metrics = [
      { measure: "totalCost", aggregation: "avg" },
      { measure: "inputCost", aggregation: "sum" },
      { measure: "timeToFirstToken", aggregation: "sum" },
    ];
    expect(await text.text("get_metrics", { ...WINDOW, view: "observations", metrics })).toMatch(
      /avg_totalCost: unpriced.*sum_inputCost: unpriced.*sum_timeToFirstToken: none/s,
    );
    expect(await json.json("get_traces", WINDOW)).toMatchObject({ traces: [{ totalCost: null }] });
    expect(await json.json("get_trace_detail", { traceId })).toMatchObject({ totalCost: null });
    expect(await json.json("project_overview", WINDOW)).toMatchObject({ previous: { cost: null } });
  });

  it("the AI SDK's wrapper is no model call", async () => {
    const { store, json } = await setUp(version);
    store.addTrace({ ...spending(1), name: "ai.generateText", type: "SPAN", model: "gpt-4o" });
    expect(await json.json("usage_by_model", WINDOW)).toMatchObject({
      models: [{ model: "gpt-4o", observationCount: 1 }],
    });
  });
});

it("reads a trace with long metadata in one request on v4", async () => {
  const { api, store, text } = await setUp();
  const { id: traceId } = store.addTrace({ metadata: { note: `${"word ".repeat(60)}the end` } });
  await text.text("get_health_status");
  api.reset();
  expect(await text.text("get_trace_field", { traceId, field_path: "metadata.note" })).toContain(
    "the end",
  );
  expect(routesOf(api)).toEqual(["/v2/observations"]);
});
