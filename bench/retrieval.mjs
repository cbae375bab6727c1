import { createCodeFailures } from "@faultline-mcp/code-failures";
import { readRows, reciprocalRank, traceOf, withNotes } from "./knowledge-data.mjs";

const FORMS = [
  { name: "whole reports", target: 0.62, queryOf: (report) => report },
  { name: "titles only", target: 0.5, queryOf: (report) => report.split("\n")[0] },
  { name: "traces only", target: 0.45, queryOf: traceOf },
];
const LEAST_SHARE_RIGHT = 0.9;

/**
 * How high search_past_bugs ranks the report that each query was closed as a duplicate of, and how
 * often "high" is right when half of those reports are not among the notes. The constants of both
 * were chosen on the even rows alone, so the odd rows are held out.
 */
export async function measure() {
  const reports = readRows("docs");
  const queries = readRows("queries").map((query, row) => ({ ...query, row }));
  // Rows 2 and 3 of every four lose their answers, which is half of the even and of the odd rows.
  const removed = new Set(
    queries.filter(({ row }) => row % 4 >= 2).flatMap(({ relevant }) => relevant),
  );
  const withAll = await searchAll(reports, queries);
  const withHalf = await searchAll(
    reports.filter(({ id }) => !removed.has(id)),
    queries,
  );
  return [
    ...FORMS.map((form, index) => rankRow(form, withAll[index])),
    ...FORMS.map((form, index) => confidenceRow(form, withHalf[index])),
  ];
}

/** For each form of query, each query's results and the notes that would be right. */
function searchAll(reports, queries) {
  return withNotes(reports, async (brainPath) => {
    const knowledge = createCodeFailures({ brainPath, timeout: 600 });
    const byForm = [];
    for (const { queryOf } of FORMS) {
      const searches = [];
      for (const { text, relevant, row } of queries) {
        const query = queryOf(text);
        if (query === undefined) continue;
        const { results } = await knowledge.searchPastBugs({ query, maxResults: 10 });
        searches.push({
          results,
          right: relevant.map((id) => `bugs/${id}.md`),
          isHeldOut: row % 2 === 1,
        });
      }
      byForm.push(searches);
    }
    await knowledge.close();
    return byForm;
  });
}

function rankRow({ name, target }, searches) {
  const all = meanReciprocalRank(searches);
  const heldOut = meanReciprocalRank(searches.filter(({ isHeldOut }) => isHeldOut));
  return {
    measure: `MRR@10, ${name} (${searches.length} queries)`,
    target: `at least ${target.toFixed(2)}`,
    result: `${all.toFixed(3)} (${heldOut.toFixed(3)} on the held-out half)`,
    met: all >= target,
  };
}

function meanReciprocalRank(searches) {
  const ranks = searches.map(({ results, right }) =>
    reciprocalRank(
      results.map(({ id }) => id),
      right,
    ),
  );
  return ranks.reduce((sum, rank) => sum + rank, 0) / ranks.length;
}

function confidenceRow({ name }, searches) {
  const all = countHigh(searches);
  const heldOut = countHigh(searches.filter(({ isHeldOut }) => isHeldOut));
  const describe = ({ high, rightAndHigh, right }) =>
    `${rightAndHigh} of ${high}, among ${right} right notes found`;
  return {
    measure: `High results that are right, half of the answers removed, ${name}`,
    target: "at least 9 in 10",
    result: `${describe(all)} (held out: ${describe(heldOut)})`,
    met: heldOut.high > 0 && heldOut.rightAndHigh >= LEAST_SHARE_RIGHT * heldOut.high,
  };
}

/** Every result counts, not only the first. */
function countHigh(searches) {
  const results = searches.flatMap(({ results, right }) =>
    results.map(({ id, confidence }) => ({
      isRight: right.includes(id),
      isHigh: confidence === "high",
    })),
  );
  return {
    high: results.filter(({ isHigh }) => isHigh).length,
    right: results.filter(({ isRight }) => isRight).length,
    rightAndHigh: results.filter(({ isRight, isHigh }) => isRight && isHigh).length,
  };
}
