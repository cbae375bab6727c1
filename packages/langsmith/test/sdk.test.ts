import { afterEach, expect, it, vi } from "vitest";
import { agentRun, setUp } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

it.each([
  ["X-Team: payments", "a valid one"],
  ['{"X-Team": "payments"}', "a malformed one"],
])("ignores the SDK's own variables, and sends none of its headers: %s is %s", async (headers) => {
  vi.stubEnv("LANGCHAIN_CUSTOM_HEADERS", headers);
  vi.stubEnv("LANGCHAIN_BASE_URL", "http://127.0.0.1:9/elsewhere");
  vi.stubEnv("LANGSMITH_TENANT_ID", "another-workspace");
  const { api, store, text } = await setUp();
  const run = store.addTrace("shop", agentRun());
  expect(await text.text("get_langsmith_run_details", { run_id: run.id })).toContain("check_stock");
  const sent = new Set(api.requests.flatMap((request) => Object.keys(request.headers)));
  expect([...sent].filter((name) => /^x-/.test(name))).toEqual(["x-api-key"]);
  expect(new Set(api.requests.map(({ headers }) => headers["user-agent"]))).toEqual(
    new Set(["faultline-mcp"]),
  );
});

it.each([
  ["a login page", { body: "<!doctype html><title>Sign in</title>" }, "a web page instead of JSON"],
  ["no content", { status: 204 }, "cut short or malformed"],
  ["a timeout of the service's own", { status: 400, body: "query timed out" }, "query timed out"],
])("names %s, which the SDK would hide", async (_, reply, cause) => {
  const { api, text } = await setUp();
  api.inject(reply);
  const result = await text.call("list_langsmith_projects", {});
  expect(result).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
});
