import { expect, it } from "vitest";
import type { ExaminedValue } from "../src/index.ts";
import { localsOf, Programs } from "./engine-support.ts";
import { describeOnFrameworks } from "./frameworks.ts";

describeOnFrameworks("values of real libraries", (python) => {
  it("run no query while a Django view is stepped through", async () => {
    const programs = await Programs.on(python);
    let stop = await programs.runToMark("orm_django.py");
    const authors = new Set<string | undefined>();
    while (stop.reason !== "return") {
      stop = await programs.move("n");
      authors.add(localsOf(stop).authors);
    }
    expect([...authors]).toEqual([
      undefined,
      "<QuerySet of Author, not evaluated>",
      "<QuerySet [<Author: Ann>]>",
    ]);
    expect(localsOf(stop)).toMatchObject({
      book: "<Book id=1, author_id=1>",
      deferred: "<Author id=1>",
      user: "<SimpleLazyObject, not evaluated>",
      label: "<lazy 'Hello', not evaluated>",
    });
    expect(stop.return_value).toBe("<QuerySet of Book, not evaluated>");
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 0 });
    expect(programs.output).toContain("one query");
  });

  it("leave SQLAlchemy's objects and proxies as they are", async () => {
    const programs = await Programs.on(python);
    expect(localsOf(await programs.runToMark("orm_others.py"))).toMatchObject({
      expired: expect.stringContaining("Member object"),
      team: "<Team id=1>",
      row: "Row(3, 4)",
      url: expect.not.stringContaining("hunter2"),
      box: "Box(item=<Team id=1>)",
      form: "Form(item=<Team id=1>, size=0)",
    });
    expect(await programs.print("Form(item=1, size=team)")).toMatch(/size: .* valid integer/);
    expect(await programs.print("p EFFECTS, result.all()")).toBe("([], [(1, 2)])");
    expect(await programs.print("p expired, EFFECTS")).toBe("(Member(1), ['sql'])");
  });

  it("give the shape, types and first rows of tables and arrays", async () => {
    const programs = await Programs.on(python);
    const locals = localsOf(await programs.runToMark("tables.py"));
    expect(locals).toMatchObject({
      frame: expect.stringContaining(
        "<DataFrame shape=(1000, 3) columns=[id int64, price float64, password str] [(id=0, price=0.5,",
      ),
      prices: "<Prices shape=(1, 1) columns=[eur int64] [(eur=2)]>",
      totals: "<Series shape=(2,) dtype=int64 name='total' ['a': 3, 'b': 4]>",
      grid: "<ndarray shape=(2, 3) dtype=float32 [[0.0, 0.1, 0.2], [0.3, 0.4, 0.5]]>",
      cube: expect.stringMatching(/^<ndarray shape=\(500, 400, 300\) dtype=int8 .{50,200}$/),
      days: expect.stringContaining("['2020-01-02T00:00:00.000000000']"),
    });
    const page = (offset: number): Promise<ExaminedValue> =>
      programs.client.json("examine_variable", { variable_name: "frame", offset });
    const [first, last] = [await page(0), await page(995)];
    expect(first).toMatchObject({ length: 1000, next_offset: 10 });
    expect(last.value).toContain("\n999: (id=999, price=0.5,");
    expect(last.next_offset).toBeNull();
    expect(JSON.stringify([locals, first])).not.toContain("hunter2");
  });
});
