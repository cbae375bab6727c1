import { buildSync } from "esbuild";
import MiniSearch from "minisearch";
import { readRows, reciprocalRank } from "./knowledge-data.mjs";
import { inRepository } from "./support/folders.mjs";

const TITLE_BOOST = 2.5;
const FIRST_LINE_BOOST = 3;

/** The knowledge base's index against MiniSearch, both with the same tokens and query weights. */
export async function measure() {
  const search = await importSearchSource();
  const reports = readRows("docs");
  const heldOut = readRows("queries").filter((_query, row) => row % 2 === 1);
  const ours = run(ownIndex(search, reports), heldOut);
  const peer = run(miniSearch(search, reports), heldOut);
  const ratio = peer.cpuMs / ours.cpuMs;
  return [
    {
      measure: "MRR@10 against MiniSearch with the same tokens",
      target: "higher",
      result: `${ours.mrr.toFixed(3)} against ${peer.mrr.toFixed(3)}`,
      met: ours.mrr > peer.mrr,
    },
    {
      measure: "Speed of a search against MiniSearch",
      target: "faster",
      result: `${ratio.toFixed(1)}x (${ours.cpuMs.toFixed(1)} against ${peer.cpuMs.toFixed(1)} ms of CPU)`,
      met: ratio > 1,
    },
  ];
}

/** The package does not export its index or its tokenizer. */
function importSearchSource() {
  const { outputFiles } = buildSync({
    stdin: {
      contents: ["search-index", "terms", "lines"]
        .map((name) => `export * from "./${name}.ts";`)
        .join(""),
      resolveDir: inRepository("packages/code-failures/src/search"),
    },
    bundle: true,
    // It resolves workspace packages to their source.
    tsconfig: inRepository("tsconfig.json"),
    format: "esm",
    platform: "node",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function ownIndex({ SearchIndex }, reports) {
  const index = new SearchIndex();
  for (const { id, title, body } of reports) {
    index.set(id, id, [
      { text: title, boost: TITLE_BOOST },
      { text: body, boost: 1 },
    ]);
  }
  return (query) => index.search(query, () => true).map(({ item }) => item);
}

function miniSearch({ addTerms, dampen, linesOf }, reports) {
  // MiniSearch counts whole mentions, so a term is repeated as often as it weighs.
  const tokenize = (text) =>
    [...addTerms(new Map(), linesOf(text))].flatMap(([term, weight]) =>
      Array(Math.ceil(weight)).fill(term),
    );
  const processTerm = (term) => term;
  const index = new MiniSearch({ fields: ["title", "body"], tokenize, processTerm });
  index.addAll(reports);
  return (query) => {
    const lines = linesOf(query);
    const terms = addTerms(addTerms(new Map(), lines), lines.slice(0, 1), FIRST_LINE_BOOST);
    const hits = index.search(query, {
      tokenize: () => [...terms.keys()],
      boostTerm: (term) => dampen(terms.get(term)),
      boost: { title: TITLE_BOOST },
    });
    // It multiplies a score by the number of matched terms, which ranks long queries worse.
    const score = (hit) => hit.score / hit.queryTerms.length;
    return hits.sort((a, b) => score(b) - score(a)).map(({ id }) => id);
  };
}

function run(search, queries) {
  const before = process.cpuUsage();
  const ranks = queries.map(({ text, relevant }) => reciprocalRank(search(text), relevant));
  const { user, system } = process.cpuUsage(before);
  return {
    mrr: ranks.reduce((sum, rank) => sum + rank, 0) / queries.length,
    cpuMs: (user + system) / 1000 / queries.length,
  };
}
