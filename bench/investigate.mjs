import { withUmbrella } from "./support/bins.mjs";
import { loadStandIn } from "./support/services.mjs";
import { median } from "./support/timing.mjs";

const { mistakesInReport, INCIDENTS, startWorld } = await loadStandIn("incidents", ["index.ts"]);

const BUDGET = 6000;
const LATENCY_MS = 100;
/** So far above the time spent computing that only waiting for a reply can start a new round. */
const SLOW_MS = 600;
const RUNS = 5;
const TIMED = "a ticket's key";
/** Each needs the reply before it. A measured chain alone would excuse any needless waiting. */
const NEEDED = [
  "the ticket",
  "the execution's history",
  "the function's log group",
  "a line with the request id",
  "the lines around it",
  "LangSmith's projects",
  "the run, in those projects",
  "the run's trace",
  "tickets with the trace's error",
];
/** These load every client, and share no data with the timed incident that could be cached. */
const WARM_UPS = [
  "a ticket with nothing to follow but a link",
  "an invocation that only its time ties to the execution",
  "a Langfuse link, to a trace that recovers from its first error",
];

/** Investigates the test suite's scripted incidents through the built umbrella. */
export async function measure() {
  const results = [];
  for (const incident of Object.values(INCIDENTS)) results.push(await solve(incident));
  const right = results.filter(({ faults }) => faults.length === 0).length;
  const longest = Math.max(...results.map(({ characters }) => characters));
  const rounds = roundsOf((await timeAt(SLOW_MS)).arrivals, SLOW_MS);
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push((await timeAt(LATENCY_MS)).ms);
  const ms = median(times);
  const against = (chain, length) => ({
    measure: `From a ticket to a tool call at ${LATENCY_MS} ms a request, warm, over ${chain}`,
    target: "at most 1.5x",
    result: `${(ms / (length * LATENCY_MS)).toFixed(2)}x (${Math.round(ms)} ms, ${length} requests)`,
    met: ms <= 1.5 * length * LATENCY_MS,
  });
  return [
    {
      measure: "Scripted incidents with the right cause, or none, and no decoy stated as fact",
      target: `all ${results.length}`,
      result: right,
      met: right === results.length,
    },
    {
      measure: "Characters of the longest of their reports",
      target: `under ${BUDGET}`,
      result: longest,
      met: longest < BUDGET,
    },
    against("the longest chain of requests that it made", rounds),
    against("the shortest chain that the APIs allow", NEEDED.length),
  ];
}

async function inWorld(use) {
  const world = await startWorld();
  return use(world).finally(() => world.close());
}

function solve(incident) {
  return inWorld(async (world) => {
    const script = incident(world);
    const ask = (call) => call("investigate", { clue: script.clue });
    const [text, json] = await Promise.all(
      ["text", "json"].map((output) => withUmbrella(world, ["--output", output], ask)),
    );
    return { characters: text.length, faults: mistakesInReport(json, script) };
  });
}

function timeAt(latencyMs) {
  return inWorld((world) =>
    withUmbrella(world, [], async (call) => {
      for (const name of WARM_UPS) await call("investigate", { clue: INCIDENTS[name](world).clue });
      for (const service of world.services) service.latencyMs = latencyMs;
      const { clue } = INCIDENTS[TIMED](world);
      const start = performance.now();
      await call("investigate", { clue });
      const ms = performance.now() - start;
      const times = world.services.flatMap(({ requests }) => requests.map((r) => r.arrivedAt));
      return { ms, arrivals: times.filter((time) => time > start).sort((a, b) => a - b) };
    }),
  );
}

/** The most requests in a row of which each arrived after the reply to the one before was due. */
function roundsOf(arrivals, latencyMs) {
  const chain = [];
  for (const time of arrivals) {
    if (chain.length === 0 || time - chain.at(-1) >= latencyMs) chain.push(time);
  }
  return chain.length;
}
