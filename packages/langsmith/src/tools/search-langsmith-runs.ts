import {
  abbreviate,
  again,
  type Blocks,
  cards,
  code,
  countOf,
  defineTool,
  paragraph,
  quote,
  type ToolContext,
} from "@faultline-mcp/core";
import { toIsoRange } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { readRunField } from "../calls.ts";
import { renderOrigin, traceClue } from "../describe.ts";
import type { LangSmithOrigin } from "../environment.ts";
import { sharedInput } from "../input.ts";
import { describeCoverage } from "../search/describe-coverage.ts";
import type { LangSmithMatch } from "../search/matches.ts";
import { isFirstPage, searchCursorOf, searchPositionOf } from "../search/position.ts";
import { type LangSmithCoverage, RunSearch } from "../search/scan.ts";
import type { LangSmith } from "../service.ts";
import { describeWindow, type LangSmithWindow, lastHours } from "../window.ts";

export interface LangSmithRunSearch extends LangSmithWindow, LangSmithCoverage {
  search_text: string;
  /** The traces that this search found, those that `cursor` passed over included. */
  match_count: number;
  matches: LangSmithMatch[];
  /** The cursors of this page and of the next. */
  cursor: string;
  next_cursor: string | null;
}

export const searchLangSmithRuns = defineTool({
  name: "search_langsmith_runs",
  description:
    "LangSmith: find the traces with a text in any step's input, output, error or metadata. Use it to get from a user's words or an id to the run.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    search_text: z.string().trim().min(1).describe("Exact text, in any letter case."),
    project_name: sharedInput.project_name,
    hours_back: sharedInput.hours_back,
    limit: z.int().min(1).max(10_000).default(50).describe("Root runs to read."),
    include_children: z.boolean().default(true),
    cursor: sharedInput.cursor,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithRunSearch> {
    const environment = context.service.environment(args.environment);
    const { api } = environment;
    const { from, shown } = args.cursor
      ? searchPositionOf(args.cursor)
      : { from: { roots: { range: lastHours(context, args.hours_back), skip: 0 } }, shown: 0 };
    const project = await environment.project(context, args.project_name);
    const search = new RunSearch(context, api, {
      projectId: project.id,
      text: args.search_text,
      limit: args.limit,
      includeChildren: args.include_children,
    });
    await search.scan(from);
    if (search.next && isFirstPage(from)) await search.askService(from);
    const matches = search.matches.list((id) => api.linkTo(project, id));
    return {
      ...environment.origin(project),
      project: project.name,
      range: toIsoRange(from.roots.range),
      search_text: args.search_text,
      match_count: matches.length,
      matches: matches.slice(shown),
      ...search.coverage,
      cursor: searchCursorOf(from, shown),
      next_cursor: search.next ? searchCursorOf(search.next) : null,
    };
  },

  render(search, { include_children: includeChildren }) {
    const { from, shown } = searchPositionOf(search.cursor);
    const found = search.match_count > 0 ? countOf(search.match_count, "trace") : "no trace";
    const text = code(abbreviate(search.search_text, 200));
    return [
      renderOrigin(search),
      paragraph(`Found ${found} with ${text} ${describeWindow(search)}.`),
      describeCoverage(search, { includeChildren, isContinued: !isFirstPage(from) }),
      cards(search.matches, {
        noun: "matches",
        card: (match) => renderMatch(match, search),
        resume: (_match, index) => again({ cursor: searchCursorOf(from, shown + index) }),
        more: search.next_cursor && again({ cursor: search.next_cursor }),
      }),
    ];
  },

  clues: ({ matches }) => matches.slice(0, 2).map(({ run_id }) => traceClue(run_id)),
  found: ({ matches }) => matches,
});

function renderMatch(match: LangSmithMatch, origin: LangSmithOrigin): Blocks {
  const { run_id, run_name, step_id, start_time, matching_steps, match_location } = match;
  const trace = [run_name && code(run_name), run_id, start_time && `at ${start_time}`];
  const step = step_id === run_id ? "" : ` of step ${code(match.step_name)} ${step_id}`;
  const others = matching_steps > 1 ? `, and in ${countOf(matching_steps - 1, "other step")}` : "";
  return [
    paragraph(
      `Trace ${trace.filter(Boolean).join(" ")}, in ${code(match_location)}${step}${others}:`,
    ),
    quote(match.context_snippet, {
      maxChars: 600,
      whole: readRunField(origin, step_id, match_location),
    }),
  ];
}
