import type { Call } from "@faultline-mcp/core";
import type { JiraApi } from "../client/api.ts";
import { type JiraChange, type JiraComment, toChange, toComment } from "./entries.ts";

type ReadPage<Item> = (span: {
  startAt: number;
  maxResults: number;
}) => Promise<{ items: Item[]; total?: number }>;

/** Jira lowers this to its own limit. */
const LARGEST_PAGE = 1000;

export async function readComments(call: Call, api: JiraApi, key: string): Promise<JiraComment[]> {
  const all = await readAll((span) => api.comments(call, key, { ...span, orderBy: "created" }));
  return all.map(toComment);
}

export async function readChanges(call: Call, api: JiraApi, key: string): Promise<JiraChange[]> {
  return (await readAll((span) => api.changelog(call, key, span))).map(toChange);
}

/** The first page tells the total and the page size, and the others are then read together. */
async function readAll<Item extends { id: string }>(read: ReadPage<Item>): Promise<Item[]> {
  const { items: first, total } = await read({ startAt: 0, maxResults: LARGEST_PAGE });
  if (total === undefined) return readUntilNothingNew(read, first);
  const size = first.length;
  const laterPages = size > 0 ? Math.max(Math.ceil(total / size) - 1, 0) : 0;
  const starts = Array.from({ length: laterPages }, (_, page) => (page + 1) * size);
  const rest = await Promise.all(
    starts.map((start) => readSpan(read, start, Math.min(start + size, total))),
  );
  return [...new Map([first, ...rest].flat().map((item) => [item.id, item])).values()];
}

async function readUntilNothingNew<Item extends { id: string }>(
  read: ReadPage<Item>,
  known: Item[],
): Promise<Item[]> {
  const { items } = await read({ startAt: known.length, maxResults: LARGEST_PAGE });
  const ids = new Set(known.map(({ id }) => id));
  const fresh = items.filter(({ id }) => !ids.has(id));
  return fresh.length === 0 ? known : readUntilNothingNew(read, [...known, ...fresh]);
}

async function readSpan<Item>(read: ReadPage<Item>, startAt: number, end: number): Promise<Item[]> {
  const { items } = await read({ startAt, maxResults: end - startAt });
  const reached = startAt + items.length;
  if (items.length === 0 || reached >= end) return items;
  return [...items, ...(await readSpan(read, reached, end))];
}
