import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { renderSearch, searchTrace, type TraceSearch } from "@faultline-mcp/traces";
import { searchInput, toSearchRequest } from "@faultline-mcp/traces/internal";
import { fieldCalls, placeInput, resolvePlace } from "../backend.ts";
import type { LangfuseAddress } from "../client/references.ts";
import type { Langfuse } from "../service.ts";

export interface LangfuseContentSearch extends LangfuseAddress, TraceSearch {}

export const searchTraceContent = defineTool({
  name: "search_trace_content",
  description:
    "Langfuse: search inside one trace. Use it to find where a value came from; each hit has a path for get_trace_field.",
  effect: "read",
  input: { ...placeInput, ...searchInput },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseContentSearch> {
    const { place, scope } = await resolvePlace(context, args);
    const request = toSearchRequest(args, context.service.embeddings);
    const search = await searchTrace(context, scope, request);
    return { ...place, ...search };
  },

  render: (search) => renderSearch(search, fieldCalls(search)),
  found: ({ results }) => results,
});
