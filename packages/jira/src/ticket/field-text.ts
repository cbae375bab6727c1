import { abbreviate, code, FaultlineError } from "@faultline-mcp/core";
import { formatBytes } from "@faultline-mcp/core/internal";
import type {
  JiraAttachmentDetails,
  JiraCustomField,
  JiraLinkedTicket,
  JiraRelatedTicket,
  JiraTicketFields,
} from "./model.ts";

export function relatedLine({ key, status, summary }: JiraRelatedTicket): string {
  return [key, status && `[${status}]`, summary].filter(Boolean).join(" ");
}

export function linkedLine(linked: JiraLinkedTicket): string {
  return `${linked.type ?? "is linked to"} ${relatedLine(linked)}`;
}

export function attachmentLine({ id, filename, size, created }: JiraAttachmentDetails): string {
  const facts = [`id ${id}`, size !== null && formatBytes(size), created?.slice(0, 10)];
  return `${filename} (${facts.filter(Boolean).join(", ")})`;
}

export function customLine({ name, value }: JiraCustomField): string {
  return `${name}:${value.includes("\n") ? "\n" : " "}${value}`;
}

/** A field by its JSON name, or a custom field by its id or name. A list has an item a line. */
export function fieldText(ticket: JiraTicketFields, field: string): string {
  const own = ownFields(ticket);
  const wanted = field.trim().toLowerCase();
  const text = own.get(wanted);
  if (text !== undefined) return text;
  const matches = ticket.custom_fields.filter(
    ({ id, name }) => id === wanted || name.toLowerCase() === wanted,
  );
  const [only, ...others] = matches;
  if (only && others.length === 0) return only.value;
  const choices = (only ? matches : ticket.custom_fields).map(({ id, name }) => `${id} (${name})`);
  throw new FaultlineError(
    "invalid_input",
    `${ticket.key} has ${only ? "several fields" : "no filled field"} named ${code(abbreviate(field, 100))}. ` +
      `Give one of: ${[...(only ? [] : own.keys()), ...choices].join(", ")}.`,
  );
}

function ownFields(ticket: JiraTicketFields): Map<string, string> {
  const lines = {
    description: [ticket.description],
    environment: [ticket.environment],
    labels: ticket.labels,
    components: ticket.components,
    fix_versions: ticket.fix_versions,
    affected_versions: ticket.affected_versions,
    custom_fields: ticket.custom_fields.map(customLine),
    linked_issues: ticket.linked_issues.map(linkedLine),
    subtasks: ticket.subtasks.map(relatedLine),
    attachments: ticket.attachment_details.map(attachmentLine),
  };
  return new Map(Object.entries(lines).map(([name, items]) => [name, items.join("\n")]));
}
