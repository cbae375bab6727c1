/** @module-tag full */
import { beforeAll, describe, expect, it } from "vitest";
import {
  describeOnData,
  forTest,
  generateLangfuseData,
  LangfuseData,
  type LangfuseStandIn,
  type LangfuseStandInOptions,
  loadLangfuseSpec,
  loadRecordedLangfuseData,
  startLangfuseStandIn,
} from "../src/index.ts";

const WINDOW = { fromTimestamp: "2026-03-01T00:00:00Z", toTimestamp: "2026-03-05T00:00:00Z" };
const COST = { measure: "totalCost", aggregation: "sum" };
const COUNT = { measure: "count", aggregation: "count" };
const TOKENS = { measure: "totalTokens", aggregation: "sum" };
const RANKED = {
  orderBy: [{ field: "sum_totalCost", direction: "desc" }],
  config: { row_limit: 1000 },
};

const data = new LangfuseData();
const late = data.addTrace({
  id: "late",
  rootId: "root",
  start: "2026-03-01T23:59:59Z",
  userId: "ann",
  sessionId: "s/1",
  tags: ["a", "b"],
  input: { question: "Refund please" },
  metadata: { note: "x".repeat(300) },
  children: [
    { id: "tool", type: "TOOL", durationMs: 2500, error: "Timed out" },
    {
      id: "chat",
      model: "gpt",
      usageDetails: { input: 6, output: 4 },
      costDetails: { input: 0.1, output: 0.2 },
    },
  ],
});
data.addTrace({
  id: "free",
  start: "2026-03-04T12:00:00Z",
  rootless: true,
  children: [{ id: "llama", model: "llama", usageDetails: { input: 5 } }],
});
for (const value of [0.5, true, "good"]) data.addScore(late, { name: typeof value, value });
data.addScore(late, { name: "step", value: 1, observationId: "chat" });
data.addPrompt({ name: "team/tone", prompt: "Be kind.", labels: ["production"] });
data.addPrompt({ name: "team/tone", prompt: "Be brief." });
data.addPrompt({
  name: "chat",
  labels: ["production"],
  prompt: [
    { role: "system", content: "@@@langfusePrompt:name=team/tone|label=latest@@@" },
    { type: "placeholder", name: "history" },
  ],
});
data.addModel({ id: "m1", modelName: "gpt", prices: { input: 1e-6 } });

async function serve(
  version: LangfuseStandInOptions["version"],
  options: Partial<LangfuseStandInOptions> = {},
) {
  return forTest(await startLangfuseStandIn({ version, data, ...options }));
}

async function get({ url, env }: LangfuseStandIn, path: string) {
  const authorization = `Basic ${btoa(`${env.LANGFUSE_PUBLIC_KEY}:${env.LANGFUSE_SECRET_KEY}`)}`;
  const response = await fetch(`${url}/api/public/${path}`, { headers: { authorization } });
  const body = await response.text();
  return {
    status: response.status,
    headers: response.headers,
    json: body.startsWith("{") ? JSON.parse(body) : body,
  };
}

const encoded = (value: unknown) => encodeURIComponent(JSON.stringify(value));
const query = (more: object = {}) =>
  `metrics?query=${encoded({ view: "observations", metrics: [COST], ...WINDOW, ...more })}`;
const where = (type: string, column: string, operator: string, value: unknown) =>
  `filter=${encoded([{ type, column, operator, value }])}`;
const rows = async (standIn: LangfuseStandIn, path: string) => (await get(standIn, path)).json.data;
const ids = async (standIn: LangfuseStandIn, path: string) =>
  (await rows(standIn, path)).map(({ id }: { id: string }) => id);

describe("the Langfuse stand-in", () => {
  it.each([
    ["v3", [200, 200, 404, 404]],
    ["v4", [404, 404, 200, 200]],
    ["v4-dual", [200, 200, 200, 200]],
    ["v4-legacy", [200, 200, 200, 404]],
  ] as const)("serves the routes of %s", async (version, statuses) => {
    const standIn = await serve(version);
    const replies = await Promise.all(
      ["traces", query(), "v2/observations", `v2/${query()}`].map((path) => get(standIn, path)),
    );
    expect(replies.map(({ status }) => status)).toEqual(statuses);
    expect("_deprecation" in (replies[0]?.json ?? {})).toBe(version.startsWith("v4-"));
  });

  it("needs a key for all but its health", async () => {
    const { url } = await serve("v4");
    expect((await fetch(`${url}/api/public/health`)).status).toBe(200);
    expect((await fetch(`${url}/api/public/projects`)).status).toBe(401);
  });

  it.each([
    ["an unknown parameter", "traces?order_by=totalCost"],
    ["an order by cost", "traces?orderBy=totalCost.desc"],
    ["a legacy page over 100", "observations?limit=101"],
    ["a page number on v2", "v2/observations?page=2"],
    ["parsed payloads", "v2/observations?parseIoAsJson=true"],
    ["a made-up cursor", "v2/observations?cursor=abc"],
    ["an unknown operator", `v2/observations?${where("string", "name", "equals", "x")}`],
    ["a bare substring search", `v2/observations?${where("string", "input", "contains", "x")}`],
    ["a legacy text search", `observations?${where("string", "name", "matches", "x")}`],
    ["the traces view on v2", `v2/${query({ view: "traces" })}`],
    ["unranked users", `v2/${query({ dimensions: [{ field: "userId" }] })}`],
    [
      "users by day",
      `v2/${query({ dimensions: [{ field: "userId" }], ...RANKED, timeDimension: { granularity: "day" } })}`,
    ],
    ["over 1,000 rows", query({ config: { row_limit: 1001 } })],
    ["a reversed result name", query({ orderBy: [{ field: "totalCost_sum", direction: "desc" }] })],
    [
      "a filter on a measure",
      query({ filters: [{ type: "number", column: "totalCost", operator: ">", value: 0 }] }),
    ],
    [
      "a v2 measure on the legacy route",
      query({ metrics: [{ measure: "traceId", aggregation: "uniq" }] }),
    ],
    ["a step's scores without its trace", "v3/scores?observationId=chat"],
  ])("refuses %s", async (_, path) => {
    expect(await get(await serve("v4-dual"), path)).toMatchObject({
      status: 400,
      json: { message: expect.any(String) },
    });
  });

  it("has the limits that its options name", async () => {
    const cloud = await serve("v4", { highCardinality: false, metricsQuota: 1 });
    expect(
      (await get(cloud, `v2/${query({ dimensions: [{ field: "userId" }], ...RANKED })}`)).status,
    ).toBe(400);
    const { status, headers } = await get(cloud, `v2/${query()}`);
    expect([status, headers.get("retry-after")]).toEqual([429, "21600"]);
    const old = await serve("v3", { v2Status: 501, scoresV3: false, requireDateRange: true });
    const replies = await Promise.all(
      ["v2/observations", "v3/scores", "traces"].map((path) => get(old, path)),
    );
    expect(replies.map((reply) => reply.status)).toEqual([501, 404, 400]);
  });

  it("filters and pages observations, newest first", async () => {
    const standIn = await serve("v4-dual");
    const { json } = await get(standIn, "v2/observations?limit=2");
    const rest = await get(
      standIn,
      `v2/observations?limit=2&cursor=${encodeURIComponent(json.meta.cursor)}`,
    );
    expect([...json.data, ...rest.json.data].map(({ id }) => id)).toEqual([
      "llama",
      "chat",
      "tool",
      "root",
    ]);
    expect(rest.json.meta).toEqual({});
    expect(await ids(standIn, "observations?limit=3&page=2")).toEqual(["root"]);
    expect(
      await ids(standIn, `v2/observations?${where("string", "input", "matches", "REFUND")}`),
    ).toEqual(["root"]);
    expect(
      await ids(standIn, `v2/observations?${where("string", "input", "matches", "fund")}`),
    ).toEqual([]);
    expect(
      await ids(standIn, `v2/observations?type=TOOL&${where("number", "latency", ">", 2)}`),
    ).toEqual(["tool"]);
    expect(
      await ids(standIn, `traces?tags=a&tags=b&${where("number", "totalCost", ">=", 0.3)}`),
    ).toEqual(["late"]);
  });

  it("gives v2 payloads as text, and cuts metadata unless it is expanded or comes with them", async () => {
    const standIn = await serve("v4");
    const path = "v2/observations?isRootObservation=true&fields=metadata";
    expect((await rows(standIn, path))[0].metadata.note).toHaveLength(200);
    expect((await rows(standIn, `${path}&expandMetadata=note`))[0].metadata.note).toHaveLength(300);
    expect(await rows(standIn, `${path},io`)).toMatchObject([
      { input: '{"question":"Refund please"}', metadata: { note: "x".repeat(300) } },
    ]);
  });

  it("has a trace's attributes on its root alone on v2, unless they were propagated", async () => {
    const standIn = await serve("v4-dual", { data: new LangfuseData() });
    const trace = { userId: "ann", start: WINDOW.fromTimestamp, children: [{}] };
    standIn.store.addTrace(trace);
    standIn.store.addTrace({ ...trace, propagates: true });
    expect(await rows(standIn, "v2/observations?userId=ann")).toHaveLength(3);
    expect(await rows(standIn, "observations?userId=ann")).toHaveLength(4);
  });

  it("names the model `model` on v2, and can begin with an empty page", async () => {
    const standIn = await serve("v4", { emptyPages: true });
    const path = "v2/observations?fields=model&type=GENERATION";
    const { json } = await get(standIn, path);
    expect(json.data).toEqual([]);
    expect(
      await rows(standIn, `${path}&cursor=${encodeURIComponent(json.meta.cursor)}`),
    ).toMatchObject([{ model: "llama" }, { model: "gpt" }]);
  });

  it("fills empty days only when no order is given", async () => {
    const standIn = await serve("v3");
    const daily = { metrics: [COST, COUNT], timeDimension: { granularity: "day" } };
    expect(await rows(standIn, query(daily))).toEqual([
      { time_dimension: "2026-03-01", sum_totalCost: null, count_count: "2" },
      { time_dimension: "2026-03-02", sum_totalCost: 0.3, count_count: "1" },
      { time_dimension: "2026-03-03", sum_totalCost: null, count_count: "0" },
      { time_dimension: "2026-03-04", sum_totalCost: null, count_count: "1" },
    ]);
    expect(await rows(standIn, query({ ...daily, ...RANKED }))).toHaveLength(3);
  });

  it("loses rows in a legacy join whose other side is outside the window", async () => {
    const standIn = await serve("v4-dual");
    const byTags = query({
      fromTimestamp: "2026-03-02T00:00:00Z",
      dimensions: [{ field: "tags" }],
    });
    expect(await rows(standIn, `v2/${byTags}`)).toEqual([{ tags: [], sum_totalCost: 0.3 }]);
    expect(await rows(standIn, byTags)).toEqual([{ tags: [], sum_totalCost: null }]);
    const firstDay = query({
      view: "traces",
      metrics: [TOKENS, COUNT],
      toTimestamp: "2026-03-02T00:00:00Z",
    });
    expect(await rows(standIn, firstDay)).toEqual([{ sum_totalTokens: "0", count_count: "1" }]);
  });

  it("serves the production prompt unless told otherwise", async () => {
    const standIn = await serve("v4");
    const prompt = async (path: string) => (await get(standIn, `v2/prompts/${path}`)).json.prompt;
    expect(await prompt("team%2Ftone")).toBe("Be kind.");
    expect(await prompt("team%2Ftone?version=2")).toBe("Be brief.");
    expect(await prompt("team/tone")).toBeUndefined();
    expect((await prompt("chat"))[0].content).toBe("Be brief.");
    expect((await prompt("chat?resolve=false"))[0].content).toContain("@@@langfusePrompt");
  });

  it("adds up generated data, and cuts groups at 100 without a word", async () => {
    const options = {
      seed: 1,
      observations: 5000,
      start: WINDOW.fromTimestamp,
      end: WINDOW.toTimestamp,
    };
    const generated = generateLangfuseData(options);
    const tokens = generated.observations.reduce((sum, o) => sum + (o.usageDetails.total ?? 0), 0);
    const standIn = await serve("v4-dual", { data: generated });
    expect(await rows(standIn, `v2/${query({ metrics: [TOKENS, COUNT] })}`)).toEqual([
      { sum_totalTokens: `${tokens}`, count_count: "5000" },
    ]);
    expect(await rows(standIn, query({ view: "traces", metrics: [TOKENS] }))).toEqual([
      { sum_totalTokens: `${tokens}` },
    ]);
    expect(await rows(standIn, query({ dimensions: [{ field: "userId" }] }))).toHaveLength(100);
    expect(generateLangfuseData(options).observations.at(-1)).toEqual(
      generated.observations.at(-1),
    );
  });
});

const WHEN = "fromTimestamp=2020-01-01T00:00:00Z&toTimestamp=2030-01-01T00:00:00Z";
const STEP =
  "name=a&userId=a&type=TOOL&traceId=a&level=ERROR&parentObservationId=a&environment=a&environment=b&version=a&fromStartTime=2020-01-01T00:00:00Z&toStartTime=2030-01-01T00:00:00Z&filter=[]&limit=1";
const EVERYWHERE = [
  "health",
  "projects",
  "models?page=1&limit=5",
  "models/m1",
  "v2/prompts",
  "v2/prompts?name=a&label=a&tag=a&page=1&limit=1",
  "v2/prompts/chat?label=latest&resolve=false",
  "v2/prompts/team%2Ftone?version=1",
  "v3/scores?limit=1",
  `v3/scores?fields=details,subject,annotation&traceId=late&${WHEN}`,
];
const PATHS = {
  v3: [
    "traces",
    "traces/late",
    "traces?fields=core",
    "observations",
    "observations/chat",
    `observations?${STEP}&page=1`,
    `sessions?${WHEN}`,
    "sessions/s%2F1",
    `traces?${WHEN}&page=1&limit=1&userId=a&name=a&sessionId=a&orderBy=name.asc&tags=a&version=a&release=a&environment=a&filter=[]`,
    `v2/scores?traceId=late&${WHEN}`,
    query(),
  ],
  v4: [
    "v2/observations?limit=1",
    `v2/observations?${STEP}&sessionId=a&isRootObservation=true&expandMetadata=a&parseIoAsJson=false`,
    "v2/observations?fields=core,basic,time,io,metadata,model,usage,prompt,metrics,trace_context",
    `v2/${query()}`,
  ],
};

describeOnData("the Langfuse stand-in against the specs", "llm-tracing", (folder) => {
  describe.each(["v3", "v4"] as const)("%s", (version) => {
    let spec: Awaited<ReturnType<typeof loadLangfuseSpec>>;
    beforeAll(async () => {
      spec = await loadLangfuseSpec(folder, version);
    }, 60_000);

    async function problemsOf(standIn: LangfuseStandIn, path: string) {
      const { status, json } = await get(standIn, path);
      expect(status, path).toBe(200);
      return standIn.requests
        .slice(-1)
        .flatMap((request) => [
          ...spec.requestProblems(request),
          ...spec.replyProblems(request, status, json),
        ]);
    }

    it("takes the spec's parameters and gives its replies", async () => {
      const standIn = await serve(version === "v3" ? "v3" : "v4-dual");
      for (const path of [...EVERYWHERE, ...PATHS.v3, ...(version === "v4" ? PATHS.v4 : [])]) {
        expect(await problemsOf(standIn, path), path).toEqual([]);
      }
    });

    it("serves the recorded traces in the spec's shape", async () => {
      const recorded = loadRecordedLangfuseData(folder);
      const standIn = await serve(version, { data: recorded });
      expect(recorded.traces).toHaveLength(6);
      for (const { id, observations } of recorded.traces) {
        const path =
          version === "v3"
            ? `traces/${id}`
            : `v2/observations?traceId=${id}&limit=1000&fields=basic,io,metadata,model,usage`;
        expect(await problemsOf(standIn, path)).toEqual([]);
        const { json } = await get(standIn, path);
        expect(json.observations ?? json.data).toHaveLength(observations.length);
      }
    });

    it("notices a parameter or a field that the spec lacks", () => {
      const request = {
        method: "GET",
        url: new URL("http://localhost/api/public/health?order_by=x"),
        body: "",
      };
      expect(spec.requestProblems(request).join()).toContain("order_by");
      expect(
        spec.replyProblems(request, 200, { status: "OK", version: "1", mode: "dual" }).join(),
      ).toContain("mode");
    });
  });
});
