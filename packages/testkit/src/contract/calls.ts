import type { Server, Tool } from "@faultline-mcp/core";
import { expect, it } from "vitest";
import type { TestClient } from "../client.ts";
import { evidenceFrom } from "../evidence.ts";
import type { Fixture } from "./contract.ts";
import { itTakesPastedIds } from "./pasted.ts";

export const SMALL_BUDGET = 1000;

export interface Clients {
  usual(): TestClient;
  small(): TestClient;
  json(): TestClient;
  smallJson(): TestClient;
}

export function exampleOf(
  name: string,
  { examples }: Pick<Fixture, "examples">,
): Record<string, unknown> {
  const args = examples[name];
  if (!args) throw new Error(`The contract has no example call for ${name}.`);
  return typeof args === "function" ? args() : args;
}

/** A tool that follows clues is a step of `investigate`, which reads only its evidence. */
export function itGivesEvidence(server: Server, { name }: Tool, fixture: () => Fixture): void {
  it("says what its result shows, in single lines and without secrets", async () => {
    const { args, env, secrets = [] } = fixture();
    const evidence = await evidenceFrom(server, { args, env }, name, exampleOf(name, fixture()));
    expect([...evidence.findings, ...(evidence.gaps ?? [])]).not.toEqual([]);
    for (const secret of secrets) expect(JSON.stringify(evidence)).not.toContain(secret);
  });
}

/** What holds for every call of one tool. */
export function itAnswersCalls(tool: Tool, fixture: () => Fixture, clients: Clients): void {
  const { name } = tool;
  const example = (): Record<string, unknown> => exampleOf(name, fixture());

  it("answers in Markdown, without secrets, escapes or empty sections", async () => {
    const text = await clients.usual().text(name, example());
    const ownText = text.replace(/^(`{3,}|~{3,})[^`\n]*\n[\s\S]*?\n\1$/gm, "(quoted)");
    expect(text.length).toBeLessThanOrEqual(16_000);
    expect(text).not.toContain("\x1b");
    expect(ownText).not.toMatch(/^[[{]|\bundefined\b|\bNaN\b|\[object Object\]/);
    expect(ownText).not.toMatch(/^(#+) .*\n+(?:\1 |(?![\s\S]))/m);
    for (const secret of fixture().secrets ?? []) expect(text).not.toContain(secret);
  });

  it("answers in JSON when asked", async () => {
    const text = await clients.json().text(name, example());
    expect(JSON.parse(text)).toHaveProperty("clues");
    for (const field of tool.omitFromResult ?? [])
      expect(JSON.parse(text)).not.toHaveProperty(field);
    for (const secret of fixture().secrets ?? []) expect(text).not.toContain(secret);
  });

  it("keeps to a small budget, in text and in valid JSON", async () => {
    const text = await clients.small().text(name, example());
    const json = await clients.smallJson().text(name, example());
    expect(Math.max(text.length, json.length)).toBeLessThanOrEqual(SMALL_BUDGET);
    expect(JSON.parse(json)).toBeTypeOf("object");
  });

  it('reads "" and null as not given, and numbers and booleans from text', async () => {
    for (const absent of ["", null]) {
      const blanks = Object.keys(tool.input).map((argument) => [argument, absent]);
      const asText = Object.entries(example()).map(([argument, value]) => [
        argument,
        typeof value === "object" ? value : String(value),
      ]);
      const result = await clients.usual().call(name, Object.fromEntries([...blanks, ...asText]));
      expect(result.isError, result.text).toBe(false);
    }
  });

  itTakesPastedIds(tool, example, clients.usual);

  it("refuses an unknown argument with the valid names", async () => {
    const text = await clients.usual().error(name, { ...example(), no_such_argument: 1 });
    expect(text).toMatch(/^Error \(invalid input\): .*no_such_argument/);
    for (const argument of Object.keys(tool.input)) expect(text).toContain(argument);
  });
}
