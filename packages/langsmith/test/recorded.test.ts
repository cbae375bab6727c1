import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  connectToBothGenerations,
  describeOnData,
  forTest,
  LangSmithStore,
  type RunSpec,
} from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { langSmithServer } from "../src/server.ts";

/** A recorded run, before it is nested. */
type Recorded = RunSpec & { key: string; parent: string | null };

const ERROR = "RateLimitError: 429 quota spent for this minute";

function epochOf(time: string) {
  return Date.parse(/(Z|\+00:00)$/.test(time) ? time : `${time}Z`);
}

function timing(start: string, end: string) {
  return { start: epochOf(start), durationMs: epochOf(end) - epochOf(start) };
}

/** What LangSmith's SDK sent: a create and an update for each run. */
function fromLangSmith(text: string, file: string): Recorded[] {
  const messages = file.endsWith(".jsonl")
    ? text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : Object.values(JSON.parse(text)).flat();
  const runs = new Map();
  for (const message of messages) runs.set(message.id, { ...runs.get(message.id), ...message });
  return [...runs.values()].map(({ extra: { metadata, ...extra }, outputs, ...run }) => {
    const message = outputs?.generations?.[0][0].message.kwargs ?? outputs;
    const usage = run.run_type === "llm" ? message.usage_metadata : undefined;
    return {
      ...{ key: run.id, parent: run.parent_run_id, name: run.name, type: run.run_type },
      ...{
        inputs: run.inputs,
        outputs,
        metadata,
        extra,
        tags: run.tags,
        error: run.error ?? undefined,
      },
      ...timing(run.start_time, run.end_time),
      tokens: usage && { prompt: usage.input_tokens, completion: usage.output_tokens },
    };
  });
}

/** An export from Langfuse, as if the same agent had been traced with LangSmith. */
function fromLangfuse(text: string): Recorded[] {
  const types: Record<string, RunSpec["type"]> = { GENERATION: "llm", TOOL: "tool" };
  return JSON.parse(text).observations.map((run: ReturnType<typeof JSON.parse>) => ({
    ...{ key: run.id, parent: run.parentObservationId, name: run.name, type: types[run.type] },
    ...timing(run.startTime, run.endTime),
    inputs: payloadOf("input", run.input),
    outputs: payloadOf("output", run.output),
    metadata: { ...payloadOf("metadata", run.metadata), ls_model_name: run.model ?? undefined },
    tokens: run.totalUsage ? { prompt: run.inputUsage, completion: run.outputUsage } : undefined,
    cost: run.totalCost || undefined,
  }));
}

/** LangSmith's payloads are objects, and its SDK wraps any other value. */
function payloadOf(key: string, text: string | null): Record<string, unknown> | undefined {
  if (text === null) return undefined;
  return text.startsWith('{"') ? JSON.parse(text) : { [key]: text };
}

/** Moved to an hour ago, as the service keeps no trace for ever. */
function nest(runs: Recorded[]): RunSpec {
  const root = runs.find(({ parent }) => !runs.some(({ key }) => key === parent));
  if (!root?.start) throw new Error("The recording has no root.");
  const shift = Date.now() - 3_600_000 - root.start;
  const treeOf = ({ key, parent: _, start = 0, ...run }: Recorded): RunSpec => ({
    ...run,
    start: start + shift,
    children: runs.filter(({ parent }) => parent === key).map(treeOf),
  });
  return treeOf(root);
}

/** From the root to the last model call. */
function pathToLastModelCall(run: RunSpec): RunSpec[] {
  const paths = (run.children ?? []).map(pathToLastModelCall).filter((path) => path.length > 0);
  const [latest] = paths.sort(([a], [b]) => (b?.start ?? 0) - (a?.start ?? 0));
  return latest || run.type === "llm" ? [run, ...(latest ?? [])] : [];
}

describeOnData("recorded traces, from both generations", "llm-tracing", (folder) => {
  describe.each(readdirSync(join(folder, "traces")))("%s", (file) => {
    const text = readFileSync(join(folder, "traces", file), "utf8");
    const runs = file.startsWith("langsmith") ? fromLangSmith(text, file) : fromLangfuse(text);

    async function serve(args?: string[]) {
      const store = new LangSmithStore();
      const failing = nest(runs);
      const path = pathToLastModelCall(failing);
      for (const run of path) Object.assign(run, { error: ERROR, outputs: undefined });
      const [good, bad] = [nest(runs), failing].map((root) => store.addTrace("default", root).id);
      const cause = store.runs.findLast(({ error }) => error);
      const both = forTest(await connectToBothGenerations(langSmithServer, store, args));
      const json = async (tool: string, input: Record<string, unknown>) =>
        JSON.parse(await both.text(tool, input));
      return { store, both, json, good, bad, cause };
    }

    it.runIf(text.length > 20_000)("is outlined in a tenth of its JSON", async () => {
      const { both, good } = await serve();
      const outline = await both.text("get_langsmith_run_details", { run_id: good });
      expect(outline.length).toBeLessThanOrEqual(text.length / 10);
    });

    it("has each step, token and dollar counted once", async () => {
      const { json, good } = await serve(["--output", "json"]);
      const sum = (figure: (run: Recorded) => number | undefined) =>
        runs.reduce((total, run) => total + (figure(run) ?? 0), 0);
      const { totals } = await json("get_langsmith_run_details", { run_id: good });
      expect(totals).toMatchObject({
        steps: runs.length,
        failed: 0,
        input_tokens: sum(({ tokens }) => tokens?.prompt),
        output_tokens: sum(({ tokens }) => tokens?.completion),
      });
      expect(totals.total_tokens).toBeGreaterThan(0);
      expect(totals.cost_usd ?? 0).toBeCloseTo(
        sum(({ cost }) => cost),
        9,
      );
    });

    it("leads with the model call that is made to fail", async () => {
      const { both, bad, cause } = await serve();
      const lead = (await both.text("get_langsmith_run_details", { run_id: bad })).slice(0, 600);
      expect(lead).toContain(cause?.id);
      expect(lead).toContain(ERROR);
    });

    it("gives search hits whose paths can be read", async () => {
      const { json, bad } = await serve(["--output", "json"]);
      const search = { reference_id: bad, query: "assistant user quota" };
      const { results } = await json("search_run_content", search);
      expect(results.length).toBeGreaterThan(0);
      for (const { path } of results) {
        const { value } = await json("get_run_field", { reference_id: bad, field_path: path });
        expect(`${path} ${JSON.stringify(value)}`).toMatch(/assist|user|quota/i);
      }
    });

    it("shows the failure against the healthy run", async () => {
      const { both, good, bad } = await serve();
      const diff = await both.text("compare_langsmith_runs", { run_id_a: good, run_id_b: bad });
      expect(diff).toContain(ERROR);
    });
  });
});

describe("what the Python SDK sent, from both generations", () => {
  const file = "../../testkit/recordings/langsmith-python.jsonl";

  async function serve() {
    const runs = fromLangSmith(readFileSync(new URL(file, import.meta.url), "utf8"), file);
    const store = new LangSmithStore();
    const second = runs.findLastIndex(({ parent }) => !parent);
    const [good, bad] = [runs.slice(0, second), runs.slice(second)].map(
      (trace) => store.addTrace("default", nest(trace)).id,
    );
    return { both: forTest(await connectToBothGenerations(langSmithServer, store)), good, bad };
  }

  it("has each step and token once", async () => {
    const { both, good } = await serve();
    const outline = await both.text("get_langsmith_run_details", { run_id: good });
    expect(outline).toContain("7 steps, 240 tokens");
  });

  it("leads with the tool that threw", async () => {
    const { both, bad } = await serve();
    const lead = (await both.text("get_langsmith_run_details", { run_id: bad })).slice(0, 600);
    expect(lead).toMatch(/`find_order`.*warehouse refused the connection/s);
  });
});
