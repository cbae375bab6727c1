// Runs the named benchmarks, or all of them, and prints each figure beside its target.
import { cpus } from "node:os";

const BENCHMARKS = [
  "startup",
  "patterns",
  "log-analysis",
  "sfn-diagnosis",
  "sfn-search",
  "xray",
  "lambda",
  "changes",
  "langsmith",
  "langfuse",
  "jira",
  "pdb",
  "investigate",
  "retrieval",
  "knowledge-minisearch",
  "knowledge-speed",
  "call-log",
  "pipeline",
  "http-load",
];

const names = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = names.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`,
);
console.log("| Measure | Target | Result | Met |\n|---|---|---|---|");
for (const name of names) {
  const benchmark = await import(`./${name}.mjs`);
  for (const { measure, target, result, met } of await benchmark.measure()) {
    console.log(`| ${measure} | ${target} | ${result} | ${met ? "yes" : "no"} |`);
  }
}
