import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeOnData } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { diffTraces, groupErrors, outlineTrace, type Step } from "../../src/index.ts";
import { evidenceInTrace } from "../../src/internal.ts";
import { outlineText, step } from "./harness.ts";

const names = { input: "inputs", output: "outputs", error: "error" };
const outline = (steps: Step[]) => outlineTrace({ id: "t1", steps });
const signsOf = (steps: Step[]) => outline(steps).suspicious.map(({ sign }) => sign);
const diff = (a: Step[], b: Step[]) =>
  diffTraces({ trace: { id: "a", steps: a }, names }, { trace: { id: "b", steps: b }, names });

/** A run whose steps follow each other under one root. */
function run(...children: Partial<Step>[]): Step[] {
  const steps = children.map((more, n) => step(`s${n}`, "root", [n, n + 1], more));
  return [step("root", undefined, [0, children.length]), ...steps];
}

function tool(input: unknown, output: unknown, name = "lookup"): Partial<Step> {
  return { kind: "tool", name, input, output };
}

function model(said: string, given?: object, after: object[] = []): Partial<Step> {
  const calls = given && [
    { id: "c1", function: { name: "lookup", arguments: JSON.stringify(given) } },
  ];
  return {
    kind: "llm",
    name: "model",
    input: { messages: [{ role: "user", content: said }, ...after] },
    output: { role: "assistant", content: given ? null : "Done.", tool_calls: calls },
  };
}

describe("a tool's result", () => {
  it.each([
    "Error: no such seat",
    "ERROR - disk full",
    "[error] bad gateway",
    "Error executing tool lookup: boom",
    "ValueError('bad date')",
    "Request failed with status code 500",
    "Failed to reach the warehouse",
    "An error occurred while booking.",
    "Sorry, something went wrong while looking up the booking.",
    "Oops! Something went wrong.",
    "<html><head><title>502 Bad Gateway</title></head><body></body></html>",
    "Customer 17 not found.",
    "503 Service Unavailable",
    "connect ECONNREFUSED 127.0.0.1:5432",
    'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 1',
    "{'error': 'quota'}",
    '{"error":{"code":429}}',
    { errors: [{ message: "denied" }], data: null },
    { success: false },
    { status: "error", message: "no" },
    { statusCode: 502, body: "" },
    { exit_code: 2, stdout: "" },
    { content: [{ type: "text", text: "no" }], isError: true },
    [{ type: "text", text: "Error: no" }],
  ])("is an error: %j", (output) => {
    expect(signsOf(run(tool({}, output)))).toEqual(["tool_error"]);
  });

  it.each([
    "",
    "No errors found.",
    "Error handling in Python uses try and except.",
    "Error rate: 0.1%",
    "If the parcel is not found, call us.",
    "500 units in stock",
    "0 failed, 12 passed",
    { error: null, data: 1 },
    { errors: [] },
    { errors: 3, requests: 900 },
    { payment_id: "p1", status: "failed" },
    { code: 404, city: "Atlanta" },
    [[]],
  ])("is no error: %j", (output) => {
    expect(signsOf(run(tool({}, output)))).toEqual([]);
  });

  it.each([
    [tool({ n: 1 }, "fine"), "succeeded"],
    [tool({ n: 2 }, "fine"), "succeeded_with_other_arguments"],
    [tool({ n: 1 }, "Error: again"), "failed"],
    [tool({ n: 1 }, "fine", "other"), "none"],
  ])("says how a later try went: %j", (next, later_try) => {
    expect(outline(run(tool({ n: 1 }, "Error: no"), next)).suspicious).toMatchObject([
      { id: "s0", name: "lookup", quote: "Error: no", later_try },
    ]);
  });

  it("is read from the next prompt where only model calls are traced", () => {
    const result = { role: "tool", tool_call_id: "c1", content: "Error: no" };
    expect(
      outline(run(model("Hi", {}), model("Hi", undefined, [result]))).suspicious,
    ).toMatchObject([{ sign: "tool_error", tool: "lookup", id: "s0" }]);
  });

  it("is masked before it is quoted", () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const steps = run(tool({ key }, `Error: ${"word ".repeat(42)}${key}`));
    expect(JSON.stringify(outline(steps))).not.toContain("a1B2a1B2");
  });
});

it.each([
  ["Where is A-1042?", "A-1024", ["unseen_id"]],
  ["Where is A-1042?", "B-1042", ["unseen_id"]],
  ["Where is A-1042?", "A-104", ["unseen_id"]],
  ["Where is a 1042?", "A-1042", []],
  ["Where is order 1042?", "#W1042", []],
  ["Where is A-1042?", 1042, []],
])("after %j, the id %j gives %j", (said, order_id, signs) => {
  expect(signsOf(run(model(said, { order_id }), tool({ order_id }, "fine")))).toEqual(signs);
});

it.each([
  ["search", "lookup is not a valid tool", ["unknown_tool"]],
  ["search", "", ["unknown_tool"]],
  ["lookup", "ref is required", ["invalid_arguments"]],
  ["lookup", "Seat 4A", []],
])("with %s on offer, a call that left no step and got %j gives %j", (name, content, signs) => {
  const tools = [{ type: "function", function: { name, parameters: { required: ["ref"] } } }];
  const asks = {
    ...model("Hi", {}),
    input: { messages: [{ role: "user", content: "Hi" }], tools },
  };
  const reply = { role: "tool", tool_call_id: "c1", content };
  expect(signsOf(run(asks, model("Hi", undefined, [reply])))).toEqual(signs);
});

it("takes neither polling nor a list of questions for a loop", () => {
  const polls = ["queued", "running", "done"].map((state) => tool({ job: 1 }, state));
  const cities = ["Paris", "Rome", "Oslo", "Bern"].map((city) =>
    tool({ q: `weather in ${city}` }, city),
  );
  expect(signsOf(run(...polls, ...cities))).toEqual([]);
});

it("finds a step limit in an error, in a notice, and in a call left unmade", () => {
  const error =
    "GraphRecursionError: Recursion limit of 25 reached without hitting a stop condition.";
  expect(signsOf([step("root", undefined, [0, 1], { error })])).toEqual(["step_limit"]);
  const output = { output: "Agent stopped due to iteration limit or time limit." };
  expect(signsOf(run(model("Hi")).with(0, step("root", undefined, [0, 1], { output })))).toEqual([
    "step_limit",
  ]);
  expect(signsOf(run(model("Hi", {}), tool({}, "fine"), model("Hi", {})))).toEqual(["step_limit"]);
});

it("knows a tool that is traced as a plain span by the model's call", () => {
  const steps = run(model("Hi", {}), { ...tool({}, "Error: no"), kind: "span" });
  expect(outline(steps).suspicious).toMatchObject([{ sign: "tool_error", name: "lookup" }]);
});

it("does not lead with an error that a try under another parent made good", () => {
  const steps = [
    ...run({ name: "first" }, { name: "second" }),
    step("a", "s0", [0, 1], { ...tool({}, undefined), error: "Error: busy" }),
    step("b", "s1", [1, 2], tool({}, "fine")),
  ];
  const { failure, suspicious } = outlineTrace({ id: "t1", steps, errorsStayLocal: true });
  expect(failure).toBeUndefined();
  expect(suspicious).toMatchObject([{ id: "a", later_try: "succeeded" }]);
});

it("pairs two models of different names", () => {
  const withModel = (name: string) => run({ ...model("Hi"), name, model: name });
  expect(diff(withModel("ChatOpenAI"), withModel("ChatAnthropic")).differences).toMatchObject([
    { name: "ChatOpenAI", b_name: "ChatAnthropic", changes: [{ aspect: "model" }] },
  ]);
});

describeOnData("LangGraph runs with a planted fault", "agent-faults", (folder) => {
  const recorded = (file: string): Step[] =>
    readFileSync(join(folder, `${file}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map((each) => ({
        id: each.id,
        parentId: each.parent_run_id,
        name: each.name,
        kind: each.run_type,
        status: each.error ? "error" : "ok",
        start: new Date(each.start_time).getTime(),
        end: new Date(each.end_time).getTime(),
        error: each.error,
        input: each.inputs,
        output: each.outputs,
        details: { tags: each.tags, ...each.extra },
      }));

  it.each([
    ["loop", "loop", "get_order", "A-1042"],
    ["nearloop", "reworded_loop", "search_policy", "refund period"],
    ["wrongarg", "unseen_id", "get_order", "A-1024"],
    ["badschema", "invalid_arguments", "ChatOpenAI", "expected schema"],
    ["unknowntool", "unknown_tool", "ChatOpenAI", "lookup_order"],
    ["badjson", "broken_arguments", "ChatOpenAI", "A-10"],
    ["truncated", "cut_off", "ChatOpenAI", "your order is"],
    ["filtered", "content_filter", "ChatOpenAI", "content_filter"],
    ["swallowed", "tool_error", "get_order", "503"],
    ["thrown", "swallowed_error", "get_order", "connection refused"],
    ["empty", "empty_retrieval", "PolicyRetriever", "refund window"],
  ])("%s leads with %s", async (file, sign, name, quoted) => {
    const steps = recorded(file);
    expect(outline(steps).suspicious[0]).toMatchObject({
      sign,
      name,
      quote: expect.stringContaining(quoted),
    });
    expect(await outlineText(steps)).toMatch(/^\*\*Suspicious/);
    expect(evidenceInTrace(outline(steps)).findings).toMatchObject([
      { role: "failure", guess: expect.any(String) },
    ]);
  });

  it.each(["good", "good2", "hitl"])("%s is quiet", (file) => {
    expect(signsOf(recorded(file))).toEqual([]);
  });

  it("shows a row for each call, and none for a wrapper", async () => {
    expect(
      outline(recorded("good"))
        .rows.map(({ kind }) => kind)
        .join(" "),
    ).toBe("chain llm tool llm tool retriever llm");
    expect(await outlineText(recorded("good"))).toContain(
      'search_policy [tool] {"q":"refund window"} → Refunds are allowed within 30 days.',
    );
  });

  it("takes an interrupt for a pause", () => {
    const steps = recorded("hitl");
    expect(outline(steps)).toMatchObject({
      status: "paused",
      pause: { name: "approve", question: "Approve refund of $89?" },
      totals: { failed: 0 },
    });
    expect(groupErrors([{ id: "t1", steps }])).toMatchObject({
      failure_count: 0,
      propagated_count: 0,
    });
  });

  it("shows both sides of a result that became an error", () => {
    expect(diff(recorded("good"), recorded("swallowed")).first_divergence).toMatchObject({
      name: "get_order",
      changes: [
        { a: { value: { total: 89 } }, b: { value: { error: expect.stringContaining("503") } } },
      ],
    });
  });
});
