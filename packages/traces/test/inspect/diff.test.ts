import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import type { Step, TraceDiff } from "../../src/index.ts";
import { JSON_OUTPUT, serve, step } from "./server.ts";

/** A root and its children, one after another. */
function run(children: Partial<Step>[], root: Partial<Step> = {}): Step[] {
  const timed = children.map((child, n) =>
    step(`s${n}`, "root", { start: n * 1000, end: n * 1000 + 500, ...child }),
  );
  return [step("root", undefined, root), ...timed];
}

const lookUp = (input: unknown) => ({ name: "look_up", kind: "tool", input });

async function diff(a: Step[], b: Step[]) {
  return (await serve([a, b], JSON_OUTPUT)).json<TraceDiff>("diff");
}

it("ignores generated ids, timestamps and key order, but not a customer's id", async () => {
  const a = run([lookUp({ id: randomUUID(), at: "on 2026-01-01T10:00:00Z", customer_id: 1 })]);
  const b = (customer_id: number) =>
    run([lookUp({ customer_id, at: "on 2026-02-02T11:00:00Z", id: randomUUID() })]);
  expect((await diff(a, b(1))).difference_count).toBe(0);
  expect((await diff(a, b(2))).first_divergence?.changes).toMatchObject([
    { path: "inputs.customer_id", a: { value: 1 }, b: { value: 2 } },
  ]);
});

it("does not take a flag for a timestamp", async () => {
  const result = await diff(run([lookUp({ created: true })]), run([lookUp({ created: false })]));
  expect(result.difference_count).toBe(1);
});

it("finds the extra one among steps of one name", async () => {
  const result = await diff(run(["x", "z"].map(lookUp)), run(["x", "y", "z"].map(lookUp)));
  expect(result.differences).toEqual([
    { name: "look_up", kind: "tool", b_id: "s1", descendants: 0, changes: [] },
  ]);
});

it("pairs steps across an extra level", async () => {
  const wrapped = run([{ name: "retry" }, { ...lookUp("x"), parentId: "s0" }]);
  expect((await diff(run([lookUp("x")]), wrapped)).differences).toMatchObject([{ name: "retry" }]);
});

it("minds the order of steps unless they ran side by side", async () => {
  const both = (order: string[], times = {}) => run(order.map((x) => ({ ...lookUp(x), ...times })));
  const together = { start: 0, end: 9 };
  const parallel = await diff(both([..."wxyz"], together), both([..."zwyx"], together));
  expect(parallel.difference_count).toBe(0);
  expect((await diff(both(["x", "y"]), both(["y", "x"]))).difference_count).toBe(2);
});

it("leads with the step that changed, not the root whose output followed", async () => {
  const chat = (model: string, tone: string, tool: string, cost: number) => ({
    name: "chat",
    kind: "llm",
    model,
    input: { system: `${randomUUID()} ${"Help. ".repeat(90)}Be ${tone}.` },
    output: { password: `of-${model}` },
    end: cost * 1e5,
    usage: { totalTokens: 100, costUsd: cost },
    details: { metadata: { invocation_params: { tools: [{ name: tool }] } } },
  });
  const client = await serve([
    run([chat("small", "brief", "search", 0.01)], { output: "yes" }),
    run([chat("large", "thorough", "browse", 0.04)], { error: "Boom" }),
  ]);
  expect(await client.text("diff")).toMatchInlineSnapshot(`
    "The traces first part at \`chat\` (llm, A s0, B s0): changed model, tools, prompt, output.

    \`\`\`
    model at model
      A: "small"
      B: "large"
    tools at metadata.invocation_params.tools.0.name
      A: "search"
      B: "browse"
    prompt at inputs.system
      A: …lp. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Be brief."
      B: … Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Help. Be thorough."
    output at outputs.password, in a masked or unprintable part
      A: "[masked:secret]"
      B: "[masked:secret]"
    \`\`\`

    | Trace | Steps | Failed | Time | Tokens | Cost |
    |---|---|---|---|---|---|
    | A t0 | 2 | 0 | 1 s | 100 | $0.01 |
    | B t1 | 2 | 1 | 4 s | 100 | $0.04 |

    - Own time of \`chat\` (B s0): 1 s → 4 s
    - Cost of \`chat\` (B s0): $0.01 → $0.04

    ## 2 differences, with steps paired by name, order and content

    \`root\` (chain, A root, B root): changed error, output.

    \`\`\`
    error at error_message (1 of 2 values)
      A: (none)
      B: "Boom"
    output at outputs
      A: "yes"
      B: (none)
    \`\`\`

    \`chat\`: shown above.

    Masked 2 secret values."
  `);
});

it("pages through every difference", async () => {
  const many = (output: string) =>
    run(Array.from({ length: 25 }, (_, n) => ({ output: output + n })));
  const pages = await (await serve([many("old"), many("new")])).pages("diff");
  expect(pages.join("").match(/B: "new\d+"/g)).toHaveLength(25);
});
