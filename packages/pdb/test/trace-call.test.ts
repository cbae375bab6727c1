import { describeOnPythons } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import type { CallTrace } from "../src/index.ts";
import type { TraceStep } from "../src/model.ts";
import { foldSteps } from "../src/trace/fold.ts";
import { workspace } from "./workspace.ts";

const TOTALS = `import unittest

class Cart:
    def __init__(self):
        self.total = 0
        self.password = "correct-horse-battery"

    def add_all(self, prices):
        for price in prices:
            if price > 100:
                price = 100
            self.total += price
        return self.total

class Totals(unittest.TestCase):
    def test_a(self):
        self.assertEqual(Cart().add_all([1]), 1)

    def test_b(self):
        self.assertEqual(Cart().add_all([1] * 30 + [500] + [2] * 30), 590)

unittest.main()
`;

const ODD = `import sys

def gcd(a, b):
    if b == 0:
        return a
    return gcd(a % b, b)

def count_bits(n):
    count = 0
    while n:
        n ^= n - 1
        count += 1
    return count

def evens(limit):
    for n in range(limit):
        try:
            yield 10 // n
        except ZeroDivisionError:
            pass

breakpoint()
eval(sys.argv[1])
`;

describeOnPythons("trace_call", (python) => {
  it("reruns the failed test, and folds a loop down to its ends and its unusual round", async () => {
    const { run, client } = await workspace(TOTALS, ["--python", python.path]);
    await run();
    const text = await client.text("trace_call", { function: "Cart.add_all" });
    expect(text).toContain("was called 1 time in the failed test `__main__.Totals.test_b`");
    expect(text).toContain("returned 190");
    expect(text).toContain("11 price = 100  # price = 100");
    expect(text).toContain("self.total = 130");
    expect(text).not.toContain("correct-horse");
    expect(text.length).toBeLessThan(2500);
    // The session is where it was.
    expect(await client.text("get_debug_status")).toMatch(/^Test `.*test_b` failed/);
  });

  it("answers for runaway recursion, an endless loop, a generator and no call at all", async () => {
    const { main, client } = await workspace(ODD, ["--python", python.path, "--output", "json"]);
    const trace = (name: string, args: string, more = {}) =>
      client.json<CallTrace>("trace_call", { function: name, file_path: main, args, ...more });

    const [gcd] = (await trace("gcd", "gcd(35,21)")).calls;
    expect(gcd?.nested_count).toBeGreaterThan(900);
    expect(gcd?.nested?.[0]?.arguments.map(({ value }) => value)).toEqual(["14", "21"]);

    const endless = await trace("count_bits", "count_bits(127)", { wait_seconds: 3 });
    expect([endless.outcome.status, endless.calls[0]?.returned]).toEqual(["running", undefined]);
    expect(endless.calls[0]?.steps.length).toBeLessThan(20);

    const [evens] = (await trace("evens", "list(evens(2))")).calls;
    expect(evens?.steps).toContainEqual(expect.objectContaining({ yielded: ["10"] }));
    expect(JSON.stringify(evens?.steps)).toContain('"raised":"ZeroDivisionError');

    const chosen = await trace("gcd", "[gcd(n,0)for(n)in(1,2,3)]", { condition: "a < 3" });
    expect(chosen.calls.map(({ returned }) => returned)).toEqual(["2", "1"]);
    expect(await trace("gcd", "0")).toMatchObject({ total_calls: 0, outcome: { exit_code: 0 } });
  });
});

it("folds any steps within the limit, losing no line from the count and no final value", () => {
  const step = fc
    .tuple(fc.integer({ min: 1, max: 6 }), fc.constantFrom("a", "b"), fc.nat(9))
    .map(([line, name, n]) => ({ line, changed: [{ name, type: "int", value: String(n) }] }));
  const summary = (steps: TraceStep[]) => ({
    lines: steps.reduce((sum, each) => sum + ("line" in each ? 1 : each.skipped_lines), 0),
    values: Object.fromEntries(steps.flatMap(({ changed }) => changed.map((v) => [v.name, v]))),
  });
  fc.assert(
    fc.property(
      fc.array(step, { size: "large" }),
      fc.integer({ min: 4, max: 30 }),
      (all, limit) => {
        const folded = foldSteps(all, limit);
        expect(folded.length).toBeLessThanOrEqual(limit);
        expect(summary(folded)).toEqual(summary(all));
      },
    ),
    { seed: 7, numRuns: 100 },
  );
});

const LARGE = `from collections import namedtuple

class Base:
    def run(self, size):
        table = [[0] * size for _ in range(3)]
        seen, flags, text = set(range(size)), bytearray(size), "a" * size
        sql = "SELECT id, name, price FROM products WHERE price > 0 AND stock > 0 AND visible"
        table[1][30] = 5
        seen.add(500)
        flags[90] = 1
        text = text[:70] + "b" + text[71:]
        sql += " AND owner_id = 7"
        return namedtuple("Page", "items")(5)

class Sub(Base):
    pass

Base().run(100)
Sub().run(300)
`;

it("shows the part of a large value that changed, in a method that is inherited", async () => {
  const { main, client } = await workspace(LARGE);
  const text = await client.text("trace_call", { function: "Sub.run", file_path: main });
  expect(text).toMatch(/called 1 time.*size=300\) returned Page\(items=5\)/s);
  for (const change of [
    "table[1][30] = 5",
    "seen = {…, 500}",
    "flags[90] = 1",
    "text[70:71] = 'b'",
  ]) {
    expect(text).toContain(`# ${change}`);
  }
  expect(text).toMatch(/# sql\[\d+:\] = '.* AND owner_id = 7'/);
  expect(text.length).toBeLessThan(2500);
});

it("tells a misspelt function or condition from no call", async () => {
  const { main, client } = await workspace(LARGE);
  const misspelt = await client.text("trace_call", { function: "Base.runn", file_path: main });
  expect(misspelt).toContain("No file of the project defines it. Did you mean run?");
  const input = { function: "run", file_path: main, condition: "sise > 1" };
  expect(await client.error("trace_call", input)).toContain("NameError: name 'sise'");
});
