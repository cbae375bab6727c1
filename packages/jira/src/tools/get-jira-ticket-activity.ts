import {
  again,
  type Blocks,
  cards,
  countOf,
  defineTool,
  FaultlineError,
  failed,
  paragraph,
  passage,
  type ToolContext,
} from "@faultline-mcp/core";
import { cursorArgument, limitArgument, offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { cursorAfter, entryText } from "../activity/entries.ts";
import { ACTIVITY_TOOL, entryCard } from "../activity/render.ts";
import {
  type JiraActivity,
  type JiraActivityText,
  readActivity,
  readEntry,
} from "../activity/timeline.ts";
import { issueKeyInput, type Jira } from "../service.ts";
import { cluesInTexts } from "../ticket/evidence.ts";

export const getJiraTicketActivity = defineTool({
  name: ACTIVITY_TOOL,
  description:
    "Jira: all comments and field changes of a ticket in time order. Use it to follow an investigation, or to see who changed what.",
  effect: "read",
  input: {
    issue_key: issueKeyInput,
    only: z.enum(["comments", "changes"]).optional(),
    order: z.enum(["oldest", "newest"]).default("oldest"),
    limit: limitArgument({ byDefault: 50, max: 500 }),
    cursor: cursorArgument,
    entry: z.string().optional().describe("Read only this one, whole: comment-ID or change-ID."),
    offset: offsetArgument().describe("Character to start at in entry."),
  },

  async run(args, context: ToolContext<Jira>): Promise<JiraActivity | JiraActivityText> {
    const { api } = context.service;
    const key = context.service.keyOf(args.issue_key);
    if (args.entry) return readEntry(context, api, key, args.entry);
    if (args.offset > 0) {
      throw new FaultlineError("invalid_input", "offset needs an entry. Pages go on by cursor.");
    }
    return readActivity(context, api, key, args);
  },

  render(data, { order, offset }): Blocks {
    if ("entries" in data) return renderActivity(data, order);
    return [
      paragraph(`${data.key}: ${data.byline}`),
      passage(data.text, { offset, resume: (next) => again({ offset: next }) }),
    ];
  },

  clues: (data) =>
    cluesInTexts("entries" in data ? data.entries.map(entryText) : [data.text], [data.key]),
  found: (data) => ("entries" in data ? data.entries : [data]),
});

function renderActivity(activity: JiraActivity, order: string): Blocks {
  const { key, entries, comments_total, changes_total, next_cursor } = activity;
  const totals = [
    comments_total !== null && countOf(comments_total, "comment"),
    changes_total !== null && countOf(changes_total, "change"),
  ];
  const hasAny = Boolean(comments_total || changes_total);
  const sorted = hasAny ? `, ${order} first` : "";
  return [
    paragraph(`${key} has ${totals.filter(Boolean).join(" and ")}${sorted}.`),
    activity.comments_failure && failed("the comments", activity.comments_failure),
    activity.changes_failure && failed("the changes", activity.changes_failure),
    hasAny && entries.length === 0 && paragraph("None come after this cursor."),
    cards(entries, {
      noun: "entries",
      ...entryCard(key),
      resume: (_entry, index) => again({ cursor: cursorAfter(entries[index - 1]) }),
      more: next_cursor && again({ cursor: next_cursor }),
    }),
  ];
}
