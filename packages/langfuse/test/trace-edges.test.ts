import { DAY } from "@faultline-mcp/core/internal";
import { describe, expect, it } from "vitest";
import { agentTrace, setUp } from "./support.ts";

const DENIED = { status: 403, json: { message: "no" } };

describe.each([
  ["v4", { emptyPages: true }],
  ["v3", { requireDateRange: true }],
] as const)("%s with %o", (version, options) => {
  it("finds a trace by id however old it is", async () => {
    const { store, text, json } = await setUp(version, options);
    const start = Date.now() - 90 * DAY;
    const { id: traceId, observations } = store.addTrace({ ...agentTrace(), start });
    const observationId = observations[2]?.id;
    expect(JSON.parse(await json.text("get_observation_detail", { observationId }))).toMatchObject({
      traceId,
      calculatedTotalCost: 0.002,
    });
    expect(await text.text("get_trace_detail", { traceId })).toContain("4 steps");
    expect(await text.text("get_observations", { traceId })).toContain("4 observations");
  });

  it("lists traces and observations when the project cannot be read", async () => {
    const { api, store, json } = await setUp(version, options);
    const { id } = store.addTrace(agentTrace());
    api.inject(DENIED, { when: ({ url }) => url.pathname.endsWith("/projects") });
    const traces = JSON.parse(await json.text("get_traces"));
    expect(traces).toMatchObject({ projectId: null, traces: [{ id }] });
    const observations = JSON.parse(await json.text("get_observations"));
    expect(observations).toMatchObject({ projectId: null, pagination: { total: 4 } });
  });

  it("takes an empty filter as none", async () => {
    const { store, text } = await setUp(version, options);
    store.addTrace({ ...agentTrace(), userId: "ada" });
    const empty = { name: "", userId: "", environment: "" };
    for (const orderBy of ["timestamp", "totalCost"]) {
      expect(await text.text("get_traces", { ...empty, orderBy })).toMatch(/^1 trace,/);
    }
    const observations = await text.text("get_observations", { ...empty, model: "", traceId: "" });
    expect(observations).toMatch(/^4 observations,/);
  });

  it("opens an observation whose trace cannot be read, and claims nothing of the rest", async () => {
    const { api, store, text } = await setUp(version, options);
    const { id, observations } = store.addTrace(agentTrace({ error: "KeyError: 'sku'" }));
    const when = ({ url }: { url: URL }) =>
      url.pathname.endsWith(id) || url.searchParams.get("traceId") === id;
    api.inject(DENIED, { when });
    const step = await text.text("get_observation_detail", { observationId: observations[3]?.id });
    for (const part of ["KeyError", "AB-12", "could not be read"]) expect(step).toContain(part);
    expect(step).not.toContain("parent missing");
    api.reset();
    expect(await text.text("get_trace_detail", { traceId: id })).toContain("4 steps");
  });

  it("pages through every group of errors once, and says when it is past them", async () => {
    const { store, text } = await setUp(version, options);
    const errors = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `${letter}xError: failed`);
    for (const error of errors) store.addTrace({ error });
    const pages = await text.pages("summarize_langfuse_errors");
    expect(pages.length).toBeGreaterThan(1);
    expect(
      pages
        .join("\n")
        .match(/^\wxError: failed$/gm)
        ?.sort(),
    ).toEqual(errors);
    const past = await text.text("summarize_langfuse_errors", { offset: 26 });
    expect(past).toContain("Nothing at offset 26.");
  });

  it("shows a model call's words for an empty turn, and leads to the rest of them", async () => {
    const { store, text } = await setUp(version, options);
    const input = `${"a long question ".repeat(200)}the end`;
    const call = { model: "gpt-4o", input, output: "an answer" };
    const { id: traceId, observations } = store.addTrace({ sessionId: "s", children: [call] });
    const session = await text.text("get_langfuse_session", { sessionId: "s" });
    expect(session).toContain("an answer");
    expect(session).toContain("no input or output of its own, so a step's is shown");
    const place = JSON.parse(/get_trace_field\((\{.*?\})\)/.exec(session)?.[1] ?? "{}");
    expect(place).toMatchObject({ traceId, observationId: observations[1]?.id });
    expect(await text.text("get_trace_field", place)).toContain("the end");
  });

  it("follows traces of Langfuse or of no vendor, and no others", async () => {
    const { store, text } = await setUp(version, options);
    const [mine, bare] = ["a", "b"].map((name) => store.addTrace({ name }).id);
    const foreign = "0b5f1c2e-7a41-4c0d-9e53-6d2f8a1b3c47";
    const error = [
      `see https://cloud.langfuse.com/project/p/traces/${mine}`,
      `trace_id=${bare}`,
      `https://smith.langchain.com/o/x/projects/p/${foreign}/r/${foreign}`,
    ].join("\n");
    const { id: traceId } = store.addTrace({ error });
    const next = (await text.text("get_trace_detail", { traceId })).split("Next:")[1];
    for (const id of [mine, bare]) expect(next).toContain(`get_trace_detail({"traceId":"${id}"})`);
    expect(next).not.toContain(`"traceId":"${foreign}"`);
  });

  it("names no slowest path where the time is spread over many steps", async () => {
    const { store, text } = await setUp(version, options);
    const outlineOf = (length: number) => {
      const children = Array.from({ length }, () => ({ name: "item" }));
      return text.text("get_trace_detail", { traceId: store.addTrace({ children }).id });
    };
    expect(await outlineOf(3)).toContain("Slowest path");
    expect(await outlineOf(100)).not.toContain("Slowest path");
  });
});

it("reads a row that has only what the published spec names", async () => {
  const { api, text } = await setUp("v4");
  const row = {
    ...{ id: "o1", traceId: "t1", projectId: "p", parentObservationId: null, type: "GENERATION" },
    ...{ startTime: "2026-01-05T10:00:00Z", endTime: "2026-01-05T10:00:02Z" },
    ...{ providedModelName: "gpt-4o", usageDetails: { input: 7, output: 2 }, totalCost: 0.5 },
  };
  const when = ({ url }: { url: URL }) => url.searchParams.get("traceId") === "t1";
  api.inject({ json: { data: [row], meta: {} } }, { when });
  const outline = await text.text("get_trace_detail", { traceId: "t1" });
  for (const part of ["gpt-4o", "9 tokens", "$0.5"]) expect(outline).toContain(part);
});
