import type { ArgumentsOf } from "@faultline-mcp/core";
import * as z from "zod";
import type { Embeddings } from "./search/embeddings.ts";
import type { TraceSearchRequest } from "./search/search.ts";

export const offsetInput = z.int().min(0).max(1e9).default(0);

/** The arguments of a search inside a trace. */
export const searchInput = {
  query: z.string().trim().min(1),
  search_type: z.enum(["auto", "keyword", "similar"]).default("auto"),
  max_results: z.int().min(1).max(1000).default(5),
};

export function toSearchRequest(
  { query, search_type, max_results }: ArgumentsOf<typeof searchInput>,
  embeddings: Embeddings | undefined,
): TraceSearchRequest {
  return { query, type: search_type, maxResults: max_results, embeddings };
}

/** The arguments that page through a conversation. */
export const turnsInput = { limit: z.int().min(1).max(100).default(20), offset: offsetInput };
