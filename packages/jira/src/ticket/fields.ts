import type { Issue } from "../client/wire.ts";
import { toMarkdown } from "../rich-text/markdown.ts";
import { customFieldsOf } from "./custom-fields.ts";
import type {
  JiraAttachmentDetails,
  JiraLinkedTicket,
  JiraRelatedTicket,
  JiraTicketFields,
} from "./model.ts";
import { at, listAt, personAt, textAt } from "./values.ts";

export function fieldsOf(issue: Issue): JiraTicketFields {
  const { key, fields } = issue;
  const namesIn = (field: string): string[] =>
    listAt(fields, field).flatMap((item) => textAt(item, "name") ?? textAt(item) ?? []);
  const attachments = listAt(fields, "attachment").flatMap(toAttachment);
  return {
    key,
    summary: textAt(fields, "summary"),
    status: textAt(fields, "status", "name"),
    resolution: textAt(fields, "resolution", "name"),
    issue_type: textAt(fields, "issuetype", "name"),
    priority: textAt(fields, "priority", "name"),
    assignee: personAt(fields, "assignee"),
    reporter: personAt(fields, "reporter"),
    created: textAt(fields, "created"),
    updated: textAt(fields, "updated"),
    resolved: textAt(fields, "resolutiondate"),
    labels: namesIn("labels"),
    components: namesIn("components"),
    fix_versions: namesIn("fixVersions"),
    affected_versions: namesIn("versions"),
    description: toMarkdown(fields.description),
    environment: toMarkdown(fields.environment),
    custom_fields: customFieldsOf(issue),
    parent: toRelated(fields.parent)[0] ?? null,
    linked_issues: listAt(fields, "issuelinks").flatMap(toLinked),
    subtasks: listAt(fields, "subtasks").flatMap(toRelated),
    attachments: attachments.map(({ filename }) => filename),
    attachment_details: attachments,
  };
}

export function toRelated(issue: unknown): JiraRelatedTicket[] {
  const key = textAt(issue, "key");
  const summary = textAt(issue, "fields", "summary");
  return key ? [{ key, summary, status: textAt(issue, "fields", "status", "name") }] : [];
}

function toLinked(link: unknown): JiraLinkedTicket[] {
  return ["outward", "inward"].flatMap((side) =>
    toRelated(at(link, `${side}Issue`)).map((other) => ({
      ...other,
      type: textAt(link, "type", side),
    })),
  );
}

function toAttachment(file: unknown): JiraAttachmentDetails[] {
  const [id, filename, size] = [textAt(file, "id"), textAt(file, "filename"), at(file, "size")];
  if (!id || !filename) return [];
  return [
    {
      id,
      filename,
      mime_type: textAt(file, "mimeType"),
      size: typeof size === "number" ? size : null,
      created: textAt(file, "created"),
    },
  ];
}
