// Runs the named benchmarks, or all of them, and prints each figure beside its target.
// `NAME=ARGUMENT` passes a benchmark an argument, as in `incidents=1-36`.
import { cpus } from "node:os";

const BENCHMARKS = [
  "startup",
  "find-tools",
  "patterns",
  "log-analysis",
  "sfn-diagnosis",
  "sfn-search",
  "metrics",
  "xray",
  "lambda",
  "changes",
  "langsmith",
  "langfuse",
  "agent-signs",
  "jira",
  "pdb",
  "pdb-peer",
  "investigate",
  "incidents",
  "retrieval",
  "knowledge-minisearch",
  "knowledge-speed",
  "call-log",
  "pipeline",
  "http-load",
];

const words = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const chosen = words.map((word) => word.split("="));
const [unknown] = chosen.find(([name]) => !BENCHMARKS.includes(name)) ?? [];
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`,
);
console.log("| Measure | Target | Result | Met |\n|---|---|---|---|");
for (const [name, argument] of chosen) {
  const benchmark = await import(`./${name}.mjs`);
  for (const { measure, target, result, met } of await benchmark.measure(argument)) {
    console.log(`| ${measure} | ${target} | ${result} | ${met ? "yes" : "no"} |`);
  }
}
