import { defineTool } from "@faultline-mcp/core";
import type { TraceSearch } from "@faultline-mcp/traces";
import { searchInput, searchTool } from "@faultline-mcp/traces/internal";
import { backend, type RunAddress, sharedInput } from "../backend.ts";

export type LangSmithContentSearch = RunAddress & TraceSearch;

export const searchRunContent = defineTool({
  name: "search_run_content",
  description:
    "LangSmith: search inside one run and all its steps. Use it to find where a value came from; each hit has a path for get_run_field.",
  input: {
    reference_id: sharedInput.reference_id,
    ...searchInput,
  },

  ...searchTool(backend),
});
