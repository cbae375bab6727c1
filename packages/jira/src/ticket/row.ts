import * as z from "zod";
import type { Issue } from "../client/wire.ts";

export interface JiraSearchRow {
  key: string;
  summary: string | null;
  status: string | null;
  /** Null while the ticket is unresolved. */
  resolution: string | null;
  assignee: string | null;
  priority: string | null;
  issue_type: string | null;
  created: string | null;
  updated: string | null;
}

const text = z.string().nullable().catch(null);
const named = z.object({ name: text }).nullable().catch(null);

const fieldsSchema = z.object({
  summary: text,
  status: named,
  resolution: named,
  assignee: z.object({ displayName: text }).nullable().catch(null),
  priority: named,
  issuetype: named,
  created: text,
  updated: text,
});

export const ROW_FIELDS = Object.keys(fieldsSchema.shape);

export function rowOf(issue: Issue): JiraSearchRow {
  const fields = fieldsSchema.parse(issue.fields);
  return {
    key: issue.key,
    summary: fields.summary,
    status: fields.status?.name ?? null,
    resolution: fields.resolution?.name ?? null,
    assignee: fields.assignee?.displayName ?? null,
    priority: fields.priority?.name ?? null,
    issue_type: fields.issuetype?.name ?? null,
    created: fields.created,
    updated: fields.updated,
  };
}
