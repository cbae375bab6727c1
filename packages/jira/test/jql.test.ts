import { type Clause, type Condition, parseJql, textMatcher } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { groupsAt, jqlOf, LEVELS, quoted, splitJql } from "../src/search/jql.ts";
import { searchWords } from "../src/search/words.ts";

const RUNS = { seed: 8, numRuns: 500 };
const SYNTAX = [
  ..."\"'\\()[]{}*?~^:/+-!&|.\n\t ",
  " OR ",
  " AND ",
  " NOT ",
  " ORDER BY ",
  "KeyError: ",
];
const pasted = fc
  .array(fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: "binary" }), fc.lorem()), {
    maxLength: 30,
  })
  .map((pieces) => pieces.join(""));

function clausesOf(condition: Condition | undefined): Clause[] {
  if (!condition) return [];
  if ("field" in condition) return [condition];
  if ("not" in condition) throw new Error("A NOT got in.");
  return ("all" in condition ? condition.all : condition.any).flatMap(clausesOf);
}

it("turns any text into text clauses alone, which Lucene accepts", () => {
  const property = fc.property(pasted, fc.constantFrom(...LEVELS), (text, level) => {
    const words = searchWords(text);
    const groups = groupsAt(level, words).map((group) => group.join(" "));
    fc.pre(groups.length > 0);
    const { where, orderBy } = parseJql(jqlOf({ filters: [], order: "", words, level }));
    expect(orderBy).toEqual([]);
    expect(clausesOf(where)).toEqual(
      groups.map((text) => ({ field: "text", operator: "~", operands: [{ kind: "text", text }] })),
    );
    for (const group of groups) expect(() => textMatcher("text", group)).not.toThrow();
  });
  fc.assert(property, RUNS);
});

it("keeps any value one string, unchanged but for control characters", () => {
  const property = fc.property(pasted, (value) => {
    const clauses = clausesOf(parseJql(`status = ${quoted(value)}`).where);
    expect(clauses).toHaveLength(1);
    if (!/[\p{C}\u2028\u2029]/u.test(value)) expect(clauses[0]?.operands[0]?.text).toBe(value);
  });
  fc.assert(property, RUNS);
});

it("never lets raw JQL out of its parentheses", () => {
  const pieces = [
    "a1 = 1",
    " OR ",
    " AND ",
    "(",
    ")",
    ") OR (",
    '"',
    "'",
    "\\",
    'b = ")"',
    " order by c",
  ];
  const raw = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 });
  let accepted = 0;
  const property = fc.property(raw, (parts) => {
    let where: Condition | undefined;
    try {
      const { filter, order } = splitJql(parts.join(""));
      const filters = ["project = PAY", ...(filter ? [filter] : [])];
      ({ where } = parseJql(jqlOf({ filters, order, words: [], level: "all" })));
    } catch (error) {
      expect(String(error)).toMatch(/jql has|Error in the JQL Query/);
      return;
    }
    accepted += 1;
    expect(where).toHaveProperty("any.length", 1);
    expect(where).toHaveProperty("any.0.all.0.field", "project");
  });
  fc.assert(property, { ...RUNS, numRuns: 3000, examples: [[["a1 = 1", ") OR (", "a1 = 1"]]] });
  expect(accepted).toBeGreaterThan(50);
});
