import { describeOnPythons } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import type { ExaminedValue } from "../src/index.ts";
import { localsOf, Programs } from "./engine-support.ts";

function examine({ client }: Programs, variable_name: string, args = {}): Promise<ExaminedValue> {
  return client.json("examine_variable", { variable_name, ...args });
}

describeOnPythons("values", (python) => {
  it.each(["main", "thread"])("survive bad reprs in the %s", async (args) => {
    const programs = await Programs.on(python);
    expect(localsOf(await programs.runToMark("bad_repr.py", "", { args }))).toEqual({
      raises: expect.stringContaining("Raises object"),
      slow: expect.stringContaining("Slow object"),
      point: "<Point x=1, y=2>",
      cycle: "[[…]]",
      odd: "['\\udc80', nan, <int of 16610 bits>]",
      ok: "42",
    });
    expect(await programs.print("p [raises, slow]")).toBe(
      "[<Raises: repr raised RuntimeError>, <Slow: repr timed out>]",
    );
    const { attributes } = await examine(programs, "point", { include_attrs: true });
    expect(attributes?.map(({ value }) => value)).toEqual(["<raised KeyError>", "1", "2"]);
  });

  it("are shown while the program mocks what the debugger uses", async () => {
    const programs = await Programs.on(python);
    const { span, opaque } = localsOf(await programs.runToMark("mocked.py"));
    expect([span, opaque]).toEqual(["range(0, 3)", expect.stringContaining("Opaque object")]);
    expect(await programs.print("tbreak 26")).toContain("mocked.py:26");
    expect(localsOf(await programs.move("c")).span).toBe("range(0, 4)");
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 0 });
  });

  it("are shown without evaluating anything, unless they are asked for", async () => {
    const programs = await Programs.on(python);
    const query = "<Query table='books', rows=None>";
    expect(localsOf(await programs.runToMark("lazy.py"))).toMatchObject({
      query,
      nested: `{'all': [${query}]}`,
      page: `Page(rows=${query})`,
      pair: `Pair(left=${query}, right=1)`,
      wrapper: `Wrapper(${query})`,
      counted: `<Counted rows=${query}>`,
      method: `<bound method Query.fetch of ${query}>`,
      call: expect.stringContaining(`args=(${query},)`),
      view: `dict_values([${query}])`,
      rows: `Rows([${query}])`,
      cached: "<Cached size=2>",
      draining: expect.stringMatching(/^<Draining items=<list_iterator/),
      forgiving: `<Forgiving rows=${query}>`,
      proxy: expect.stringContaining("Proxy"),
    });
    expect(await programs.print("args")).toBe(`query = ${query}`);
    expect((await programs.move("r")).return_value).toBe(query);
    const { exceptions } = await programs.move("c");
    expect(exceptions?.map(({ message }) => message)).toEqual([`no rows, rows=${query}`, query]);
    expect(await programs.print("p EFFECTS, next(NUMBERS)")).toBe("([], 1)");
    expect(await programs.print("p Query()")).toBe("[1, 2]");
    expect(await examine(programs, "Query()")).toMatchObject({ value: "[1, 2]" });
  });

  it("keep a repr of their own that only reads what is stored", async () => {
    const programs = await Programs.on(python);
    expect(localsOf(await programs.runToMark("own_reprs.py"))).toEqual({
      price: "Money(1.50 EUR)",
      chain: "Node(1, Node(2, None))",
      ring: "Node(1, …)",
      order: "<Order PAID: 2 lines, Money(1.50 EUR)> rush",
      login: "Login(user='ann')",
      standard: "[PurePosixPath('/a'), Fraction(1, 2), <State.PAID: 1>, datetime.date(2020, 1, 2)]",
    });
    const { exceptions } = await programs.move("c");
    expect(exceptions?.map(({ message }) => message)).toEqual([
      "declined: Money(1.50 EUR)",
      "'Node' object has no attribute 'last'",
    ]);
  });

  it("show something of each long string in a container", async () => {
    const programs = await Programs.on(python);
    programs.write(
      "long.py",
      `words = {"text": "many words " * 99, "id": 7}
unbroken = ["x" * 900, "\\n" + "x" * 900, '{"' + "x" * 900]
pass  # BREAK`,
    );
    expect(localsOf(await programs.runToMark("long.py"))).toEqual({
      words: expect.stringMatching(/^\{'text': '(many words )+'…, 'id': 7\}$/),
      unbroken: "[<str of 900 characters>, <str of 901 characters>, <str of 902 characters>]",
    });
  });

  it("come in pages when they are huge", async () => {
    const programs = await Programs.on(python);
    const { locals } = await programs.runToMark("huge_variable.py");
    expect(locals.map(({ length }) => length)).toEqual([1_000_000, 5_000_000]);
    expect(JSON.stringify(locals).length).toBeLessThan(600);
    expect(await examine(programs, "big")).toMatchObject({ next_offset: 50 });
    const last = await examine(programs, "big", { offset: 999_999 });
    expect(last).toMatchObject({ items: [{ value: "999999" }], next_offset: null });
    expect(await examine(programs, "text", { offset: 4_999_998 })).toMatchObject({ value: "'yy'" });
    expect((await programs.print("pp big")).length).toBeLessThan(5000);
  });

  it("are cut between words, so that no part of a secret escapes masking", async () => {
    const programs = await Programs.on(python);
    programs.write(
      "words.py",
      `short = "a " * 74 + "ghp_" + "Zq7" * 12 + " end"
long = "a " * 1994 + "ghp_" + "Zq7" * 12 + " end"
pass  # BREAK`,
    );
    const stop = await programs.runToMark("words.py");
    const first = await examine(programs, "long");
    const second = await examine(programs, "long", { offset: first.next_offset });
    expect(second.value).toContain("end");
    expect(JSON.stringify([stop.locals, first, second])).not.toContain("Zq7");
  });
});

describeOnPythons("commands", (python) => {
  it("change the program's variables, even those named as commands are", async () => {
    const programs = await Programs.on(python);
    await programs.runToMark("shop.py", "grid");
    await programs.send("c = 5");
    await programs.send("RATE = 100");
    await programs.send("for step in range(3):\n    k += step");
    await programs.send("up;; down");
    expect(await programs.print("c + 1")).toBe("6");
    expect(await programs.print("p sum(k * i for i in range(3)), [k for _ in 'a']")).toBe(
      "(18, [6])",
    );
    await programs.send("c");
    expect(programs.output).toContain("result 5 6 500");
  });

  it("print values, errors and source", async () => {
    const programs = await Programs.on(python);
    await programs.run("shop.py", { breakpoints: ["Cart.total"] });
    expect(await programs.print("args")).toMatch(/^self = <.*Cart.*\nprices = \[5, 0, 0\]$/);
    expect(await programs.print("whatis prices")).toBe("<class 'list'>");
    expect(await programs.print("pp {'b': 1, 'a': ';;'}")).toBe("{'b': 1, 'a': ';;'}");
    expect(await programs.print("print('hi'); 1 / 0")).toMatch(/^hi\n\*\*\* ZeroDivisionError/);
    expect(await programs.print("raise SystemExit(3)")).toBe("*** SystemExit: 3");
    expect(await programs.print("list")).toMatch(/^ {3}1 .* 6 {2}-> +while prices.*\n {2}11 /s);
    expect(await programs.print("list")).toMatch(/^ {2}12 /);
    expect((await programs.print("ll")).split("\n")).toHaveLength(4);
    expect(await programs.print("source parse")).toContain("23     return int(text)");
    expect(await programs.print("where")).toMatch(/#1 .* in main: .*\n> #2 .* in total/);
    expect(await programs.print("help until")).toMatch(/^unt\(il\)/);
  });

  it("display a value when it changes", async () => {
    const programs = await Programs.on(python);
    await programs.run("shop.py", { breakpoints: ["7"] });
    expect(await programs.print("display len(prices)")).toBe("display len(prices): 3");
    await programs.send("c");
    expect(programs.output.trim()).toBe("display len(prices): 2  [old: 3]");
  });

  it("that would prompt are refused, and a call does not stop at a breakpoint", async () => {
    const programs = await Programs.on(python);
    await programs.run("shop.py", { breakpoints: ["main", "parse"] });
    for (const command of ["interact", "commands 1", "debug parse('1')"]) {
      expect(await programs.refusal(command)).toContain(command.split(" ")[0]);
    }
    expect(await programs.print("p parse('7') + 1")).toBe("8");
  });
});

describeOnPythons("an evaluation that takes too long", (python) => {
  it.each([
    ["steps.py", "import time; time.sleep(60)"],
    ["thread_crash.py", "while True: pass"],
  ])("is interrupted in %s", async (file, statement) => {
    const programs = await Programs.on(python, ["--timeout", "5"]);
    await programs.run(file, { breakpoints: ["main", "work"] });
    expect(await programs.refusal(statement)).toContain("interrupted after");
    expect(await programs.print("p 6 * 7")).toBe("42");
  });

  it("is reported when its thread cannot be interrupted", async () => {
    const programs = await Programs.on(python, ["--timeout", "5"]);
    await programs.run("thread_crash.py");
    expect(await programs.refusal("import time; time.sleep(60)")).toContain("is blocked");
    expect(await programs.refusal("p n")).toContain("is blocked");
  });
});
