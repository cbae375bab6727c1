import { existsSync, readFileSync } from "node:fs";
import { readTrends } from "../packages/aws/dist/lib/internal.js";
import { binOf, callOnce, withClient } from "./support/bins.mjs";
import { inRepository } from "./support/folders.mjs";
import { awsEnv, loadStandIn } from "./support/services.mjs";

const { alarmOn, CloudWatchApi, startAwsStandIn } = await loadStandIn("aws", [
  "cloudwatch.ts",
  "cloudwatch-store.ts",
  "json-protocol.ts",
]);

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const SERIES = 2000;
const FIRST_SEED = Number(process.env.SEED ?? 1);
const PETSHOP = inRepository(
  `${process.env.FAULTLINE_DATA ?? "../shared/data"}/petshop/low_traffic.json`,
);
const ERRORS = { statistic: "Sum", symptom: "errors" };
const TRAFFIC = { statistic: "Sum", symptom: "traffic" };
const LATENCY = { statistic: "p99", symptom: "latency", unit: "ms", leastChange: 50 };

export async function measure() {
  return [
    ...(await onSeededSeries()),
    ...(await onPetShop()),
    ...(await onOrdinaryCalls()),
    await onManyAlarms(),
  ];
}

/** How a series moved in the three hours up to `end`, by the reader that the tools use. */
async function movementOf(valueAt, how, end, now = end) {
  const send = async (_call, _operation, { MetricDataQueries: [query], StartTime, EndTime }) => {
    const Timestamps = [];
    for (let time = +StartTime; time < EndTime; time += query.MetricStat.Period * 1000) {
      if (valueAt(time) !== undefined) Timestamps.push(new Date(time));
    }
    const Values = Timestamps.map((time) => valueAt(+time));
    return {
      MetricDataResults: [
        { Id: query.Id, StatusCode: "Complete", Timestamps, Values, Messages: [] },
      ],
      Messages: [],
    };
  };
  const watched = [{ namespace: "Bench", name: "Series", dimensions: {}, ...how }];
  const { metrics } = await readTrends({ send }, { startedAt: now }, watched, {
    start: end - 3 * HOUR,
    end,
  });
  return metrics[0].moved;
}

function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const again = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((again ^ (again >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Latency, errors or traffic, with noise, spikes, gaps, a daily cycle and perhaps a daily job. */
function seededSeries(seed, hasStep) {
  const random = randomFrom(seed);
  const between = (low, high) => low + (high - low) * random();
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const poisson = (mean) => {
    let count = 0;
    for (let left = random(); left > Math.exp(-mean); left *= random()) count++;
    return count;
  };
  const how = [LATENCY, ERRORS, TRAFFIC][seed % 3];
  const end = Date.UTC(2026, 0, 2) + Math.floor(between(0, 1440)) * MINUTE;
  const onset = end - Math.floor(between(10, 170)) * MINUTE;
  const [noise, gaps, swing, growth] = [
    between(0.03, 0.25),
    between(0, 0.1),
    between(0, 0.6),
    between(0.85, 1.15),
  ];
  const job =
    random() < 0.3
      ? { start: end - between(0, 3 * HOUR), length: between(10, 40) * MINUTE }
      : undefined;
  const level = how === ERRORS ? 10 ** between(-2, 1) : 10 ** between(2, 3);
  const factor = how === TRAFFIC && random() < 0.5 ? between(0, 0.2) : between(3, 10);
  const values = new Map();
  const sample = (time) => {
    if (random() < gaps) return undefined;
    const isInJob = job && (time - job.start + 2 * DAY) % DAY < job.length;
    const usual =
      level *
      (1 + swing * Math.sin((2 * Math.PI * time) / DAY)) *
      (isInJob ? 2.5 : 1) *
      (time > end - DAY ? growth : 1);
    const isAfter = hasStep && time >= onset;
    if (how === ERRORS) return poisson(isAfter ? usual * factor + 5 : usual);
    const spike = how === LATENCY && random() < 0.01 ? between(2, 6) : 1;
    return usual * (isAfter ? factor : 1) * spike * Math.exp(noise * normal());
  };
  const valueAt = (time) => (values.has(time) ? values : values.set(time, sample(time))).get(time);
  return { valueAt, how, end, onset };
}

async function onSeededSeries() {
  let [right, reported] = [0, 0];
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SERIES; seed++) {
    const [step, quiet] = [seededSeries(seed, true), seededSeries(seed, false)];
    const moved = await movementOf(step.valueAt, step.how, step.end);
    if (Math.abs(Date.parse(moved?.onset) - step.onset) <= 2 * MINUTE) right++;
    if (await movementOf(quiet.valueAt, quiet.how, quiet.end)) reported++;
  }
  return [
    share(
      "Seeded steps whose onset is within two periods",
      "at least 95%",
      right,
      SERIES,
      right >= 0.95 * SERIES,
    ),
    share(
      "Seeded quiet series reported as moved",
      "at most 5%",
      reported,
      SERIES,
      reported <= 0.05 * SERIES,
    ),
  ];
}

function share(measure, target, count, total, met) {
  return {
    measure,
    target,
    result: `${((100 * count) / total).toFixed(1)}% (${count} of ${total})`,
    met,
  };
}

/** Two days of a real application without faults, in windows of three hours that do not overlap. */
async function onPetShop() {
  if (!existsSync(PETSHOP)) {
    console.error(`PetShop is skipped: ${PETSHOP} is missing.`);
    return [];
  }
  const { timestamps, series } = JSON.parse(readFileSync(PETSHOP, "utf8")).normal;
  const indexes = new Map(timestamps.map((seconds, at) => [seconds * 1000, at]));
  let [reported, total] = [0, 0];
  for (const table of Object.values(series)) {
    const [requests = [], latency = []] = [table["requests.Sum"], table["latency.p99"]];
    const available = table["availability.Average"] ?? [];
    const faults = requests.map(
      (count, at) => count && Math.round(count * (1 - (available[at] ?? 100) / 100)),
    );
    for (const [values, how] of [
      [requests, TRAFFIC],
      [faults, ERRORS],
      [latency.map((seconds) => seconds && seconds * 1000), LATENCY],
    ]) {
      const valueAt = (time) => values[indexes.get(time)] ?? undefined;
      for (let end = timestamps[0] * 1000 + 4 * HOUR; indexes.has(end); end += 3 * HOUR) {
        if (
          !values
            .slice(indexes.get(end - 3 * HOUR), indexes.get(end))
            .some((value) => value !== null)
        )
          continue;
        total++;
        // At this age the reader asks for the five-minute periods that the set has.
        if (await movementOf(valueAt, how, end, end + 20 * DAY)) reported++;
      }
    }
  }
  return [
    share(
      "PetShop's quiet series reported as moved",
      "at most 5%",
      reported,
      total,
      reported <= 0.05 * total,
    ),
  ];
}

async function withAccount(alarms, use) {
  const api = new CloudWatchApi();
  const store = api.store();
  const onset = Date.now() - 40 * MINUTE;
  const step = (from, to) => (time) => (time < onset ? from : to);
  const series = {
    Invocations: () => 100,
    Errors: step(0, 30),
    Throttles: step(0, 9),
    Duration: step(120, 2900),
  };
  store.addMetrics("AWS/Lambda", { FunctionName: "pay-0" }, series);
  for (let at = 0; at < alarms; at++) {
    store.addAlarm(
      `pay-${at}-errors`,
      alarmOn("AWS/Lambda", "Errors", { FunctionName: `pay-${at}` }, 5),
    );
    store.fire(`pay-${at}-errors`, onset - at * 5000);
  }
  const standIn = await startAwsStandIn(api);
  try {
    return await use(standIn, awsEnv(new URL(standIn.url).port));
  } finally {
    await standIn.close();
  }
}

function onOrdinaryCalls() {
  const LATENCY_MS = 1000;
  return withAccount(12, (standIn, env) =>
    withClient({ args: [binOf("aws-metrics")], env }, async (call) => {
      const texts = [
        await call("list_alarms", {}, /^12 alarms/),
        await call("explain_alarm", { alarm: "pay-0-errors" }, /from 0 to 30/),
        await call(
          "get_cloudwatch_metric",
          { namespace: "AWS/Lambda", metric: "Errors", dimensions: "FunctionName=pay-0" },
          /rose/,
        ),
      ];
      standIn.reset();
      standIn.latencyMs = LATENCY_MS;
      texts.push(await call("get_resource_health", { resource: "pay-0" }, /Errors rose/));
      const arrivals = standIn.requests.map(({ arrivedAt }) => arrivedAt);
      const rounds =
        1 + arrivals.filter((time, at) => time - arrivals[at - 1] > LATENCY_MS * 0.8).length;
      const longest = Math.max(...texts.map(({ length }) => length));
      return [
        {
          measure: "The longest ordinary result of the four tools",
          target: "under 2,500 characters",
          result: longest,
          met: longest < 2500,
        },
        {
          measure: "Round trips in sequence for a resource's health, by bare name",
          target: "at most 2",
          result: rounds,
          met: rounds <= 2,
        },
      ];
    }),
  );
}

async function onManyAlarms() {
  const list = (alarms) =>
    withAccount(alarms, (_, env) =>
      callOnce("aws-metrics", ["list_alarms", "--start_time", "12h"], env),
    );
  const [few, many] = [await list(500), await list(5000)];
  if (!many.text.startsWith("5,000 alarms")) throw new Error(many.text);
  const [time, memory] = [many.ms / few.ms, many.megabytes / few.megabytes];
  return {
    measure: "Listing 5,000 alarms with their history, over 500",
    target: "at most 10x the CPU time and memory",
    result: `${time.toFixed(1)}x and ${memory.toFixed(1)}x (${Math.round(many.megabytes)} MB)`,
    met: time <= 10 && memory <= 10,
  };
}
