import { withUmbrella } from "./support/bins.mjs";
import { loadStandIn } from "./support/services.mjs";
import { median } from "./support/timing.mjs";

const testkit = await loadStandIn("incidents", ["index.ts"]);
const { generateIncident, gradeReport, startWorld } = testkit;

const WRITTEN = {
  "one-offs": testkit.ONE_OFFS,
  "across-resources": testkit.ACROSS_RESOURCES,
  "on-call": testkit.ON_CALL,
  everyday: testkit.EVERYDAY,
  "false-alarms": testkit.FALSE_ALARMS,
  "pager-week": testkit.PAGER_WEEK,
};

const LATENCY_MS = 100;
const TIMED_ALARMS = 3;
const LOOKUPS_A_SECOND = 2;
/** Four fifths of the default `--timeout`. */
const DEADLINE_S = 36;

/**
 * Investigates generated incidents through the built umbrella. `which` is a seed or a range such
 * as `1-36`, or the name of a written set. Each case's verdict goes to stderr.
 */
export async function measure(which = "1-54") {
  const results = [];
  for (const [label, stage] of casesOf(which)) {
    const result = await solve(stage);
    const { kind, form, verdict, stated } = result;
    console.error([label, kind, form, verdict, ...missesOf(result), stated].join(" | "));
    results.push({ ...result, stage });
  }
  const broken = results.filter(({ truth }) => truth.cause !== null);
  const healthy = results.filter(({ truth }) => truth.cause === null);
  const wrongFacts = results.filter(({ verdict }) => verdict === "wrong fact").length;
  const characters = median(results.map((result) => result.characters));
  const isRight = ({ verdict }) => verdict === "right";
  const by = (field) =>
    [...new Set(broken.map((result) => result[field]))].map((value) => {
      const some = broken.filter((result) => result[field] === value);
      return share(`Right, by ${field}: ${value}`, some, isRight);
    });
  const having = (measure, field) => {
    const judged = broken.filter((result) => result[field] !== undefined);
    return share(measure, judged, (result) => result[field]);
  };
  return [
    share("Incidents with the right cause", broken, isRight, 85),
    { measure: "Wrong causes stated as fact", target: 0, result: wrongFacts, met: !wrongFacts },
    share("Incidents with a wrong guess", broken, ({ verdict }) => verdict === "wrong guess"),
    share("Healthy accounts with no cause", healthy, isRight, 95),
    having("Onsets within 10 minutes", "hasOnset"),
    having("Reports that count the impact", "hasImpact"),
    having("Planted changes that are named", "hasChange"),
    {
      measure: "Characters of the median report",
      ...{ target: "under 3000", result: characters, met: characters < 3000 },
    },
    ...(await timings(results)),
    ...by("kind"),
    ...by("form"),
  ].filter(Boolean);
}

function missesOf({ hasOnset, hasImpact, hasChange }) {
  const found = { onset: hasOnset, impact: hasImpact, change: hasChange };
  return Object.keys(found).flatMap((part) => (found[part] === false ? `no ${part}` : []));
}

function casesOf(which) {
  const written = WRITTEN[which];
  if (written) return written.map((stage, index) => [index + 1, stage]);
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(which) ?? [];
  if (!(Number(first) >= 1 && Number(last) >= Number(first))) {
    throw new Error(`"${which}" is no range of seeds. Give one such as 1-36.`);
  }
  const seeds = Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index);
  return seeds.map((seed) => [seed, (world) => generateIncident(world, seed)]);
}

function share(measure, results, counts, leastPercent) {
  if (results.length === 0) return undefined;
  const count = results.filter(counts).length;
  const percent = (100 * count) / results.length;
  return {
    measure,
    target: leastPercent ? `at least ${leastPercent}%` : "none",
    result: `${count} of ${results.length} (${Math.round(percent)}%)`,
    met: percent >= (leastPercent ?? 0),
  };
}

async function inWorld(stage, use) {
  const world = await startWorld();
  try {
    return await use(world, stage(world));
  } finally {
    await world.close();
  }
}

function solve(stage) {
  return inWorld(stage, async (world, incident) => {
    const ask = (_call, client) =>
      client.callTool({ name: "investigate", arguments: { clue: incident.clue } });
    const replies = await Promise.all(
      ["text", "json"].map((output) => withUmbrella(world, ["--output", output], ask)),
    );
    const [text, json] = replies.map(({ content }) => content[0].text);
    const grade = replies.some(({ isError }) => isError)
      ? { verdict: "none", stated: `The call failed: ${text}` }
      : gradeReport(json, text, incident.truth);
    return { ...incident, ...grade, characters: text.length };
  });
}

async function timings(results) {
  const alarms = results.filter(({ alarm }) => alarm).slice(0, TIMED_ALARMS);
  const ids = results.filter(({ kind }) => kind === "correlation id").slice(0, 1);
  return [
    await slowest("From an alarm", alarms, "alarm", 10),
    await slowest("For an id across 300 log groups", ids, "clue", DEADLINE_S),
  ];
}

/** A quick answer that is wrong, or over CloudTrail's quota, does not meet the target. */
async function slowest(measure, results, field, mostSeconds) {
  if (results.length === 0) return undefined;
  const runs = [];
  for (const { stage } of results) runs.push(await time(stage, field));
  const seconds = Math.max(...runs.map((run) => run.seconds));
  const lookups = Math.max(...runs.map((run) => run.lookups));
  const right = runs.filter(({ isRight }) => isRight).length;
  return {
    measure: `${measure} at ${LATENCY_MS} ms a request, first call, the slowest of ${runs.length}`,
    target: `under ${mostSeconds} s, right, at most ${LOOKUPS_A_SECOND} CloudTrail lookups a second`,
    result: `${seconds.toFixed(1)} s, ${right} right, ${lookups} a second`,
    met: seconds < mostSeconds && right === runs.length && lookups <= LOOKUPS_A_SECOND,
  };
}

function time(stage, field) {
  return inWorld(stage, (world, incident) => {
    // Writing the logs is the stand-in's work, so it is done before the clock starts.
    const { store } = world.aws.logs;
    for (const { name, region } of store.list("us-east-1")) store.find(name, region);
    world.aws.latencyMs = LATENCY_MS;
    return withUmbrella(world, [], async (call) => {
      const start = performance.now();
      const text = await call("investigate", { clue: incident[field] });
      const seconds = (performance.now() - start) / 1000;
      const isRight = incident.truth.cause.every((part) => part.test(text));
      return { seconds, isRight, lookups: mostLookupsInASecond(world.aws.requests) };
    });
  });
}

function mostLookupsInASecond(requests) {
  const times = requests
    .filter(({ headers }) => headers["x-amz-target"]?.endsWith(".LookupEvents"))
    .map(({ arrivedAt }) => arrivedAt);
  // Short of a second, since requests that are sent on time do not all arrive on time.
  const within = (start) => times.filter((time) => time >= start && time < start + 900).length;
  return Math.max(0, ...times.map(within));
}
