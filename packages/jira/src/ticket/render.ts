import {
  again,
  type Block,
  type Blocks,
  type Continuation,
  cards,
  code,
  failed,
  fields,
  formatNumber,
  paragraph,
  quote,
  quotedLines,
  section,
} from "@faultline-mcp/core";
import { sumBy } from "es-toolkit";
import { cursorAfter } from "../activity/entries.ts";
import { ACTIVITY_TOOL, entryCard } from "../activity/render.ts";
import { attachmentLine, customLine, linkedLine, relatedLine } from "./field-text.ts";
import type { JiraTicket } from "./model.ts";

const LIST_CHARS = 4000;
const NAMES_CHARS = 400;

export function renderTicket(ticket: JiraTicket): Blocks {
  const { custom_fields, linked_issues, subtasks, attachment_details } = ticket;
  return [
    paragraph(headline(ticket)),
    ticket.moved_from && paragraph(`${ticket.moved_from} has moved, and is now ${ticket.key}.`),
    facts(ticket),
    section("Description", quote(ticket.description, { whole: readField("description") })),
    section("Environment", quote(ticket.environment, { whole: readField("environment") })),
    comments(ticket),
    section(
      "Custom fields",
      fieldList("custom_fields", custom_fields, customLine, ({ id }) => readField(id)),
    ),
    section("Links", fieldList("linked_issues", linked_issues, linkedLine)),
    section("Subtasks", fieldList("subtasks", subtasks, relatedLine)),
    children(ticket),
    section("Attachments", fieldList("attachments", attachment_details, attachmentLine)),
  ];
}

function headline({ key, status, resolution, summary }: JiraTicket): string {
  const state = status ? ` is ${status}` : "";
  return `${key}${state}${resolution ? ` (${resolution})` : ""}: ${code(summary ?? "no summary")}`;
}

function facts(ticket: JiraTicket): Block {
  const names = (field: "labels" | "components" | "fix_versions" | "affected_versions"): string => {
    const all = ticket[field].join(", ");
    return all.length <= NAMES_CHARS ? all : `${ticket[field].length}; read with field "${field}"`;
  };
  return fields({
    Type: ticket.issue_type,
    Priority: ticket.priority,
    Assignee: ticket.assignee,
    Reporter: ticket.reporter,
    Created: ticket.created,
    Updated: ticket.updated,
    Resolved: ticket.resolved,
    "Fix versions": names("fix_versions"),
    "Affected versions": names("affected_versions"),
    Components: names("components"),
    Labels: names("labels"),
    Parent: ticket.parent && code(relatedLine(ticket.parent)),
    Link: ticket.url,
  });
}

function readField(field: string, offset = 0): Continuation {
  return again({ field, offset });
}

/** A list that goes on in the field's own text, at the first line not shown. */
function fieldList<Item>(
  field: string,
  items: readonly Item[],
  line: (item: Item) => string,
  whole?: (item: Item) => Continuation,
): Block {
  const offsetOf = (index: number): number =>
    sumBy(items.slice(0, index), (item) => line(item).length + 1);
  const resume = (_item: Item, index: number): Continuation => readField(field, offsetOf(index));
  const noun = field.replace("_", " ");
  return quotedLines(items, { noun, line, resume, whole: whole ?? resume, maxChars: LIST_CHARS });
}

function comments({ key, comments, comments_total, comments_failure }: JiraTicket): Blocks {
  if (comments_failure) return failed("the comments", comments_failure);
  if (!comments_total && comments.length === 0) return paragraph("No comments.");
  const total = Math.max(comments_total ?? 0, comments.length);
  const from = (index: number): Continuation => {
    const cursor = cursorAfter(comments[index - 1]);
    return {
      tool: ACTIVITY_TOOL,
      arguments: { issue_key: key, only: "comments", order: "newest", cursor },
    };
  };
  return section(
    `Comments (newest ${comments.length} of ${formatNumber(total)})`,
    cards(comments, {
      noun: "comments",
      ...entryCard(key),
      resume: (_comment, index) => from(index),
      more: total > comments.length && from(comments.length),
    }),
  );
}

function children(ticket: JiraTicket): Blocks {
  const { epic_children, more_epic_children: more, epic_children_failure: failure } = ticket;
  if (failure) return failed("the epic's children", failure);
  if (ticket.epic_children_jql && epic_children.length === 0 && !more) {
    return paragraph(`No children match ${code(ticket.epic_children_jql)}.`);
  }
  // Children may be in any project, not only the configured one.
  const search = {
    tool: "search_jira_tickets",
    arguments: { jql: ticket.epic_children_jql, project: "*" },
  };
  const total = more?.total
    ? `${more.is_estimate ? "about " : ""}${formatNumber(more.total)}`
    : "more";
  return section(
    `Children (${epic_children.length}${more ? ` of ${total}` : ""})`,
    quotedLines(epic_children, {
      noun: "children",
      line: relatedLine,
      resume: () => search,
      more: more && search,
    }),
  );
}
