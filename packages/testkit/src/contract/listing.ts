import type { Server } from "@faultline-mcp/core";
import { expect, it } from "vitest";
import { connectToBin, type TestClient } from "../client.ts";
import { forTest } from "../lifetime.ts";
import { misspeltArguments } from "./argument-names.ts";
import compatibleTools from "./compatible-tools.json" with { type: "json" };
import type { Contract, Fixture } from "./contract.ts";
import { schemaProblems } from "./schema-rules.ts";

const REPLACED: Record<string, Record<string, string[]> | undefined> = compatibleTools;

/** What a client sees before its first call. */
export function itListsTools(
  server: Server,
  { serviceName, nestedTools = [] }: Contract,
  fixture: () => Fixture,
  client: () => TestClient,
): void {
  it("lists portable, annotated tools within the size budget", async () => {
    const tools = await client().tools();
    expect(tools.map(({ name }) => name)).toEqual(server.tools.map(({ name }) => name));
    expect(JSON.stringify(tools).length / tools.length).toBeLessThan(900);
    for (const { name, description = "", inputSchema, annotations = {}, outputSchema } of tools) {
      expect(name).toMatch(name in (REPLACED[server.name] ?? {}) ? /./ : /^[a-z][a-z_]{0,31}$/);
      expect(description.slice(0, serviceName.length), name).toBe(serviceName);
      expect(schemaProblems(inputSchema, nestedTools.includes(name)), name).toEqual([]);
      expect(Object.keys(annotations), name).toHaveLength(4);
      expect(outputSchema, name).toBeUndefined();
    }
    expect(client().instructions).not.toBe("");
  });

  it("keeps the tools and arguments of the server that it replaces", async () => {
    const replaced = REPLACED[server.name] ?? {};
    expect(await client().toolNames()).toEqual(expect.arrayContaining(Object.keys(replaced)));
    for (const { name, inputSchema } of await client().tools()) {
      const kept = expect.arrayContaining(replaced[name] ?? []);
      expect(Object.keys(inputSchema.properties ?? {}), name).toEqual(kept);
    }
  });

  it("spells times, limits and cursors as every other server does", () => {
    const ours = server.tools.filter(({ name }) => !(name in (REPLACED[server.name] ?? {})));
    expect(ours.flatMap(misspeltArguments)).toEqual([]);
  });

  it("lists the released tools, so that a change to them is seen in review", async () => {
    const listing = `${JSON.stringify(await client().tools(), null, 2)}\n`;
    await expect(listing).toMatchFileSnapshot("__snapshots__/tools.json.snap");
  });

  it.each(["2025", "2026"] as const)("starts its bin for a %s client, offline", async (era) => {
    const { args, env, upstream } = fixture();
    const requests = upstream?.requests.length;
    const bin = forTest(await connectToBin(server.name, { args, env, era }));
    expect(await bin.tools()).toEqual(await client().tools());
    expect(upstream?.requests.length).toBe(requests);
    expect(bin.stderr).toBe("");
  });

  it("says what its searches and listings found, for the call log", () => {
    const listing = server.tools.filter(({ name }) => /^(?:search|list|summarize)_/.test(name));
    expect(listing.filter(({ found }) => !found).map(({ name }) => name)).toEqual([]);
  });
}
