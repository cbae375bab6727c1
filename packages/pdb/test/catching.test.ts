import { describeOnPythons } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { functionsOf, localsOf, Programs, placeOf, stopOf } from "./engine-support.ts";

const CAUGHT = `import json, os

def parse(text):
    return json.loads(text)

def safely(text):
    try:
        return parse(text)
    except ValueError:
        return None

os.environ.get("NO_SUCH_VARIABLE")
[each for each in (n for n in range(2))]
safely("{")
safely("1")
`;

const SERVED = `import contextlib
from concurrent.futures import ThreadPoolExecutor

def price(item):
    return {}[item]

@contextlib.contextmanager
def transaction():
    yield

def view(item):
    with contextlib.suppress(KeyError), transaction():
        price("handled")
    try:
        return price(item)
    finally:
        try:
            int("x")
        except ValueError:
            pass

with ThreadPoolExecutor() as pool:
    pool.submit(view, "tea").exception()
`;

const WATCHED = `class Cart:
    def __init__(self):
        self.total = 10

def discount(cart):
    cart.total -= 3

def main():
    cart = Cart()
    steps = 0
    discount(cart)
    steps += 1
    cart.total = 7
    cart.total = 0
    print("done")

main()
`;

describeOnPythons("break_on", (python) => {
  it("stops once where an exception comes through the project's code, and says what never came", async () => {
    const programs = await Programs.on(python);
    programs.write("caught.py", CAUGHT);
    const stop = stopOf(await programs.run("caught.py", { break_on: ["Exception", "KeyError"] }));
    expect([placeOf(stop), localsOf(stop).text]).toEqual(["exception parse:4", "'{'"]);
    expect(stop.exceptions?.[0]?.type).toBe("JSONDecodeError");
    expect(await programs.send("c")).toMatchObject({
      exit_code: 0,
      unhit_breakpoints: [{ exception: "KeyError" }],
    });
    const named = await programs.run("caught.py", { break_on: ["json.JSONDecodeError"] });
    expect(placeOf(stopOf(named))).toBe("exception parse:4");
    expect(placeOf(await programs.move("n"))).toBe("step safely:9");
  });

  it("stops as an exception leaves the project for a framework, in the frame that raised it", async () => {
    const programs = await Programs.on(python);
    programs.write("served.py", SERVED);
    const stop = stopOf(await programs.run("served.py", { break_on: ["escapes_project"] }));
    expect([placeOf(stop), localsOf(stop).item]).toEqual(["exception price:5", "'tea'"]);
    expect([stop.escaped_to, functionsOf(stop).slice(-2)]).toEqual([
      "concurrent",
      ["view", "price"],
    ]);
    expect(await programs.send("c")).toMatchObject({ exit_code: 0 });
  });
});

describeOnPythons("a watch", (python) => {
  it("stops at each change, wherever it is made, and names the line that made it", async () => {
    const programs = await Programs.on(python);
    programs.write("watched.py", WATCHED);
    await programs.run("watched.py", { breakpoints: ["11"] });
    await programs.call("set_breakpoint", { watch: "cart.total" });
    const first = await programs.move("c");
    expect(first.watched).toMatchObject({
      before: { value: "10" },
      after: { value: "7" },
      line: 6,
    });
    expect(first.frame.function).toBe("discount");
    const second = await programs.move("c");
    expect([second.watched?.line, second.watched?.after.value, second.frame.line]).toEqual([
      14,
      "0",
      15,
    ]);
    expect(await programs.send("c")).toMatchObject({ exit_code: 0 });
  });

  it("can be set before the start, on a function's local", async () => {
    const programs = await Programs.on(python);
    programs.write("watched.py", WATCHED);
    await programs.call("set_breakpoint", { watch: "steps", function: "main" });
    await programs.call("set_breakpoint", { watch: "cart.totl" });
    const stop = stopOf(await programs.run("watched.py"));
    expect(stop.watched).toMatchObject({ after: { name: "steps", value: "1" }, line: 12 });
    expect((await programs.send("c")).output).toContain("could never be evaluated: AttributeError");
  });
});
