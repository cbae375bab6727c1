// How often find_tools has the tool that a request needs among its first three.
import { readFileSync } from "node:fs";
import { UMBRELLA_BIN, withClient } from "./support/bins.mjs";
import { inRepository } from "./support/folders.mjs";
import { awsEnv } from "./support/services.mjs";

const TARGET = 0.9;
const SETS = {
  "held-out": "that it was not tuned on",
  development: "that it was tuned on",
  further: "written for tuning",
};

function readJson(path) {
  return JSON.parse(readFileSync(inRepository(path), "utf8"));
}

async function rowFor(call, set) {
  const requests = readJson(`apps/faultline/test/requests/${set}.json`);
  const places = [];
  for (const { request, tool } of requests) {
    const { tools } = JSON.parse(await call("find_tools", { query: request, limit: 3 }));
    places.push(tools.findIndex(({ name }) => name === tool));
  }
  const found = places.filter((place) => place >= 0).length;
  const first = places.filter((place) => place === 0).length;
  return {
    measure: `find_tools on ${requests.length} model-labelled requests ${SETS[set]}`,
    target: `${TARGET * 100}% in the first three`,
    result: `${found} in the first three, ${first} first`,
    met: found >= TARGET * requests.length,
  };
}

export function measure() {
  const { servers } = readJson("apps/faultline/package.json");
  const args = [UMBRELLA_BIN, "--servers", servers.join(), "--output", "json"];
  return withClient({ args, env: awsEnv(), stderr: "ignore" }, async (call) => {
    const rows = [];
    for (const set of Object.keys(SETS)) rows.push(await rowFor(call, set));
    return rows;
  });
}
