import { generateLangfuseData } from "@faultline-mcp/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";
import type { LangfuseCostAnalysis } from "../src/index.ts";
import { BEFORE, metricsRequests, spending, sum, WINDOW } from "./spending.ts";
import { open, setUp, VERSIONS } from "./support.ts";

const TOOL = "get_cost_analysis";
const asking = (word: string) => ({ when: ({ url }: { url: URL }) => url.search.includes(word) });

afterEach(() => vi.useRealTimers());

describe.each(VERSIONS)("get_cost_analysis on %s", (version) => {
  // v3, which has no quota, counts traces in requests of their own.
  const requests = version === "v4" ? 3 : 6;

  it("has breakdowns that add up to an independent sum, with more users than rows", async () => {
    const span = { start: "2026-03-08", end: "2026-03-13" };
    const data = generateLangfuseData({ seed: 7, observations: 20_000, users: 9000, ...span });
    const { api, json } = await setUp(version, { data });
    const inside = data.observations.filter(
      ({ start }) => start >= Date.parse(WINDOW.from) && start < Date.parse(WINDOW.to),
    );
    const cost = sum(inside.map(({ costDetails }) => costDetails.total));
    const tokens = sum(inside.map(({ usageDetails }) => usageDetails.total));
    const { totalCost, breakdown } = await json.json<LangfuseCostAnalysis>(TOOL, WINDOW);
    expect(totalCost).toBeCloseTo(cost, 7);
    expect(Object.keys(breakdown)).toEqual(["byModel", "byUser", "byDay"]);
    for (const rows of Object.values(breakdown)) {
      expect(sum(rows.map((row) => row.cost))).toBeCloseTo(cost, 7);
      expect(sum(rows.map((row) => row.tokens))).toBe(tokens);
    }
    expect(breakdown.byUser?.slice(20)).toMatchObject([
      { kind: "none" },
      { kind: "rest", traces: null },
    ]);
    expect(metricsRequests(api)).toBe(version === "v4" ? 3 : 7);
  });

  it("names what drove the change, and counts the edge in one window only", async () => {
    const { store, text, json } = await setUp(version);
    const edge = { model: "edge", start: WINDOW.from, costDetails: { total: 0.5 } };
    store.addTrace(edge);
    store.addTrace(spending(50, { start: "2026-03-08T15:29:00Z" }));
    store.addTrace(spending(1, { start: "2026-03-10T15:29:00Z" }));
    store.addTrace(spending(7, { tokens: 700 }));
    store.addTrace(spending(1, { model: "mini", start: BEFORE }));
    for (let n = 0; n < 3; n++) store.addTrace(spending(1, { model: "mini" }));
    expect(await json.json(TOOL, WINDOW)).toMatchObject({
      totalCost: 10.5,
      previous: {
        ...{ from: "2026-03-08T15:30:00Z", to: WINDOW.from, cost: 2, cost_change: 8.5 },
        drivers: [
          { model: "gpt-4o", cost_change: 6, cause: "dearer_calls" },
          { model: "mini", cost_change: 2, cause: "more_calls" },
          { model: "edge", cost_change: 0.5, cause: "new_model" },
        ],
      },
    });
    const overview = await text.text("project_overview", WINDOW);
    expect(overview).toContain("Up $8.50 (425%) from $2.00");
    expect(overview).toContain("`gpt-4o` +$6.00, dearer calls: 1 call of 100 tokens");
  });

  it("asks nothing when repeated within a minute, though the window's end moves", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-03-12T10:00:40Z") });
    const { api, store, text } = await setUp(version);
    store.addTrace(spending(1));
    const [first] = await Promise.all([text.text(TOOL), text.text(TOOL)]);
    expect(metricsRequests(api)).toBe(requests);
    vi.setSystemTime(Date.parse("2026-03-12T10:01:39Z"));
    expect(await text.text(TOOL)).toBe(first);
    expect(metricsRequests(api)).toBe(requests);
    vi.setSystemTime(Date.parse("2026-03-12T10:01:41Z"));
    expect(await text.text(TOOL)).toContain("to 2026-03-12T10:01:41Z");
  });

  it("shows a failed part as failed, and asks for only that part again", async () => {
    const { api, store, text } = await setUp(version);
    store.addTrace(spending(1, { userId: "ada" }));
    api.inject({ status: 422, json: { message: "Out of memory" } }, asking("userId"));
    api.inject({ status: 422, json: {} }, asking("toStartTime"));
    const shown = await text.text(TOOL, WINDOW);
    expect(shown).toContain("Total cost: $1.00");
    expect(shown).toMatch(/Could not read the cost by user.*narrow the window/);
    expect(shown).not.toContain("| User |");
    api.reset();
    expect(await text.text(TOOL, WINDOW)).toContain("| ada | $1.00 | 100% | 100 | 1 |");
    expect(metricsRequests(api)).toBe(version === "v4" ? 0 : 2);
  });

  it("is an error, never $0, when the total cannot be read", async () => {
    const { text } = await setUp(version, { metricsQuota: 0 });
    expect(await text.error(TOOL)).toMatch(/wait of 6 h, until \d{4}-/);
  });

  it("refuses a reply that lacks the column it asked for", async () => {
    const { api, text } = await setUp(version);
    api.inject(
      { json: { data: [{ totalCost_sum: 3, count_count: "1" }] } },
      asking("sum_totalCost"),
    );
    const args = { includeDailyBreakdown: false };
    expect(await text.error(TOOL, args)).toContain("no number in sum_totalCost");
  });

  it("gives a year by day, with several models on each", async () => {
    const { api, store } = await setUp(version);
    const json = await open(api, ["--output", "json", "--max-output-chars", "50000"]);
    for (let day = 0; day < 365; day++) {
      const start = Date.parse("2025-01-01T12:00Z") + day * 86_400_000;
      for (const model of ["a", "b", "c"]) store.addTrace(spending(1, { model, start }));
    }
    const year = { from: "2025-01-01", to: "2026-01-01" };
    const { totalCost, breakdown } = await json.json<LangfuseCostAnalysis>(TOOL, year);
    expect(totalCost).toBe(1095);
    expect(breakdown.byModel?.map(({ cost }) => cost)).toEqual([365, 365, 365]);
    expect(breakdown.byDay?.map(({ cost }) => cost)).toEqual(Array(365).fill(3));
    expect(metricsRequests(api)).toBe(requests);
  });
});

it("ranks users where grouping by them is refused, within the same three requests", async () => {
  const { api, store, json } = await setUp("v4", { highCardinality: false });
  store.addTrace(spending(2, { userId: "ada" }));
  store.addTrace(spending(1));
  expect(await json.json(TOOL, WINDOW)).toMatchObject({
    breakdown: {
      byUser: [
        { userId: "ada", cost: 2, traces: 1 },
        { kind: "none", cost: 1 },
      ],
    },
  });
  expect(metricsRequests(api)).toBe(3);
  api.reset();
  await json.json(TOOL, WINDOW);
  expect(api.requests).toEqual([]);
});
