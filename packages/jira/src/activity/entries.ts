import { type CursorPosition, defineCursor } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { at, type Change, type Comment, listAt, personAt, textAt } from "../client/wire.ts";
import { toMarkdown } from "../rich-text/markdown.ts";

export interface JiraComment {
  kind: "comment";
  id: string;
  created: string | null;
  author: string | null;
  /** When it was last edited, if it was. */
  edited?: string;
  /** Set when not everyone who sees the ticket sees this: "internal", or a role or a group. */
  restricted_to?: string;
  body: string;
}

export interface JiraChange {
  kind: "change";
  id: string;
  created: string | null;
  author: string | null;
  changes: Change["items"];
}

export type JiraActivityEntry = JiraComment | JiraChange;

type Order = "oldest" | "newest";

/** A time and not an index, so that an entry added or deleted between pages shifts nothing. */
const activityCursor = defineCursor({ time: z.number(), name: z.string() });
type Position = CursorPosition<typeof activityCursor>;

export function toComment(comment: Comment): JiraComment {
  const { id, created = null, updated } = comment;
  return {
    kind: "comment",
    id,
    created,
    author: personAt(comment, "author"),
    edited: updated && updated !== created ? updated : undefined,
    restricted_to: restrictionOf(comment),
    body: toMarkdown(comment.body) ?? "",
  };
}

export function toChange(change: Change): JiraChange {
  const { id, created = null, items } = change;
  return { kind: "change", id, created, author: personAt(change, "author"), changes: items };
}

/** Comments and changes are numbered apart, so an id alone could be either. */
export function entryName({ kind, id }: JiraActivityEntry): string {
  return `${kind}-${id}`;
}

export function entryText(entry: JiraActivityEntry): string {
  return entry.kind === "comment" ? entry.body : entry.changes.map(changeText).join("\n");
}

/** The entries in order, from the one after `cursor` on. */
export function inOrder<Entry extends JiraActivityEntry>(
  entries: readonly Entry[],
  order: Order,
  cursor?: string,
): Entry[] {
  const sign = order === "oldest" ? 1 : -1;
  const after = cursor === undefined ? undefined : activityCursor.decode(cursor);
  return entries
    .map((entry) => ({ entry, position: positionOf(entry) }))
    .filter(({ position }) => !after || sign * compare(position, after) > 0)
    .sort((a, b) => sign * compare(a.position, b.position))
    .map(({ entry }) => entry);
}

export function cursorAfter(entry: JiraActivityEntry | undefined): string | undefined {
  return entry && activityCursor.encode(positionOf(entry));
}

function positionOf(entry: JiraActivityEntry): Position {
  return { time: Date.parse(entry.created ?? "") || 0, name: entryName(entry) };
}

/** By time, then by number: `comment-9` comes before `comment-10`. */
function compare({ time: timeA, name: a }: Position, { time: timeB, name: b }: Position): number {
  return timeA - timeB || a.length - b.length || (a < b ? -1 : Number(a > b));
}

function changeText({ field, from, to }: JiraChange["changes"][number]): string {
  const [before, after] = [from || "(none)", to || "(none)"];
  if (!`${before}${after}`.includes("\n")) return `${field}: ${before} → ${after}`;
  return `${field}, before:\n${before}\n${field}, after:\n${after}`;
}

function restrictionOf(comment: Comment): string | undefined {
  const audience = textAt(comment, "visibility", "value");
  if (audience) return `${textAt(comment, "visibility", "type") ?? "group"} ${audience}`;
  return at(comment, "jsdPublic") === false || isInternal(comment) ? "internal" : undefined;
}

/** Data Center's service desk keeps this in a property of the comment. */
function isInternal(comment: Comment): boolean {
  return listAt(comment, "properties").some(
    (property) =>
      at(property, "key") === "sd.public.comment" &&
      String(at(property, "value", "internal")) === "true",
  );
}
