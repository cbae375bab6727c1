import { describeOnCondaPythons, describeOnPythons } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { localsOf, Programs, placeOf, stopOf } from "./engine-support.ts";
import { workspace } from "./workspace.ts";

const CASES = `import unittest

def double(n):
    return n + 1

class Rows(unittest.TestCase):
    def setUp(self):
        self.rows = [1, 2]
        self.addCleanup(self.rows.clear)

    def tearDown(self):
        self.rows.clear()

    def test_a_passes(self):
        self.assertEqual(double(1), 2)

    @unittest.expectedFailure
    def test_b_expected(self):
        self.fail()

    def test_c_skips(self):
        self.skipTest("no")

    def test_d_fails(self):
        rows = self.rows
        double(5)
        self.assertEqual(len(rows), 3)
`;

const FUNCTIONS = `def double(n):
    return n + 1

def test_passes():
    assert double(1) == 2

def test_fails():
    assert double(5) == 10
`;

describeOnPythons("unittest", (python) => {
  it("stops at the first failure before tearDown, and reruns only that test", async () => {
    const programs = await Programs.on(python);
    programs.write("test_rows.py", CASES);
    const run = { module: "unittest", args: "test_rows", stop_on_entry: undefined };
    const stop = stopOf(await programs.run(undefined, run));
    expect(placeOf(stop)).toBe("test_failure test_d_fails:27");
    expect([stop.test?.id, localsOf(stop).rows]).toEqual(["test_rows.Rows.test_d_fails", "[1, 2]"]);
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 1 });
    expect(programs.output).not.toContain("faultline_pdb");

    const again = await programs.call("restart_debug", { breakpoints: ["double"] });
    expect([again.only_test, stopOf(again).test?.id]).toEqual([stop.test?.id, stop.test?.id]);
    expect(localsOf(stopOf(again)).n).toBe("5");
    const all = await programs.call("restart_debug", { all_tests: true });
    expect([all.only_test, localsOf(stopOf(all)).n]).toEqual([undefined, "1"]);
  });

  it("stops in a subTest, in setUpClass and at an import that fails", async () => {
    const programs = await Programs.on(python);
    const failure = async (body: string) => {
      programs.write("test_x.py", `import unittest\nclass X(unittest.TestCase):\n${body}`);
      return stopOf(await programs.run(undefined, { module: "unittest", args: "test_x" }));
    };
    const sub = await failure(
      "    def test(self):\n        for i in (1, 2):\n            with self.subTest(i=i):\n                self.assertEqual(i, 1)\n",
    );
    expect([sub.test?.id, localsOf(sub).i]).toEqual(["test_x.X.test", "2"]);
    const setUp = await failure(
      "    @classmethod\n    def setUpClass(cls):\n        1 / 0\n    def test(self): pass\n",
    );
    expect([setUp.test?.id, setUp.frame.line]).toEqual(["test_x.X", 5]);
    const imported = await failure("    import no_such_module\n");
    expect(imported).toMatchObject({ test: { collecting: true }, frame: { line: 3 } });
    expect(imported.exceptions?.[0]?.type).toBe("ModuleNotFoundError");
  });
});

describeOnCondaPythons("pytest", (python) => {
  it("runs only the test id that is among its arguments", async () => {
    const programs = await Programs.on(python);
    programs.write("test_b.py", FUNCTIONS);
    for (const how of [{ module: "pytest" }, { use_pytest: true }]) {
      const report = await programs.run(undefined, { ...how, args: "test_b.py::test_passes" });
      expect(report).toMatchObject({ status: "exited", exit_code: 0 });
      expect(report.output?.trim()).toMatch(/^1 passed in \S+$/);
    }
  });

  it("stops once in a TestCase, before tearDown", async () => {
    const programs = await Programs.on(python);
    programs.write("test_rows.py", CASES);
    const report = await programs.run("test_rows.py");
    expect(stopOf(report).test?.id).toBe("test_rows.py::Rows::test_d_fails");
    expect([localsOf(stopOf(report)).rows, report.output]).toEqual(["[1, 2]", undefined]);
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 1 });
  });

  it("reruns the failed test until it passes", async () => {
    const programs = await Programs.on(python);
    programs.write("test_b.py", FUNCTIONS);
    await programs.run("test_b.py");
    const text = await programs.client.text("restart_debug", { breakpoints: ["double"] });
    expect(JSON.parse(text)).toMatchObject({
      only_test: "test_b.py::test_fails",
      stop: { test: { id: "test_b.py::test_fails" }, locals: [{ value: "5" }] },
    });
    await programs.call("clear_breakpoint", { function: "double" });
    programs.write("test_b.py", FUNCTIONS.replace("n + 1", "n * 2 + 0"));
    expect((await programs.call("restart_debug")).output).toContain("1 passed, 1 deselected");
    expect((await programs.call("restart_debug")).output).toContain("2 passed");
  });

  it("reruns a test's other cases if its id was made up anew", async () => {
    const programs = await Programs.on(python);
    const marked = '@pytest.mark.parametrize("key", [uuid.uuid4().hex])\ndef test_fails(key)';
    programs.write(
      "test_b.py",
      `import pytest, uuid\n${FUNCTIONS.replace("def test_fails()", marked)}`,
    );
    await programs.run("test_b.py");
    const again = await programs.call("restart_debug", { breakpoints: ["double"] });
    expect([localsOf(stopOf(again)).n, again.output]).toEqual([
      "5",
      expect.stringContaining("other cases"),
    ]);
  });

  it.each([
    ["test_b.py", "import os\nimport no_such_module\n", "ModuleNotFoundError"],
    ["test_b.py", "import os\ndef test(:\n", "SyntaxError"],
    ["conftest.py", "import os\nos.environ['NO_SUCH']\n", "KeyError"],
  ])("stops where %s cannot be imported", async (file, source, type) => {
    const programs = await Programs.on(python);
    programs.write("test_b.py", FUNCTIONS);
    programs.write(file, source);
    const stop = stopOf(await programs.run("test_b.py", { use_pytest: true }));
    expect(stop).toMatchObject({ test: { collecting: true }, exceptions: [{ type }] });
    expect(`${stop.frame.file}:${stop.frame.line}`).toContain(`${file}:2`);
    expect(await programs.send("c")).toMatchObject({ status: "exited" });
  });
});

describe("a file for which no runner is named", () => {
  it("is run as tests, unless it runs itself", async () => {
    const main = 'if __name__ == "__main__":\n    print("main block")\n';
    const { start, root } = await workspace({ "test_a.py": CASES, "test_b.py": CASES + main });
    expect(await start({ file_path: `${root}/test_a.py` })).toMatch(
      /^Test `.*test_d_fails` failed/,
    );
    const report = await start({ file_path: `${root}/test_b.py`, stop_on_entry: false });
    expect(report).toContain("main block");
  });

  it("is refused unless it is Python", async () => {
    const files = {
      "a.json": "{}",
      run: "#!/bin/sh\nls\n",
      tool: "#!/usr/bin/env python3\npass\n",
    };
    const { client, start, root } = await workspace(files);
    for (const name of ["a.json", "run"]) {
      const error = await client.error("start_debug", { file_path: `${root}/${name}` });
      expect(error).toContain("is not a Python file");
    }
    expect(await start({ file_path: `${root}/tool` })).toMatch(/^Stopped on entry/);
  });
});
