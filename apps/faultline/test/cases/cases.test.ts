import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, forTest, REPOSITORY, tempFolder, useEnv } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { servers } from "../../src/servers.ts";
import cases from "./cases.json" with { type: "json" };
import { type Scene, stage } from "./stage.ts";

type Arguments = Record<string, unknown>;

interface Run {
  mode: string;
  tool?: string;
  args?: Arguments;
  output?: string;
  servers?: string;
  as?: string;
  calls?: [tool: string, args: Arguments][];
}

const LOG_GROUP = "/shop/app";
const INPUTS = join(REPOSITORY, "apps/faultline/test/cases/inputs");
const READER_INPUTS = join(REPOSITORY, "packages/clues/test/fixtures");

const RUNNERS: Record<string, (run: Run, input: string) => Promise<string>> = {
  paste: (run, clue) => callIn({ clue }, { ...run, servers: "code-failures" }),
  log: (run, input) =>
    callIn(
      { logs: [{ group: LOG_GROUP, records: JSON.parse(input) }] },
      { ...run, args: { log_group_name: LOG_GROUP } },
    ),
  note: (run, note) => callIn({ notes: { [run.as]: note } }, { ...run, servers: "code-failures" }),
  world: (run, input) => callIn(JSON.parse(input), run),
  pdb: debug,
};

async function callIn(scene: Scene, run: Run): Promise<string> {
  const { env, fillIn } = await stage(scene);
  useEnv({ AWS_ENDPOINT_URL: env.AWS_ENDPOINT_URL });
  const on = servers.filter(({ name }) => ["faultline", run.servers ?? name].includes(name));
  const args = ["--output", run.output ?? "json", ...(scene.hang ? ["--timeout", "1"] : [])];
  const client = forTest(await connect(on, { env, args }));
  const given = JSON.parse(fillIn(JSON.stringify(run.args ?? { clue: scene.clue })));
  return (await client.call(run.tool, given)).text;
}

async function debug({ calls }: Run, program: string): Promise<string> {
  const file_path = join(forTest(tempFolder()).path, "app.py");
  writeFileSync(file_path, program);
  const pdb = servers.filter(({ name }) => name === "pdb");
  const client = forTest(await connect(pdb, { env: { PATH: process.env.PATH } }));
  const texts: string[] = [];
  for (const [tool, args] of calls) {
    texts.push(await client.text(tool, tool === "start_debug" ? { file_path, ...args } : args));
  }
  return texts.join("\n");
}

function valueAt(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  if (key === "*" && Array.isArray(value)) return value.map((item) => valueAt(item, rest));
  return valueAt(value?.[key], rest);
}

for (const { id, right, run, input, expect: checks } of cases) {
  it(`${id}: ${right}`, async () => {
    const folder = run.mode === "paste" || run.mode === "log" ? READER_INPUTS : INPUTS;
    const result = await RUNNERS[run.mode](run, readFileSync(join(folder, input), "utf8"));
    for (const { path, is, has, lacks } of checks) {
      const value = path ? valueAt(JSON.parse(result), path.split(".")) : result;
      const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
      if (is !== undefined) expect(value, result).toEqual(is);
      if (has) expect(text, result).toMatch(new RegExp(has));
      if (lacks) expect(text, result).not.toMatch(new RegExp(lacks));
    }
  });
}
