import {
  abbreviate,
  attempt,
  type Blocks,
  type Call,
  cards,
  code,
  countOf,
  FaultlineError,
  formatNumber,
  type Mask,
  type MaskingCall,
  paragraph,
  partial,
  quote,
} from "@faultline-mcp/core";
import { maskByShape } from "@faultline-mcp/core/internal";
import { formatPath } from "../fields/path.ts";
import type { FieldCalls } from "../fields/read.ts";
import { keysTo, type OpenScope, openScope, type TraceScope } from "../fields/scope.ts";
import { textAround } from "../payload/shrink.ts";
import {
  type Corpus,
  cachedCorpus,
  type Entry,
  errorDepth,
  type Location,
  matchPosition,
  type Ranked,
  repeatKey,
  textPattern,
} from "./corpus.ts";
import { CHUNK_STRIDE, type Embeddings, findSimilar } from "./similar.ts";

export interface TraceSearchRequest {
  query: string;
  /** `keyword` finds the exact text only, `auto` adds BM25, and `similar` uses embeddings if set. */
  type: "auto" | "keyword" | "similar";
  maxResults: number;
  embeddings?: Embeddings;
}

export interface TraceHit {
  path: string;
  step_id: string;
  step_name: string;
  match_type: "exact" | "key" | "words" | "similar";
  score: number;
  /** The cosine, for a hit by embeddings. */
  similarity?: number;
  /** The value, or the part of it around the match. `snippet` is the same text. */
  text: string;
  snippet: string;
  chunk_index: number;
  /** In how many places the value stands, and the next few of them. */
  occurrences: number;
  other_paths: string[];
}

export interface TraceSearch {
  query: string;
  search_method: "keyword" | "keyword+bm25" | "semantic";
  result_count: number;
  /** The distinct values that match. Embeddings rank all, so they have no such count. */
  match_count?: number;
  results: TraceHit[];
  steps_searched: number;
  /** How the search was done, where that is not what was asked for. */
  note?: string;
  /** What was not covered. */
  incomplete?: string;
}

const LONGEST_QUERY = 2000;
const CHARS_BEFORE = 200;
const CHARS_AFTER = 500;

type Match = Ranked & { type: TraceHit["match_type"] };

type Outcome = Pick<TraceSearch, "search_method" | "match_count" | "note" | "incomplete"> & {
  matches: Match[];
};

export async function searchTrace(
  caller: Call & Partial<MaskingCall>,
  scope: TraceScope,
  request: TraceSearchRequest,
): Promise<TraceSearch> {
  const call = { mask: maskByShape, maskOutgoing: maskByShape, ...caller };
  const query = request.query.trim();
  if (query === "" || query.length > LONGEST_QUERY) {
    throw new FaultlineError(
      "invalid_input",
      `The query must have 1 to ${LONGEST_QUERY} characters, and has ${query.length}.`,
    );
  }
  const open = openScope(scope);
  const { matches, ...outcome } = await find(call, cachedCorpus(scope, open), {
    ...request,
    query,
  });
  const results = matches
    .slice(0, request.maxResults)
    .map((match) => toHit(match, query, open, call.mask));
  return {
    query,
    ...outcome,
    result_count: results.length,
    results,
    steps_searched: open.nodes.length,
    incomplete: [scope.trace.incomplete, outcome.incomplete].filter(Boolean).join(" ") || undefined,
  };
}

async function find(
  call: MaskingCall,
  corpus: Corpus,
  request: TraceSearchRequest,
): Promise<Outcome> {
  const { query, type, embeddings } = request;
  const byText = await findText(corpus, query, type !== "keyword");
  if (type !== "similar") return byText;
  if (!embeddings) {
    return { ...byText, note: "It matched words, not meaning, as no `embeddings` were given." };
  }
  const likely = byText.matches.map(({ entry }) => entry);
  const similar = await attempt(() => findSimilar(call, embeddings, { query, corpus, likely }));
  if (!similar.ok) {
    return { ...byText, note: `It matched words, not meaning. ${similar.failure.message}` };
  }
  const { ranked, ...coverage } = similar.value;
  const matches = ranked.map((match): Match => ({ ...match, type: "similar" }));
  // Ids and other single words are not embedded, and must not be lost for that.
  const found = new Set(ranked.map(({ entry }) => repeatKey(entry)));
  const exact = byText.matches.filter(
    ({ entry, type }) => type === "exact" && !found.has(repeatKey(entry)),
  );
  return { search_method: "semantic", matches: [...matches, ...exact], ...coverage };
}

/** Exact matches come first. Scores go from 0 to 1, and only an exact match has 1. */
async function findText(corpus: Corpus, query: string, withWords: boolean): Promise<Outcome> {
  const { exact, byWords, capped } = await corpus.match(query, withWords);
  const pattern = textPattern(query);
  const typeOf = ({ isKey, text, name }: Entry): Match["type"] =>
    isKey || (!pattern.test(text) && pattern.test(name)) ? "key" : "exact";
  const exactMatches = exact
    .map((entry): Match => ({ entry, score: 1, type: typeOf(entry) }))
    .sort((a, b) => exactRank(a, query) - exactRank(b, query));
  const taken = new Set(exact.map(repeatKey));
  const top = byWords[0]?.score ?? 1;
  const wordMatches = byWords
    .filter(({ entry }) => !taken.has(repeatKey(entry)))
    .map(({ entry, score }): Match => ({ entry, score: (0.9 * score) / top, type: "words" }));
  const matches = [...exactMatches, ...wordMatches];
  return {
    search_method: withWords ? "keyword+bm25" : "keyword",
    matches,
    match_count: matches.length,
    incomplete: capped
      ? "All was scanned, but only the first values with a very common word were ranked and counted. Use rarer words."
      : undefined,
  };
}

/** Errors come first, the deepest leading, then a value or key that is the query and no more. */
function exactRank({ entry, type }: Match, query: string): number {
  const depth = errorDepth(entry, entry.first);
  if (type === "exact" && depth >= 0) return -depth;
  if ([entry.text, entry.name].some((text) => text.length === query.length)) return 1;
  return type === "exact" ? 2 : 3;
}

function toHit(
  { entry, score, type, chunk }: Match,
  query: string,
  scope: OpenScope,
  mask: Mask,
): TraceHit {
  const pathOf = ({ node, keys }: Location): string =>
    formatPath([...keysTo(node, scope), ...keys]);
  const masked = mask(entry.text, entry.name);
  const position = chunk === undefined ? matchPosition(query, masked) : chunk * CHUNK_STRIDE;
  const text = excerptAt(masked, position);
  const rounded = Number(score.toFixed(3));
  return {
    path: pathOf(entry.first),
    step_id: entry.first.node.step.id,
    step_name: entry.first.node.step.name,
    match_type: type,
    score: rounded,
    similarity: type === "similar" ? rounded : undefined,
    text,
    snippet: text,
    chunk_index: Math.floor(position / CHUNK_STRIDE),
    occurrences: entry.count,
    other_paths: entry.others.map(pathOf),
  };
}

/** The text around a position, cut between words. */
function excerptAt(text: string, position: number): string {
  let start = Math.max(position - CHARS_BEFORE, 0);
  let end = Math.min(position + CHARS_AFTER, text.length);
  while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
  while (/\S/.test(text.charAt(end))) end++;
  return `${start > 0 ? "… " : ""}${text.slice(start, end)}${end < text.length ? " …" : ""}`;
}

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
      card: (hit) => [paragraph(describeHit(hit)), quote(hitSnippet(hit, query))],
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

function hitSnippet(hit: TraceHit, query: string): string {
  const { text } = hit;
  if (hit.match_type !== "similar")
    return textAround(text, matchPosition(query, text), SNIPPET_CHARS);
  // Text that starts with "…" was already cut to its passage. Other text is the whole value.
  return textAround(
    text,
    text.startsWith("… ") ? 0 : hit.chunk_index * CHUNK_STRIDE,
    PASSAGE_CHARS,
  );
}
