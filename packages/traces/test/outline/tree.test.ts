import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Step } from "../../src/model.ts";
import { outlineTrace } from "../../src/outline/outline.ts";
import { buildTree } from "../../src/tree/build.ts";
import { findFailures } from "../../src/tree/failures.ts";
import { step } from "./harness.ts";

const failuresOf = (...steps: Step[]) =>
  findFailures(buildTree({ steps })).map(
    ({ node, outcome, inferred }) => `${node.step.id} ${outcome}${inferred ? "?" : ""}`,
  );
const root = (error?: string) => step("root", undefined, [0, 100], { error });

describe("the tree", () => {
  it("orders children by time and counts overlapping ones once", () => {
    const steps = [step("b", "root", [20, 50]), step("a", "root", [10, 30]), root()];
    const { nodes } = buildTree({ steps: [...steps, step("late", "root", [90, 200])] });
    expect(nodes.map(({ step }) => step.id)).toEqual(["root", "a", "b", "late"]);
    expect(nodes[0]?.ownMs).toBe(50);
  });

  it("keeps and marks orphans and cycles", () => {
    const steps = [
      step("tail", "y", [0, 1]),
      step("x", "y", [1, 2]),
      step("y", "x", [2, 3]),
      step("self", "self", [3, 4]),
      step("lost", "gone", [4, 5]),
    ];
    expect(buildTree({ steps }).roots.map((n) => [n.step.id, n.detached, n.totals.steps])).toEqual([
      ["y", "cycle", 3],
      ["self", "cycle", 1],
      ["lost", "orphan", 1],
    ]);
  });
});

describe("where an error arose", () => {
  const error = "KeyError: 'sku'";

  it("passes over parents that repeat it, and steps that are not marked", () => {
    const steps = [step("mid", "root", [1, 9]), step("leaf", "mid", [2, 8], { error })];
    expect(failuresOf(root(`Failed: ${error}`), ...steps)).toEqual(["leaf reached_root"]);
  });

  it("finds no cause in a run that succeeded", () => {
    const steps = [
      root(),
      step("try1", "root", [1, 2], { name: "call", error }),
      step("try2", "root", [3, 4], { name: "call" }),
      step("optional", "root", [5, 6], { error }),
    ];
    expect(failuresOf(...steps)).toEqual(["optional contained", "try1 retried"]);
  });

  it("blames the parent when it went on after the child's error", () => {
    const steps = [step("a", "root", [1, 2], { error }), step("b", "root", [3, 4])];
    expect(failuresOf(root("Recursion limit"), ...steps)).toEqual([
      "root reached_root",
      "a contained",
    ]);
  });

  it("prefers the error that reached the root to a deeper one and a cancelled one", () => {
    expect(
      failuresOf(
        root(error),
        step("fine", "root", [1, 5]),
        step("deep", "fine", [2, 3], { error: "Timeout" }),
        step("real", "root", [6, 8], { error }),
        step("cancelled", "root", [7, 9], { error: "CancelledError()" }),
      ),
    ).toEqual(["real reached_root", "deep contained", "cancelled contained"]);
  });

  it("takes the last of attempts that all failed", () => {
    const attempts = [1, 3, 5].map((at) => step(`at${at}`, "root", [at, at + 1], { error }));
    expect(failuresOf(root(error), ...attempts)[0]).toBe("at5 reached_root");
  });

  it("does not take two Python tracebacks for the same error", () => {
    const traceback = (last: string) => `Traceback (most recent call last):\n  File "a"\n${last}`;
    const steps = [step("a", "root", [1, 2], { error: traceback(error) }), step("b", "root", [3])];
    expect(failuresOf(root(traceback("OSError: disk")), ...steps)[0]).toBe("root reached_root");
  });

  it("marks a link by timing as a guess, and an orphan's outcome as unknown", () => {
    const steps = [step("a", "root", [1, 99], { error }), step("o", "gone", [1, 2], { error })];
    expect(failuresOf(root("Agent failed"), ...steps)).toEqual(["a reached_root?", "o unknown"]);
  });
});

describe("any steps at all", () => {
  const anyStep = fc.record({
    parent: fc.option(fc.nat(90), { nil: undefined, freq: 30 }),
    name: fc.constantFrom("a", "b", "c"),
    times: fc.array(fc.nat(50), { maxLength: 2 }),
    error: fc.constantFrom(undefined, undefined, "one", "two"),
    tokens: fc.nat(9),
  });
  const anySteps = fc
    .array(anyStep, { maxLength: 120, size: "max" })
    .map((all) =>
      all.map(({ parent, times, tokens, ...more }, index) =>
        step(`${index}`, parent?.toString(), times, { ...more, usage: { totalTokens: tokens } }),
      ),
    );

  it("are each in the tree once, with no more own time than time", () => {
    fc.assert(
      fc.property(anySteps, (steps) => {
        const { nodes } = buildTree({ steps });
        expect(nodes.map(({ step }) => step.id).sort()).toEqual(steps.map(({ id }) => id).sort());
        const wrong = nodes.filter(
          ({ ownMs = 0, durationMs = 0 }) => ownMs < 0 || ownMs > durationMs,
        );
        expect(wrong).toHaveLength(0);
      }),
    );
  });

  it("under one root are each counted once by the overview's rows", () => {
    fc.assert(
      fc.property(anySteps, (some) => {
        const steps = some.map((one, index) => ({
          ...one,
          parentId: index === 0 ? undefined : `${Number(one.parentId ?? 0) % index}`,
        }));
        const { rows } = outlineTrace({ id: "t", steps });
        const sum = (values: (number | undefined)[]) => values.reduce((a = 0, b = 0) => a + b, 0);
        expect(sum(rows.flatMap((row) => [row.count, row.hidden?.steps]))).toBe(steps.length);
        expect(sum(rows.flatMap((row) => [row.total_tokens, row.hidden?.total_tokens]))).toBe(
          sum(steps.map(({ usage }) => usage?.totalTokens)),
        );
      }),
    );
  });
});
