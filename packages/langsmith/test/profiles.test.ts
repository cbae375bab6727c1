import { connect, forTest, startLangSmithStandIn } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { createLangSmith, langSmithServer } from "../src/index.ts";
import { agentRun, open, setUp } from "./support.ts";

const PROD_KEY = "made-up-prod-key-0123456789";

async function withProfiles() {
  const { api: dev } = await setUp();
  const prod = forTest(await startLangSmithStandIn({ generation: "v1", apiKey: PROD_KEY }));
  const profiles = { prod: { api_key: PROD_KEY, endpoint: prod.url, project: "live" } };
  const client = await open(dev, [], { LANGSMITH_PROFILES: JSON.stringify(profiles) });
  return { dev, prod, client };
}

describe("environment", () => {
  it("is only a label without profiles, and the first line says what was read", async () => {
    const { api, text } = await setUp();
    const { id } = api.store.addTrace("shop", agentRun({ error: "ValueError: no stock" }));
    const [environment, reference_id] = ["prod", `prod:${id}`];
    const calls = {
      list_langsmith_runs: { environment },
      summarize_langsmith_errors: { environment },
      search_langsmith_runs: { environment, search_text: "stock" },
      get_langsmith_run_details: { environment, run_id: id },
      get_run_field: { reference_id, field_path: "name" },
      search_run_content: { reference_id, query: "stock" },
      compare_langsmith_runs: { environment, run_id_a: id, run_id_b: id },
    };
    for (const [tool, args] of Object.entries(calls)) {
      expect(await text.text(tool, args), tool).toMatch(
        /^Read project `shop` at \S+ with the default key: .* `prod` is only a label\.\n/,
      );
    }
    expect(await text.text("list_langsmith_runs")).not.toContain("label");
  });

  it("selects a profile's key, endpoint and project, and stays in the next steps", async () => {
    const { dev, prod, client } = await withProfiles();
    const { id } = prod.store.addTrace("live", agentRun({ error: "ValueError: no stock" }));
    expect(await client.text("list_langsmith_runs", { environment: "prod" })).toContain(
      `get_langsmith_run_details({"run_id":"${id}","environment":"prod"})`,
    );
    const field = { reference_id: `prod:${id}`, field_path: "name" };
    expect(await client.text("get_run_field", field)).toContain("support");
    expect(dev.requests).toEqual([]);
    expect(await client.error("get_run_field", { ...field, reference_id: id })).toContain(
      "not found",
    );
  });

  it("refuses an unknown name with the profiles, and asks nobody", async () => {
    const { dev, prod, client } = await withProfiles();
    expect(await client.error("list_langsmith_runs", { environment: "staging" })).toContain(
      "Profiles: default, prod.",
    );
    expect([...dev.requests, ...prod.requests]).toEqual([]);
  });

  it("masks one profile's key in another's results", async () => {
    const { dev, client } = await withProfiles();
    const { id } = dev.store.addTrace("shop", { name: "leak", inputs: { note: PROD_KEY } });
    const text = await client.text("get_langsmith_run_details", { run_id: id });
    expect(text).toContain("[masked:credential]");
    expect(text).not.toContain(PROD_KEY);
  });
});

describe("settings", () => {
  it.each([
    [`{"prod":{"api_key":"${PROD_KEY}"`, "is not a JSON object"],
    [`{"prod":{"api_key":"${PROD_KEY}","endpoint":"x"}}`, 'has a fault in endpoint of "prod"'],
    [`{"prod":{"apiKey":"${PROD_KEY}"}}`, "with the fields api_key"],
    ['{"prod":{"endpoint":"http://127.0.0.1:1"}}', "needs an api_key of its own"],
  ])("names the fault in the profiles %s", async (LANGSMITH_PROFILES, fault) => {
    const { api } = await setUp();
    const client = await open(api, [], { LANGSMITH_PROFILES });
    const text = await client.error("list_langsmith_projects", { environment: "prod" });
    expect(text).toContain(fault);
    expect(text).not.toContain(PROD_KEY);
  });

  it("says what is missing without a key", async () => {
    const { api } = await setUp();
    const client = await open(api, [], { LANGSMITH_API_KEY: "" });
    expect(await client.error("list_langsmith_projects")).toMatch(
      /not configured.*LANGSMITH_API_KEY/,
    );
  });

  it("reads the LANGCHAIN_ variables", async () => {
    const api = forTest(await startLangSmithStandIn({ generation: "v2", organizationKey: true }));
    api.store.addTrace("old", agentRun());
    const env = {
      LANGCHAIN_API_KEY: api.apiKey,
      LANGCHAIN_ENDPOINT: api.url,
      LANGCHAIN_PROJECT: "old",
      LANGCHAIN_WORKSPACE_ID: api.store.workspaceId,
    };
    const client = forTest(await connect(langSmithServer, { env }));
    expect(await client.text("list_langsmith_runs")).toMatch(/^1 root run in project `old`/);
  });

  it("are the library's options", async () => {
    const { api } = await setUp();
    const library = forTest(
      createLangSmith({ langsmithApiKey: api.apiKey, langsmithEndpoint: api.url }),
    );
    expect((await library.listLangsmithProjects()).projects).toMatchObject([{ name: "shop" }]);
  });
});
