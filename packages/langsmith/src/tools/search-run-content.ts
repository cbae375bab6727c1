import { defineTool, type ToolContext } from "@faultline-mcp/core";
import { renderSearch, searchTrace, type TraceSearch } from "@faultline-mcp/traces";
import { searchInput, toSearchRequest } from "@faultline-mcp/traces/internal";
import { fieldCalls, referenceTo, renderOrigin, resolveRun, sharedInput } from "../backend.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

export interface LangSmithContentSearch extends LangSmithOrigin, TraceSearch {
  reference_id: string;
}

export const searchRunContent = defineTool({
  name: "search_run_content",
  description:
    "LangSmith: search inside one run and all its steps. Use it to find where a value came from; each hit has a path for get_run_field.",
  effect: "read",
  input: {
    reference_id: sharedInput.reference_id,
    ...searchInput,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithContentSearch> {
    const { origin, scope, step } = await resolveRun(context, args.reference_id);
    const request = toSearchRequest(args, context.service.embeddings);
    const search = await searchTrace(context, scope, request);
    return { ...origin, reference_id: referenceTo(origin, step.id), ...search };
  },

  render: (search) => [renderOrigin(search), renderSearch(search, fieldCalls(search.reference_id))],
  found: ({ results }) => results,
});
