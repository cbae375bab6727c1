import { describeOnCondaPythons, describeOnPythons } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { functionsOf, localsOf, Programs, placeOf, stopOf } from "./engine-support.ts";

describeOnPythons("a program that ends", (python) => {
  it("stops at its crash, and then dies as it would have", async () => {
    const programs = await Programs.on(python);
    const stop = stopOf(await programs.run("crash.py"));
    expect(placeOf(stop)).toBe("exception unit_price:4");
    expect(localsOf(stop)).toMatchObject({ total: "10", count: "0" });
    expect(functionsOf(stop).slice(0, 2)).toEqual(["<module>", "report"]);
    expect(await programs.send("n")).toMatchObject({ status: "exited", exit_code: 1 });
    expect(programs.output).toContain("ZeroDivisionError");
    expect(programs.output).not.toContain("faultline_pdb");
  });

  it("shows the project's frame when a library raises", async () => {
    const programs = await Programs.on(python);
    programs.write("load.py", "import json\ntext = '{'\njson.loads(text)\n");
    const stop = stopOf(await programs.run("load.py"));
    expect(placeOf(stop)).toBe("exception <module>:3");
    expect((await programs.move("down")).frame).toMatchObject({ function: "loads", library: true });
  });

  it("lets a cause be entered", async () => {
    const programs = await Programs.on(python);
    const { exceptions } = stopOf(await programs.run("chained.py"));
    expect(exceptions).toMatchObject([{ type: "RuntimeError" }, { relation: "cause", line: 3 }]);
    expect(localsOf(await programs.move("exceptions 1")).inner_local).toBe("'inside-cause'");
    expect((await programs.move("exceptions 0")).frame.function).toBe("load");
  });

  it.skipIf(python.version === "3.9")("lets the members of a group be entered", async () => {
    const programs = await Programs.on(python);
    await programs.run("grouped.py");
    expect(await programs.print("exceptions")).toContain("2 (member) ValueError: second");
    expect(localsOf(await programs.move("exceptions 2"))).toEqual({ reason: "'second'" });
  });

  it("folds runaway recursion, also with a breakpoint set", async () => {
    const programs = await Programs.on(python);
    const stop = stopOf(await programs.run("recursion.py", { breakpoints: ["absent"] }));
    expect(stop.exceptions?.[0]?.type).toBe("RecursionError");
    expect(functionsOf(stop)).toContain("more frames of ping, pong");
    expect(stop.stack.length).toBeLessThan(9);
  });

  it("stops at the crash of a thread", async () => {
    const programs = await Programs.on(python);
    const stop = stopOf(await programs.run("thread_crash.py"));
    expect([functionsOf(stop), localsOf(stop)]).toEqual([["work"], { n: "3", zero: "0" }]);
    expect(stop.thread).toMatch(/^Thread-1/);
    expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 0 });
  });

  it.each([
    ["sys_exit.py", 3, "leaving"],
    ["os_exit.py", 4, "leaving hard"],
    ["shadow/main.py", 0, "the project's own code.py"],
  ])("gives the exit code and output of %s", async (file, exit_code, printed) => {
    const programs = await Programs.on(python);
    expect(await programs.run(file)).toMatchObject({ status: "exited", exit_code });
    expect(programs.output.trim()).toBe(printed);
  });

  it("tells a syntax error", async () => {
    const programs = await Programs.on(python);
    programs.write("broken.py", "def broken(:\n    pass\n");
    expect(await programs.run("broken.py")).toMatchObject({ status: "exited", exit_code: 1 });
    expect(programs.output).toMatch(/broken.py", line 1.*SyntaxError/s);
  });
});

describeOnPythons("a program's surroundings", (python) => {
  it("are those of a plain run", async () => {
    const programs = await Programs.on(python);
    programs.write("queue.py", "WHO = 'mine'\n");
    programs.write(
      "plain.py",
      `import os, queue, sys, threading
print(__name__, queue.WHO, threading.active_count(), sys.path[0] == os.getcwd())
print([each for each in [*sys.path, *os.environ] if "faultline_pdb" in each.lower()])`,
    );
    await programs.run("plain.py");
    expect(programs.output.trim()).toBe("__main__ mine 1 True\n['FAULTLINE_PDB_SESSION']");
    const alone = await programs.run("plain.py", { follow_children: false });
    expect(alone.output?.trim()).toBe("__main__ mine 1 True\n[]");
  });

  it("may have spaces in the path", async () => {
    const programs = await Programs.on(python);
    await programs.runToMark("dir with spaces/my script.py", "", { args: "'a b' c" });
    await programs.send("c");
    expect(programs.output).toContain("7 ['a b', 'c']");
  });

  it("may be those of a module", async () => {
    const programs = await Programs.on(python);
    const entry = stopOf(await programs.run(undefined, { module: "crash", stop_on_entry: true }));
    expect([placeOf(entry), functionsOf(entry)]).toEqual(["entry <module>:1", ["<module>"]]);
    expect(placeOf(await programs.move("c"))).toBe("exception unit_price:4");
  });

  it.each(["fake_prompt.py", "flood.py"])("are not confused by the output of %s", async (file) => {
    const programs = await Programs.on(python);
    expect((await programs.runToMark(file)).reason).toBe("breakpoint");
    expect(await programs.print("p 6 * 7")).toBe("42");
    expect(programs.output.length).toBeLessThan(50_000);
  });

  it.each(["spawn", "fork"])("leave a %s pool alone, if asked", async (method) => {
    const programs = await Programs.on(python);
    const report = await programs.run("pool.py", {
      args: method,
      follow_children: false,
      breakpoints: ["square"],
    });
    expect(report).toMatchObject({ status: "exited", exit_code: 0 });
    expect(programs.output.trim()).toBe("[1, 4, 9]");
  });

  it("include a stdin that says when it is waited for", async () => {
    const programs = await Programs.on(python);
    const waiting = { status: "waiting_for_input", prompt: "name? " };
    expect(await programs.run("reads_input.py", { breakpoints: ["3"] })).toMatchObject(waiting);
    expect(placeOf(stopOf(await programs.call("pause_debug")))).toBe("pause <module>:1");
    expect(await programs.send("c")).toMatchObject(waiting);
    const stop = stopOf(await programs.call("send_program_input", { text: "Ada" }));
    expect(localsOf(stop).greeting).toBe("'hello Ada'");
    expect(await programs.print("input()")).toContain("stdin cannot be read from the debugger");
  });

  it("include a stdin that can be read to its end", async () => {
    const programs = await Programs.on(python);
    programs.write("reads_all.py", "import sys\nprint(sys.stdin.read().split())\n");
    expect((await programs.run("reads_all.py")).status).toBe("waiting_for_input");
    expect((await programs.call("send_program_input", { text: "a" })).status).toBe(
      "waiting_for_input",
    );
    await programs.call("send_program_input", { text: "b", eof: true });
    expect(programs.output).toContain("['a', 'b']");
  });
});

describeOnCondaPythons("pytest", (python) => {
  it.each(["", "-n 2", "--cov", "--pdb"])(
    "stops at a breakpoint and a failure with %j",
    async (args) => {
      const programs = await Programs.on(python);
      const options = { use_pytest: true, args: `-k test_mean ${args}`, breakpoints: ["mean"] };
      const inside = stopOf(await programs.run("test_failing.py", options));
      expect(functionsOf(inside)).toEqual(["test_mean", "mean"]);
      expect(inside.test).toEqual({
        id: "test_failing.py::test_mean",
        runner: "pytest",
        captured_output: "captured text\n",
      });
      const failure = await programs.move("c");
      expect(placeOf(failure)).toBe("test_failure test_mean:13");
      expect(localsOf(failure)).toEqual({ values: "[2, 4, 6]", result: "3.0" });
      expect(await programs.send("c")).toMatchObject({ status: "exited", exit_code: 1 });
    },
  );

  it("stops at the start of a test, and keeps its output for the failure", async () => {
    const programs = await Programs.on(python);
    const options = { use_pytest: true, stop_on_entry: true };
    const entry = stopOf(await programs.run("test_failing.py::test_mean", options));
    expect(placeOf(entry)).toBe("entry test_mean:10");
    expect((await programs.move("c")).test?.captured_output).toBe("captured text\n");
  });

  it("stops at set_trace, in a thread that crashes and in a fixture that fails", async () => {
    const programs = await Programs.on(python);
    const first = stopOf(await programs.run("test_hooks.py", { use_pytest: true }));
    expect(placeOf(first)).toBe("breakpoint test_set_trace:16");
    expect(placeOf(await programs.move("c"))).toBe("exception <lambda>:21");
    expect(placeOf(await programs.move("c"))).toBe("test_failure database:9");
  });

  it("still stops after a test has used up the stack", async () => {
    const programs = await Programs.on(python);
    programs.write(
      "test_deep.py",
      `import pytest
def test_deep():
    with pytest.raises(RecursionError):
        import recursion
def test_later():
    pass  # BREAK`,
    );
    const stop = await programs.runToMark("test_deep.py", "", { use_pytest: true });
    expect(placeOf(stop)).toBe("breakpoint test_later:6");
    expect(programs.output.includes("may have missed")).toBe(python.version === "3.9");
  });

  it("stops where a test module fails to import", async () => {
    const programs = await Programs.on(python);
    programs.write("test_import.py", "x = 1\nimport absent_module\n");
    const stop = stopOf(await programs.run("test_import.py", { use_pytest: true }));
    expect(placeOf(stop)).toBe("test_failure <module>:2");
    expect(stop.exceptions?.[0]?.type).toBe("ModuleNotFoundError");
  });
});
