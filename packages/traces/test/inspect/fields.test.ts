import fc from "fast-check";
import { expect, it } from "vitest";
import { formatPath } from "../../src/fields/path.ts";
import { walk } from "../../src/fields/scope.ts";
import { readField } from "../../src/index.ts";
import { decodePayload } from "../../src/payload/json.ts";
import { JSON_OUTPUT, names, serve, step } from "./server.ts";

const input = {
  empty: null,
  packed: JSON.stringify({ "gen_ai.system": "openai", api_key: "hunter-two" }),
  "a.b": { c: 1 },
  a: { "b.c": 2 },
  env: [{ name: "DB_PASSWORD", value: "hunter-two" }],
  Authorization: "hunter-two",
};
const steps = [
  step("root", undefined, { input }),
  step("late", "root", { start: 2 }),
  step("early", "root", { start: 1 }),
  step("deep", "late", { output: ["x", "y"] }),
];

it.each([
  ["inputs.empty", null],
  ["inputs.packed.gen_ai.system", "openai"],
  ['inputs.packed["gen_ai.system"]', "openai"],
  ['inputs["a.b"].c', 1],
  ["children.1.children[0].outputs.-1", "y"],
  ["@deep.outputs", ["x", "y"]],
  ["children.1.children", [{ id: "deep", name: "deep", kind: "chain", status: "ok" }]],
  ["inputs.packed.api_key", "[masked:secret]"],
  ["inputs.env.0.value", "[masked:secret]"],
  ["inputs.Authorization", "[masked:secret]"],
])("reads %s", async (path, value) => {
  const client = await serve([steps], JSON_OUTPUT);
  expect(await client.json("field", { path })).toMatchObject({ value });
});

it.each([
  ["inputs.emty", /keys are `empty`, `packed`, `\["a.b"\]`.*Did you mean empty/],
  ["inputs.constructor", /has no `constructor`/],
  ["children.2", /list of 2 items, from 0 to 1/],
  ["children.length", /has no `length`/],
  ["inputs.empty.x", /It is null/],
  ["inputs.a.b.c", /ambiguous/],
  ["inputs..a", /malformed at character 7/],
])("explains the miss %s", async (path, message) => {
  const client = await serve([steps]);
  expect(await client.error("field", { path })).toMatch(message);
});

it.each([[[]], [JSON_OUTPUT]])("pages long text, arrays and objects whole (%j)", async (args) => {
  const items = Array.from({ length: 450 }, (_, index) => `<${index}>`);
  const long = {
    list: items.map((item) => item.padEnd(300, "-")),
    text: items.join(" ".repeat(99)),
  };
  const record = Object.fromEntries(long.list.entries());
  const client = await serve([[step("root", undefined, { input: { ...long, record } })]], args);
  for (const path of ["inputs.list", "inputs.text", "inputs.record"]) {
    const pages = await client.pages("field", { path });
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.join("").match(/<\d+>/g)).toEqual(items);
  }
});

it("reads back the path of every value, whatever its keys", () => {
  const key = fc.oneof(fc.string(), fc.constantFrom("a", "b", "a.b", "", "0", "-1", "[0]", " "));
  const inner = fc.dictionary(key, fc.jsonValue({ maxDepth: 1 }));
  const packed = inner.map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(fc.dictionary(key, fc.oneof(inner, packed)), (input) => {
      const trace = { id: "t", steps: [step("root", undefined, { input })] };
      walk({ inputs: input }, (value, keys) => {
        expect(decodePayload(readField({ trace, names }, formatPath(keys)).value)).toEqual(value);
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});
