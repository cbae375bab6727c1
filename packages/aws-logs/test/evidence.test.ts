import { evidenceFrom } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { awsLogsServer } from "../src/index.ts";
import { ASKED, ELEVEN, spread } from "./analyze-support.ts";
import { GROUP, id, run, setUpLambda, TOOL } from "./lambda-support.ts";
import { setUp } from "./support.ts";

const [OLD, OWN] = ["a".repeat(32), "b".repeat(32)];
const read = (tool, args) =>
  evidenceFrom(awsLogsServer, { env: { AWS_REGION: "us-east-1" } }, tool, args);

async function invocation(script, args = { request_id: id(1) }) {
  const { store } = await setUpLambda();
  store.add(GROUP, run(1, script));
  return read(TOOL, { function_name: "charge", ...args });
}

describe("an invocation", () => {
  it.each([
    ["python", "text"],
    ["python", "json"],
    ["node", "text"],
    ["node", "json"],
  ])(
    "in %s as %s shows its exception, the lines before, and the nearest trace",
    async (runtime, format) => {
      const lines = [`trace_id=${OLD}`, "one", `trace_id=${OWN}`, ["INFO", "loading order 7"]];
      const { findings } = await invocation({ runtime, format, lines, ending: "exception" });
      const [{ role, guess, error, lines: shown, leads }] = findings;
      // In JSON, Node logs an unhandled exception just as it logs `console.error(error)`.
      const isDoubtful = runtime === "node" && format === "json";
      const doubt = isDoubtful ? expect.stringContaining("whether") : undefined;
      expect([role, guess]).toEqual(["failure", doubt]);
      expect(error).toMatch(/^\w+Error: /);
      expect(shown.slice(2, 4)).toEqual([
        expect.stringMatching(/^\[?INFO\]? loading order 7$/),
        error,
      ]);
      expect(leads).toMatchObject([
        { clue: { id: OWN }, guess: undefined },
        { clue: { id: OLD }, guess: expect.any(String) },
        { clue: { kind: "error", signature: error } },
      ]);
    },
  );

  it.each([
    ["timeout", /timed ?out/i],
    ["old_timeout", /^Task timed out after/],
    ["out_of_memory", /OutOfMemory/],
  ])(
    "that ends in %s is a failure, and a handled error is not its cause",
    async (ending, error) => {
      const { findings } = await invocation({ ending, lines: ["ValueError: handled"] });
      expect(findings).toMatchObject([{ role: "failure", error: expect.stringMatching(error) }]);
    },
  );

  it("in Java shows its exception, though a warning came just before", async () => {
    const thrown =
      "No stock: java.io.IOException\njava.io.IOException: No stock\n\tat a.B.c(B.java:9)";
    const { findings } = await invocation({
      runtime: "java",
      lines: [["WARN", "cache miss"], thrown],
    });
    expect(findings).toMatchObject([{ role: "failure", error: "java.io.IOException: No stock" }]);
  });

  it("that logged an error and went on is healthy", async () => {
    const { findings } = await invocation({ lines: [["ERROR", "ValueError: handled"], "done"] });
    expect(findings).toMatchObject([{ role: "healthy", leads: [] }]);
  });

  it("is a guess when only its function was given", async () => {
    const { findings } = await invocation({ ending: "exception" }, {});
    expect(findings).toMatchObject([
      { guess: expect.stringContaining("latest failure"), about: { requestId: id(1) } },
    ]);
  });

  it("that is not in the log is a gap", async () => {
    expect(await invocation({}, { request_id: id(2) })).toEqual({
      findings: [],
      gaps: [expect.stringContaining("no such invocation")],
    });
  });
});

describe("a log group", () => {
  async function group(events) {
    (await setUp()).store.add("/app", events);
    return read("analyze_log_group", ASKED);
  }

  it("gives its leading error as a guess, however many lines came after it", async () => {
    const failing = spread(ELEVEN, 1, `ERROR trace_id=${OWN} KeyError: 'sku'`);
    const { findings } = await group([...failing, ...spread(ELEVEN, 400, "INFO served")]);
    expect(findings).toMatchObject([{ role: "failure", guess: expect.stringContaining("time") }]);
    expect(findings[0].leads[0].clue).toEqual({ kind: "trace", id: OWN });
  });

  it("is healthy without errors, but not without events", async () => {
    expect((await group(spread(ELEVEN, 3, "INFO served"))).findings[0].role).toBe("healthy");
    expect(await group([])).toEqual({ findings: [], gaps: [expect.stringMatching(/^No events/)] });
  });
});
