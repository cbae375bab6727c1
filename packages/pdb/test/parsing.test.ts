import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseBreakpoint } from "../src/breakpoints.ts";
import { OutputBuffer } from "../src/local/output.ts";
import { splitArguments } from "../src/project/program.ts";

const SEEDED = { seed: 5, numRuns: 200 };

describe("splitArguments", () => {
  it.each([
    [`-k "a and b"  --name='x y'`, ["-k", "a and b", "--name=x y"]],
    [String.raw`a\ b "say \"hi\" \n" ''`, ["a b", String.raw`say "hi" \n`, ""]],
    ["$HOME *.py; `id` > out", ["$HOME", "*.py;", "`id`", ">", "out"]],
    ["  ", []],
  ])("splits %s", (text, words) => {
    expect(splitArguments(text, "linux")).toEqual(words);
  });

  it("keeps backslashes on Windows", () => {
    expect(splitArguments(String.raw`C:\a "D:\b c\"`, "win32")).toEqual(["C:\\a", "D:\\b c\\"]);
  });

  it("refuses an open quote", () => {
    expect(() => splitArguments(`a "b c`, "linux")).toThrow(`never closed: "b c`);
  });

  it("undoes a shell's quoting of any words", () => {
    const word = fc.string({ unit: fc.constantFrom(..."a '\"\\$\né") });
    const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
    const property = fc.property(fc.array(word), (words) => {
      expect(splitArguments(words.map(quote).join(" "), "linux")).toEqual(words);
    });
    fc.assert(property, SEEDED);
  });
});

describe("parseBreakpoint", () => {
  const files = { current: "/main.py", resolve: (path: string) => path };

  it.each([
    ["12", { file: "/main.py", line: 12 }],
    ["a, b/c d.py:3", { file: "a, b/c d.py", line: 3 }],
    [
      "C:\\app\\x.py:3, a[1:2] == f(b, c)",
      { file: "C:\\app\\x.py", line: 3, condition: "a[1:2] == f(b, c)" },
    ],
    ["Cart.total , n > 1", { function: "Cart.total", condition: "n > 1" }],
    ["cart.py:total", { file: "cart.py", function: "total" }],
  ])("reads %s", (text, breakpoint) => {
    expect(parseBreakpoint(text, files)).toEqual(breakpoint);
  });

  it.each(["main.py", "main.py:0", "main.py:", "1 2"])("refuses %s", (text) => {
    expect(() => parseBreakpoint(text, files)).toThrow("FILE:LINE");
  });
});

describe("OutputBuffer", () => {
  it("keeps both ends of any output, and counts the rest", () => {
    const chunk = fc.tuple(fc.constantFrom("a", "line\n"), fc.nat(40_000));
    const property = fc.property(fc.array(chunk, { maxLength: 8 }), (chunks) => {
      const texts = chunks.map(([unit, count]) => unit.repeat(count));
      const buffer = new OutputBuffer();
      for (const text of texts) buffer.add(text);
      const all = texts.join("");
      const { text, droppedChars } = buffer.take();
      const [start = "", end = ""] = text.split(/(?<!line)\n\[…\]\n|\[…\]\n/);
      expect(all.startsWith(start) && all.endsWith(end)).toBe(true);
      expect(start.length + end.length + droppedChars).toBe(all.length);
      expect(text.length).toBeLessThan(65_000);
      expect(buffer.take()).toEqual({ text: "", droppedChars: 0 });
    });
    fc.assert(property, SEEDED);
  });
});
