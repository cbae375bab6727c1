import { defineTool } from "@faultline-mcp/core";
import type { TraceSearch } from "@faultline-mcp/traces";
import { searchInput, searchTool } from "@faultline-mcp/traces/internal";
import { addressInput, backend } from "../backend.ts";
import type { LangfuseAddress } from "../client/references.ts";

export interface LangfuseContentSearch extends LangfuseAddress, TraceSearch {}

export const searchTraceContent = defineTool({
  name: "search_trace_content",
  description:
    "Langfuse: search inside one trace. Use it to find where a value came from; each hit has a path for get_trace_field.",
  input: { ...addressInput, ...searchInput },

  ...searchTool(backend),
});
