import { isRecord, MINUTE } from "@faultline-mcp/core/internal";
import type { JiraData, Moment, RichText, Ticket } from "./store.ts";

export type Json = Record<string, unknown>;

export interface Site {
  data: JiraData;
  isCloud: boolean;
  /** With the context path. */
  url: string;
  /** The most that a page of search results holds, whatever was asked for. */
  pageSize: number;
}

const USUAL_TIME = Date.parse("2025-03-01T09:00:00Z");

/** Without a moment, entries come a minute apart after the ticket's creation. */
export function timeOf(ticket: Ticket, moment?: Moment, minutesLater = 0): string {
  const created = new Date(ticket.created ?? USUAL_TIME).getTime();
  return new Date(moment ?? created + minutesLater * MINUTE).toISOString().replace("Z", "+0000");
}

export function userOf({ data, isCloud }: Site, person: string | undefined): Json | null {
  if (!person) return null;
  const { name, accountId, ...user } = data.user(person);
  return { ...user, active: true, ...(isCloud ? { accountId } : { name, key: name }) };
}

export function richTextOf({ isCloud }: Site, text: RichText | undefined): unknown {
  if (text === undefined) return null;
  const { adf, wiki } = typeof text === "string" ? { adf: undefined, wiki: text } : text;
  return isCloud ? (adf ?? adfOf(wiki ?? "")) : (wiki ?? plainTextOf(adf));
}

function adfOf(text: string): Json {
  const content = text.split("\n\n").map((paragraph) => ({
    type: "paragraph",
    content: paragraph
      .split(/(\n)/)
      .filter(Boolean)
      .map((part) => (part === "\n" ? { type: "hardBreak" } : { type: "text", text: part })),
  }));
  return { type: "doc", version: 1, content };
}

/** The words of wiki markup or of an ADF node. */
export function plainTextOf(node: unknown): string {
  if (!isRecord(node)) return typeof node === "string" ? node : "";
  if (typeof node.text === "string") return node.text;
  return `${[node.content].flat().map(plainTextOf).join("")}\n`;
}

/** All comments, oldest first. */
export function commentsOf(site: Site, ticket: Ticket): Json[] {
  const raw = ticket.raw?.comment;
  if (isRecord(raw)) return [raw.comments].flat().filter(isRecord);
  return (ticket.comments ?? []).map((spec, index) => {
    const { body, author, created } = typeof spec === "string" ? { body: spec } : spec;
    const time = timeOf(ticket, created, index + 1);
    return {
      id: String(20_001 + index),
      author: userOf(site, author ?? site.data.me.name),
      body: richTextOf(site, body),
      created: time,
      updated: time,
    };
  });
}

/** All changes, oldest first. */
export function historiesOf(site: Site, ticket: Ticket): Json[] {
  return (ticket.changes ?? []).map(({ field, from, to, author, created }, index) => ({
    id: String(30_001 + index),
    author: userOf(site, author ?? site.data.me.name),
    created: timeOf(ticket, created, index + 1.5),
    items: [
      {
        field,
        fieldtype: "jira",
        from: null,
        fromString: from ?? null,
        to: null,
        // Left out when a field was cleared, so that a reader meets Object's own toString.
        ...(to !== undefined && { toString: to }),
      },
    ],
  }));
}

export function attachmentsOf(site: Site, ticket: Ticket): Json[] {
  return ticket.attachments.map((file, index) => ({
    id: file.id,
    filename: file.filename,
    author: userOf(site, file.author ?? site.data.me.name),
    created: timeOf(ticket, file.created, index + 1),
    size: file.size ?? Buffer.byteLength(file.content ?? ""),
    mimeType: file.mimeType ?? "text/plain",
    content:
      file.url ??
      (site.isCloud
        ? `${site.url}/rest/api/3/attachment/content/${file.id}`
        : `${site.url}/secure/attachment/${file.id}/${encodeURIComponent(file.filename)}`),
  }));
}
