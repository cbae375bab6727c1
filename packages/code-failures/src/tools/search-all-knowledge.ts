import { defineTool, type ToolContext, table } from "@faultline-mcp/core";
import { limitArgument } from "@faultline-mcp/core/internal";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { noteColumns, readWhole } from "../results.ts";
import {
  type Hit,
  isWeak,
  resumeSearch,
  search,
  searchInput,
  searchSummary,
  severityFilter,
} from "../searching.ts";

export const searchAllKnowledge = defineTool({
  name: "search_all_knowledge",
  description:
    "Knowledge base: list matching bugs and references, a line each. Use it when unsure which kind of note has the answer.",
  effect: "read",
  input: {
    ...searchInput,
    maxResults: limitArgument({ byDefault: 5, max: 20 }),
    severity: severityFilter,
  },
  run: (args, { service }: ToolContext<KnowledgeBase>) =>
    search(
      service,
      args,
      () => true,
      () => ({}),
    ),
  render: (data, args) => [
    searchSummary(data, args, "note"),
    table<Hit>(data.results, {
      noun: "notes",
      columns: { Confidence: (hit) => `${hit.confidence} (${hit.score})`, ...noteColumns },
      resume: resumeSearch(args),
    }),
  ],
  evidence: ({ results }) => ({
    calls: results
      .filter((hit) => !isWeak(hit))
      .slice(0, 1)
      .map(readWhole),
  }),
  found: ({ results }) => results,
});
