// Shows the built umbrella at work over MCP: two investigations across services, then a real crash.

import { withUmbrella } from "../../bench/support/bins.mjs";
import { loadStandIn } from "../../bench/support/services.mjs";
import { START } from "./clock.mjs";

async function investigate(call, page) {
  heading("1. From an alarm to the deploy that caused it");
  console.log(
    "AWS, LangSmith and Jira are stand-ins on this machine, and their data is made up.\n",
  );
  console.log(await show(call, "investigate", { clue: page }));

  heading("2. From a ticket to the tool call that failed");
  console.log(await show(call, "investigate", { clue: "SUP-212" }));
}

async function debugCrash(call) {
  heading("3. A real crash, in the real debugger");
  const file_path = "examples/demo/checkout.py";
  const crash = await show(call, "start_debug", { file_path, stop_on_entry: false });
  console.log(crash.slice(0, crash.search(/^Session \d/m)).trimEnd());

  heading("4. Has the team fixed this before?");
  const { query } = JSON.parse(/^- search_past_bugs\((.*)\)$/m.exec(crash)[1]);
  const [error] = /^\w+Error: .*/m.exec(query);
  console.log(await show(call, "search_past_bugs", { query: error, maxResults: 1 }));
}

function heading(text) {
  console.log(`\n${text}\n${"=".repeat(text.length)}\n`);
}

function show(call, tool, input) {
  console.log(`> ${tool}(${JSON.stringify(input)})\n`);
  return call(tool, input);
}

const { stageBadDeploy, stageRefundRun, startWorld } = await loadStandIn("incidents", [
  "bad-deploy.ts",
  "refunds.ts",
  "world.ts",
]);
const world = await startWorld(START);
world.env.NODE_OPTIONS = `--import=${new URL("clock.mjs", import.meta.url)}`;
stageRefundRun(world);
const page = stageBadDeploy(world);
try {
  await withUmbrella(world, ["--pdb"], async (call) => {
    await investigate(call, page);
    await debugCrash(call);
  });
} catch (error) {
  console.error(`The demo stopped. ${error.message}`);
  process.exitCode = 1;
} finally {
  await world.close();
}
