import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineServer, defineTool, paragraph } from "@faultline-mcp/core";
import { sleep } from "@faultline-mcp/core/internal";
import {
  connect,
  forSuite,
  forTest,
  misspeltArguments,
  REPOSITORY,
  runBuiltBin,
  schemaProblems,
  startWorld,
  tempFolder,
} from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { createFaultline } from "../src/index.ts";
import { faultlineServer } from "../src/server.ts";
import { servers } from "../src/servers.ts";
import { WORKFLOW } from "../src/workflow.ts";

const BRAIN_PATH = join(REPOSITORY, "examples/knowledge-base");
const GATEWAY = ["find_tools", "call_tool"];
const TOOLS = servers.flatMap(({ tools }) => tools).filter(({ name }) => !GATEWAY.includes(name));
const namesOf = (items) => items.map(({ name }) => name);
const through = (name, args) => ({ name, arguments: JSON.stringify(args) });

const world = forSuite(startWorld);
const open = async (args = [], { env, among = servers, ...options } = {}) =>
  forTest(await connect(among, { args, env: { ...world().env, BRAIN_PATH, ...env }, ...options }));

/** The calls that a text gives, as an agent would copy them. */
const callsIn = (text) =>
  [...text.matchAll(/(\w+)\((\{.*\})\)/g)].map(([, tool, args]) => [tool, JSON.parse(args)]);

describe("the list", () => {
  it.each(["2025", "2026"])("keeps to its budget, for a %s client", async (era) => {
    const tools = await (await open([], { era })).tools();
    expect(namesOf(tools)).toEqual(expect.arrayContaining([...GATEWAY, "get_jira_ticket"]));
    expect(tools.length).toBeLessThanOrEqual(30);
    expect(JSON.stringify(tools).length).toBeLessThanOrEqual(24_000);
    expect(tools.flatMap(({ inputSchema }) => schemaProblems(inputSchema))).toEqual([]);

    const withPdb = await open(["--pdb"], { era });
    expect(await withPdb.toolNames()).toContain("start_debug");
    expect((await withPdb.tools()).length - tools.length).toBeLessThanOrEqual(12);
    expect(withPdb.instructions).toContain("call_tool");
    expect(withPdb.instructions.length).toBeLessThan(2000);
  });

  it("has every tool that writes, runs code or may be billed", async () => {
    const guarded = TOOLS.filter(
      ({ effect, billed, input }) => effect !== "read" || billed || "allow_billing" in input,
    );
    expect(namesOf(guarded)).toContain("execute_log_insights_query");
    const listed = await (await open(["--pdb"])).toolNames();
    expect(listed).toEqual(expect.arrayContaining(namesOf(guarded)));
  });

  it.each([
    [30, 30],
    [31, 4],
  ])("of %i tools has %i", async (count, listed) => {
    const tools = Array.from({ length: count - 2 }, (_, index) => ownTool(`tool_${index}`));
    const client = await open([], { among: [faultlineServer, ownServer(tools)] });
    expect(await client.tools()).toHaveLength(listed);
    expect(client.instructions.includes("call_tool")).toBe(listed < count);
  });

  it.each([
    [["--toolset", "all"], {}],
    [[], { FAULTLINE_TOOLSET: "all" }],
  ])("is whole with %j %j", async (args, env) => {
    const client = await open(["--servers", namesOf(servers).join(), ...args], { env });
    expect(await client.toolNames()).toEqual(namesOf(TOOLS));
  });

  it("is exactly what --tools names", async () => {
    for (const names of [namesOf(TOOLS).slice(0, 40), ["find_tools", "get_document"]]) {
      expect(await (await open(["--tools", names.join()])).toolNames()).toEqual(names);
    }
  });

  it("is whole in a shell, which is told what a client does not see", async () => {
    const args = ["--servers", namesOf(servers).join(), "tools", "--json"];
    const { tools, unlisted } = JSON.parse((await runBuiltBin("faultline", { args })).stdout);
    expect(namesOf(tools).sort()).toEqual([...namesOf(TOOLS), ...GATEWAY].sort());
    expect(unlisted).toContain("list_state_machines");
  });

  it("is whole on a caller's own server, unless it asks for the short one", () => {
    const mounted = (options) => {
      const names = [];
      const faultline = forTest(createFaultline({ servers: namesOf(servers), ...options }));
      faultline.mount({ registerTool: (name) => names.push(name) });
      return names;
    };
    expect(mounted({})).toEqual(namesOf(TOOLS));
    expect(mounted({ toolset: "short" })).toContain("call_tool");
    expect(mounted({ toolset: "short" })).not.toContain("list_state_machines");
  });

  it("spells the umbrella's own arguments as the servers do", () => {
    expect(faultlineServer.tools.flatMap(misspeltArguments)).toEqual([]);
    expect(misspeltArguments({ name: "a", input: { startTime: 0, next_token: 0 } })).toEqual([
      "a: startTime should be start_time",
      "a: next_token should be cursor",
    ]);
  });
});

function ownTool(name, more = {}) {
  return defineTool({
    name,
    description: "Made up.",
    effect: "read",
    input: { key: z.string().optional() },
    run: async (args) => args,
    render: () => paragraph("Done."),
    ...more,
  });
}

function ownServer(tools) {
  return defineServer({ name: "own", instructions: "", settings: {}, tools, connect: () => ({}) });
}

describe("call_tool", () => {
  it("answers as the tool does by its own name, given text or an object", async () => {
    const client = await open();
    const direct = await client.text("list_documents", { severity: "high" });
    for (const args of ['{"severity":"HIGH","offset":"0","tag":null}', { severity: "high" }]) {
      expect(await client.text("call_tool", { name: "list_documents", arguments: args })).toBe(
        direct,
      );
    }
    for (const blank of [undefined, null, "", " "]) {
      const text = await client.text("call_tool", { name: "list_documents", arguments: blank });
      expect(text).toContain(".md");
    }
  });

  it.each([
    [[], { name: "list_documents", arguments: "{tag: 1}" }, /not valid JSON.*takes type, library/],
    [[], { name: "list_documents", arguments: "[]" }, /must be a JSON object/],
    [[], through("list_documents", { tga: "x" }), /list_documents: unknown argument "tga"/],
    [[], { name: "list_document" }, /no tool "list_document". Did you mean list_documents/],
    [[], { arguments: "{}" }, /name is required/],
    [[], through("call_tool", { name: "list_documents" }), /not call_tool itself/],
    [[], { name: "file_bug" }, /file_bug writes files, so nothing was run/],
    [["--pdb"], { name: "start_debug" }, /start_debug runs code, so nothing was run/],
    [[], { name: "execute_log_insights_query" }, /is billed, so nothing was run/],
    [[], { name: "list_breakpoints" }, /not configured.*is off. Set --pdb/],
    [["--read-only"], { name: "file_bug" }, /hidden by --read-only/],
    [["--tools", "call_tool"], { name: "list_documents" }, /Add it to --tools/],
  ])("with %j refuses %j", async (flags, args, message) => {
    expect(await (await open(flags)).error("call_tool", args)).toMatch(message);
  });

  it("is no way round --tools", async () => {
    const client = await open(["--tools", "list_documents"]);
    await expect(client.call("call_tool", { name: "list_documents" })).rejects.toThrow("is off");
  });

  it("is logged as the tool that ran, and sends no credential", async () => {
    const folder = forTest(tempFolder()).path;
    const secret = world().env.JIRA_API_TOKEN;
    const client = await open(["--debug", "--debug-dir", folder]);
    await client.text("call_tool", { name: "list_documents" });
    const search = through("search_langsmith_runs", { search_text: secret });
    expect(await client.error("call_tool", search)).toContain("holds a credential");
    const broken = { name: "list_documents", arguments: `{"tag":${secret}` };
    expect(await client.error("call_tool", broken)).not.toContain(secret);
    await client.close();

    const file = readdirSync(folder).find((name) => name.endsWith(".jsonl"));
    const log = readFileSync(join(folder, file), "utf8");
    const finished = [...log.matchAll(/"tool_call_finish".*?"tool":"(\w+)"/g)].map(([, n]) => n);
    expect(finished).toEqual(["list_documents", "search_langsmith_runs", "call_tool"]);
    expect(log).not.toContain(secret);
  });

  it("passes on progress and cancellation", async () => {
    const stopped = vi.fn();
    const wait = ownTool("wait", {
      async run(_args, { signal, progress }) {
        signal.addEventListener("abort", stopped);
        progress("Waiting");
        return sleep(60_000, signal);
      },
    });
    const client = await open([], { among: [...servers, ownServer([wait])] });
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(client.call("call_tool", { name: "wait" }, options)).rejects.toThrow();
    await vi.waitFor(() => expect(stopped).toHaveBeenCalled());
  });

  it("gives the library the tool's own data", async () => {
    const faultline = forTest(createFaultline({ brainPath: BRAIN_PATH }));
    expect(await faultline.callTool({ name: "list_documents" })).toEqual(
      await faultline.listDocuments(),
    );
  });
});

describe("a result that names an unlisted tool", () => {
  it.each(["text", "json"])("goes on to the last page through call_tool, in %s", async (output) => {
    const flags = ["--max-output-chars", "900", "--output", output];
    const client = await open(flags);
    const ids = (text) => [...new Set(text.match(/[\w-]+\.md/g))];
    const pages = [];
    for (let call = ["call_tool", { name: "list_documents" }]; call; ) {
      expect(call[0]).toBe("call_tool");
      const page = await client.text(...call);
      expect(page.length).toBeLessThanOrEqual(900);
      pages.push(page);
      const next = output === "json" && JSON.parse(page).truncated?.[0].next;
      call = next ? [next.tool, next.arguments] : callsIn(page.split("Continue:")[1] ?? "")[0];
    }
    expect(pages.length).toBeGreaterThan(1);
    expect(ids(pages.join())).toEqual(ids(await (await open()).text("list_documents")));
  });

  it("says how to run one that an error suggests", async () => {
    const args = { id: "zzzzqqqq" };
    expect(await (await open()).error("get_document", args)).toMatch(
      /list_documents shows every id\.\nRun an unlisted tool, such as list_documents, with call_tool/,
    );
    const whole = await open(["--toolset", "all"]);
    expect(await whole.error("get_document", args)).not.toContain("call_tool");
  });

  it("says so for one that its own words suggest, but not for quoted text", async () => {
    const hint = ownTool("hint", { render: () => paragraph("list_models has the rest.") });
    const among = [...servers, ownServer([hint])];
    expect(await (await open([], { among })).text("hint")).toContain("such as list_models, with");
    world().jira.store.add({ key: "PAY-9", summary: "Odd", description: "list_models failed" });
    const text = await (await open()).text("get_jira_ticket", { issue_key: "PAY-9" });
    expect(text).toContain("list_models failed");
    expect(text).not.toContain("such as list_models");
  });

  it("writes a call within a sentence as a call_tool, which works", async () => {
    const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
    world().langfuse.store.addTrace({
      id: traceId,
      name: "agent",
      children: [{ id: "step-1", name: "plan" }],
    });
    const client = await open();
    const outline = await client.text("get_trace_detail", { traceId });
    const [[tool, args]] = callsIn(/^Open a step .*/m.exec(outline)[0].replace("ID", "step-1"));
    expect([tool, args.name]).toEqual(["call_tool", "get_observation_detail"]);
    expect(await client.text(tool, args)).toContain("plan");
  });

  describe("from investigate", () => {
    const clue = "OPS-404";
    const unreadable = ownTool("read_own_ticket", {
      follows: { ticket: ({ key }) => ({ key }) },
      run: () => Promise.reject(new Error("Down")),
    });
    const among = [...servers, ownServer([unreadable])];
    const wrapped = { tool: "call_tool", arguments: through("read_own_ticket", { key: clue }) };

    it("has only calls of listed tools", async () => {
      const client = await open([], { among });
      const calls = callsIn(await client.text("investigate", { clue }));
      expect(calls).toContainEqual([wrapped.tool, wrapped.arguments]);
      expect(await client.toolNames()).toEqual(expect.arrayContaining(calls.map(([tool]) => tool)));
    });

    it("has them in JSON too, and the tool's own name when all are listed", async () => {
      const callsWith = async (...flags) => {
        const client = await open(["--output", "json", ...flags], { among });
        const { unchecked, next_calls } = await client.json("investigate", { clue });
        return [...unchecked.map(({ call }) => call), ...next_calls];
      };
      const direct = { tool: "read_own_ticket", arguments: { key: clue } };
      const short = await callsWith();
      expect(short).toContainEqual(wrapped);
      expect(short).not.toContainEqual(direct);
      expect(await callsWith("--toolset", "all")).toContainEqual(direct);
    });
  });
});

describe.each(["2025", "2026"])("the debug prompt, for a %s client", (era) => {
  it("teaches the order of work, with the clue fenced and masked", async () => {
    const client = await open(["--pdb"], { era });
    expect(await client.prompts()).toMatchObject([
      { name: "debug", arguments: [{ name: "clue", required: false }] },
    ]);
    const clue = `401 with ${world().env.JIRA_API_TOKEN}`;
    expect(await client.prompt("debug", { clue })).toBe(
      `${WORKFLOW}\nThe clue:\n\n\`\`\`\n401 with [masked:credential]\n\`\`\``,
    );
  });

  it("says which of its tools are off, and refuses what it does not know", async () => {
    const client = await open(["--read-only"], { era });
    expect(await client.prompt("debug")).toMatch(
      /without: `file_bug`.*--read-only.*without: `start_debug`, `end_debug`.*--pdb.*ask me for one/s,
    );
    await expect(client.prompt("debgu")).rejects.toThrow("Prompts: debug.");
    await expect(client.prompt("debug", { clew: "x" })).rejects.toThrow("Valid arguments: clue.");
  });
});
