import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withDeadline } from "@faultline-mcp/core/internal";
import {
  describeSuite,
  forTest,
  REPOSITORY,
  startStandIn,
  tempFolder,
} from "@faultline-mcp/testkit";
import { beforeAll, expect, it } from "vitest";
import type { TraceSearch } from "../../src/index.ts";
import { connectEmbeddings } from "../../src/internal.ts";
import { JSON_OUTPUT, serve, step } from "./server.ts";

const PARAPHRASES = [
  ["customer wants a refund", "Please give me my money back"],
  ["throttled", "Too many requests, slow down and retry later"],
  ["login failure", "The password you entered is incorrect"],
  ["package is late", "My delivery still has not arrived after two weeks"],
  ["storage exhausted", "No space left on the disk"],
  ["item unavailable", "This product is currently out of stock"],
  ["escalate to a person", "I want to speak with a human agent"],
  ["payment rejected", "Your credit card was declined by the bank"],
  ["weather forecast", "It will be rainy and cold tomorrow"],
  ["end my membership", "How do I cancel the subscription?"],
] as const;

async function open(args: string[], texts: string[] = PARAPHRASES.map(([, text]) => text)) {
  const steps = texts.map((output, n) => step(`s${n}`, "root", { output }));
  const client = await serve([[step("root"), ...steps]], [...args, ...JSON_OUTPUT]);
  return async (query: string, progress: string[] = []): Promise<TraceSearch> => {
    const onprogress = ({ message = "" }) => progress.push(message);
    return JSON.parse(await client.text("search", { query, type: "similar" }, { onprogress }));
  };
}

it("keeps nothing of a download that is no model, and tries again", async () => {
  const hub = forTest(await startStandIn(() => ({ body: "<html>Log in to the network" })));
  const cache = forTest(tempFolder()).path;
  const search = await open(["--model-hub-url", hub.url, "--cache-dir", cache]);
  expect(hub.requests).toEqual([]);
  expect(await search("money")).toMatchObject({
    search_method: "keyword+bm25",
    result_count: 1,
    note: expect.stringContaining("could not be loaded"),
  });
  expect(readdirSync(cache)).toEqual([]);
  await search("money");
  expect(hub.requests).toHaveLength(6);
});

it.each([
  ["./no/such/folder", "neither a folder nor"],
  [import.meta.dirname, "tokenizer.json"],
])("says what is wrong with the model %s", async (model, reason) => {
  expect((await (await open(["--embeddings-model", model]))("money")).note).toContain(reason);
});

const CACHE = join(REPOSITORY, ".cache");
const FOLDER = join(CACHE, "models/Xenova/all-MiniLM-L6-v2");
const REAL = ["--model-hub-url", "https://huggingface.co", "--cache-dir", CACHE];

describeSuite("the real model", undefined, () => {
  beforeAll(async () => {
    const model = connectEmbeddings({ modelHubUrl: "https://huggingface.co", cacheDir: CACHE });
    await withDeadline({ timeoutMs: 600_000 }, (call) => model.embed(call, ["ready"]));
  }, 600_000);

  it("puts each paraphrase first", async () => {
    const search = await open(REAL);
    for (const [query, text] of PARAPHRASES) {
      const { search_method, results } = await search(query);
      expect([search_method, results[0]?.text]).toEqual(["semantic", text]);
    }
  });

  it("returns what it has when time runs out", async () => {
    const texts = Array.from(
      { length: 2000 },
      (_, n) => `Parcel ${n} is late. ${"We are sorry. ".repeat(30)}`,
    );
    const search = await open([...REAL, "--timeout", "15"], texts);
    const { incomplete, result_count } = await search("delayed delivery");
    expect(incomplete).toMatch(/Only \d+ of 2,000 passages.*Time ran out/);
    expect(result_count).toBeGreaterThan(0);
  });

  it("embeds a trace once, with a model from a folder", async () => {
    const texts = Array.from({ length: 40 }, (_, n) => `Parcel ${n} is late`);
    const search = await open(["--embeddings-model", FOLDER], texts);
    const [first, second]: [string[], string[]] = [[], []];
    await search("delay", first);
    expect((await search("slow shipping", second)).search_method).toBe("semantic");
    expect(first.join()).toContain("Embedded 32 of 41");
    expect(second).toEqual([]);
  });

  it("downloads on after the deadline, once, and replaces a damaged copy", async () => {
    let release = (): void => undefined;
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const hub = forTest(
      await startStandIn(async ({ url }) => {
        await released;
        const name = url.pathname.split("/").at(-1) ?? "";
        return { body: readFileSync(join(FOLDER, name.replace("_quantized", ""))) };
      }),
    );
    const cache = forTest(tempFolder()).path;
    const args = ["--model-hub-url", hub.url, "--cache-dir", cache];
    expect((await (await open([...args, "--timeout", "2"]))("money")).note).toContain(
      "still downloading",
    );
    release();
    expect((await (await open(args))("refund")).search_method).toBe("semantic");
    expect(hub.requests).toHaveLength(3);

    expect((await (await open(["--cache-dir", cache]))("refund")).search_method).toBe("semantic");
    writeFileSync(join(cache, "models/Xenova/all-MiniLM-L6-v2/model.onnx"), "damaged");
    const again = await open(["--model-hub-url", `${hub.url}/mirror`, "--cache-dir", cache]);
    expect((await again("refund")).search_method).toBe("semantic");
    expect(hub.requests).toHaveLength(6);
  }, 120_000);
});
