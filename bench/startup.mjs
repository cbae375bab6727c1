// Spawn to the `tools/list` reply, against peers, in interleaved rounds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { listTools } from "../scripts/list-tools.mjs";
import { packagesWithBins } from "../scripts/workspace.mjs";
import { binOf, EXAMPLE_NOTES, residentMegabytes, UMBRELLA_BIN } from "./support/bins.mjs";
import { inRepository, withTempFolder } from "./support/folders.mjs";
import { awsEnv } from "./support/services.mjs";
import { median } from "./support/timing.mjs";

const ROUNDS = 31;
const MEMORY_PEER = "@modelcontextprotocol/server-memory";

const UMBRELLA = "the umbrella";
const MOST_TOOLS = 30;
const MOST_CHARACTERS = 24_000;
const MOST_FOR_PDB = 12;

const NOWHERE = "http://127.0.0.1:1";
/** With AWS's settings and `--pdb`, these turn on every server. */
const EVERYTHING_ON = {
  BRAIN_PATH: EXAMPLE_NOTES,
  JIRA_HOST: NOWHERE,
  JIRA_API_TOKEN: "made-up-token",
  LANGFUSE_BASE_URL: NOWHERE,
  LANGFUSE_PUBLIC_KEY: "pk-lf-made-up",
  LANGFUSE_SECRET_KEY: "sk-lf-made-up",
  LANGSMITH_ENDPOINT: NOWHERE,
  LANGSMITH_API_KEY: "made-up-key",
};

const SERVERS = packagesWithBins()
  .filter(({ folder }) => folder.startsWith("packages/"))
  .map(({ folder }) => basename(folder));

const COMPARISONS = [
  { server: UMBRELLA, peer: MEMORY_PEER, ratio: 0.9 },
  ...SERVERS.map((server) => ({ server, peer: MEMORY_PEER, ratio: 0.6 })),
  { server: "jira", peer: "@aashari/mcp-server-atlassian-jira", ratio: 0.4 },
  { server: "aws-logs", peer: "@hyorimitsu/amazon-cloudwatch-logs-mcp-server", ratio: 0.4 },
];

function entryOf(name) {
  if (name === UMBRELLA) return UMBRELLA_BIN;
  if (!name.startsWith("@")) return binOf(name);
  const folder = inRepository(`bench/node_modules/${name}`);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return join(folder, typeof bin === "string" ? bin : Object.values(bin)[0]);
}

async function start(name, home, umbrellaFlags = ["--pdb"]) {
  const isUmbrella = name === UMBRELLA;
  const env = { HOME: home, DO_NOT_TRACK: "1", ...awsEnv(), ...(isUmbrella && EVERYTHING_ON) };
  const startedAt = performance.now();
  const child = spawn(process.execPath, [entryOf(name), ...(isUmbrella ? umbrellaFlags : [])], {
    cwd: home,
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const tools = await listTools(child);
  const ms = performance.now() - startedAt;
  const megabytes = residentMegabytes(child.pid);
  child.kill();
  await once(child, "exit");
  return { ms, megabytes, tools };
}

function toolListRow(tools, withPdb) {
  const { length } = JSON.stringify(tools);
  const more = withPdb.length - tools.length;
  return {
    measure: "The umbrella's tool list, with everything but pdb on",
    target: `at most ${MOST_TOOLS} tools and ${MOST_CHARACTERS} characters; ${MOST_FOR_PDB} more with pdb`,
    result: `${tools.length} tools, ${length} characters; ${more} more with pdb`,
    met: tools.length <= MOST_TOOLS && length <= MOST_CHARACTERS && more <= MOST_FOR_PDB,
  };
}

export async function measure() {
  const runs = new Map(
    COMPARISONS.flatMap(({ server, peer }) => [server, peer].map((name) => [name, []])),
  );
  await withTempFolder(async (home) => {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, samples] of runs) samples.push(await start(name, home));
    }
  });

  const medianOf = (name, field) => median(runs.get(name).map((sample) => sample[field]));
  const rows = COMPARISONS.map(({ server, peer, ratio }) => {
    const [ms, peerMs] = [server, peer].map((name) => medianOf(name, "ms"));
    const [size, peerSize] = [server, peer].map((name) => medianOf(name, "megabytes"));
    const mustBeSmaller = server !== UMBRELLA;
    return {
      measure: `Start-up of ${server} against ${peer}`,
      target: `at most ${ratio}x${mustBeSmaller ? ", with less memory" : ""}`,
      result:
        `${(ms / peerMs).toFixed(2)}x (${ms.toFixed(0)} against ${peerMs.toFixed(0)} ms), ` +
        `${size.toFixed(0)} against ${peerSize.toFixed(0)} MB`,
      met: ms <= ratio * peerMs && (size < peerSize || !mustBeSmaller),
    };
  });
  const { tools } = await withTempFolder((home) => start(UMBRELLA, home, []));
  return [...rows, toolListRow(tools, runs.get(UMBRELLA)[0].tools)];
}
