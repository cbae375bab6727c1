import { findClues } from "@faultline-mcp/clues";
import * as z from "zod";
import {
  again,
  attempt,
  defineServer,
  defineTool,
  FaultlineError,
  fields,
  paragraph,
  partial,
  passage,
  quote,
  quotedLines,
  type ToolContext,
} from "../src/index.ts";
import { sleep } from "../src/internal.ts";

/** What the sample tools serve, and what they were asked to do. Tests set and read it. */
export const world = { lines: [] as string[], saved: [] as string[], stopped: 0, closed: 0 };

const PAGE = 100;
const offset = z.int().min(0).max(100_000_000).default(0);

const echo = defineTool({
  name: "echo",
  description: "Sample: returns its arguments. It does no more.",
  effect: "read",
  input: {
    text: z.string().min(1).describe("What to return."),
    maxCount: z.int().min(1).max(10).default(3),
    loud: z.boolean().optional(),
    level: z.enum(["INFO", "ERROR"]).optional(),
    tags: z.array(z.string()).optional(),
  },
  run: async (args) => args,
  render: ({ text, maxCount }) => [fields({ Count: maxCount }), quote(text)],
});

const listLines = defineTool({
  name: "list_lines",
  description: "Sample: lists lines.",
  effect: "read",
  input: { offset, note: z.string().optional() },
  run: async ({ offset }) => ({
    lines: world.lines.slice(offset, offset + PAGE),
    next_offset: offset + PAGE < world.lines.length ? offset + PAGE : null,
  }),
  found: ({ lines }) => lines,
  render: ({ lines, next_offset }, { offset }) => [
    paragraph("Lines:"),
    quotedLines(lines, {
      noun: "lines",
      line: (line) => line,
      resume: (_, index) => again({ offset: offset + index }),
      more: next_offset !== null && again({ offset: next_offset }),
      whole: (_, index) => ({ tool: "get_line", arguments: { index: offset + index } }),
    }),
  ],
  clues: ({ lines }) => lines.slice(0, 10).flatMap(findClues),
});

const getLine = defineTool({
  name: "get_line",
  description: "Sample: one whole line.",
  effect: "read",
  input: { index: offset, offset },
  run: async ({ index }) => ({ text: world.lines[index] ?? "" }),
  render: ({ text }, { offset }) =>
    passage(text, { offset, resume: (next) => again({ offset: next }) }),
});

const misbehave = defineTool({
  name: "misbehave",
  description: "Sample: fails in a chosen way.",
  effect: "read",
  input: { how: z.enum(["deny", "crash", "hang", "wait", "partial"]) },
  async run({ how }, { service, signal, progress }: ToolContext<{ token?: string }>) {
    if (how === "deny") throw new FaultlineError("denied", `${service.token} may not read this.`);
    if (how === "crash") throw new TypeError("x is not a function");
    if (how === "hang") await new Promise(() => {});
    progress(`Waiting with ${service.token}`);
    signal.addEventListener("abort", () => world.stopped++);
    if (how === "wait") await sleep(60_000, signal);
    return { rest: await attempt(() => sleep(60_000, signal)) };
  },
  render: ({ rest }) => !rest.ok && partial(rest.failure.message),
});

const save = defineTool({
  name: "save",
  description: "Sample: saves text.",
  effect: "write",
  input: { texts: z.array(z.string()) },
  run: async ({ texts }) => ({ count: world.saved.push(...texts) }),
  render: () => paragraph("Saved."),
});

export const sampleServer = defineServer({
  name: "sample",
  instructions: "Use the sample.",
  local: true,
  settings: {
    sampleToken: {
      description: "A token.",
      schema: z.string().optional(),
      env: ["SAMPLE_TOKEN"],
      secret: true,
    },
  },
  tools: [echo, listLines, getLine, misbehave, save],
  connect: ({ sampleToken }) => ({ token: sampleToken }),
  close: () => {
    world.closed += 1;
  },
});

const findTicket = defineTool({
  name: "find_ticket",
  description: "Tracker: finds a ticket.",
  effect: "read",
  input: { key: z.string().optional() },
  follows: { ticket: ({ key }) => ({ key }) },
  run: async ({ key }, { service }: ToolContext<{ host?: string }>) => ({ key, ...service }),
  render: ({ key, host }) => paragraph(`${key} on ${host}`),
  clues: ({ key }) => (key ? [{ kind: "ticket", key }] : []),
});

export const trackerServer = defineServer({
  name: "tracker",
  instructions: "Use the tracker.",
  settings: {
    trackerHost: {
      description: "The host.",
      schema: z
        .string()
        .regex(/^[\w.]+$/, "give a host name")
        .optional(),
      env: ["TRACKER_HOST", "TRACKER_SITE"],
    },
    trackerKey: {
      description: "The key.",
      schema: z.string().optional(),
      env: ["TRACKER_KEY"],
      secret: true,
    },
  },
  requires: ["trackerHost", "trackerKey"],
  tools: [findTicket],
  connect: ({ trackerHost, trackerKey }) => ({ host: trackerHost, secret_in_use: trackerKey }),
  async check({ service, signal }) {
    if (service.host === "slow") await sleep(60_000, signal);
    if (service.host !== "down") return `Reached ${service.host}.`;
    throw new FaultlineError("authentication", `${service.secret_in_use} has expired.`);
  },
});

export const TRACKER_ENV = { TRACKER_HOST: "tracker.test", TRACKER_KEY: "k3y-of-the-tracker" };
