import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { readRows, traceOf, withNotes } from "./knowledge-data.mjs";

const NOTES = 10_000;
const TRACE_LINES = 40;
const TRACES = 15;
const ENGINE = fileURLToPath(new URL("knowledge-engine.mjs", import.meta.url));

/** Searches 10,000 notes for 40-line traces, in a process of its own. */
export async function measure() {
  const reports = readRows("docs");
  const notes = Array.from({ length: NOTES }, (_, id) => ({ ...reports[id % reports.length], id }));
  const traces = readRows("queries")
    .map(({ text }) => traceOf(text)?.split("\n") ?? [])
    .filter((lines) => lines.length >= TRACE_LINES)
    .slice(0, TRACES)
    .map((lines) => lines.slice(0, TRACE_LINES).join("\n"));
  const { stdout } = await withNotes(notes, (root) =>
    promisify(execFile)(process.execPath, [ENGINE, root, ...traces]),
  );
  const { indexMs, searchMs, peakMb } = JSON.parse(stdout);
  return [
    {
      measure: "Peak memory with 10,000 notes",
      target: "under 400 MB",
      result: `${peakMb.toFixed(0)} MB (indexed in ${indexMs.toFixed(0)} ms, a trace searched in ${searchMs.toFixed(1)} ms)`,
      met: peakMb < 400,
    },
  ];
}
