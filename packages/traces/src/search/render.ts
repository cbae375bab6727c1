import {
  abbreviate,
  type Blocks,
  cards,
  code,
  countOf,
  formatNumber,
  paragraph,
  partial,
  quote,
} from "@faultline-mcp/core";
import type { FieldCalls } from "../fields/read.ts";
import { textAround } from "../payload/shrink.ts";
import type { TraceHit, TraceSearch } from "./search.ts";
import { CHUNK_STRIDE } from "./similar.ts";
import { positionOf } from "./words.ts";

const METHODS: Record<TraceSearch["search_method"], string> = {
  keyword: "by exact text",
  "keyword+bm25": "by exact text, then by words (BM25)",
  semantic: "by meaning",
};

const MATCHES: Record<TraceHit["match_type"], string> = {
  exact: "exact",
  key: "in the key",
  words: "some words",
  similar: "similarity",
};

const SNIPPET_CHARS = 300;
const PASSAGE_CHARS = 800;

export function renderSearch(search: TraceSearch, calls: FieldCalls): Blocks {
  const { query, results, note, incomplete } = search;
  return [
    paragraph(`${describeSearch(search)} ${note ?? ""}`),
    incomplete && partial(incomplete),
    cards(results, {
      noun: "results",
      card: (hit) => [paragraph(describeHit(hit)), quote(snippetOf(hit, query))],
      whole: ({ path }) => calls.field(path),
    }),
  ];
}

function describeSearch(search: TraceSearch): string {
  const { query, search_method, result_count, match_count = result_count } = search;
  const where = `${code(abbreviate(query, 100))} in ${countOf(search.steps_searched, "step")}, ${METHODS[search_method]}`;
  if (result_count === 0) return `No match for ${where}. Try other words.`;
  const shown = match_count > result_count ? `The best ${formatNumber(result_count)} of ` : "";
  return `${shown}${countOf(match_count, "match", "matches")} for ${where}.`;
}

function describeHit(hit: TraceHit): string {
  const { path, step_name, match_type, similarity, occurrences, other_paths } = hit;
  const how = [MATCHES[match_type], similarity].join(" ").trim();
  const [next] = other_paths;
  const rest = occurrences > 2 ? ` and ${formatNumber(occurrences - 2)} more` : "";
  const also = next === undefined ? "" : ` Also at ${code(next)}${rest}.`;
  return `${code(path)} in ${code(abbreviate(step_name, 80))} (${how}).${also}`;
}

function snippetOf(hit: TraceHit, query: string): string {
  const { text } = hit;
  if (hit.match_type !== "similar") return textAround(text, positionOf(query, text), SNIPPET_CHARS);
  // A value that came whole still has its passage to be found.
  return textAround(
    text,
    text.startsWith("… ") ? 0 : hit.chunk_index * CHUNK_STRIDE,
    PASSAGE_CHARS,
  );
}
