import type { Embeddings } from "./embeddings.ts";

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
