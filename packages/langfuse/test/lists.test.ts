import { HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { LangfuseData } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import type { LangfuseObservationList, LangfuseTraceList } from "../src/index.ts";
import { agentTrace, open, routesOf, setUp, VERSIONS } from "./support.ts";

const NOW = Date.now();
const WINDOW = { from: new Date(NOW - 48 * HOUR).toISOString(), to: new Date(NOW).toISOString() };

/** `t-0` is the newest and the cheapest. Every third is ada's, and every tenth has no root. */
function shop(count: number): LangfuseData {
  const data = new LangfuseData();
  for (let index = 0; index < count; index++) {
    data.addTrace({
      ...agentTrace({ cost: (index + 1) / 1000, error: index === 4 ? "Out of stock" : undefined }),
      id: `t-${index}`,
      start: NOW - (index + 1) * MINUTE,
      userId: index % 3 === 0 ? "ada" : "bob",
      tags: index % 2 === 0 ? ["even", "shop"] : ["shop"],
      environment: index === 7 ? "staging" : "production",
      rootless: index % 10 === 9,
    });
  }
  return data;
}

const named = (...indexes: number[]) => indexes.map((index) => `t-${index}`);

describe.each(VERSIONS)("get_traces on %s", (version) => {
  async function listing(data: LangfuseData, options = {}) {
    const clients = await setUp(version, { data, requireDateRange: true, ...options });
    const list = (args = {}) => clients.json.json<LangfuseTraceList>("get_traces", args);
    const ids = async (args = {}) => (await list(args)).traces.map(({ id }) => id);
    return { ...clients, list, ids };
  }

  it("has whole traces' figures, calls no page a total, and spends no metrics request", async () => {
    const { api, list, text } = await listing(shop(300));
    const { traces, pagination } = await list({ limit: 5, page: 2 });
    expect(traces.map(({ id }) => id)).toEqual(named(5, 6, 7, 8, 9));
    expect(traces[4]).toMatchObject({ totalCost: 0.01, totalTokens: 120, userId: "ada" });
    expect(pagination).toEqual({ page: 2, limit: 5, total: null });
    expect(await text.text("get_traces")).toMatch(
      /^Traces 1 to 25, from[\s\S]*get_trace_detail\(\{"traceId":"t-4"/,
    );
    expect(routesOf(api).join()).not.toContain("metrics");
  });

  it("filters before it pages", async () => {
    const { ids, list } = await listing(shop(30));
    expect(await ids({ userId: "ada", tags: ["even", "shop"], limit: 2, page: 2 })).toEqual(
      named(12, 18),
    );
    expect(await ids({ environment: "staging" })).toEqual(named(7));
    expect(await ids({ maxCost: 0.003, limit: 2, page: 2 })).toEqual(named(2));
    expect((await list({ name: "other" })).pagination.total).toBe(0);
  });

  it("finds the dearest of the whole window, beyond the ranking's row limit of newer ones", async () => {
    const { ids } = await listing(shop(1100));
    expect(await ids({ orderBy: "totalCost", limit: 2, page: 2 })).toEqual(named(1097, 1096));
    expect(await ids({ minCost: 1.098, maxCost: 1.099 })).toEqual(named(1097, 1098));
  });

  it("orders by a scan where nothing else can", async () => {
    const { ids } = await listing(shop(120), { metricsQuota: 0 });
    expect(await ids({ orderBy: "totalCost", limit: 2 })).toEqual(named(119, 118));
    expect(await ids({ orderBy: "totalCost", orderDirection: "asc", limit: 2 })).toEqual(
      named(0, 1),
    );
    expect(await ids({ orderDirection: "asc", limit: 2 })).toEqual(named(119, 118));
  });

  it("says what a scan covered when it is cut short", async () => {
    const { api, text } = await listing(shop(400));
    api.inject(
      { status: 403 },
      {
        when: ({ url }) =>
          url.searchParams.has("cursor") ||
          (url.pathname.endsWith("/traces") && url.searchParams.get("page") === "3"),
      },
    );
    expect(await text.text("get_traces", { orderDirection: "asc" })).toMatch(
      /Partial result.*newest \d+ traces.*403[\s\S]*among those read/,
    );
  });

  it("places a trace by its start, however long it runs", async () => {
    const data = shop(80);
    const late = { children: [{ start: NOW - 1000, model: "m", costDetails: { total: 5 } }] };
    data.addTrace({ id: "long", start: NOW - 70.5 * MINUTE, ...late });
    data.addTrace({ id: "before", start: NOW - 49 * HOUR, ...late });
    const { ids } = await listing(data);
    expect(await ids({ ...WINDOW, offset: 69, limit: 3 })).toEqual(["t-69", "long", "t-70"]);
    const to = new Date(NOW - 30 * MINUTE).toISOString();
    expect(await ids({ ...WINDOW, to, orderBy: "totalCost", limit: 2 })).toEqual(["long", "t-79"]);
    expect(await ids({ ...WINDOW, minCost: 1 })).toEqual(["long"]);
  });

  it("reaches every trace once through the continuations of a small budget", async () => {
    const { api } = await listing(shop(30));
    const pages = await (await open(api, ["--max-output-chars", "1500"])).pages("get_traces");
    expect(pages.join("\n").match(/(?<=^\| )t-\d+/gm)).toEqual(named(...Array(30).keys()));
  });

  it("goes on where it was, whatever has arrived since", async () => {
    const { store, text } = await listing(shop(4));
    const first = await text.text("get_traces", { limit: 2 });
    store.addTrace({ start: Date.now() });
    const next = JSON.parse(/Continue: get_traces\((.*)\)$/m.exec(first)?.[1] ?? "");
    expect((await text.text("get_traces", next)).match(/t-\d/g)).toEqual(named(2, 3));
  });

  it("calls a model without a price unpriced", async () => {
    const { store, text } = await listing(new LangfuseData());
    store.addTrace({ children: [{ model: "own", usageDetails: { input: 5 } }] });
    expect(await text.text("get_traces")).toContain("| unpriced | 5 |");
    expect(await text.text("get_observations")).toContain("| own | 5 | unpriced |");
    expect(await text.text("get_observations", { maxCost: 1 })).toMatch(
      /^No observations with maxCost/,
    );
  });
});

describe.each(VERSIONS)("get_observations on %s", (version) => {
  it("has a second page, and filters by model and cost before it pages", async () => {
    const { json } = await setUp(version, { data: shop(60) });
    const args = { model: "4o", minCost: 0.051, limit: 4 };
    const second = await json.json<LangfuseObservationList>("get_observations", {
      ...args,
      page: 2,
    });
    expect(second.observations.map(({ traceId }) => traceId)).toEqual(named(54, 55, 56, 57));
    expect(second.observations[0]).toMatchObject({
      cost: 0.055,
      usage: { input: 100, output: 20, total: 120 },
    });
    expect(second.pagination.total).toBe(10);
  });

  it("reads an old trace by its link, with the errors' text", async () => {
    const { api, store, text } = await setUp(version);
    const { id } = store.addTrace({
      ...agentTrace({ error: "Out of stock" }),
      start: "2025-01-01",
    });
    const traceId = `${api.url}/project/p/traces/${id}`;
    expect(await text.text("get_observations", { traceId, level: "ERROR" })).toMatch(
      /^1 observation.*at any time[\s\S]*ERROR Out of stock/,
    );
  });

  it("never cuts a secret in half", async () => {
    const { api, store, json } = await setUp(version);
    const secret = api.env.LANGFUSE_SECRET_KEY;
    for (let pad = 70; pad < 100; pad += 3)
      store.addTrace({ input: `${"x".repeat(pad)} ${secret} ${"word ".repeat(200)}` });
    const args = { includeInputOutput: true, truncateContent: 100 };
    const { observations } = await json.json<LangfuseObservationList>("get_observations", args);
    expect(observations).toHaveLength(10);
    for (const { input } of observations) {
      expect(input).toMatch(/^x{70}.{0,90}more characters\]$/);
      expect(input).not.toContain("sk-");
    }
  });

  it("refuses bounds that nothing can meet", async () => {
    const { text } = await setUp(version);
    expect(await text.error("get_observations", { minCost: 2, maxCost: 1 })).toContain(
      "is above maxCost",
    );
  });
});

it("gives the same lists on both generations", async () => {
  const data = shop(40);
  // Only v3 knows when a trace without a root began. On v4 its first observation stands in.
  for (const trace of data.traces) trace.timestamp = trace.observations[0]?.start ?? 0;
  data.addTrace({
    ...agentTrace(),
    start: NOW - 500,
    metadata: { note: "long ".repeat(60), n: 3 },
    release: "r1",
  });
  const [v4, v3] = await Promise.all(VERSIONS.map((version) => setUp(version, { data })));
  for (const [tool, args] of [
    ["get_traces", { limit: 20 }],
    ["get_traces", { orderBy: "totalCost" }],
    ["get_observations", { limit: 12, page: 2, includeInputOutput: true }],
    ["get_observations", { userId: "ada", type: "TOOL", limit: 20 }],
  ] as const) {
    const call = { ...WINDOW, ...args };
    expect(await v4?.json.json(tool, call)).toEqual(await v3?.json.json(tool, call));
  }
});
