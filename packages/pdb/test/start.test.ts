import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeOnCondaPythons, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { createPdb } from "../src/index.ts";
import { CRASH, project, workspace } from "./workspace.ts";

const SHOWS_ITS_START = `import os, sys\nprint(sys.argv[1:], os.getcwd(), os.environ.get("SHOP_MODE"))\n`;

describe("start_debug", () => {
  it("goes from a crash to its locals in one short call", async () => {
    const { run, root } = await workspace(CRASH);
    const text = await run();
    expect(text.replace(root, "ROOT").replace(/Python 3.*/, "PYTHON")).toMatchInlineSnapshot(`
      "Uncaught \`ZeroDivisionError: division by zero\` at main.py:4 in \`unit_price\`.

      \`\`\`
      2      total = order["total"]
      3      count = len(order["items"])
      4>     return total / count
      \`\`\`

      Locals:

      \`\`\`
      order = {'total': 10, 'items': []}
      total = 10
      count = 0
      \`\`\`

      Stack, innermost last:

      \`\`\`
        main.py:8 <module>: unit_price({"total": 10, "items": []})
      > main.py:4 unit_price
      \`\`\`

      Session 1: main.py, in ROOT, on PYTHON"
    `);
  });

  it("stops at entry, or with breakpoints at the first of them", async () => {
    const { start } = await workspace(CRASH);
    expect(await start()).toMatch(/^Stopped on entry at main.py:1 /);
    const text = await start({ breakpoints: ["main.py:4, count == 0"] });
    expect(text).toMatch(/^Hit breakpoint 1 at main.py:4 .*total = 10/s);
  });

  it("says less in caveman_mode", async () => {
    const { run } = await workspace(CRASH);
    const terse = await run({ caveman_mode: true });
    expect(terse).toContain("```\n4>     return total / count\n```");
    expect(terse).toContain("count = 0");
    expect(terse.length).toBeLessThan((await run()).length * 0.85);
  });

  it("passes arguments, variables and a folder, with no shell", async () => {
    const { run, root } = await workspace({ "main.py": SHOWS_ITS_START, "data/x": "" });
    const cwd = join(root, "data");
    const text = await run({ args: `"a b" $HOME ; ls`, env: ["SHOP_MODE=a=b"], cwd });
    expect(text).toMatch(/^The program exited with code 0\./);
    expect(text).toContain(`['a b', '$HOME', ';', 'ls'] ${cwd} a=b`);
  });

  it("runs from the project's root, and finds a file under src", async () => {
    const { run, root } = await workspace({ "src/app/tool.py": SHOWS_ITS_START });
    expect(await run({ file_path: join(root, "src/app/tool.py") })).toContain(`[] ${root} None`);
    expect(await run({ file_path: "app/tool.py", cwd: root })).toContain(`[] ${root} None`);
  });

  it("runs a module", async () => {
    const { run, root } = await workspace({ "shop/__init__.py": "", "shop/cart.py": CRASH });
    const text = await run({ file_path: "", module: "shop.cart", cwd: root });
    expect(text).toMatch(/^Uncaught `ZeroDivisionError.* at shop\/cart.py:4 .*-m shop.cart/s);
  });

  it.each([
    [{ file_path: "" }, "Give file_path, module or use_pytest"],
    [{ file_path: "absent.py" }, "There is no file absent.py in "],
    [{ module: "json" }, "Give module alone"],
    [{ file_path: "", module: "-c pass" }, "module must be a name"],
    [{ cwd: "/no/such/folder" }, "cwd is not a folder"],
    [{ env: ["SHOP_MODE"] }, "Item 1 of env must have the form NAME=value"],
    [{ args: "'open" }, "never closed"],
    [{ env: ["A=a\0b"] }, "Could not run"],
    [{ python: "/no/such/python" }, "There is no Python interpreter /no/such/python"],
    [{ breakpoints: ["500"] }, "(invalid input)"],
  ])("refuses %j, and opens no session", async (args, message) => {
    const { client, main } = await workspace(CRASH);
    expect(await client.error("start_debug", { file_path: main, ...args })).toContain(message);
    expect(await client.text("get_debug_status")).toMatch(/^No debug session is open/);
  });

  it("shows what an interpreter printed before it failed", async () => {
    const { client, main, root } = await workspace({
      "main.py": "",
      broken: "#!/bin/sh\necho no libpython >&2\nexit 7",
    });
    const text = await client.error("start_debug", {
      file_path: main,
      python: join(root, "broken"),
    });
    expect(text).toMatch(/ended with code 7 before the debugger started.*no libpython/s);
  });

  it("hears only the engine that it started", async () => {
    const wrapper = `#!/usr/bin/env python3
import json, os, socket, sys
port = int(os.environ["FAULTLINE_PDB_CHANNEL"].split(":")[0])
stranger = socket.create_connection(("127.0.0.1", port))
stranger.sendall(json.dumps({"event": "hello", "token": "0" * 32, "pid": os.getpid(), "version": "0"}).encode() + b"\\n")
print("stranger got", stranger.recv(100), flush=True)
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
`;
    const { run, root } = await workspace({ "main.py": CRASH, wrapper });
    expect(await run({ python: join(root, "wrapper") })).toMatch(/^Uncaught.*stranger got b''/s);
  });

  it("gives a syntax error as a clue", async () => {
    const { run } = await workspace("def broken(:\n", ["--output", "json"]);
    expect(JSON.parse(await run())).toMatchObject({
      exit_code: 1,
      clues: [{ kind: "error", signature: expect.stringMatching(/^SyntaxError/) }],
    });
  });

  it("gives the library data, with a cause as the first clue", async () => {
    const source = `try:\n    {}["sku"]\nexcept KeyError as error:\n    raise RuntimeError("load failed") from error\n`;
    const file_path = join(project({ "main.py": source }), "main.py");
    const report = await forTest(createPdb()).startDebug({ file_path, stop_on_entry: false });
    expect(report).toMatchObject({
      session_id: 1,
      status: "stopped",
      stop: { reason: "exception", frame: { file: file_path, line: 4 } },
      clues: [{ signature: "KeyError: 'sku'" }, { signature: "RuntimeError: load failed" }],
    });
  });
});

describe("restart_debug", () => {
  it("runs the edited source, with new arguments if given", async () => {
    const { run, main, client, send } = await workspace(CRASH);
    await run({ args: "first" });
    writeFileSync(main, SHOWS_ITS_START);
    expect(await client.text("restart_debug")).toContain("['first']");
    expect(await client.text("restart_debug", { args: "second" })).toContain("['second']");
    expect(await send("run 'a third'")).toContain("['a third']");
  });
});

describeOnCondaPythons(
  "a failing test",
  (python) => {
    const files = {
      "stats.py":
        "def mean(values):\n    count = len(values) + 1\n    return sum(values) / count\n",
      "test_stats.py": `from stats import mean\n\ndef test_mean():\n    print("working")\n    result = mean([2, 4, 6])\n    assert result == 4\n`,
    };

    it("leads to its locals, and by a restart into the function at fault", async () => {
      const { start, root, client } = await workspace(files, ["--python", python.path]);
      const text = await start({ file_path: join(root, "test_stats.py::test_mean") });
      expect(text).toMatch(
        /^Test `test_stats.py::test_mean` failed with `AssertionError: assert 3.0 == 4`/,
      );
      expect(text).toMatch(/result = 3.0.*Captured by pytest.*working/s);
      expect(await client.text("restart_debug", { breakpoints: ["stats.py:3"] })).toContain(
        "count = 4",
      );
    });

    it("is found when no file is named", async () => {
      const { start, root } = await workspace(files, ["--python", python.path]);
      expect(await start({ file_path: "", use_pytest: true, cwd: root })).toContain("result = 3.0");
    });
  },
  ["3.12"],
);
