import {
  type Blocks,
  type Continuation,
  code,
  countOf,
  defineTool,
  fields,
  formatTime,
  paragraph,
  partial,
  quote,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { cursorArgument, limitArgument } from "@faultline-mcp/core/internal";
import { queryInput, queryOf, rangeOf } from "../search/query.ts";
import { searchCursor } from "../search/scan.ts";
import { evidenceInSearch, type JiraSearch, searchFrom, searchRelaxing } from "../search/search.ts";
import type { Jira } from "../service.ts";

export interface JiraTicketSearch extends JiraSearch {
  site: string;
  /** The bounds on `time_field`, in UTC. */
  range?: { start?: string; end?: string };
}

const NAME = "search_jira_tickets";
const SUGGESTED_TICKETS = 3;
const HOW_MANY = {
  all: "all",
  all_but_one: "all but one",
  two: "at least two",
  one: "at least one",
};

export const searchJiraTickets = defineTool({
  name: NAME,
  description:
    "Jira: find tickets, or whether anyone has seen an error. query takes words or a pasted " +
    "stack trace, and searches comments too. All filters and jql are ANDed.",
  effect: "read",
  pasted: ["query"],
  input: {
    ...queryInput,
    limit: limitArgument({ byDefault: 10, max: 1000 }),
    cursor: cursorArgument,
  },
  follows: { error: ({ signature }) => ({ query: signature }) },
  async run(args, context: ToolContext<Jira>): Promise<JiraTicketSearch> {
    const { service: jira, startedAt } = context;
    const { api, site } = jira;
    if (args.cursor) {
      return {
        ...(await searchFrom(context, api, searchCursor.decode(args.cursor), args.limit)),
        site,
      };
    }
    const found = await searchRelaxing(
      context,
      api,
      await queryOf(context, jira, args),
      args.limit,
    );
    const range = rangeOf(args, startedAt);
    return { ...found, site, ...(range && { range }) };
  },
  render(data, { limit, time_field }): Blocks {
    const { results, range, incomplete } = data;
    // Only the cursor, because the query may be a whole stack trace.
    const from = (cursor: string): Continuation => ({ tool: NAME, arguments: { cursor, limit } });
    return [
      paragraph(`${headline(data)} ${describeMatch(data)}`),
      incomplete && partial(`More tickets may match. ${incomplete.message}`),
      table(results, {
        noun: "tickets",
        fenced: true,
        columns: {
          Key: (row) => row.key,
          Summary: (row) => row.summary,
          Type: (row) => row.issue_type,
          Status: (row) => row.status,
          Resolution: (row) => row.resolution ?? "Unresolved",
          Priority: (row) => row.priority,
          Assignee: (row) => row.assignee,
          Updated: (row) => dayOf(row.updated),
        },
        resume: (_, index) =>
          from(searchCursor.move(data.cursor, ({ skip }) => ({ skip: skip + index }))),
        more: data.next_cursor && from(data.next_cursor),
      }),
      fields({ [`${time_field} from`]: range?.start, [`${time_field} before`]: range?.end }),
      quote(data.jql, { language: "jql" }),
    ];
  },
  evidence: (found) => ({
    ...evidenceInSearch(found),
    mentions: found.results.slice(0, SUGGESTED_TICKETS).map(({ key }) => ({ kind: "ticket", key })),
  }),
  found: ({ results }) => results,
});

function headline({ total, total_is, results, site }: JiraTicketSearch): string {
  if (total === 0) return `No ticket that this account can see on ${site} matches.`;
  if (results.length === 0) return `No more tickets match on ${site}.`;
  if (total === null) return `Found tickets on ${site}; how many match in all is unknown.`;
  return `Found ${total_is === "approximate" ? "about " : ""}${countOf(total, "ticket")} on ${site}.`;
}

function describeMatch({ match, results }: JiraTicketSearch): string {
  if (!match) return "";
  const { level, words, dropped_words: dropped } = match;
  const asked = `${HOW_MANY[level]} of the words ${code(words.join(" "))}`;
  const rest = dropped.length > 0 ? `, leaving out ${code(dropped.join(" "))}` : "";
  if (results.length === 0) {
    return `Looked for ${level === "all" ? "" : "every word, and then for "}${asked}${rest}.`;
  }
  if (level === "all") return `Each has ${asked}.`;
  return `**Loose match:** no ticket has every word, so these may be about something else. Each has ${asked}${rest}.`;
}

function dayOf(time: string | null): string | null {
  const parsed = Date.parse(time ?? "");
  return Number.isNaN(parsed) ? time : formatTime(parsed).slice(0, 10);
}
