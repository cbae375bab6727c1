import { idsInQuery, namesInQuery } from "@faultline-mcp/clues";
import { defineServer, defineTool, FaultlineError, paragraph } from "@faultline-mcp/core";
import { connect, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { readSince } from "../src/investigate/since.ts";
import { faultlineServer } from "../src/server.ts";

// A made-up plant, whose pumps are each read by three tools and watched by sirens.

const at = (clock) => `2031-01-01T${clock}:00Z`;
const pump = (name) => ({ kind: "pump", name });
const to = (name) => [{ clue: pump(name), why: "named there" }];
const KINDS = [
  { kind: "pump", describe: ({ name }) => `pump ${name}`, isResource: true },
  { kind: "siren", describe: ({ name }) => `siren ${name}`, watchesAnother: true },
];

const moved = (symptom, clock, more) => ({
  role: "signal",
  summary: `${symptom} rose.`,
  signal: { what: symptom, symptom, from: 0, to: 40, onset: at(clock) },
  ...more,
});
const latest = (error, clock, more) => ({
  role: "failure",
  summary: "Its latest run failed.",
  guess: "the latest failure",
  error,
  time: at(clock),
  ...more,
});
const deploy = (clock) => ({
  role: "change",
  summary: "Deployed.",
  change: { what: "Deploy", when: at(clock), difference: ["memory: 4096 -> 2048"] },
});
const usual = { role: "healthy", summary: "412 runs, 1 failed.", isAsUsual: true };
const count = (failed) => ({ impact: { failed, total: 100, noun: "runs" } });

/** `things` has, by name, what each tool finds. One with `siren` is a siren. */
function plantOf(things, calls) {
  const reader = (part, kind, more) =>
    defineTool({
      name: `read_${part}`,
      description: "Made up.",
      effect: "read",
      input: { name: z.string(), start: z.string().optional() },
      follows: { [kind]: ({ name = "all" }, { start }) => ({ name, start }) },
      async run(given) {
        calls.push({ part, ...given });
        const findings = things[given.name]?.[part] ?? [];
        if (findings === "denied") throw new FaultlineError("denied", `No access to ${part}.`);
        return { findings };
      },
      render: () => paragraph("Read."),
      evidence: (data) => data,
      ...more,
    });
  return defineServer({
    name: "plant",
    instructions: "",
    settings: {},
    clueKinds: KINDS,
    tools: [
      reader("siren", "siren"),
      reader("sirens", "overview"),
      reader("log", "pump"),
      reader("gauges", "pump"),
      reader("history", "pump", { findsChanges: true }),
    ],
    connect: () => ({}),
    lookUp: async ({ name: wanted }) =>
      Object.entries(things)
        .filter(([name]) => name === wanted || name.split("-").includes(wanted))
        .map(([name, { siren }]) => ({
          clue: { kind: siren ? "siren" : "pump", name },
          why: "it has that name",
          guess: name === wanted ? undefined : "matched by part of its name",
        })),
  });
}

const serve = async (servers, ...args) =>
  forTest(await connect([faultlineServer, ...servers], { args }));
const open = (things, calls = [], ...args) => serve([plantOf(things, calls)], ...args);

async function ask(things, clue, calls) {
  return (await open(things, calls, "--output", "json")).json("investigate", { clue });
}

const watching = (symptom, main) => ({
  "Main pump unwell": { siren: [moved(symptom, "10:00", { leads: to("main") })] },
  main,
});
const fromSiren = (symptom, main) => ask(watching(symptom, main), "[FIRING:1] Main pump unwell");

describe("the cause of a symptom", () => {
  it("is the throttling, not a stray error or another figure", async () => {
    const report = await fromSiren("throttles", {
      log: [latest("ValueError: x", "10:05")],
      gauges: [moved("throttles", "10:00", count(40)), moved("saturation", "10:00")],
    });
    expect(report.cause).toMatchObject({ certainty: "fact", summary: "throttles rose." });
    expect(report).toMatchObject({ impact: { failed: 40 }, other_failures: [] });
    expect(report.chain.find(({ error }) => error).set_aside).toMatch(/throttling/);
  });

  it.each([
    ["errors", "KeyError: 'sku'", "10:05", true],
    ["errors", "KeyError: 'sku'", "09:21", false],
    ["latency", "KeyError: 'sku'", "10:05", false],
    ["latency", "Task timed out", "10:05", true],
  ])("of %s is %s at %s: %s", async (symptom, error, clock, isCause) => {
    const gauges = [moved(symptom, "10:00")];
    const { cause } = await fromSiren(symptom, { log: [latest(error, clock)], gauges });
    expect(cause.error).toBe(isCause ? error : undefined);
    expect(cause.certainty).toBe(isCause ? "guess" : "fact");
  });

  it("is a handled failure, though the resource's own figures are as usual", async () => {
    const main = { log: [latest("KeyError: 'sku'", "10:05")], gauges: [usual] };
    expect((await fromSiren("errors", main)).cause.error).toBe("KeyError: 'sku'");
  });

  it("is nothing where one run failed and all is as usual", async () => {
    const main = { log: [latest("KeyError: 'sku'", "10:05")], gauges: [usual] };
    const text = await (await open({ main })).text("investigate", { clue: "is main failing?" });
    expect(text).toMatch(/^## No cause found.*412 runs, 1 failed.*KeyError.*set aside/s);
  });

  it.each([
    ["main", 12, false],
    ["is anything wrong with main?", 12, false],
    ["why is main failing?", 12, true],
    ["main", 97, true],
    ["is main ok?", 97, true],
  ])("for %s is an old error in %i of 100 runs: %s", async (clue, failed, isCause) => {
    const log = [latest("KeyError: 'sku'", "10:05", count(failed))];
    const gauges = [{ role: "failure", symptom: "errors", summary: "It errs.", ...count(failed) }];
    const { cause, chain } = await ask({ main: { log, gauges } }, clue);
    expect(cause?.error).toBe(isCause ? "KeyError: 'sku'" : undefined);
    expect(chain.some(({ error }) => error === "KeyError: 'sku'")).toBe(true);
  });

  it.each([
    ["Rate exceeded", "throttles rose."],
    ["KeyError: 'sku'", "It failed."],
  ])("beneath the failure %s is: %s", async (error, summary) => {
    const leads = [{ ...to("well")[0], isSameIncident: true }];
    const main = { log: [{ role: "failure", summary: "It failed.", error, leads }] };
    const well = { gauges: [moved("throttles", "10:00")] };
    expect((await ask({ main, well }, "main")).cause.summary).toBe(summary);
  });

  it("is of the latest incident when several sirens sound", async () => {
    const leads = ["old", "new"].map((name) => ({ clue: { kind: "siren", name }, why: "firing" }));
    const things = {
      all: { sirens: [{ role: "report", summary: "2 sirens.", leads }] },
      old: { siren: [moved("errors", "02:00"), latest("OSError: disk", "10:00")] },
      new: { siren: [moved("throttles", "10:00")] },
    };
    expect((await ask(things, "What's broken?")).cause.summary).toBe("throttles rose.");
  });

  it("does not let a healthy figure hide a log that could not be read", async () => {
    const { unchecked, verdict } = await ask({ main: { log: "denied", gauges: [usual] } }, "main");
    expect(unchecked).toMatchObject([{ reason: "No access to log." }]);
    expect(verdict).toContain("a failure may lie there");
  });
});

it("opens with the cause, the onset, the count and the change, each once", async () => {
  const error = "MemoryError: no room";
  const things = watching("errors", {
    log: [latest(error, "10:05", { lines: ["loading", error] })],
    gauges: [moved("errors", "10:00", count(40))],
    history: [deploy("09:57"), deploy("07:00")],
  });
  const text = await (await open(things)).text("investigate", { clue: "Main pump unwell" });
  const [opening] = text.split("## Chain");
  for (const fact of [error, at("10:00"), "40 of 100", "4096 -> 2048", "the latest failure"]) {
    expect(opening).toContain(fact);
    expect(text.split(fact), fact).toHaveLength(2);
  }
  expect((await ask(things, "Main pump unwell")).changes).toMatchObject([{ when: at("09:57") }]);
});

it("blames a silence on a change only if that switched something off", async () => {
  const fell = { what: "runs", symptom: "traffic", from: 40, to: 0.1, onset: at("10:00") };
  const gauges = [{ role: "signal", summary: "It stopped.", signal: fell }];
  const off = {
    role: "change",
    summary: "Off.",
    change: { what: "DisableRule", when: at("09:50") },
  };
  const stopped = await fromSiren("traffic", { gauges, history: [deploy("09:58"), off] });
  expect(stopped.cause).toEqual({
    certainty: "guess",
    link: 2,
    summary: expect.stringContaining("was disabled"),
  });
  expect(stopped.trigger.summary).toBe("Off.");
  expect(
    (await fromSiren("traffic", { gauges, history: [deploy("09:58")] })).cause.is_symptom,
  ).toBe(true);
});

it("blames slowness on the change just before it, as a guess", async () => {
  const gauges = [moved("latency", "10:00")];
  const { cause, trigger } = await fromSiren("latency", { gauges, history: [deploy("09:58")] });
  expect(cause).toEqual({
    certainty: "guess",
    link: 2,
    summary: expect.stringContaining("was changed just before"),
  });
  expect(trigger.summary).toBe("Deployed.");
  const earlier = await fromSiren("latency", { gauges, history: [deploy("07:00")] });
  expect(earlier.cause.is_symptom).toBe(true);
});

describe("a sentence", () => {
  const things = { "prod-export-fn": {}, "test-export-fn": {}, "export-errors": { siren: [] } };

  it("lists what fits equally, and lets its other words choose", async () => {
    const calls = [];
    const { candidates } = await ask(things, "why is the export failing?", calls);
    expect(candidates.map(({ what }) => what)).toEqual([
      "pump prod-export-fn",
      "pump test-export-fn",
    ]);
    expect(calls).toEqual([]);
    expect((await ask(things, "export is down in prod")).recognised).toEqual([
      "pump prod-export-fn",
    ]);
  });

  it("says that it was not understood, and what would help", async () => {
    const text = await (await open(things)).text("investigate", { clue: "refunds are slow" });
    expect(text).toMatch(/^## Not understood.*`refunds`.*No alarm, metric or log.*read_sirens/s);
  });

  it("starts on a name while another server is still looking it up", async () => {
    const calls = [];
    const sleeper = defineServer({
      ...{ name: "sleeper", instructions: "", settings: {}, tools: [], connect: () => ({}) },
      async lookUp() {
        await vi.waitUntil(() => calls.length > 0, { timeout: 6000 });
        return [{ clue: pump("main-twin"), why: "it has that name" }];
      },
    });
    const servers = [plantOf({ main: {} }, calls), sleeper];
    const report = await (await serve(servers, "--output", "json")).json("investigate", {
      clue: "main",
    });
    expect(calls[0]).toMatchObject({ name: "main" });
    expect(report.candidates.map(({ what }) => what)).toEqual(["pump main", "pump main-twin"]);
  });

  it("sets the window", async () => {
    const calls = [];
    await ask({ main: {} }, "main is slow for the last 5 hours", calls);
    expect((Date.now() - Date.parse(calls[0].start)) / 3_600_000).toBeCloseTo(6, 1);
  });

  const local = (day, hour, minute = 0) => new Date(2031, 0, day, hour, minute).getTime();
  it.each([
    ["slow since this morning", local(8, 0)],
    ["since 9:30am", local(8, 9, 30)],
    ["since 11pm", local(7, 23)],
    ["started 20 minutes ago", local(8, 14, 40)],
    ["in the past hour", local(8, 14)],
    ["failed last night", local(7, 18)],
    ["since Monday", local(6, 0)],
    ["since 2031-01-05 10:00", local(5, 10)],
    ["fails for me at 500 a second", undefined],
  ])("reads the time in %j", (text, time) => {
    expect(readSince(text, local(8, 15))?.start).toBe(time && time - 3_600_000);
  });

  it.each([
    ["[Triggered] Errors high on env:prod,service:shop,functionname:pay-worker", "pay-worker"],
    ["[FIRING:1] HighLag\nLabels:\n - alertname = HighLag\n - queue_name = orders", "orders"],
    [":rotating_light: Triggered #4312: checkout-5xx-high", "checkout-5xx-high"],
    ["PagerDuty: [#77] Orders DLQ not empty", "Orders DLQ not empty"],
    ["why is the billing worker failing?", "billing-worker"],
    ["errors in /ecs/ledger.", "/ecs/ledger"],
  ])("finds the name in %j", (text, name) => {
    expect(namesInQuery(text).find((clue) => clue.name !== text).name).toBe(name);
  });

  it("looks up two words that stand together before either alone", () => {
    const names = namesInQuery("Support says the PDF builder broke").map(({ name }) => name);
    expect(names.slice(names.indexOf("PDF-builder"))).toContain("Support");
  });

  it("takes a ticket's key for no name", () => expect(namesInQuery("PAY-12")).toEqual([]));

  it.each([
    ["01JGB7Q2M4X8ZK5T9RWCE3NH6D", true],
    ["req_Xk3Tq9ZpL2mW7v", true],
    ["s3ToDynamoImporterV2", false],
    ["ec2-to-s3-sync-v2-prod", false],
  ])("takes %s for an id: %s", (id, isId) => {
    expect(idsInQuery(`it failed for ${id}`)).toEqual(isId ? [{ kind: "id", id }] : []);
  });

  it("finds the ids in a response's headers", () => {
    const id = "3f2b1c9e-7a41-4d0b-9c55-0e8d6f1a2b3c";
    const headers = `HTTP/2 502\ncontent-length: 36\nx-amzn-requestid: ${id}\nx-amz-apigw-id: Ab3dEFgHIAMFxyz=`;
    expect(idsInQuery(headers).map((clue) => clue.id)).toEqual([id, "Ab3dEFgHIAMFxyz="]);
  });
});
