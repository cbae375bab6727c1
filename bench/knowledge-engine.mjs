// Run by knowledge-speed.mjs. Indexes a folder, searches it, and prints its times and memory.
import { createCodeFailures } from "@faultline-mcp/code-failures";

const [brainPath, ...queries] = process.argv.slice(2);
const startedAt = performance.now();
const knowledge = createCodeFailures({ brainPath, timeout: 600 });
await knowledge.searchPastBugs({ query: "index" });
const indexMs = performance.now() - startedAt;

const times = [];
for (const query of queries) {
  const before = performance.now();
  const { results } = await knowledge.searchPastBugs({ query });
  times.push(performance.now() - before);
  if (results.length === 0) throw new Error("Nothing was found for a trace");
}
const searchMs = times.sort((a, b) => a - b)[Math.floor(times.length / 2)];
console.log(JSON.stringify({ indexMs, searchMs, peakMb: process.resourceUsage().maxRSS / 1024 }));
