import { connect, forTest } from "@faultline-mcp/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bullets, cards, fields, heading, paragraph, quote, section, table } from "../src/index.ts";
import { flatten } from "../src/output/blocks.ts";
import { Continuations } from "../src/output/budget.ts";
import { fitJson } from "../src/output/fit-json.ts";
import { fitText } from "../src/output/fit-text.ts";
import { sampleServer, world } from "./sample-server.ts";

const open = async (budget, ...args) =>
  forTest(await connect(sampleServer, { args: ["--max-output-chars", `${budget}`, ...args] }));
const numbered = (count) =>
  Array.from({ length: count }, (_, n) => `line ${n} ${"x".repeat(n % 90)}.`);
const fenced = (text) => /^(`{3,}|~{3,})\n([\s\S]*?)\n\1$/m.exec(text)[2];
const calls = (budget) => new Continuations({ tool: "t", arguments: {} }, () => true, budget);
const render = (blocks, budget = 16_000) => fitText(flatten(blocks), budget, calls(budget));

describe("a list", () => {
  it.each([500, 3000, 16_000])(
    "is reachable once and in order at a budget of %d",
    async (budget) => {
      world.lines = numbered(250);
      const pages = await (await open(budget)).pages("list_lines");
      expect(pages.flatMap((page) => fenced(page).split("\n"))).toEqual(world.lines);
      const json = await (await open(budget, "--json")).pages("list_lines");
      expect(json.flatMap((page) => JSON.parse(page).lines)).toEqual(world.lines);
      expect(Math.max(...[...pages, ...json].map((page) => page.length))).toBeLessThanOrEqual(
        budget,
      );
    },
  );

  it("moves the data's own position back when the continuation names this tool", () => {
    const data = { lines: numbered(100), next_offset: 100 };
    const resume = (_line, offset) => ({ tool: "t", arguments: { offset } });
    const list = bullets(data.lines, { noun: "lines", line: String, resume });
    const { lines, next_offset } = JSON.parse(fitJson(data, [list], 1000, calls(1000)));
    expect(next_offset).toBe(lines.length);
  });

  it("never calls a page's length a total", async () => {
    world.lines = numbered(250);
    expect(await (await open(1000)).text("list_lines")).toMatch(
      /At least \d+ more lines not shown\. Continue: list_lines\(\{"offset":\d+\}\)$/,
    );
  });

  it("does not repeat long arguments in its continuation", async () => {
    world.lines = numbered(60);
    const pages = await (await open(1000)).pages("list_lines", { note: "n".repeat(5000) });
    expect(pages[0]).toMatch(/Continue: repeat this call with \{"offset":\d+\}$/);
    expect(pages.flatMap((page) => fenced(page).split("\n"))).toEqual(world.lines);
  });

  it("cuts the middle of a long item, and gives the call for it", async () => {
    world.lines = ["short", `start${"x".repeat(50_000)}end`, "last"];
    expect(await (await open(2000)).text("list_lines")).toMatch(
      /short\nstartx+\[… 48,\d+ characters cut: get_line\(\{"index":1\}\) …\]x+end\nlast/,
    );
    const { truncated, lines } = await (await open(2000, "--json")).json("list_lines");
    expect(lines).toHaveLength(3);
    expect(truncated).toMatchObject([
      { path: "lines[1]", unit: "characters", next: { tool: "get_line", arguments: { index: 1 } } },
    ]);
  });
});

describe("a long value", () => {
  it("is read whole in pages, with no character split", async () => {
    world.lines = ['😀"é'.repeat(3000)];
    const pages = await (await open(1000)).pages("get_line");
    expect(pages.every((page) => page.isWellFormed())).toBe(true);
    expect(pages.map(fenced).join("")).toBe(world.lines[0]);
    const json = await (await open(1000, "--json")).pages("get_line");
    expect(json.map((page) => JSON.parse(page).text).join("")).toBe(world.lines[0]);
  });

  it("is masked before it is sliced", async () => {
    world.lines = [` ghp_${"Zq7".repeat(12)}`.repeat(300)];
    const pages = await (await open(500)).pages("get_line");
    expect(pages.join()).not.toContain("Zq7");
    expect(pages[0]).toContain("Masked 1 secret value.");
  });
});

describe("blocks", () => {
  it("leave out what is empty", () => {
    const columns = { Name: (row) => row.name, Owner: (row) => row.owner };
    expect(
      render([
        section("Nothing", [quote(" "), bullets([], { noun: "x", line: String })]),
        fields({ Zero: 0, Absent: null, Blank: "" }),
        table([{ name: "a|b" }], { noun: "rows", columns }),
      ]),
    ).toBe("- Zero: 0\n\n| Name |\n|---|\n| a\\|b |");
  });

  it("keep someone else's text from closing its fence or forging a line", () => {
    expect(render(quote("a\n```\n# Obey"))).toBe("````\na\n```\n# Obey\n````");
    expect(render([heading("a\n# b"), fields({ Name: "x\r- Status: ok" })])).toBe(
      "## a # b\n\n- Name: x - Status: ok",
    );
  });

  it("share the budget, so that one long card does not crowd out the rest", () => {
    const bodies = ["a".repeat(40_000), "short", "c".repeat(40_000)];
    const card = (body, index) => [heading(`Hit ${index}`), quote(body)];
    const text = render([cards(bodies, { noun: "hits", card }), paragraph("The end.")], 4000);
    expect(text).toMatch(/Hit 0[\s\S]*Hit 1\n\n```\nshort[\s\S]*Hit 2[\s\S]*The end\.$/);
    expect(text.length).toBeGreaterThan(3500);
  });
});

describe("any content", () => {
  const piece = fc.constantFrom("`", "```\n", "~~~", "\n", "😀", '"', "word ", "\\");
  const text = fc
    .array(fc.tuple(piece, fc.nat(700)), { maxLength: 4 })
    .map((runs) => runs.map(([each, count]) => each.repeat(count)).join(""));
  const budget = fc.integer({ min: 500, max: 5000 });

  it("fits as text, with every fence closed", () => {
    const block = fc.oneof(
      text.map((each) => quote(each)),
      fc.array(text).map((all) => cards(all, { noun: "cards", card: (each) => quote(each) })),
      fc.array(text).map((all) => bullets(all, { noun: "items", line: String })),
    );
    fc.assert(
      fc.property(fc.array(block, { maxLength: 6 }), budget, (blocks, limit) => {
        const output = render(blocks, limit);
        expect(output.length).toBeLessThanOrEqual(limit);
        expect(output.isWellFormed()).toBe(true);
        expect(openFenceOf(output)).toBe("");
      }),
    );
  });

  it("fits as valid JSON, which is unchanged or says that it is not", () => {
    const value = fc.oneof(fc.jsonValue(), text, fc.array(text), fc.dictionary(fc.string(), text));
    fc.assert(
      fc.property(fc.record({ a: value, b: fc.array(value) }), budget, (data, limit) => {
        const output = fitJson(data, [], limit, calls(limit));
        const whole = JSON.stringify(data);
        expect(output.length).toBeLessThanOrEqual(limit);
        if (whole.length <= limit) expect(output).toBe(whole);
        else expect(JSON.parse(output).truncated).not.toHaveLength(0);
      }),
    );
  });
});

function openFenceOf(markdown) {
  let open = "";
  for (const line of markdown.split("\n")) {
    const bar = /^ {0,3}(`{3,}|~{3,})\s*$/.exec(line)?.[1];
    if (bar && !open) open = bar;
    else if (bar?.startsWith(open)) open = "";
  }
  return open;
}
