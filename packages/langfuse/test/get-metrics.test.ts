import { describe, expect, it } from "vitest";
import type { LangfuseMetrics } from "../src/index.ts";
import { spending, WINDOW } from "./spending.ts";
import { setUp, VERSIONS } from "./support.ts";

async function withTraces(version: (typeof VERSIONS)[number]) {
  const all = await setUp(version);
  const call = (model: string, durationMs: number, total: number) => ({
    ...{ model, durationMs, usageDetails: { input: 10 }, costDetails: { total } },
  });
  const children = [call("big", 1000, 1), call("big", 3000, 2), call("small", 200, 1)];
  all.store.addTrace(spending(0, { name: "plan", userId: "ada", tags: ["beta"], children }));
  all.store.addTrace(spending(undefined, { name: "plan", model: "llama" }));
  all.store.addTrace(spending(1, { name: "chat", model: "tiny", environment: "staging" }));
  const read = (args: object) =>
    all.json.json<LangfuseMetrics>("get_metrics", { ...WINDOW, ...args });
  return { ...all, read };
}

describe.each(VERSIONS)("get_metrics on %s", (version) => {
  it("has the original's defaults, and counts traces, not their steps", async () => {
    const { read } = await withTraces(version);
    expect(await read({})).toMatchObject({
      view: "traces",
      metrics: [
        { measure: "totalCost", aggregation: "sum", value: 5 },
        { measure: "totalTokens", aggregation: "sum", value: 230 },
        { measure: "count", aggregation: "count", value: 3 },
      ],
    });
    const sumOfCount = await read({ metrics: [{ measure: "count", aggregation: "sum" }] });
    expect(sumOfCount.metrics[0]?.value).toBe(3);
  });

  it("averages over traces, by a field of the trace", async () => {
    const { read } = await withTraces(version);
    const metrics = [{ measure: "totalCost", aggregation: "avg" }];
    const { rows, dimensions } = await read({ metrics, dimensions: [{ field: "name" }] });
    expect(rows).toEqual([
      { labels: { name: "plan" }, values: { avg_totalCost: 2 } },
      { labels: { name: "chat" }, values: { avg_totalCost: 1 } },
    ]);
    expect(dimensions.map(({ value }) => value)).toEqual(["plan", "chat"]);
  });

  it("keeps labels, percentiles, min and max, and averages over all groups", async () => {
    const { read } = await withTraces(version);
    const { rows, metrics } = await read({
      view: "observations",
      metrics: ["avg", "p50", "min", "max"].map((aggregation) => ({
        measure: "latency",
        aggregation,
      })),
      dimensions: [{ field: "providedModelName" }],
      filters: [{ column: "providedModelName", operator: "any of", value: ["big", "small"] }],
    });
    expect(rows[0]).toEqual({
      labels: { providedModelName: "big" },
      values: { avg_latency: 2000, p50_latency: 2000, min_latency: 1000, max_latency: 3000 },
    });
    expect(metrics.map(({ value }) => value)).toEqual([1400, 1000, 200, 3000]);
  });

  it("leaves spans and unpriced models out of the usual cost and size of a call", async () => {
    const { read } = await withTraces(version);
    const args = {
      view: "observations",
      metrics: [
        { measure: "totalCost", aggregation: "avg" },
        { measure: "totalCost", aggregation: "min" },
        { measure: "inputCost", aggregation: "sum" },
        { measure: "totalTokens", aggregation: "p50" },
        { measure: "totalTokens", aggregation: "avg" },
      ],
    };
    const { metrics, rows } = await read({ ...args, dimensions: [{ field: "providedModelName" }] });
    expect(metrics.map(({ value }) => value)).toEqual([1.25, 1, 0, 10, 46]);
    expect(rows.find(({ labels }) => labels.providedModelName === "llama")).toMatchObject({
      values: { avg_totalCost: null, avg_totalTokens: 100 },
      unpriced: true,
    });
  });

  it.each([
    [{ filters: [{ column: "userId", operator: "equals", value: "ada", type: "string" }] }, 4],
    [{ filters: [{ column: "name", operator: "=", value: "chat" }] }, 1],
    [{ filters: [{ column: "tags", operator: "contains", value: "beta" }] }, 4],
    [{ filters: [{ column: "userId", operator: "is null" }] }, 1],
    [{ filters: [{ column: "name", operator: "any of", value: "chat, plan" }] }, 5],
    [{ view: "observations", filters: [{ column: "promptVersion", operator: ">", value: 1 }] }, 0],
    [{ environment: "staging" }, 1],
    [{ environment: "nowhere" }, 0],
  ])("filters by %j", async (args, cost) => {
    const { read } = await withTraces(version);
    expect((await read(args)).metrics[0]?.value).toBe(cost);
  });

  it("shows time buckets, and an unpriced group as such", async () => {
    const { text } = await withTraces(version);
    const grouped = { dimensions: [{ field: "providedModelName" }], granularity: "hour" };
    expect(
      await text.text("get_metrics", { ...WINDOW, ...grouped, view: "observations" }),
    ).toContain("| 2026-03-11T09:00:00Z | llama | unpriced | 100 | 1 |");
  });

  it("aggregates scores", async () => {
    const { store, read } = await withTraces(version);
    for (const [value, trace] of store.traces.entries())
      store.addScore(trace, { name: "ok", value });
    const { rows } = await read({ view: "scores-numeric", dimensions: [{ field: "name" }] });
    expect(rows).toEqual([{ labels: { name: "ok" }, values: { count_count: 3, avg_value: 1 } }]);
  });
});

it("never gives a figure per observation for one per trace", async () => {
  const args = { ...WINDOW, metrics: [{ measure: "totalCost", aggregation: "max" }] };
  const [v4, v3] = await Promise.all([withTraces("v4"), withTraces("v3")]);
  expect(await v4.text.error("get_metrics", args)).toContain(
    "cannot give the max of totalCost per trace",
  );
  const roots = {
    view: "observations",
    filters: [{ column: "isRootObservation", operator: "=", value: true }],
  };
  expect((await v4.read(roots)).metrics[2]?.value).toBe(3);
  expect((await v3.read(args)).metrics[0]?.value).toBe(4);
});
