import { evidenceFrom } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { langSmithServer } from "../src/index.ts";
import { GENERATIONS, setUp } from "./support.ts";

const greenRun = (result) => ({
  name: "agent",
  children: [{ name: "get_order", type: "tool", inputs: { id: 7 }, ...result }],
});

it.each(GENERATIONS)("on %s, the summary counts signs in runs that passed", async (generation) => {
  const { store, json } = await setUp(generation);
  for (const output of ['{"error":"503"}', "Error: timed out", "shipped"]) {
    store.addTrace("shop", greenRun({ outputs: { output } }));
  }
  store.addTrace("shop", { name: "approve", error: "GraphInterrupt((Interrupt(value='ok?'),))" });
  expect(JSON.parse(await json.text("summarize_langsmith_errors"))).toMatchObject({
    failure_count: 0,
    suspicious: [{ sign: "tool_error", name: "get_order", trace_count: 2 }],
    suspicious_coverage: { traces_read: 4, traces_with_signs: 2, older_unread: false },
  });
});

it("offers an error that a tool threw in a green run as a guess", async () => {
  const { api, store } = await setUp();
  const error = "Error: orders-db: connection refused";
  const { id } = store.addTrace("shop", greenRun({ error }));
  const env = { ...api.env, LANGSMITH_PROJECT: "shop" };
  const tool = "get_langsmith_run_details";
  const { findings } = await evidenceFrom(langSmithServer, { env }, tool, { run_id: id });
  expect(findings).toMatchObject([{ role: "failure", error, guess: expect.any(String) }]);
});
