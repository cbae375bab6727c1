import { isDeepStrictEqual } from "node:util";
import { binOf, withClient } from "./support/bins.mjs";
import { loadStandIn } from "./support/services.mjs";

const VERSIONS = ["v4", "v3"];
const FORTNIGHT = { start: "2026-03-01T00:00:00Z", end: "2026-03-15T00:00:00Z" };
/** Its edges are not at midnight, and there is data on either side. */
const WEEK = { from: "2026-03-07T15:30:00Z", to: "2026-03-14T15:30:00Z" };

/** Calls the bin against the test suite's v3 and v4 stand-ins, which serve one data set. */
export async function measure() {
  const kit = await loadStandIn("langfuse", ["service.ts", "generate.ts"]);
  const large = kit.generateLangfuseData({ seed: 1, observations: 100_000, ...FORTNIGHT });
  const oneDay = await agreement(kit, { ...FORTNIGHT, end: "2026-03-02T00:00:00Z" });
  const manyDays = await agreement(kit, FORTNIGHT);
  const sums = await onBoth(kit, large, (call) => compareSums(call, large));
  const [right, compared] = [sum(sums, "right"), sum(sums, "compared")];
  const requests = await onBoth(kit, large, countRequests);
  const each = (field) =>
    VERSIONS.map((name, at) => `${requests[at][field]} on ${name}`).join(", ");
  return [
    { measure: "Tools on v3 and v4, over one day", target: "the same answers", ...oneDay },
    {
      measure: "The same over 14 days, where 1 trace in 40 runs past midnight",
      target: "the same answers",
      ...manyDays,
    },
    {
      measure: "Costs and tokens of a week among 100,000 observations, on v3 and v4",
      target: "equal to independent sums",
      result: `${right} of ${compared} figures, and ${sum(sums, "partial")} more in results marked partial`,
      met: right === compared,
    },
    {
      measure: "Metrics requests of get_cost_analysis with every breakdown",
      target: "at most 4",
      result: each("first"),
      met: requests.every(({ first }) => first <= 4),
    },
    {
      measure: "The same call again",
      target: "no metrics request",
      result: each("again"),
      met: requests.every(({ again }) => again === 0),
    },
  ];
}

async function agreement(kit, span) {
  const data = kit.generateLangfuseData({ seed: 2, observations: 2000, users: 40, ...span });
  data.addPrompt({ name: "shop/greeting", prompt: "Hello {{name}}", labels: ["production"] });
  const examples = examplesFor(data);
  const window = { from: span.start, to: span.end };
  const [v4, v3] = await onBoth(kit, data, async (call, api, tools) => {
    const answers = {};
    for (const { name, inputSchema } of tools) {
      const hasWindow = "to" in (inputSchema.properties ?? {});
      const answer = await call(name, { ...(hasWindow && window), ...examples[name] });
      // The servers differ in their address, and rightly in what they say of their version.
      const text = JSON.stringify(answer).replaceAll(new URL(api.url).host, "host");
      answers[name] = name === "get_health_status" ? answer.status : JSON.parse(text);
    }
    return answers;
  });
  const names = Object.keys(v4);
  const differing = names.flatMap((name) => {
    const fields = [...new Set(differences(v4[name], v3[name]))];
    return fields.length > 0 ? `${name} differs in ${fields.join(", ")}` : [];
  });
  const result = [`${names.length - differing.length} of ${names.length}`, ...differing].join("; ");
  return { result, met: differing.length === 0 };
}

function examplesFor({ traces, models }) {
  const [first, second] = traces.filter(({ sessionId }) => sessionId);
  return {
    get_trace_detail: { traceId: first.id },
    get_observation_detail: { observationId: first.observations[0].id },
    search_trace_content: { traceId: first.id, query: "order" },
    get_trace_field: { traceId: first.id, field_path: "input" },
    compare_langfuse_traces: { traceIdA: first.id, traceIdB: second.id },
    get_langfuse_session: { sessionId: first.sessionId },
    get_prompt_detail: { promptName: "shop/greeting" },
    get_model_detail: { modelId: models[0].id },
  };
}

/** The names of the fields whose values differ. */
function differences(a, b, name = "its answer") {
  if (isDeepStrictEqual(a, b)) return [];
  if (!(a instanceof Object && b instanceof Object)) return [name];
  return Object.keys({ ...a, ...b }).flatMap((key) =>
    differences(a[key], b[key], Array.isArray(a) ? name : key),
  );
}

async function compareSums(call, { observations }) {
  const [from, to] = [Date.parse(WEEK.from), Date.parse(WEEK.to)];
  const week = observations.filter(({ start }) => start >= from && start < to);
  const verdicts = [];
  let isPartial = false;
  const report = async (tool) => {
    const result = await call(tool, WEEK);
    isPartial = Boolean(result.incomplete);
    return result;
  };
  const check = (cost, tokens, belongs = () => true) => {
    const own = week.filter(belongs);
    const totals = (field) => own.reduce((total, each) => total + (each[field].total ?? 0), 0);
    const areRight = [
      Math.abs(cost - totals("costDetails")) < 1e-8,
      tokens === totals("usageDetails"),
    ];
    verdicts.push(
      ...areRight.map((isRight) => (isRight ? "right" : isPartial ? "partial" : "wrong")),
    );
  };
  const named = (rows) => rows.filter(({ kind }) => !kind);

  const overview = await report("project_overview");
  check(overview.totalCostUsd, overview.totalTokens);
  for (const { cost, tokens, environment } of overview.byEnvironment) {
    check(cost, tokens, ({ trace }) => trace.environment === environment);
  }
  const { byModel, byUser, byDay } = (await report("get_cost_analysis")).breakdown;
  for (const rows of [byModel, byUser, byDay]) check(sum(rows, "cost"), sum(rows, "tokens"));
  for (const row of byModel) check(row.cost, row.tokens, ({ model }) => model === row.model);
  for (const { cost, tokens, userId } of named(byUser)) {
    check(cost, tokens, ({ trace }) => trace.userId === userId);
  }
  for (const { cost, tokens, date } of byDay) {
    check(cost, tokens, ({ start }) => new Date(start).toISOString().startsWith(date));
  }
  const { services } = await report("usage_by_service");
  check(sum(services, "totalCost"), sum(services, "totalTokens"));
  for (const { totalCost, totalTokens, service } of named(services)) {
    check(totalCost, totalTokens, ({ trace }) => trace.tags.includes(`service:${service}`));
  }
  for (const row of (await report("top_expensive_traces")).traces) {
    check(row.totalCost, row.totalTokens, ({ trace }) => trace.id === row.traceId);
  }
  const count = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
  return { right: count("right"), partial: count("partial"), compared: verdicts.length };
}

async function countRequests(call, { requests }) {
  const analyse = async () => {
    requests.length = 0;
    await call("get_cost_analysis", WEEK);
    return requests.filter(({ url }) => url.pathname.endsWith("/metrics")).length;
  };
  return { first: await analyse(), again: await analyse() };
}

function sum(rows, field) {
  return rows.reduce((total, row) => total + row[field], 0);
}

async function onBoth(kit, data, work) {
  const results = [];
  for (const version of VERSIONS) {
    const api = await kit.startLangfuseStandIn({ version, data });
    results.push(await withTools(api, work).finally(() => api.close()));
  }
  return results;
}

function withTools(api, work) {
  const args = [binOf("langfuse"), "--output", "json", "--max-output-chars", "100000"];
  return withClient({ args, env: api.env }, async (call, client) => {
    const { tools } = await client.listTools();
    return work(async (name, input) => JSON.parse(await call(name, input)), api, tools);
  });
}
