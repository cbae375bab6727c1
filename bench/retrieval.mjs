import { createCodeFailures } from "@faultline-mcp/code-failures";
import { readRows, reciprocalRank, traceOf, withNotes } from "./knowledge-data.mjs";

const FORMS = [
  { name: "whole reports", target: 0.62, queryOf: (report) => report },
  { name: "titles only", target: 0.5, queryOf: (report) => report.split("\n")[0] },
  { name: "traces only", target: 0.45, queryOf: traceOf },
];

/** How high search_past_bugs ranks the report that each query was closed as a duplicate of. */
export async function measure() {
  const reports = readRows("queries");
  return withNotes(readRows("docs"), async (brainPath) => {
    const knowledge = createCodeFailures({ brainPath });
    const rows = [];
    for (const form of FORMS) rows.push(await measureForm(knowledge, reports, form));
    await knowledge.close();
    return rows;
  });
}

async function measureForm(knowledge, reports, { name, target, queryOf }) {
  const all = [];
  // The ranking's constants were chosen on the even rows alone.
  const heldOut = [];
  for (const [index, { text, relevant }] of reports.entries()) {
    const query = queryOf(text);
    if (query === undefined) continue;
    const { results } = await knowledge.searchPastBugs({ query, maxResults: 10 });
    const reciprocal = reciprocalRank(
      results.map(({ id }) => id),
      relevant.map((id) => `bugs/${id}.md`),
    );
    all.push(reciprocal);
    if (index % 2 === 1) heldOut.push(reciprocal);
  }
  return {
    measure: `MRR@10, ${name} (${all.length} queries)`,
    target: `at least ${target.toFixed(2)}`,
    result: `${mean(all).toFixed(3)} (${mean(heldOut).toFixed(3)} on the held-out half)`,
    met: mean(all) >= target,
  };
}

function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
