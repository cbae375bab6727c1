import { isRecord } from "@faultline-mcp/core/internal";
import { EPIC_LINK, type Ticket } from "./store.ts";
import {
  attachmentsOf,
  commentsOf,
  type Json,
  richTextOf,
  type Site,
  timeOf,
  userOf,
} from "./wire.ts";

const LINK_PHRASES = {
  Blocks: { outward: "blocks", inward: "is blocked by" },
  Duplicate: { outward: "duplicates", inward: "is duplicated by" },
  Relates: { outward: "relates to", inward: "relates to" },
  Cloners: { outward: "clones", inward: "is cloned by" },
};

const SYSTEM_FIELDS = {
  summary: "Summary",
  description: "Description",
  environment: "Environment",
  issuetype: "Issue Type",
  project: "Project",
  status: "Status",
  resolution: "Resolution",
  priority: "Priority",
  assignee: "Assignee",
  reporter: "Reporter",
  labels: "Labels",
  components: "Components",
  fixVersions: "Fix versions",
  versions: "Affects versions",
  created: "Created",
  updated: "Updated",
  resolutiondate: "Resolved",
  parent: "Parent",
  subtasks: "Sub-tasks",
  issuelinks: "Linked Issues",
  attachment: "Attachment",
  comment: "Comment",
};

/** Every field's name, by id. */
export function namesOf({ data }: Site): Record<string, string> {
  return { ...SYSTEM_FIELDS, ...Object.fromEntries(data.customFields) };
}

export function projectOf({ key }: Ticket): string {
  return key.replace(/-\d+$/, "");
}

/** Every field of a ticket, with all of its comments. */
export function fieldsOf(site: Site, ticket: Ticket): Json {
  if (ticket.raw) return ticket.raw;
  const comments = commentsOf(site, ticket);
  const total = comments.length;
  return {
    ...headlineOf(ticket),
    ...relativesOf(site, ticket),
    ...customFieldsOf(site, ticket),
    project: { key: projectOf(ticket), name: `${projectOf(ticket)} project` },
    description: richTextOf(site, ticket.description),
    environment: richTextOf(site, ticket.environment),
    resolution: ticket.resolution ? { name: ticket.resolution } : null,
    assignee: userOf(site, ticket.assignee),
    reporter: userOf(site, ticket.reporter),
    labels: ticket.labels ?? [],
    components: named(ticket.components),
    fixVersions: named(ticket.fixVersions),
    versions: named(ticket.versions),
    created: timeOf(ticket),
    updated: timeOf(ticket, ticket.updated),
    resolutiondate: ticket.resolution ? timeOf(ticket, ticket.resolved ?? ticket.updated) : null,
    attachment: attachmentsOf(site, ticket),
    comment: { comments, startAt: 0, maxResults: total, total },
  };
}

function named(names: string[] = []): Json[] {
  return names.map((name) => ({ name }));
}

function headlineOf({ key, summary, status = "Open", priority, type, parent }: Ticket): Json {
  const [category, name] = /^(?:done|closed|resolved)$/i.test(status)
    ? ["done", "Done"]
    : /^in /i.test(status)
      ? ["indeterminate", "In Progress"]
      : ["new", "To Do"];
  return {
    summary: summary ?? `Summary of ${key}`,
    status: { name: status, statusCategory: { key: category, name } },
    priority: priority ? { name: priority } : null,
    issuetype: { name: type ?? (parent ? "Sub-task" : "Bug"), subtask: parent !== undefined },
  };
}

function relativesOf({ data, isCloud }: Site, ticket: Ticket): Json {
  const brief = (key: string): Json => {
    const other = data.find(key) ?? { key, id: "1", attachments: [] };
    return { id: other.id, key: other.key, fields: headlineOf(other) };
  };
  const all = [...data.tickets.values()];
  const issuelinks = all.flatMap(({ key, links = [] }) =>
    links.flatMap(({ type: name, to }): Json[] => {
      const type = { name, ...LINK_PHRASES[name] };
      if (key === ticket.key) return [{ type, outwardIssue: brief(to) }];
      return to === ticket.key ? [{ type, inwardIssue: brief(key) }] : [];
    }),
  );
  const subtasks = all.filter(({ parent }) => parent === ticket.key).map(({ key }) => brief(key));
  const parent = ticket.parent ?? (isCloud ? ticket.epic : undefined);
  return { issuelinks, subtasks, ...(parent && { parent: brief(parent) }) };
}

function customFieldsOf(site: Site, { custom = {}, epic }: Ticket): Json {
  const values = [...site.data.customFields].map(([id, name]) => {
    const value = id === EPIC_LINK && !site.isCloud ? epic : custom[name];
    return [id, isRichText(value) ? richTextOf(site, value) : (value ?? null)];
  });
  return Object.fromEntries(values);
}

function isRichText(value: unknown): value is { adf?: object; wiki?: string } {
  return isRecord(value) && ("adf" in value || "wiki" in value);
}
