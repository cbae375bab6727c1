import {
  again,
  type Blocks,
  code,
  defineTool,
  FaultlineError,
  paragraph,
  passage,
  type ToolContext,
} from "@faultline-mcp/core";
import { offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { issueKeyInput, type Jira } from "../service.ts";
import {
  attachmentToRead,
  cluesInTexts,
  evidenceInTicket,
  ticketClues,
} from "../ticket/evidence.ts";
import { fieldText } from "../ticket/field-text.ts";
import { fieldsOf } from "../ticket/fields.ts";
import type { JiraTicket, JiraTicketField } from "../ticket/model.ts";
import { readIssue, readTicket } from "../ticket/read.ts";
import { renderTicket } from "../ticket/render.ts";

export const getJiraTicket = defineTool({
  name: "get_jira_ticket",
  description:
    "Jira: read a ticket: resolution, description, newest comments, custom fields, links, children and attachments. Use it to see what was found.",
  effect: "read",
  input: {
    issue_key: issueKeyInput,
    field: z.string().optional().describe("Read only this one, whole, such as description."),
    offset: offsetArgument().describe("Character to start at in field."),
  },

  // With its host, another Jira's key is refused and not read as ours.
  follows: { ticket: ({ key, host }) => ({ issue_key: host ? `${host}/browse/${key}` : key }) },

  async run(args, context: ToolContext<Jira>): Promise<JiraTicket | JiraTicketField> {
    const { service: jira } = context;
    const { field, offset } = args;
    const key = jira.keyOf(args.issue_key);
    if (field) {
      const ticket = fieldsOf(await readIssue(context, jira.api, key));
      return { key: ticket.key, field, text: fieldText(ticket, field) };
    }
    if (offset > 0) {
      throw new FaultlineError("invalid_input", "offset needs a field, such as description.");
    }
    return readTicket(context, jira, key);
  },

  render: (data, { offset }) => ("field" in data ? renderField(data, offset) : renderTicket(data)),

  evidence: (data) => ({
    ...evidenceInTicket(data),
    mentions: "field" in data ? cluesInTexts([data.text], [data.key]) : ticketClues(data),
    calls: "field" in data ? [] : attachmentToRead(data),
  }),
});

function renderField({ key, field, text }: JiraTicketField, offset: number): Blocks {
  if (!text) return paragraph(`${code(field)} of ${key} is empty.`);
  return [
    paragraph(`${code(field)} of ${key}:`),
    passage(text, { offset, resume: (next) => again({ offset: next }) }),
  ];
}
