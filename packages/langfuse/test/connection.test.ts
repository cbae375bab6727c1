import { describe, expect, it } from "vitest";
import { agentTrace, open, routesOf, setUp } from "./support.ts";

const isProbe = ({ url }: { url: URL }) =>
  url.searchParams.get("fields") === "core" && url.pathname.includes("v2/");

describe("settings", () => {
  it.each(["LANGFUSE_BASE_URL", "LANGFUSE_BASEURL", "LANGFUSE_HOST"])("reads %s", async (name) => {
    const { api } = await setUp();
    const client = await open({ ...api, env: { ...api.env, LANGFUSE_BASE_URL: "" } }, [], {
      [name]: `${api.url}/api/public/`,
    });
    expect(await client.text("list_projects")).toContain(`${api.url}/project/cmproject`);
  });

  it.each(["list_projects", "get_projects"])(
    "%s gives the real id, and asks once",
    async (tool) => {
      const { api, store, json } = await setUp();
      await json.json(tool);
      expect(await json.json(tool)).toMatchObject({
        projects: [store.project.id],
        name: "support-bot",
      });
      expect(routesOf(api)).toEqual(["/projects"]);
    },
  );

  it("suspects the region when the keys are refused, though the server is healthy", async () => {
    const { api } = await setUp();
    const client = await open(api, [], { LANGFUSE_SECRET_KEY: "sk-lf-another-secret" });
    expect(await client.error("get_traces")).toMatch(/authentication.*Invalid credentials.*region/);
    expect(await client.text("get_health_status")).toMatch(
      /4\.16\.0.*OK[\s\S]*Could not read the project/,
    );
  });
});

describe("the API's generation", () => {
  it("is probed once for concurrent calls, and v4 gets no legacy call", async () => {
    const { api, store, text } = await setUp("v4");
    store.addTrace(agentTrace());
    api.latencyMs = 20;
    await Promise.all([text.text("get_traces"), text.text("get_observations")]);
    await text.text("get_traces");
    expect(api.requests.filter(isProbe)).toHaveLength(1);
    expect(new Set(routesOf(api))).toEqual(new Set(["/projects", "/v2/observations"]));
  });

  it.each([404, 501] as const)("is legacy after a %i", async (v2Status) => {
    const { json } = await setUp("v3", { v2Status });
    expect(await json.json("get_health_status")).toMatchObject({
      status: "OK",
      version: "3.225.4",
      api: "legacy",
    });
  });

  it("is probed again after a failure", async () => {
    const { api, text } = await setUp("v4");
    api.inject({ status: 403 }, { times: 1, when: isProbe });
    await text.error("get_traces");
    expect(await text.text("get_health_status")).toContain("the v2 API");
  });

  it("is still found for one call when the call that asked first is cancelled", async () => {
    const { api, text } = await setUp("v4");
    api.latencyMs = 300;
    const controller = new AbortController();
    const first = text
      .call("get_traces", {}, { signal: controller.signal })
      .catch(() => "cancelled");
    const second = text.text("get_observations");
    await expect.poll(() => api.requests.some(isProbe), { interval: 5 }).toBe(true);
    controller.abort();
    await first;
    expect(await second).toContain("No observations");
  });

  it("becomes legacy for everything when v2 has no metrics", async () => {
    const { store, text } = await setUp("v4-legacy");
    store.addTrace(agentTrace());
    expect(await text.text("usage_by_model")).toContain("$0.002");
    expect(await text.text("get_health_status")).toContain("the legacy API");
  });

  it.each([
    ["v4-legacy", "legacy"],
    ["v4-dual", "v2"],
  ] as const)("of %s is %s, where its traces are", async (version, generation) => {
    const { store, json } = await setUp(version);
    const { id } = store.addTrace(agentTrace());
    expect(await json.text("get_traces")).toContain(id);
    expect(await json.json("get_health_status")).toMatchObject({ api: generation });
  });

  it("reads a session only since `from`, and says so", async () => {
    const { store, text } = await setUp("v4-legacy");
    store.addTrace({ sessionId: "chat", start: Date.now() - 3 * 86_400_000 });
    store.addTrace({ sessionId: "chat" });
    const read = (args: object) =>
      text.text("get_langfuse_session", { sessionId: "chat", ...args });
    expect(await read({})).toContain("has 2 turns");
    expect(await read({ from: "1d" })).toMatch(/has 1 turn.* since 20/);
  });

  it("can be set, which spares the probe", async () => {
    const { api } = await setUp("v4-dual");
    await (await open(api, ["--langfuse-api", "legacy"])).text("get_observations");
    expect(routesOf(api).sort()).toEqual(["/observations", "/projects"]);
  });
});

describe("refusals", () => {
  const isList = ({ url }: { url: URL }) =>
    url.pathname.endsWith("/observations") && !isProbe({ url });

  it("says to narrow the window after a 422, without trying again", async () => {
    const { api, text } = await setUp();
    api.inject({ status: 422, json: { message: "Out of memory" } }, { when: isList });
    expect(await text.error("get_observations")).toMatch(/Out of memory.*narrow the window/);
    expect(api.requests.filter(isList)).toHaveLength(1);
  });

  it("says when a long wait ends", async () => {
    const { api, text } = await setUp();
    api.inject({ status: 429, headers: { "retry-after": "21600" } });
    expect(await text.error("get_traces")).toMatch(/rate limited.*6 h, until \d{4}-/);
  });

  it("does not pass off an unfiltered list as the answer", async () => {
    const { api, text } = await setUp("v3");
    const data = [{ id: "o", traceId: "t", type: "SPAN", startTime: new Date().toISOString() }];
    api.inject({ json: { data, meta: { totalItems: 1, totalPages: 1 } } }, { when: isList });
    expect(await text.error("get_observations", { model: "gpt" })).toContain("ignored a filter");
  });
});

it.each([
  ["v4", true],
  ["v3", true],
  ["v3", false],
] as const)("reads each type of score on %s (v3 route: %s)", async (version, scoresV3) => {
  const { store, json } = await setUp(version, { scoresV3 });
  const trace = store.addTrace(agentTrace());
  store.addScore(trace, { name: "tone", value: "rude" });
  store.addScore(trace, { name: "correct", value: false });
  store.addScore(trace, { name: "helpful", value: 0.5 });
  expect(await json.json("get_trace_detail", { traceId: trace.id })).toMatchObject({
    scores: [{ value: false }, { value: 0.5 }, { value: "rude" }],
  });
});
