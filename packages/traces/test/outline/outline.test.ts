import { describe, expect, it } from "vitest";
import type { Step } from "../../src/model.ts";
import { outlineClues } from "../../src/outline/evidence.ts";
import { outlineTrace } from "../../src/outline/outline.ts";
import { outlineText, serve, step } from "./harness.ts";

const error = "KeyError: 'sku'";
const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const uuid = (index: number) => `0198c0de-0000-7000-8000-${`${index}`.padStart(12, "0")}`;

/** An agent that asks a model and searches five times, then fails in a tool. */
function failedAgent(): Step[] {
  const usage = { inputTokens: 90, outputTokens: 10, costUsd: 0.0002 };
  const search = { name: "search", kind: "tool", output: "none" };
  return [
    step("agent", undefined, [0, 9000], { error }),
    ...range(5).flatMap((turn) => {
      const at = turn * 1000;
      const input = { type: "tool_call", id: `call${turn}`, args: { q: "mug" } };
      return [
        step(`turn${turn}`, "agent", [at, at + 900], { name: "turn" }),
        step(`m${turn}`, `turn${turn}`, [at, at + 600], { name: "chat", kind: "llm", usage }),
        step(`s${turn}`, `turn${turn}`, [at + 600, at + 800], { ...search, input }),
      ];
    }),
    step("local", "agent", [5000, 5500], { kind: "llm", usage: { totalTokens: 40 } }),
    step("tools", "agent", [6000, 9000], { error }),
    step("price", "tools", [6100, 8900], { kind: "tool", error, input: { item: "mug" } }),
  ];
}

function chain(length: number, more: Partial<Step>): Step[] {
  return range(length).map((depth) =>
    step(uuid(depth), depth ? uuid(depth - 1) : undefined, [depth, 1e6 - depth], {
      name: `RunnableSequence_${depth}`,
      ...more,
    }),
  );
}

describe("the outline", () => {
  it("leads with the failing step, then loops and the folded tree", async () => {
    expect(await outlineText(failedAgent())).toMatchSnapshot();
  });

  it("does not lead with an error that the run recovered from, nor follow it", async () => {
    const steps = [
      step("root", undefined, [0, 9], { output: "done" }),
      step("a", "root", [1, 2], { name: "call", error }),
      step("b", "root", [3, 4], { name: "call" }),
    ];
    const text = await outlineText(steps);
    expect(text).toMatch(/^Trace t1 succeeded/);
    expect(text).toContain("a later step of this name succeeded");
    expect(outlineClues(outlineTrace({ id: "t1", steps }))).toEqual([]);
  });

  it("shows unfinished steps, orphans and cycles", async () => {
    const text = await outlineText([
      step("root", undefined, [0], { status: "running" }),
      step("lost", "gone", [1, 2]),
      step("self", "self", [1, 2]),
    ]);
    expect(text).toContain("has not finished");
    expect(text).toContain("root [chain] UNFINISHED #root");
    expect(text).toContain("lost [chain] parent missing");
    expect(text).toContain("self [chain] its parents form a cycle");
  });

  it("calls neither a batch nor differing calls a loop", () => {
    const steps = range(4).flatMap((n) => [
      step(`a${n}`, undefined, [0, 9], { name: "batch", kind: "tool", input: "x" }),
      step(`b${n}`, undefined, [n, n + 1], { name: "pager", kind: "tool", input: { n } }),
    ]);
    expect(outlineTrace({ id: "t", steps }).loops).toEqual([]);
  });

  it("names a failure 20 levels down among 10,000 steps in under 8,000 characters", async () => {
    const long = `${error}\n${'  File "/app/agent.py", line 1, in run\n'.repeat(200)}`;
    const spine = chain(21, { error: long, input: { text: "some words ".repeat(500) } });
    const rest = range(10_000 - 21).map((n) =>
      step(uuid(n + 21), uuid(n % 20), [30 + n, 31 + n], {
        name: `lookup_${n % 997}`,
        kind: "tool",
        input: { page: n % 2 },
        usage: { totalTokens: 1234, costUsd: 0.001 },
        ...(n % 50 === 0 && { status: "error", error: `TimeoutError: shard ${n} did not answer` }),
      }),
    );
    const text = await outlineText([...rest, ...spine]);
    expect(text.split("\n")[0]).toContain(`\`RunnableSequence_20\` (chain, id ${uuid(20)})`);
    expect(text).toContain(`#${uuid(20)}`);
    expect(text.length).toBeLessThan(8000);
    expect(JSON.stringify(outlineTrace({ id: "t", steps: rest })).length).toBeLessThan(40_000);
  });

  it("takes a chain 10,000 deep", async () => {
    const client = await serve(chain(10_000, { error }));
    const text = await client.text("outline");
    expect(text.split("\n")[0]).toContain(uuid(9999));
    expect(text.length).toBeLessThan(8000);
    expect(await client.text("open", { id: uuid(5000) })).toContain("in `RunnableSequence_9999`");
  });

  it("reaches every folded step, by the full list and by its parent", async () => {
    const children = range(250).map((n) => step(uuid(n), "root", [n, n + 1], { name: "same" }));
    const steps = [step("root", undefined, [0, 999]), ...children];
    const client = await serve(steps, ["--max-output-chars", "3000"]);
    const idsIn = (pages: string[]) => pages.join("\n").match(/(?<=#)0198\S+/g);
    const ids = children.map(({ id }) => id);
    expect(await client.text("outline")).toContain('unfolded: repeat this call with {"offset":1}');
    expect(idsIn(await client.pages("outline", { offset: 1 }))).toEqual(ids);
    expect(idsIn(await client.pages("open", { id: "root" }))).toEqual(ids);
    expect(await client.text("outline", { offset: 999 })).toContain("Nothing at offset 999");
  });
});

describe("an opened step", () => {
  it("says where its error arose and lists its children", async () => {
    const client = await serve(failedAgent());
    expect(await client.text("open", { id: "agent" })).toMatchSnapshot();
    expect(await client.error("open", { id: "nope" })).toContain("has no step nope");
  });

  it("masks secrets in payloads, wherever the cut falls", async () => {
    const secrets = [
      `sk-proj-${"Zq7".repeat(12)}`,
      'password: "Zq7 Zq7 Zq7 Zq7"',
      "postgres://app:Zq7Zq7Zq7@db/app",
      String.raw`{\"api_key\": \"Zq7 Zq7 Zq7\"}`,
    ];
    const steps = secrets.flatMap((secret, kind) =>
      range(20).map((n) =>
        step(`${kind}-${n}`, undefined, [0, 1], {
          input: `${"w".repeat(3960 + 2 * n)} ${secret} ${"after ".repeat(20)}`,
          output: { headers: { Authorization: "Zq7" } },
        }),
      ),
    );
    const client = await serve(steps, ["--output", "json"]);
    for (const { id } of steps) expect(await client.text("open", { id })).not.toContain("Zq7");
  });
});
