import { isRecord } from "@faultline-mcp/core/internal";
import { projectOf } from "./fields.ts";
import type { Ticket } from "./store.ts";
import { type Json, plainTextOf, type Site } from "./wire.ts";

export interface Row {
  ticket: Ticket;
  fields: Json;
}

export interface SearchField {
  type: "text" | "date" | "user" | "value";
  /** Every spelling that the ticket's value answers to. */
  read(row: Row): string[];
  /** Set when only these values and those in use are valid. */
  usual?: string[];
}

function pick(value: unknown, ...keys: string[]): string[] {
  return [value]
    .flat()
    .flatMap((item) => (isRecord(item) ? keys.map((key) => item[key]) : item))
    .filter((item) => typeof item === "string" || typeof item === "number")
    .map(String);
}

function named(id: string, usual?: string[]): SearchField {
  return { type: "value", usual, read: ({ fields }) => pick(fields[id], "name", "key", "value") };
}

function date(id: string): SearchField {
  return { type: "date", read: ({ fields }) => pick(fields[id]) };
}

function text(...ids: string[]): SearchField {
  const bodies = (value: unknown): unknown[] =>
    isRecord(value) && Array.isArray(value.comments)
      ? value.comments.filter(isRecord).map(({ body }) => body)
      : [value];
  return {
    type: "text",
    read: ({ fields }) => ids.flatMap((id) => bodies(fields[id]).map(plainTextOf)).filter(Boolean),
  };
}

function user(id: string, { isCloud }: Site): SearchField {
  const keys = isCloud ? ["accountId"] : ["name", "emailAddress", "displayName"];
  return { type: "user", read: ({ fields }) => pick(fields[id], ...keys) };
}

/** The fields that JQL knows, by their names in lower case. */
export function searchFieldsOf(site: Site): Map<string, SearchField> {
  const key: SearchField = {
    type: "value",
    usual: [],
    read: ({ ticket }) => [ticket.key, ticket.id, ...(ticket.oldKeys ?? [])],
  };
  const type = named("issuetype", ["Bug", "Task", "Story", "Epic", "Sub-task"]);
  const system: Record<string, SearchField> = {
    key,
    issuekey: key,
    issue: key,
    id: key,
    type,
    issuetype: type,
    project: {
      type: "value",
      usual: [],
      read: ({ ticket, fields }) => [projectOf(ticket), ...pick(fields.project, "name")],
    },
    status: named("status", ["Open", "To Do", "In Progress", "Done", "Resolved", "Closed"]),
    statuscategory: {
      type: "value",
      usual: ["To Do", "In Progress", "Done"],
      read: ({ fields: { status } }) =>
        pick(isRecord(status) && status.statusCategory, "name", "key"),
    },
    resolution: named("resolution", ["Done", "Fixed", "Duplicate", "Won't Do"]),
    priority: named("priority", ["Highest", "High", "Medium", "Low", "Lowest"]),
    labels: named("labels"),
    component: named("components", []),
    fixversion: named("fixVersions", []),
    affectedversion: named("versions", []),
    parent: named("parent"),
    assignee: user("assignee", site),
    reporter: user("reporter", site),
    created: date("created"),
    updated: date("updated"),
    resolved: date("resolutiondate"),
    resolutiondate: date("resolutiondate"),
    summary: text("summary"),
    description: text("description"),
    environment: text("environment"),
    comment: text("comment"),
    text: text("summary", "description", "environment", "comment"),
  };
  const custom = [...site.data.customFields].flatMap(([id, name]): [string, SearchField][] => [
    [name.toLowerCase(), named(id)],
    [`cf[${id.replace("customfield_", "")}]`, named(id)],
  ]);
  return new Map([...custom, ...Object.entries(system)]);
}
