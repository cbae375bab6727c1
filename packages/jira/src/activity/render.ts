import { type Blocks, type Continuation, paragraph, quote } from "@faultline-mcp/core";
import { entryName, entryText, type JiraActivityEntry } from "./entries.ts";

export const ACTIVITY_TOOL = "get_jira_ticket_activity";

/** An edit holds a description twice, and is seldom worth reading whole. */
const CHANGE_CHARS = 1000;

interface EntryCard {
  card(entry: JiraActivityEntry): Blocks;
  whole(entry: JiraActivityEntry): Continuation;
}

/** How a list shows an entry of this ticket, and reads one whole. */
export function entryCard(key: string): EntryCard {
  const whole = (entry: JiraActivityEntry): Continuation => ({
    tool: ACTIVITY_TOOL,
    arguments: { issue_key: key, entry: entryName(entry) },
  });
  const card = (entry: JiraActivityEntry): Blocks => [
    paragraph(byline(entry)),
    quote(entryText(entry), {
      whole: whole(entry),
      maxChars: entry.kind === "change" ? CHANGE_CHARS : undefined,
    }),
  ];
  return { card, whole };
}

export function byline(entry: JiraActivityEntry): string {
  const who = [entry.created, entry.author ?? "Someone"].filter(Boolean).join(" ");
  if (entry.kind === "change") return `${who} changed:`;
  const { restricted_to: audience, edited, body } = entry;
  const notes = [audience && `restricted: ${audience}`, edited && "edited", !body && "empty"];
  const noted = notes.filter(Boolean).join(", ");
  return `${who} commented${noted && ` (${noted})`}:`;
}
