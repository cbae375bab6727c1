import {
  type ArgumentsOf,
  type Call,
  FaultlineError,
  formatTime,
  parseTime,
  resolveRange,
} from "@faultline-mcp/core";
import * as z from "zod";
import type { Jira } from "../service.ts";
import { assigneeFilter } from "./assignee.ts";
import { type Query, quoted, splitJql } from "./jql.ts";
import { searchWords } from "./words.ts";

const text = z.string().trim().optional();

export const queryInput = {
  query: text,
  issue_type: text,
  status: text,
  assignee: text.describe("Name, e-mail, me or unassigned."),
  project: text.describe("Key, or * for all."),
  labels: z.array(z.string()).optional(),
  start_time: text.describe("ISO 8601, epoch or 7d."),
  end_time: text,
  time_field: z.enum(["updated", "created"]).default("updated"),
  jql: text,
};

type Arguments = ArgumentsOf<typeof queryInput>;

/** The strictest query that the arguments ask for. */
export async function queryOf(call: Call, jira: Jira, args: Arguments): Promise<Query> {
  const raw = splitJql(args.jql ?? "");
  const words = args.query ? requireWords(jira, args.query) : [];
  const project = args.project || (raw.choosesProjects ? undefined : jira.defaultProject);
  const inProject = project === "*" ? [] : equals("project", project);
  const filters = [
    ...equals("issuetype", args.issue_type),
    ...equals("status", args.status),
    ...(args.labels ?? []).flatMap((label) => equals("labels", label)),
    ...timeFilters(args, call.startedAt),
    ...(raw.filter ? [raw.filter] : []),
    ...(args.assignee ? [await assigneeFilter(call, jira.api, args.assignee)] : []),
  ];
  const listsProject = inProject.length > 0 && Boolean(args.project || raw.order);
  if (words.length + filters.length === 0 && !listsProject) {
    throw new FaultlineError(
      "invalid_input",
      "Give at least one of query, issue_type, status, assignee, project, labels, start_time, end_time, or jql with a condition.",
    );
  }
  return { filters: [...inProject, ...filters], order: raw.order, words, level: "all" };
}

function requireWords(jira: Jira, query: string): string[] {
  const words = searchWords(jira.withoutSecrets(query));
  if (words.length > 0) return words;
  throw new FaultlineError(
    "invalid_input",
    "query has no word to search for: punctuation, stop words and secrets are left out, and so are the ids, numbers and paths of a pasted error. To find an id, give it alone.",
  );
}

function equals(field: string, value: string | undefined): string[] {
  return value ? [`${field} = ${quoted(value)}`] : [];
}

function boundsOf(args: Arguments, now: number): { start?: number; end?: number } {
  const { start_time: start, end_time: end } = args;
  if (start && end) return resolveRange({ start, end }, { now, defaultSpanMs: 0 });
  if (start) return { start: parseTime(start, now, "start_time") };
  return end ? { end: parseTime(end, now, "end_time") } : {};
}

/** JQL reads a date in the user's own time zone, but a bare number as epoch milliseconds. */
function timeFilters(args: Arguments, now: number): string[] {
  const { start, end } = boundsOf(args, now);
  return [
    ...(start === undefined ? [] : [`${args.time_field} >= ${start}`]),
    ...(end === undefined ? [] : [`${args.time_field} < ${end}`]),
  ];
}

/** The time bounds as a result states them. */
export function rangeOf(
  args: Arguments,
  now: number,
): { start?: string; end?: string } | undefined {
  const bounds = Object.entries(boundsOf(args, now));
  if (bounds.length === 0) return undefined;
  return Object.fromEntries(bounds.map(([name, time]) => [name, formatTime(time)]));
}
