import { readFileSync } from "node:fs";
import { again, type Blocks } from "@faultline-mcp/core";
import { expect, it } from "vitest";
import {
  answerIn,
  groupErrors,
  openStep,
  outlineTrace,
  questionIn,
  readPayload,
  renderOutline,
  searchTrace,
  type Trace,
} from "../src/index.ts";

const SECRET = "hunter2-Zx81qLm04";
const text = `connect to postgres://app:${SECRET}@db/shop`;
const messages = [
  { role: "user", content: text },
  { role: "assistant", content: text },
];
const trace: Trace = {
  id: "t1",
  steps: [
    {
      id: "s1",
      name: "query",
      kind: "tool",
      status: "error",
      error: text,
      input: text,
      details: {},
    },
  ],
};

it("runs the README's example as it is written", () => {
  const readme = readFileSync(new URL("../README.md", import.meta.url), "utf8");
  const [, example = ""] = /```ts\n(.*?)```/s.exec(readme) ?? [];
  expect(example).toContain("outlineTrace(trace, { offset })");
  const given = { again, outlineTrace, renderOutline, trace, offset: 0 };
  const script = `${example.replace(": TraceLinks", "")}\nreturn blocks;`;
  const blocks: Blocks = new Function(...Object.keys(given), script)(...Object.values(given));
  expect(JSON.stringify(blocks)).toContain("**Failed at** `query`");
});

const call = {
  signal: new AbortController().signal,
  startedAt: 0,
  remainingMs: () => 1000,
  progress() {},
  log() {},
};
const names = { input: "input", output: "output", error: "error" };

it.each(
  Object.entries({
    outlineTrace: () => outlineTrace(trace, { offset: 0 }),
    openStep: () => openStep(trace, "s1"),
    groupErrors: () => groupErrors([trace], 0),
    readPayload: () => readPayload(messages, "full"),
    questionIn: () => questionIn(messages.slice(0, 1)),
    answerIn: () => answerIn(messages),
    searchTrace: () =>
      searchTrace(call, { trace, names }, { query: "postgres", type: "keyword", maxResults: 5 }),
  }),
)("%s masks by shape for a caller that gives no mask", async (_name, read) => {
  const shown = JSON.stringify(await read());
  expect(shown).toMatch(/postgres:\/\/app:\[masked:\w+\]@db/);
  expect(shown).not.toContain(SECRET);
});
