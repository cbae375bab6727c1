import { type Blocks, cards, defineTool, heading, type ToolContext } from "@faultline-mcp/core";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { isBug } from "../notes/note.ts";
import {
  excerpt,
  obsoleteNotice,
  propertiesLine,
  readWhole,
  ticketsIn,
  titleOf,
} from "../results.ts";
import {
  type Hit,
  isWeak,
  resumeSearch,
  search,
  searchInput,
  searchSummary,
} from "../searching.ts";

export interface ReferenceHit extends Hit {
  content: string;
}

const CONTENT_CHARS = 8000;
const WEAK_CONTENT_CHARS = 800;

export const searchReferences = defineTool({
  name: "search_references",
  description:
    "Knowledge base: find the team's guides, working patterns and design notes. Use it before integrating a library or changing a design.",
  effect: "read",
  input: searchInput,
  run: (args, { service }: ToolContext<KnowledgeBase>) =>
    search(
      service,
      args,
      (note) => !isBug(note),
      ({ body }) => ({ content: body }),
    ),
  render: (data, args) => [
    searchSummary(data, args, "reference"),
    cards(data.results, { noun: "references", card, resume: resumeSearch(args), whole: readWhole }),
  ],
  clues: ({ results }) =>
    ticketsIn(results.filter((hit) => !isWeak(hit)).map(({ content }) => content)),
  found: ({ results }) => results,
});

function card(hit: ReferenceHit): Blocks {
  return [
    heading(titleOf(hit)),
    obsoleteNotice(hit),
    propertiesLine(hit, { Confidence: hit.confidence }),
    excerpt(hit.id, hit.content, isWeak(hit) ? WEAK_CONTENT_CHARS : CONTENT_CHARS),
  ];
}
