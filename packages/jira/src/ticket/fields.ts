import { isRecord } from "@faultline-mcp/core/internal";
import { at, type Issue, listAt, personAt, textAt } from "../client/wire.ts";
import { toMarkdown } from "../rich-text/markdown.ts";
import type {
  JiraAttachmentDetails,
  JiraCustomField,
  JiraLinkedTicket,
  JiraRelatedTicket,
  JiraTicketFields,
} from "./model.ts";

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

/** Types that hold Jira's own bookkeeping. */
const INTERNAL_TYPE =
  /:(?:gh-lexo-rank|gh-global-rank|gh-epic-color|jsw-issue-color|timeinstatus)$/;
/** The same by value: a rank, an unset rank, times in status, and development summaries. */
const INTERNAL_VALUE =
  /^(?:\d\|[a-z\d]+:[a-z\d]*$|9223372036854775807$|\d+_\*:\*_|\{\}$|\{summaryBean=)/;
/** Data Center sends a sprint as the text of a Java object. */
const SPRINT = /^com\.atlassian\.greenhopper\.service\.sprint\.Sprint@/;
const LABELS = ["displayName", "value", "name", "title", "key"];

/** The custom fields that say something, in the order of their names. */
export function customFieldsOf({ fields, names, schema }: Issue): JiraCustomField[] {
  return Object.entries(fields)
    .flatMap(([id, raw]) => {
      const type = schema?.[id]?.custom ?? "";
      if (!id.startsWith("customfield_") || INTERNAL_TYPE.test(type)) return [];
      const isRich = type.endsWith(":textarea") || (typeof raw === "string" && raw.includes("\n"));
      const value = isRich ? toMarkdown(raw) : describe(raw);
      return value?.trim() ? [{ id, name: names?.[id] ?? id, value }] : [];
    })
    .sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return value.map(describe).filter(Boolean).join(", ");
  if (isRecord(value)) return describeObject(value);
  return typeof value === "string" ? describeText(value) : String(value ?? "");
}

function describeText(text: string): string {
  if (INTERNAL_VALUE.test(text)) return "";
  if (SPRINT.test(text)) {
    const name = /[[,]name=(.{0,300}?)(?:,[a-z]\w*=|\]$)/.exec(text)?.[1];
    return name ? withState(name, /[[,]state=(\w+)/.exec(text)?.[1]) : text;
  }
  // Cloud's development summary repeats itself as JSON.
  return /^\{(\w+=\{.{0,1000}?\}), json=\{/.exec(text)?.[1] ?? text;
}

function describeObject(value: Record<string, unknown>): string {
  if (value.type === "doc") return toMarkdown(value) ?? "";
  if ("completedCycles" in value) return describeSla(value);
  if (isRecord(value.requestType)) return describeObject(value.requestType);
  const label = LABELS.map((name) => textAt(value, name)).find(Boolean);
  if (label) {
    return [withState(label, textAt(value, "state")), describe(value.child)]
      .filter(Boolean)
      .join(" > ");
  }
  return Object.entries(value)
    .filter(([name]) => name !== "self" && name !== "_links")
    .flatMap(([name, part]) => {
      const text = describe(part);
      return text ? `${name}: ${text}` : [];
    })
    .join("; ");
}

function describeSla(sla: Record<string, unknown>): string {
  const cycle = sla.ongoingCycle ?? listAt(sla, "completedCycles").at(-1);
  if (!cycle) return "";
  if (at(cycle, "breached") === true) return "breached";
  return sla.ongoingCycle ? "open, not breached" : "met";
}

function withState(name: string, state: string | null | undefined): string {
  return state ? `${name} (${state.toLowerCase()})` : name;
}
