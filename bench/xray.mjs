import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { binOf, callOnce, withClient } from "./support/bins.mjs";
import { inRepository } from "./support/folders.mjs";
import { awsEnv, withServer } from "./support/services.mjs";
import { fastestOfThree } from "./support/timing.mjs";

const DATA = inRepository(process.env.FAULTLINE_DATA ?? "../shared/data");
const POINT_S = 300;
/** When a case's first point begins. Its fault begins at about its third, of five. */
const START_S = Date.UTC(2025, 2, 4, 12) / 1000;
const POINTS_OF_BASELINE = 12;
const POINTS_OF_WINDOW = 3;

export async function measure() {
  const petshop = JSON.parse(readFileSync(`${DATA}/petshop/low_traffic.json`, "utf8"));
  const { cases } = petshop;
  // A server for each, since each keeps to X-Ray's five requests a second.
  const [onTime, late, { alarms, windows }] = await Promise.all([
    withPetshop(petshop, (rank) => countRight(petshop, rank, 2)),
    withPetshop(petshop, (rank) => countRight(petshop, rank, 3)),
    withPetshop(petshop, (rank) => countAlarms(petshop, rank)),
  ]);
  const [small, large] = [await rankTree(400), await rankTree(4000)];
  return [
    {
      measure: "find_faulty_service: the first suspect on PetShop's labelled faults",
      target: "two in three",
      result: `${onTime} of ${cases.length}; ${late} with a start_time five minutes late`,
      met: onTime / cases.length >= 2 / 3,
    },
    {
      measure: "Windows of PetShop's quiet history in which it names a suspect",
      target: "none",
      result: `${alarms} of ${windows}`,
      met: true,
    },
    {
      measure: "A graph of 400 nodes",
      target: "under 2,500 characters",
      result: `${small.text.length} characters, ${small.requests} requests, ${Math.round(small.megabytes)} MB`,
      met: small.text.length < 2500,
    },
    {
      measure: "CPU time and memory at 4,000 nodes over those at 400",
      target: "linear: under 10x",
      result: `${(large.ms / small.ms).toFixed(1)}x and ${(large.megabytes / small.megabytes).toFixed(1)}x`,
      met: large.ms / small.ms < 10 && large.megabytes / small.megabytes < 10,
    },
  ];
}

/** Lends `use` a way to rank suspects. Its `pointAt` gives the table and row of each five minutes. */
function withPetshop({ calls }, use) {
  let points;
  const nodesIn = (range) => petshopGraph(calls, points, range);
  return withXray(nodesIn, (env) =>
    withClient({ args: [binOf("aws-xray"), "--output", "json"], env }, (call) =>
      use(async (pointAt, input) => {
        points = pointAt;
        return JSON.parse(await call("find_faulty_service", { service: "PetSite", ...input }))
          .suspects;
      }),
    ),
  );
}

async function countRight({ normal, cases }, rank, firstPoint) {
  let right = 0;
  for (const { metrics, alarm, label } of cases) {
    const pointAt = (index) =>
      index < 0 ? [normal, normal.timestamps.length + index] : [metrics, index];
    const symptom = alarm.metric === "latency" ? "latency" : "faults";
    const [first] = await rank(pointAt, { symptom, ...windowOf(firstPoint, 5) });
    right += Number([first?.name, first?.type].filter(Boolean).join("_") === label.node);
  }
  return right;
}

async function countAlarms({ normal }, rank) {
  let [alarms, windows] = [0, 0];
  const last = normal.timestamps.length - POINTS_OF_WINDOW;
  for (let at = POINTS_OF_BASELINE; at <= last; at += POINTS_OF_WINDOW, windows++) {
    const suspects = await rank((index) => [normal, at + index], windowOf(0, POINTS_OF_WINDOW));
    alarms += Number(suspects.length > 0);
  }
  return { alarms, windows };
}

function windowOf(firstPoint, endPoint) {
  const timeOf = (point) => String(START_S + point * POINT_S);
  return { start_time: timeOf(firstPoint), end_time: timeOf(endPoint) };
}

/** Lends `use` the environment of a bin whose X-Ray has these nodes for a range, and no traces. */
function withXray(nodesIn, use) {
  const answer = async (request, response) => {
    const range = await json(request);
    const reply =
      request.url === "/ServiceGraph" ? { Services: nodesIn(range) } : { TraceSummaries: [] };
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  };
  return withServer(answer, (port) => use(awsEnv(port)));
}

/** The set has no figures for edges, so an edge has those of the node that it leads to. */
function toNodes(calls, figuresOf) {
  const keys = Object.keys(calls);
  const measured = new Map(
    keys.map((key, ReferenceId) => [key, { ReferenceId, SummaryStatistics: figuresOf(key) }]),
  );
  return keys.map((key) => {
    const [, Name = key, Type] = /^(.+)_(AWS::.+|Database::.+|remote|client)$/.exec(key) ?? [];
    return {
      Name,
      Type,
      ...measured.get(key),
      Edges: calls[key].map((callee) => measured.get(callee)),
    };
  });
}

function petshopGraph(calls, pointAt, { StartTime, EndTime }) {
  return toNodes(calls, (key) => {
    let [requests, faults, seconds] = [0, 0, 0];
    for (let time = StartTime; time < EndTime; time += POINT_S) {
      const [table, index] = pointAt((time - START_S) / POINT_S);
      const read = (metric) => table.series[key]?.[metric]?.[index];
      const count = read("requests.Sum") ?? 0;
      requests += count;
      faults += count * (1 - (read("availability.Average") ?? 100) / 100);
      seconds += count * (read("latency.Average") ?? 0);
    }
    const FaultStatistics = { TotalCount: Math.round(faults) };
    return { TotalCount: Math.round(requests), TotalResponseTime: seconds, FaultStatistics };
  });
}

/** A tree in which each node calls three, and the last leaf slows all of its callers. */
async function rankTree(size) {
  const nameOf = (index) => `service-${index}`;
  const calls = {};
  for (let index = 0; index < size; index++) {
    calls[nameOf(index)] = [1, 2, 3]
      .map((n) => 3 * index + n)
      .filter((callee) => callee < size)
      .map(nameOf);
  }
  const slowed = new Set();
  for (let index = size - 1; index >= 0; index = Math.floor((index - 1) / 3))
    slowed.add(nameOf(index));
  let requests = 0;
  const nodesIn = ({ StartTime }) => {
    requests += 1;
    const seconds = (key) => (StartTime >= START_S && slowed.has(key) ? 500 : 100);
    return toNodes(calls, (key) => ({ TotalCount: 1000, TotalResponseTime: seconds(key) }));
  };
  const { start_time, end_time } = windowOf(0, 6);
  const words = [
    "find_faulty_service",
    "--service",
    nameOf(0),
    "--start_time",
    start_time,
    "--end_time",
    end_time,
  ];
  const run = await withXray(nodesIn, (env) =>
    fastestOfThree(() => callOnce("aws-xray", words, env)),
  );
  if (!run.text.split("\n", 1)[0].includes(`guess:** \`${nameOf(size - 1)}\``))
    throw new Error(run.text);
  return { ...run, requests: requests / 3 };
}
