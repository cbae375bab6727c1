import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeOnData, forTest, startStandIn } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import type { TraceSearch } from "../../src/index.ts";
import { JSON_OUTPUT, serve, step } from "./server.ts";

const question = "Please give me my money back";
const steps = [
  step("root", undefined, {
    input: { question, image: `data:image/png;base64,${"QUJD".repeat(300)}` },
  }),
  ...Array.from({ length: 20 }, (_, n) =>
    step(`s${n}`, n ? `s${n - 1}` : "root", { input: { question } }),
  ),
  step("tool", "s19", {
    error: "Quota exceeded",
    output: '{"http.status":"denied","retryCount":7}',
  }),
  step("lost", "gone", { output: { toolCalls: [{ city: "Oslo" }] } }),
];

it.each([
  ["oslo", "@lost.outputs.toolCalls.0.city", "exact"],
  ["quota", "@tool.error_message", "exact"],
  ["denied", '@tool.outputs["http.status"]', "exact"],
  ['"retryCount": 7', "@tool.outputs.retryCount", "exact"],
  ["toolCalls", "@lost.outputs.toolCalls", "key"],
  ["count of retry", "@tool.outputs.retryCount", "words"],
])("finds %s at a path that can be read", async (query, path, match_type) => {
  const client = await serve([steps], JSON_OUTPUT);
  const { results } = await client.json<TraceSearch>("search", { query });
  expect(results[0]).toMatchObject({ path, match_type });
  expect(await client.json("field", { path })).toHaveProperty("value");
});

it("merges repeats, skips base64, and says when it matched words only", async () => {
  const client = await serve([steps]);
  expect(await client.text("search", { query: "money", type: "similar" })).toMatch(
    /^1 match .* It matched words, not meaning. The model .* could not be downloaded.*127.0.0.1:1.*Offline/,
  );
  expect(await client.text("search", { query: "money" })).toMatchInlineSnapshot(`
    "1 match for \`money\` in 23 steps, by exact text, then by words (BM25).

    \`inputs.question\` in \`root\` (exact). Also at \`children.0.inputs.question\` and 19 more.

    \`\`\`
    Please give me my money back
    \`\`\`"
  `);
  expect(await client.text("search", { query: "QUJD" })).toMatch(/^No match .* in 23 steps/);
});

it.each([[[]], [JSON_OUTPUT]])("shows no part of a secret near a match (%j)", async (args) => {
  const filler = "word ".repeat(400);
  const secrets = [
    `sk-proj-${"Zq9".repeat(300)}`,
    `password = "${"Zq9 ".repeat(300)}"`,
    `-----BEGIN PRIVATE KEY-----\n${`${"Zq9".repeat(20)}\n`.repeat(30)}-----END PRIVATE KEY-----`,
  ];
  const input = {
    texts: secrets.map((secret) => `${filler}${secret} needle ${secret} ${filler}`),
    needle_password: "Zq9",
  };
  const client = await serve([[step("root", undefined, { input })]], args);
  const text = await client.text("search", { query: "needle" });
  expect(text).toContain("inputs.texts.2");
  expect(text).toContain("inputs.needle_password");
  expect(text).not.toContain("Zq9");
});

it("covers the end of a trace that is too large to index", async () => {
  const bulk = Array.from({ length: 300 }, (_, n) =>
    step(`s${n}`, "root", { output: `${n} ${"plain filler ".repeat(600)}` }),
  );
  const last = step("last", "root", { output: "the gateway refused our invoice" });
  const client = await serve([[step("root"), ...bulk, last]], JSON_OUTPUT);
  const { results } = await client.json<TraceSearch>("search", {
    query: "invoices refused filler",
  });
  expect(results[0]?.path).toBe("children.300.outputs");
});

it("sends text for similar search alone, once, and falls back to words", async () => {
  const api = forTest(
    await startStandIn(({ body }) => {
      const data = JSON.parse(body).input.map((text: string, index: number) => ({
        index,
        embedding: /money|refund/.test(text) ? [1, 0] : [0, 1],
      }));
      return { json: { data: data.reverse() } };
    }),
  );
  const args = ["--embeddings-url", `${api.url}/v1`, "--embeddings-key", "test-key"];
  const client = await serve([steps], [...args, ...JSON_OUTPUT]);
  await client.json("search", { query: "refund" });
  expect(api.requests).toEqual([]);

  const search = (query: string) => client.json<TraceSearch>("search", { query, type: "similar" });
  expect(await search("refund")).toMatchObject({
    search_method: "semantic",
    results: [{ text: question, similarity: 1 }],
  });
  await search("refunds");
  expect(api.requests[0]?.url.pathname).toBe("/v1/embeddings");
  expect(api.requests[0]?.headers.authorization).toBe("Bearer test-key");
  expect(JSON.parse(api.requests[1]?.body ?? "").input).toEqual(["refunds"]);

  api.inject({ status: 401 });
  expect(await search("quota")).toMatchObject({
    search_method: "keyword+bm25",
    note: expect.stringContaining("--embeddings-key"),
  });
});

it("masks the passages and the query that it sends, even under --no-redact", async () => {
  const api = forTest(
    await startStandIn(({ body }) => ({
      json: { data: JSON.parse(body).input.map(() => ({ embedding: [1, 0] })) },
    })),
  );
  const input = {
    long: `${"word ".repeat(88)}password=Zq7hunterZq7 and our Zq7-own-key`,
    passphrase: "Zq7 horse battery",
  };
  const args = ["--embeddings-url", api.url, "--embeddings-key", "Zq7-own-key", "--no-redact"];
  const client = await serve([[step("a", undefined, { input })]], args);
  await client.text("search", { query: "login with Zq7-own-key pwd=Zq7x", type: "similar" });
  const sent = api.requests.map(({ body }) => body).join();
  expect(sent).toContain("word password=[masked:secret] and our [masked:credential]");
  expect(sent).not.toContain("Zq7");
});

describeOnData("recorded traces", "llm-tracing/traces", (folder) => {
  it("returns only paths that can be read", async () => {
    for (const file of readdirSync(folder).filter((name) => name.startsWith("langfuse"))) {
      const { observations } = JSON.parse(readFileSync(join(folder, file), "utf8"));
      const recorded = observations.map(({ input, output, ...details }: Record<string, string>) =>
        step(details.id ?? "", details.parentObservationId, { input, output, details }),
      );
      const client = await serve([recorded], JSON_OUTPUT);
      for (const query of ["service name", "assistant content"]) {
        const { results } = await client.json<TraceSearch>("search", { query });
        expect(results.length).toBeGreaterThan(0);
        for (const path of results.flatMap((hit) => [hit.path, ...hit.other_paths])) {
          expect(await client.json("field", { path })).toMatchObject({ field_path: path });
        }
      }
    }
  });
});

it.each([0, 300])("finds words whatever their accents, beside %i long steps", async (length) => {
  const bulk = Array.from({ length }, (_, n) =>
    step(`s${n}`, "root", { output: `${n} ${"plain filler ".repeat(600)}` }),
  );
  const last = step("last", "root", { output: `${"word ".repeat(400)}déjà payé à Zürich` });
  const client = await serve([[step("root"), ...bulk, last]], JSON_OUTPUT);
  for (const query of ["zurich paye", "Zürich payé"]) {
    const { results } = await client.json<TraceSearch>("search", { query });
    expect(results[0]).toMatchObject({ step_id: "last", text: expect.stringContaining("Zürich") });
  }
});
