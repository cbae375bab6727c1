import { langSmithServer } from "@faultline-mcp/langsmith";
import { connect, forTest, startLangSmithStandIn } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { faultlineServer } from "../src/server.ts";

it("gives an error that a tool threw in a green run as a possible cause", async () => {
  const api = forTest(await startLangSmithStandIn({ generation: "v2" }));
  const error = "orders-db: connection refused";
  const { id } = api.store.addTrace("shop", {
    name: "agent",
    outputs: { output: "Yes, you can get a refund." },
    children: [{ name: "get_order", type: "tool", error }],
  });
  const env = { ...api.env, LANGSMITH_PROJECT: "shop" };
  const client = forTest(
    await connect([faultlineServer, langSmithServer], { env, args: ["--output", "json"] }),
  );
  const { cause, chain } = JSON.parse(
    await client.text("investigate", { clue: `langsmith run ${id}` }),
  );
  expect(JSON.stringify(cause)).toContain(error);
  expect(chain).toMatchObject([{ role: "failure", certainty: "guess" }]);
});
