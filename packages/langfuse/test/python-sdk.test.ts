import { loadLangfuseSdkData } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { INSIDE, WINDOW } from "./spending.ts";
import { setUp, VERSIONS } from "./support.ts";

describe.each(VERSIONS)("what the Python SDK's LangChain handler sent, on %s", (version) => {
  const serve = () => setUp(version, { data: loadLangfuseSdkData(Date.parse(INSIDE)) });

  it("has its cost under its name, which only the root has, and its users", async () => {
    const { json } = await serve();
    expect(
      await json.json("get_metrics", { ...WINDOW, dimensions: [{ field: "name" }] }),
    ).toMatchObject({
      rows: [{ labels: { name: "support" }, values: { sum_totalCost: 0.006, count_count: 3 } }],
    });
    expect(
      await json.json("get_traces", { ...WINDOW, name: "support", minCost: 0.002 }),
    ).toMatchObject({
      traces: [{ sessionId: "web", totalCost: 0.0024 }, { sessionId: "handler" }],
    });
    expect(await json.json("get_cost_analysis", WINDOW)).toMatchObject({
      breakdown: {
        byModel: [{ model: "gpt-4o", observations: 5 }],
        byUser: [
          { userId: "ada", cost: 0.0048, traces: 2 },
          { userId: "bob", cost: 0.0012, traces: 1 },
        ],
      },
    });
  });

  it("reads as a conversation under a web framework's span", async () => {
    const session = await (await serve()).text.text("get_langfuse_session", { sessionId: "web" });
    expect(session).toMatch(/Where is order A-1042\?.*Your order ships today/s);
    expect(session).not.toContain("of its own");
  });

  it("leads with the tool that threw", async () => {
    const { store, text } = await serve();
    const traceId = store.traces.find(({ userId }) => userId === "bob")?.id;
    const lead = (await text.text("get_trace_detail", { traceId })).slice(0, 600);
    expect(lead).toMatch(/`find_order`.*warehouse refused the connection/s);
  });
});
