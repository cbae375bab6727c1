import { existsSync, readFileSync } from "node:fs";
import { outlineTrace } from "@faultline-mcp/traces";
import { inRepository } from "./support/folders.mjs";
import { fastestOfThree, timed } from "./support/timing.mjs";

const RUNS = inRepository(
  `${process.env.FAULTLINE_DATA ?? "../shared/data"}/agent-runs/tau-retail.jsonl`,
);
/** The signs were developed on the even lines. `HALF=development` leaves the others unread. */
const HALVES = ["development", "held-out"];

/** Suspicious steps in public runs of a real model, and the time to find them in a long trace. */
export async function measure() {
  const [quarter, whole] = [await outlineMs(2500), await outlineMs(10_000)];
  const growth = {
    measure: "Outlining an agent's 10,000 steps, against 2,500",
    target: "linear, which is 4x: under 6x",
    result: `${(whole / quarter).toFixed(1)}x`,
    met: whole / quarter < 6,
  };
  if (!existsSync(RUNS)) {
    return [
      growth,
      { measure: "Signs in public runs", target: "", result: `no ${RUNS}`, met: false },
    ];
  }
  const runs = readFileSync(RUNS, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const halves = HALVES.filter((half) => half === (process.env.HALF ?? half));
  return [
    growth,
    ...halves.flatMap((half) =>
      score(
        half,
        runs.filter((_, index) => HALVES[index % 2] === half),
      ),
    ),
  ];
}

function score(half, runs) {
  const read = runs.map(({ reward, traj }) => ({
    reward,
    // The benchmark's tools all report a failure in this one way, which makes it the label.
    failing: traj.filter(({ role, content }) => role === "tool" && content.startsWith("Error")),
    signs: outlineTrace(traceOf(traj)).suspicious,
  }));
  const share = (measure, least, all, isRight) => {
    const right = all.filter(isRight).length;
    const result = `${right} of ${all.length}`;
    return {
      measure: `${measure} (${half})`,
      target: `${least}%`,
      result,
      met: 100 * right >= least * all.length,
    };
  };
  return [
    share(
      "Runs with a tool's error that name each such tool in the first three",
      95,
      read.filter(({ failing }) => failing.length > 0),
      ({ failing, signs }) =>
        failing.every(({ name }) => signs.slice(0, 3).some((sign) => sign.name === name)),
    ),
    share(
      "Good runs with no sign",
      90,
      read.filter(({ reward, failing }) => reward === 1 && failing.length === 0),
      ({ signs }) => signs.length === 0,
    ),
  ];
}

/** A step for each reply and each tool's result, none marked as failed. A prompt has the last `window` messages. */
function traceOf(messages, window = messages.length) {
  const calls = new Map();
  const steps = messages.flatMap((message, index) => {
    const step = {
      id: `s${index}`,
      parentId: "root",
      status: "ok",
      start: index,
      end: index + 1,
      details: {},
    };
    for (const call of message.tool_calls ?? []) calls.set(call.id, call.function);
    if (message.role === "tool") {
      const { name, arguments: input } = calls.get(message.tool_call_id);
      return { ...step, name, kind: "tool", input, output: { output: message.content } };
    }
    if (message.role !== "assistant") return [];
    const input = { messages: messages.slice(Math.max(index - window, 0), index) };
    return { ...step, name: "model", kind: "llm", input, output: { choices: [{ message }] } };
  });
  const root = {
    id: "root",
    name: "agent",
    kind: "chain",
    status: "ok",
    start: 0,
    end: messages.length,
    details: {},
  };
  return { id: "root", steps: [{ ...root, output: { messages } }, ...steps] };
}

/** Every call has a new id and a reworded question, and every third fails. */
async function outlineMs(steps) {
  const messages = Array.from({ length: steps / 2 }, (_, n) => {
    const given = {
      order_id: `A-${10_000 + n}`,
      query: `refund policy ${"very ".repeat(n % 9)}late`,
    };
    const call = {
      id: `call${n}`,
      function: { name: `tool${n % 5}`, arguments: JSON.stringify(given) },
    };
    return [
      { role: "user", content: "Go on." },
      { role: "assistant", content: null, tool_calls: [call] },
      {
        role: "tool",
        tool_call_id: call.id,
        content: n % 3 ? `Shipped on day ${n}` : "Error: no answer",
      },
    ];
  });
  const trace = traceOf(messages.flat(), 6);
  const run = async () => ({ ms: await timed(() => outlineTrace(trace)), megabytes: 0 });
  return (await fastestOfThree(run)).ms;
}
