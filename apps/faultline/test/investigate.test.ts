import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defineServer, defineTool, FaultlineError, paragraph } from "@faultline-mcp/core";
import { connect, forTest, tempFolder } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { faultlineServer } from "../src/server.ts";

// These servers are made up, and `investigate` has never heard of them.

const UUID = "3f2b1c9e-7a41-4d0b-9c55-0e8d6f1a2b3c";
const ARN = "arn:aws:states:eu-west-1:123456789012:execution:pay:";
const ticket = (key) => ({ kind: "ticket", key });
const run = (name) => ({ kind: "execution", arn: ARN + name });
const trace = (id) => ({ kind: "trace", id });
const request = (requestId) => ({ kind: "lambda_request", requestId, functionName: "pay" });
const error = (signature) => ({ kind: "error", signature });
const to = (...clues) => clues.map((clue) => ({ clue, why: "named there" }));
const finding = (role) => (summary, more) => ({ role, summary, ...more });
const [failure, report, healthy] = ["failure", "report", "healthy"].map(finding);
const precedent = (kind) => (summary, more) => ({ role: "precedent", kind, summary, ...more });

const FOLLOWS = {
  ticket: ({ key }) => ({ id: key }),
  execution: ({ arn }) => ({ id: arn.replace(ARN, "") }),
  trace: ({ id }) => ({ id }),
  lambda_request: ({ functionName, requestId }) =>
    functionName && { id: `${functionName}/${requestId}` },
  lambda_function: ({ name }) => ({ id: `${name}/latest` }),
  ecs_service: ({ cluster, service }) => ({ id: `${cluster}/${service}` }),
  ecs_task: ({ cluster, taskId }) => ({ id: `${cluster}/${taskId}` }),
  error: ({ signature }) => ({ id: `?${signature}` }),
};

/** A server with one tool, which answers from `records`: findings, or a function that gives them. */
function serverOf(name, records, { tool, server, calls = [] } = {}) {
  const read = defineTool({
    name: `read_${name}`,
    description: "Made up.",
    effect: "read",
    input: { id: z.string(), profile: z.string().optional() },
    follows: FOLLOWS,
    async run(args, context) {
      calls.push(args);
      const record = records[args.id] ?? (args.id.startsWith("?") && []);
      if (!record) throw new FaultlineError("not_found", `There is no ${args.id}.`);
      return { findings: typeof record === "function" ? await record(context) : record };
    },
    render: () => paragraph("Read."),
    evidence: (data) => data,
    ...tool,
  });
  const base = {
    name,
    carriedArguments: ["profile"],
    instructions: "",
    settings: {},
    tools: [read],
    connect: () => ({}),
  };
  return defineServer({ ...base, ...server });
}

async function open(servers, ...args) {
  return forTest(await connect([faultlineServer, servers].flat(), { args }));
}

async function ask(records, clue, ...args) {
  const calls = [];
  const client = await open(serverOf("acme", records, { calls }), "--output", "json", ...args);
  return { ...(await client.json("investigate", { clue })), read: calls.map(({ id }) => id) };
}

const story = ({ chain }) =>
  chain.map(({ parent, summary, certainty }) => `${parent ?? 0}>${summary}:${certainty}`);

const INCIDENT = {
  "PAY-1": [report("ticket", { leads: to(trace("t1"), run("a")), time: "2031-01-01T10:00:00Z" })],
  a: [
    failure("run", { error: "AgentError: gave up", lines: ["AgentError: gave up"] }),
    failure("lambda", {
      about: request("r1"),
      error: "AgentError: gave up",
      lines: ["charging", "AgentError: gave up"],
      leads: to(trace("t1")),
    }),
  ],
  t1: [failure("tool", { error: "KeyError: 'sku'", time: "2031-01-01T09:00:00Z" })],
  "?AgentError: gave up": [precedent("past_fix")("shallow fix")],
  "?KeyError: 'sku'": [
    precedent("past_fix")("deep fix", { leads: to(ticket("OLD-2"), run("old")) }),
    precedent("similar_ticket")("itself", { about: ticket("PAY-1") }),
    precedent("similar_ticket")("older", { about: ticket("OLD-1"), leads: to(run("old")) }),
  ],
  "OLD-2": [report("named by the fix", { leads: to(run("old")) })],
};

describe("the story", () => {
  it("goes to the deepest failure, reading each thing once", async () => {
    const found = await ask(INCIDENT, "pay-1");
    expect(story(found)).toEqual(["0>ticket:fact", "1>run:fact", "2>lambda:fact", "3>tool:fact"]);
    expect(found.cause).toMatchObject({ certainty: "fact", link: 4, error: "KeyError: 'sku'" });
    expect(found.other_failures).toEqual([]);
    expect(found.timeline.map(({ link }) => link)).toEqual([4, 1]);
    expect(found.read).toEqual([...new Set(found.read)]);
  });

  it("puts the deepest error's precedents first, and walks on from none", async () => {
    const { past_fixes, similar_tickets, read } = await ask(INCIDENT, "PAY-1");
    expect(past_fixes.map(({ summary }) => summary)).toEqual(["deep fix", "shallow fix"]);
    expect(similar_tickets.map(({ summary }) => summary)).toEqual(["older", "named by the fix"]);
    expect(read).not.toContain("old");
  });

  it("is the same in whatever order replies come", async () => {
    const delayed = (slow) => ({ ...INCIDENT, [slow]: () => sleep(40, INCIDENT[slow]) });
    const reports = await Promise.all(Object.keys(INCIDENT).map((id) => ask(delayed(id), "PAY-1")));
    expect(new Set(reports.map(({ read, ...rest }) => JSON.stringify(rest))).size).toBe(1);
  });

  it("starts a clue without waiting for its level", async () => {
    let release: (findings: object[]) => void;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const found = await ask(
      {
        "PAY-1": [report("ticket", { leads: to(run("slow"), run("a")) })],
        slow: () => held,
        a: [failure("run", { leads: to(trace("t1")) })],
        t1: () => {
          release([healthy("fine")]);
          return [failure("tool")];
        },
      },
      "PAY-1",
    );
    expect(found.unchecked).toEqual([]);
    expect(story(found)).toEqual(["0>ticket:fact", "1>run:fact", "2>tool:fact", "1>fine:fact"]);
  });

  it("reads again what a finding only glanced at", async () => {
    const glance = failure("glance", { about: request("r1"), leads: to(request("r1")) });
    const found = await ask({ a: [failure("run"), glance], "pay/r1": [failure("log")] }, `${ARN}a`);
    expect(found.cause.summary).toBe("log");
  });

  it("ends when two things name each other", async () => {
    const a = [failure("a", { leads: to(run("b")) })];
    const found = await ask({ a, b: [failure("b", { leads: to(run("a")) })] }, `${ARN}a`);
    expect(story(found)).toEqual(["0>a:fact", "1>b:fact"]);
  });

  it("says that there is a second failure", async () => {
    const records = {
      "PAY-1": [report("ticket", { leads: to(run("a"), run("b")) })],
      a: [failure("a", { error: "A: 1" })],
      b: [failure("b", { error: "B: 1" }), failure("under b", { error: "C: 1" })],
    };
    const { cause, other_failures, verdict } = await ask(records, "PAY-1");
    expect([cause, ...other_failures].map(({ summary }) => summary)).toEqual(["under b", "a"]);
    expect(verdict).toContain("There is another failure");
  });
});

describe("decoys", () => {
  it("keeps all that follows a guess a guess, and leads with the fact", async () => {
    const near = [{ clue: trace("t1"), why: "in the log", guess: "not near the error" }];
    const found = await ask(
      {
        a: [failure("run", { leads: [...near, ...to(ticket("OPS-9"))] })],
        t1: [failure("other", { leads: to(run("b")) })],
        b: [failure("deeper")],
      },
      `${ARN}a`,
    );
    expect(story(found)).toEqual(["0>run:fact", "1>other:guess", "2>deeper:guess"]);
    expect(found.cause.summary).toBe("run");
    expect(found.possibly_deeper).toMatchObject({ summary: "deeper", certainty: "guess" });
    expect(found.read).not.toContain("OPS-9");
  });

  it("gives a search for precedents only a short grace once the evidence is in", async () => {
    const a = [failure("run", { error: "KeyError: 'sku'" })];
    const found = await ask({ a, "?KeyError: 'sku'": () => new Promise(() => {}) }, `${ARN}a`);
    expect(found.cause.summary).toBe("run");
    expect(found.unchecked).toMatchObject([{ reason: expect.stringContaining("evidence was in") }]);
  });

  it("counts what the calls that it made have masked", async () => {
    const a = [failure("run", { lines: ["DB_PASSWORD=hunter2hunter2"] })];
    const client = await open(serverOf("acme", { a }));
    expect(await client.text("investigate", { clue: `${ARN}a` })).toContain(
      "Masked 1 secret value.",
    );
    expect((await ask({ a }, `${ARN}a`)).masked_values).toBe(1);
  });

  it("keeps a long chain under 6,000 characters, with its cause and its guess", async () => {
    const long = (word) => `${word} ${"and so on ".repeat(30)}`;
    const a = Array.from({ length: 20 }, (_, level) =>
      failure(long(`level-${level}`), { error: long(`E${level}Error:`), lines: [long("line")] }),
    );
    a[0].guess = "matched by time";
    const text = await (await open(serverOf("acme", { a }))).text("investigate", {
      clue: `${ARN}a`,
    });
    expect(text.length).toBeLessThan(6000);
    expect(text).toMatch(/^## Possible cause \(a guess\)\n\nlevel-19.*E19Error.*matched by time/s);
    expect(text).toMatch(
      /\[1\]\*\* level-0.*more links not shown.*\[19\]\*\* level-18.*\[20\]\*\* The cause/s,
    );
  });

  it("prefers the reported error to a function's later failure", async () => {
    const leads = to({ kind: "lambda_function", name: "pay" }, error("KeyError: 'sku'"));
    const withLatest = (latest) => ({
      "PAY-1": [report("ticket", { leads })],
      "pay/latest": [failure("latest", { error: latest })],
    });
    const other = await ask(withLatest("OSError: disk"), "PAY-1");
    expect(other.cause).toMatchObject({ certainty: "reported", error: "KeyError: 'sku'" });
    const same = await ask(withLatest("KeyError: 'sku'"), "PAY-1");
    expect(same.cause).toMatchObject({ certainty: "guess", summary: "latest" });
  });

  it.each([
    [true, "guess"],
    [false, undefined],
  ])(
    "takes another ticket's cause only for the same incident: %s",
    async (isSameIncident, certainty) => {
      const leads = [
        { clue: ticket("OPS-9"), why: "named there", guess: "on its word", isSameIncident },
      ];
      const records = {
        "PAY-1": [report("ticket", { leads })],
        "OPS-9": [report("other", { leads: to(run("a")) })],
        a: [failure("run")],
      };
      const { cause, next_calls } = await ask(records, "PAY-1");
      expect(cause?.certainty).toBe(certainty);
      expect(next_calls[0].arguments.id).toBe(certainty ? "a" : "OPS-9");
    },
  );

  it.each([
    ["09:59:30", "OSError: disk", "fact"],
    ["09:40:00", "KeyError: 'sku'", "fact"],
    ["09:40:00", "OSError: disk", "guess"],
  ])("takes a logged trace that failed at %s with %s as a %s", async (time, error, certainty) => {
    const at = (clock) => `2031-01-01T${clock}Z`;
    const leads = to(trace("t1"));
    const a = [failure("run", { error: "KeyError: 'sku'", time: at("10:00:00"), leads })];
    const found = await ask({ a, t1: [failure("tool", { error, time: at(time) })] }, `${ARN}a`);
    expect(story(found)).toEqual(["0>run:fact", `1>tool:${certainty}`]);
  });

  it("finds no cause in what succeeded", async () => {
    const found = await ask({ a: [healthy("fine")] }, `${ARN}a`);
    expect(found).toMatchObject({
      cause: null,
      verdict: `The query was read as \`execution ${ARN}a\`. No cause was found in what was read.`,
    });
  });

  it("takes several traces in pasted lines as guesses", async () => {
    const [one, two] = ["1", "2"].map((digit) => digit.repeat(32));
    const records = {
      [one]: [failure("unrelated", { error: "OSError: disk" })],
      [two]: [failure("related", { error: "KeyError: 'sku'" })],
    };
    const { cause } = await ask(records, `trace_id=${one}\ntrace_id=${two}\nKeyError: 'sku'`);
    expect(cause).toMatchObject({ certainty: "guess", summary: "related" });
  });
});

describe("the query", () => {
  const task = "ab".repeat(16);
  const fn = "arn:aws:lambda:eu-west-1:123456789012:function:pay-worker";
  it.each([
    [" pay-12 ", "ticket", "PAY-12"],
    ["https://acme.atlassian.net/browse/PAY-12", "ticket", "PAY-12"],
    [UUID, "trace", UUID],
    [`trace ${task}`, "trace", task],
    ["ecs service prod/checkout", "ecs_service", "prod/checkout"],
    ["ECS service checkout in prod", "ecs_service", "prod/checkout"],
    [`why did ecs task prod/${task} stop?`, "ecs_task", `prod/${task}`],
    ["lambda pay-worker", "lambda_function", "pay-worker/latest"],
    ...[
      `lambda pay-worker request ${UUID}`,
      `pay-worker ${UUID}`,
      `${fn} ${UUID}`,
      `Lambda function pay-worker failed, request id ${UUID}`,
      `the pay-worker lambda broke on ${UUID}`,
      `ALARM\nFunctionName: pay-worker\nRequestId: ${UUID}`,
      `/aws/lambda/pay-worker\nRequestId: ${UUID}`,
    ].map((clue) => [clue, "lambda_request", `pay-worker/${UUID}`]),
    ["refunds are slow", "text", "?refunds are slow"],
  ])("reads %j", async (clue, query_kind, id) => {
    expect(await ask({}, clue)).toMatchObject({ query_kind, read: [id], cause: null });
  });

  it("gives a pasted error its past fix, and calls it reported", async () => {
    const { cause, past_fixes } = await ask(INCIDENT, "KeyError: 'sku'");
    expect(cause).toMatchObject({ certainty: "reported", link: null });
    expect(past_fixes[0].summary).toBe("deep fix");
  });

  it("asks for the function of a bare request id, and refuses a blank", async () => {
    const { unchecked } = await ask({}, `RequestId: ${UUID}`);
    expect(unchecked[0].reason).toContain("Its function is not named");
    const client = await open(serverOf("acme", {}));
    expect(await client.error("investigate", { clue: " \n" })).toMatch(/invalid input.*clue/);
  });

  it("hands on the profile, and no secret", async () => {
    const calls = [];
    const client = await open(serverOf("acme", {}, { calls }));
    const clue = "OSError: no postgres://app:hunter2secret@db/shop";
    await client.text("investigate", { clue, profile: "prod" });
    expect(calls).toEqual([{ id: expect.not.stringContaining("hunter2"), profile: "prod" }]);
  });
});

describe("what is not checked", () => {
  it.each([
    ["hangs", () => new Promise(() => {}), /acme was too slow/],
    ["has a bug", () => [].at(0).oops, /bug in Faultline/],
  ])("loses one branch to a service that %s", async (_how, t1, reason) => {
    const found = await ask({ ...INCIDENT, t1 }, "PAY-1", "--timeout", "4");
    expect(found.cause.summary).toBe("lambda");
    expect(found.verdict).toContain("the cause may lie deeper");
    expect(found.unchecked).toMatchObject([
      { kind: "failed", reason: expect.stringMatching(reason), call: { arguments: { id: "t1" } } },
    ]);
  });

  it("misses nothing when one of two services lacks a trace", async () => {
    const servers = [serverOf("one", {}), serverOf("two", { [UUID]: [failure("tool")] })];
    const client = await open(servers, "--output", "json");
    const found = await client.json("investigate", { clue: UUID });
    expect(found).toMatchObject({ chain: [{ server: "two" }], unchecked: [] });
  });

  it("lists what its limits leave out, with the call", async () => {
    const names = Array.from({ length: 46 }, (_, index) => `r${index}`);
    const each = (make) => Object.fromEntries(names.map((name, at) => [name, [make(name, at)]]));
    const line = each((name, at) => failure(name, { leads: to(run(`r${at + 1}`)) }));
    const deep = await ask(line, `${ARN}r0`);
    expect(deep.unchecked).toMatchObject([{ kind: "limit", call: { arguments: { id: "r8" } } }]);
    const fan = { "PAY-1": [report("ticket", { leads: to(...names.map(run)) })] };
    const records = { ...fan, ...each((name) => healthy(name)) };
    const wide = await ask(records, "PAY-1", "--max-output-chars", "50000");
    expect([wide.read.length, wide.unchecked.length]).toEqual([40, 7]);
  });

  it("counts the clues of a huge paste that it leaves out", async () => {
    const clue = Array.from({ length: 5000 }, (_, at) => `${ARN}r${at}`).join("\n");
    const client = await open(
      serverOf("acme", {}),
      "--max-output-chars",
      "50000",
      "--output",
      "json",
    );
    const { unchecked } = await client.json("investigate", { clue });
    expect(unchecked.at(-1).what).toBe("4,970 more clues in the query");
  });

  it("says how to turn on the server that a clue needs", async () => {
    const settings = { acmeUrl: { description: "", schema: z.string().optional(), env: ["ACME"] } };
    const client = await open(
      serverOf("acme", {}, { server: { settings, requires: ["acmeUrl"] } }),
    );
    const text = await client.text("investigate", { clue: "PAY-1" });
    expect(text).toMatch(/nothing could be read[\s\S]*The acme server is off\. Set .*ACME/);
  });

  it.each(["write", "execute"])("never calls a tool that can %s", async (effect) => {
    const calls = [];
    const client = await open(serverOf("acme", INCIDENT, { calls, tool: { effect } }));
    expect(await client.text("investigate", { clue: "PAY-1" })).toContain("## Not checked");
    expect(calls).toEqual([]);
  });
});

it("follows the clues of a tool without evidence, as guesses", async () => {
  const tool = {
    follows: { ticket: FOLLOWS.ticket },
    evidence: undefined,
    clues: () => [run("a")],
  };
  const runs = { tool: { follows: { execution: FOLLOWS.execution } } };
  const servers = [serverOf("plain", { "PAY-1": [] }, { tool }), serverOf("runs", INCIDENT, runs)];
  const text = await (await open(servers)).text("investigate", { clue: "PAY-1" });
  expect(text).toMatch(/^## Possible cause \(a guess\)\n\nlambda/);
});

describe("the text", () => {
  it("shows an error once in the chain, and reports progress", async () => {
    const progress = [];
    const client = await open(serverOf("acme", INCIDENT));
    const onprogress = ({ message }) => progress.push(message);
    const text = await client.text("investigate", { clue: "PAY-1" }, { onprogress });
    expect(text).toMatch(/^## Cause\n\ntool\n\n```\nKeyError: 'sku'\n```/);
    expect(text.split("## Past fixes")[0].match(/AgentError/g)).toHaveLength(1);
    expect(progress[0]).toBe("Following ticket PAY-1");
  });

  it("stays short whatever the services send, and keeps the lines before the error", async () => {
    const noise = Array.from({ length: 300 }, (_, at) => `line ${at} ${"x".repeat(900)}`);
    const bloat = (found) => ({
      ...found,
      summary: `${found.summary} ${"word ".repeat(25)}`,
      lines: [...noise, found.error ?? "", ...noise],
    });
    const records = Object.entries(INCIDENT).map(([id, findings]) => [id, findings.map(bloat)]);
    const client = await open(serverOf("acme", Object.fromEntries(records)));
    const text = await client.text("investigate", { clue: "PAY-1" });
    expect(text.length).toBeLessThan(6000);
    expect(text).toMatch(/The cause[^`]+```\n…\n(?:line 29\d x+…\n)+```/);
  });
});

it("writes its reasoning to the call log", async () => {
  const folder = forTest(tempFolder()).path;
  const env = { FAULTLINE_DEBUG: "1", FAULTLINE_DEBUG_DIR: folder };
  const client = await connect([faultlineServer, serverOf("acme", INCIDENT)], { env });
  await client.text("investigate", { clue: "PAY-1" });
  await client.close();
  const name = readdirSync(folder).find((file) => file.endsWith(".jsonl"));
  const lines = readFileSync(join(folder, name), "utf8").trim().split("\n");
  const events = lines.map((line) => JSON.parse(line)).filter((e) => /^(ag|rea)/.test(e.event));
  expect([events[0], events[1], events.at(-1)]).toMatchObject([
    { event: "agent_execution_start", query: "PAY-1", query_kind: "ticket" },
    { event: "reasoning_step", step: 1, thought: expect.any(String), action: "read_acme" },
    { event: "agent_execution_finish", success: true, error: null },
  ]);
});
