import { expect, it } from "vitest";
import { setUp, VERSIONS } from "./support.ts";

it.each(VERSIONS)("on %s, the summary counts signs in traces that passed", async (version) => {
  const { store, json } = await setUp(version);
  for (const output of ['{"error":"503"}', "Error: timed out", "shipped"]) {
    store.addTrace({ name: "agent", children: [{ name: "get_order", type: "TOOL", output }] });
  }
  expect(JSON.parse(await json.text("summarize_langfuse_errors"))).toMatchObject({
    failure_count: 0,
    suspicious: [{ sign: "tool_error", name: "get_order", trace_count: 2 }],
    suspicious_coverage: { traces_read: 3, traces_with_signs: 2, older_unread: false },
  });
});
