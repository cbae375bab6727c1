import {
  abbreviate,
  again,
  type Blocks,
  cards,
  code,
  countOf,
  defineTool,
  failed,
  paragraph,
  partial,
  quote,
  type ToolContext,
} from "@faultline-mcp/core";
import { limitArgument, toIsoRange } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { readRunField, renderOrigin, sharedInput, traceClue } from "../backend.ts";
import { describeWindow, type LangSmithWindow, lastHours } from "../runs/read.ts";
import {
  decodeSearchPosition,
  encodeSearchPosition,
  isFirstPage,
  type LangSmithCoverage,
  type LangSmithMatch,
  RunSearch,
} from "../search.ts";
import type { LangSmith, LangSmithOrigin } from "../service.ts";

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
    limit: limitArgument({ byDefault: 50, max: 10_000 }).describe("Root runs to read."),
    include_children: z.boolean().default(true),
    cursor: sharedInput.cursor,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithRunSearch> {
    const environment = context.service.environment(args.environment);
    const { api } = environment;
    const { from, shown } = args.cursor
      ? decodeSearchPosition(args.cursor)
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
      cursor: encodeSearchPosition(from, shown),
      next_cursor: search.next ? encodeSearchPosition(search.next) : null,
    };
  },

  render(search, { include_children: includeChildren }) {
    const { from, shown } = decodeSearchPosition(search.cursor);
    const found = search.match_count > 0 ? countOf(search.match_count, "trace") : "no trace";
    const text = code(abbreviate(search.search_text, 200));
    return [
      renderOrigin(search),
      paragraph(`Found ${found} with ${text} ${describeWindow(search)}.`),
      describeCoverage(search, { includeChildren, isContinued: !isFirstPage(from) }),
      cards(search.matches, {
        noun: "matches",
        card: (match) => renderMatch(match, search),
        resume: (_match, index) => again({ cursor: encodeSearchPosition(from, shown + index) }),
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

/** Says exactly what a search read, so that "no match" is never taken for more than it is. */
function describeCoverage(
  coverage: LangSmithCoverage,
  { includeChildren, isContinued }: { includeChildren: boolean; isContinued: boolean },
): Blocks {
  const { steps_unread, older_runs_unread, scan_failure, service_failure } = coverage;
  if (coverage.runs_searched === 0 && !older_runs_unread) {
    return paragraph(`There are no ${isContinued ? "more " : ""}root runs in that range.`);
  }
  const which = older_runs_unread ? "the newest " : "the range's ";
  const roots = `${isContinued ? "" : which}${countOf(coverage.runs_searched, "root run")}`;
  const count = countOf(coverage.steps_searched, "step");
  const steps = includeChildren ? ` and ${count} beneath, at any depth` : ", without their steps";
  const read = `${isContinued ? "This page read" : "Read"} ${roots}${steps}.`;
  const unread = [steps_unread && "their other steps", older_runs_unread && "older runs"]
    .filter(Boolean)
    .join(" and ");
  return [
    unread ? partial(`${read} Not read: ${unread}.${describeService(coverage)}`) : paragraph(read),
    scan_failure && failed("further runs", scan_failure),
    service_failure && failed("LangSmith's own search", service_failure),
  ];
}

function describeService({ service_search, steps_unread }: LangSmithCoverage): string {
  if (!service_search) return "";
  const { candidates, confirmed, has_more } = service_search;
  const failedToo = steps_unread ? " With the failed steps of those roots, it" : " It";
  return (
    " LangSmith's index was asked about the whole range, but it knows only whole words near the start of a value." +
    `${failedToo} gave ${countOf(candidates, "run")}${has_more ? " and has more" : ""}, ` +
    `of which ${confirmed} had the exact text.`
  );
}
