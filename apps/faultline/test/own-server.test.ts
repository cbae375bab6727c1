import { findClues } from "@faultline-mcp/clues";
import { defineServer, defineTool, FaultlineError, paragraph } from "@faultline-mcp/core";
import { connect, forTest } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { createFaultline } from "../src/index.ts";
import { renderPage } from "../src/investigate/html/page.ts";
import { faultlineServer } from "../src/server.ts";

// A made-up message broker, with a kind of clue that Faultline has never heard of.

const at = (clock) => `2031-01-01T${clock}:00Z`;
const topic = (name) => ({ kind: "topic", name });
const to = (name) => [{ clue: topic(name), why: "it feeds it" }];
const topicKind = {
  kind: "topic",
  describe: ({ name }) => `topic ${name}`,
  inText: ({ prose }) => [...prose.matchAll(/\btopic:(\w+)/g)].map(([, name]) => topic(name)),
};

const lag = (name, onset, leads) => ({
  role: "signal",
  summary: `${name} lags.`,
  signal: { what: "Lag", from: 0.25, to: 9000, unit: "ms", onset: at(onset), series: [] },
  leads,
});
const deploy = (clock, more) => ({
  role: "change",
  summary: `Deployed at ${clock}.`,
  change: { what: "Deploy", who: "ci", when: at(clock), difference: ["workers: 8 -> 1"] },
  ...more,
});

function broker(topics, { calls = [], ...server } = {}) {
  const readTopic = defineTool({
    name: "read_topic",
    description: "Made up.",
    effect: "read",
    input: { name: z.string(), since: z.string().optional() },
    follows: { topic: ({ name }, window) => ({ name, since: window.start }) },
    async run(args) {
      calls.push(args);
      return { findings: topics[args.name] };
    },
    render: () => paragraph("Read."),
    evidence: (data) => data,
  });
  return defineServer({
    name: "broker",
    instructions: "",
    settings: {},
    clueKinds: [topicKind],
    tools: [readTopic],
    connect: () => ({}),
    lookUp: async (clue) =>
      Object.keys(topics)
        .filter((name) => name.startsWith(clue.name ?? clue.id))
        .map((name) => ({ clue: topic(name), why: "it has that name" })),
    ...server,
  });
}

function open(...extraServers) {
  return forTest(createFaultline({ extraServers, servers: extraServers.map(({ name }) => name) }));
}

const INCIDENT = {
  orders: [lag("orders", "10:00", to("billing"))],
  billing: [
    deploy("09:20"),
    deploy("09:55"),
    deploy("09:59", { about: topic("unrelated") }),
    deploy("10:20"),
    lag("billing", "10:01"),
  ],
};

describe("signals and changes", () => {
  it("gives the deepest signal as the cause, and the change just before as its trigger", async () => {
    const report = await open(broker(INCIDENT)).investigate({ clue: "alert on topic:orders" });
    expect(report).toMatchObject({
      query_kind: "topic",
      cause: { certainty: "fact", summary: "billing lags." },
      onset: at("10:00"),
      trigger: {
        summary: "Deployed at 09:55.",
        guess: expect.stringMatching(/5.*before the onset/),
      },
    });
    expect(report.chain[report.trigger.link - 1].change.who).toBe("ci");
    expect(report.chain[0].signal).not.toHaveProperty("series");
    expect(renderPage(report, "")).toMatch(/Likely trigger.*Lag: 0.25 -&gt; 9,000 ms.*workers: 8/s);
  });

  it("says so in the text", async () => {
    const client = forTest(await connect([faultlineServer, broker(INCIDENT)]));
    expect(await client.text("investigate", { clue: "topic:orders" })).toMatch(
      /^## Cause\n\nbilling lags.*began at 2031-01-01T10:00.*Likely trigger: Deployed at 09:55.*workers: 8 -> 1/s,
    );
  });

  it("prefers a failure beneath the signal, and takes no old change as its trigger", async () => {
    const impact = { failed: 3, total: 40, noun: "messages" };
    const billing = [{ role: "failure", summary: "It crashed.", impact }, deploy("08:00")];
    const report = await open(broker({ ...INCIDENT, billing })).investigate({
      clue: "topic:orders",
    });
    expect(report).toMatchObject({ cause: { summary: "It crashed." }, impact });
    expect(report.trigger).toBeUndefined();
  });

  it.each([
    [undefined, [undefined, Date.parse(at("09:00"))]],
    [at("07:00"), [Date.parse(at("07:00")), Date.parse(at("07:00"))]],
  ])("hands the window to later calls, with start_time %s", async (start_time, expected) => {
    const calls = [];
    await open(broker(INCIDENT, { calls })).investigate({ clue: "topic:orders", start_time });
    expect(calls.map(({ since }) => since && Date.parse(since))).toEqual(expected);
  });
});

describe("a bare name or id", () => {
  it.each(["bill", "7f3a9c21d"])("follows the one thing that %s matches", async (clue) => {
    const topics = { ...INCIDENT, "7f3a9c21d0": INCIDENT.billing };
    expect((await open(broker(topics)).investigate({ clue })).cause.summary).toBe("billing lags.");
  });

  it("lists several matches and picks none", async () => {
    const calls = [];
    const report = await open(broker({ pay1: [], pay2: [] }, { calls })).investigate({
      clue: "pay",
    });
    expect(calls).toEqual([]);
    expect(report.candidates.map(({ call }) => call.arguments.name)).toEqual(["pay1", "pay2"]);
  });

  it("says which server could not be asked", async () => {
    const lookUp = () => Promise.reject(new FaultlineError("denied", "No access."));
    const { unchecked } = await open(broker({}, { lookUp })).investigate({ clue: "pay" });
    expect(unchecked.at(-1).reason).toBe("broker could not look it up. No access.");
  });
});

it("finds a server's kind in another's text, but not outside that library", async () => {
  const readNote = defineTool({
    name: "read_note",
    description: "Made up.",
    effect: "read",
    input: {},
    run: async () => ({ text: "see topic:orders" }),
    render: ({ text }) => paragraph(text),
    clues: ({ text }) => findClues(text),
  });
  const notes = broker({}, { name: "notes", clueKinds: [], tools: [readNote] });
  expect((await open(notes, broker({})).readNote()).clues).toEqual([topic("orders")]);
  expect((await open(notes).readNote()).clues).toEqual([]);
});

it("refuses a tool whose name is taken", () => {
  expect(() => open(broker({}), broker({}, { name: "other" }))).toThrow(
    'Two tools are named "read_topic"',
  );
});
