import { connectToBin, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { project, workspace } from "./workspace.ts";

const LOGIN = `import types

def login(db_password, api_key=None):
    settings = {**dict.fromkeys(range(200)), "secret": db_password}
    user = types.SimpleNamespace(name="ada", password=db_password)
    raise PermissionError("refused")

login("2retnuh"[::-1])
`;

describe("secrets", () => {
  it.each(["text", "json"])("are masked by their names, in %s", async (output) => {
    const { run, send, client } = await workspace(LOGIN, ["--output", output]);
    const examine = (variable_name: string, more = {}): Promise<string> =>
      client.text("examine_variable", { variable_name, ...more });
    const results = [
      await run(),
      await send("p db_password"),
      await send("user.password"),
      await send("pp settings['secret']"),
      await send("args"),
      await examine("db_password"),
      await examine("settings", { offset: 199 }),
      await examine("user", { include_attrs: true }),
    ];
    for (const text of results) {
      expect(text).not.toContain("hunter2");
      expect(text).toContain("[masked:secret]");
    }
  });

  it("are not cut in half, in a value or in a long line of output", async () => {
    const { run, client } = await workspace(`secret = "2retnuh"[::-1]
url = "x " * 68 + f"pg://app:{secret},tail(of)it@db/shop"
print("x " * 7990 + f"pg://app:{secret}-and-more@db " + "x " * 40000)
raise KeyError
`);
    const text = await run();
    expect(text).toContain("url = 'x x");
    expect(text).not.toContain("hunter2");
    const rest = await client.text("get_debug_status", { output_offset: 15_000 });
    expect(rest).toContain("[…]");
    expect(rest).not.toContain("hunter2");
  });

  it("are shown when absent, or with --no-redact", async () => {
    expect(await (await workspace(LOGIN)).run()).toContain("api_key = None");
    expect(await (await workspace(LOGIN, ["--no-redact"])).run()).toContain(
      "db_password = 'hunter2'",
    );
  });

  it.each([
    ["JIRA_API_TOKEN", "-"],
    ["BOT_TOKEN", ":"],
    ["DB_PASSWORD", " "],
  ])("in the variable %s, with a %j, are masked under any name", async (name, gap) => {
    const cwd = project({
      "main.py": `import os\nx = os.environ["${name}"]\nprint(x)\nraise KeyError(x)\n`,
    });
    const env = { [name]: `no-known-shape${gap}0123456789` };
    const client = forTest(await connectToBin("pdb", { cwd, env }));
    const text = await client.text("start_debug", { file_path: "main.py", stop_on_entry: false });
    expect(text).toContain("x = '[masked:credential]'");
    expect(text).not.toContain("no-known-shape");
  });
});

it("masks a secret that a watch or a trace sees change", async () => {
  const { run, client, main } = await workspace(`def rotate(user, config, api_key):
    user.password = "second-secret-value"
    config["password"] = "third-secret-value"

class User:
    password = "first-secret-value"

rotate(User(), dict.fromkeys(map(str, range(40))), "fourth-secret-value")
`);
  const traced = await client.text("trace_call", { function: "rotate", file_path: main });
  await client.text("set_breakpoint", { watch: "user.password" });
  const watched = await run();
  expect(watched).toContain("`user.password` changed");
  expect(traced).toContain("user.password = ");
  expect(traced + watched.split("```")[0]).not.toMatch(/-secret-value/);
});
