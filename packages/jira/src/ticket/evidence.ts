import { type Clue, describeClue, findClues, isPlace } from "@faultline-mcp/clues";
import {
  abbreviate,
  code,
  type Evidence,
  formatTime,
  type Lead,
  type ToolCall,
} from "@faultline-mcp/core";
import { gapFrom, keyLines } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { JiraAttachmentDetails, JiraTicket, JiraTicketField } from "./model.ts";
import type { JiraSearchRow } from "./row.ts";

const MOST_LEADS = 8;
const MOST_TICKETS = 2;
const TITLE_CHARS = 120;
const DUPLICATE_OF =
  /(?<!not (?:an? )?)\b(?:dup(?:e|licate)? of|duplicates|same incident as):? (\w+-\d+)/gi;

export function evidenceInTicket(ticket: JiraTicket | JiraTicketField): Evidence {
  if ("field" in ticket) {
    const leads = leadsIn([[`the field ${code(ticket.field)}`, ticket.text]]);
    return { findings: [{ role: "report", summary: `One field of ${ticket.key}.`, leads }] };
  }
  const { key, description, comments, custom_fields, comments_total: total } = ticket;
  const sources: Source[] = [
    ["the description", description],
    ["the title", ticket.summary],
    ["the environment", ticket.environment],
    ...custom_fields.map(({ name, value }): Source => [`the field ${code(name)}`, value]),
    ...comments.map(({ body }): Source => ["a comment", body]),
  ];
  const own = leadsIn(sources);
  const lines = keyLines([description?.trim().split("\n", 1)[0]]);
  const originals = originalsIn([ticket.summary, ...lines], key);
  const leads =
    own.length + originals.length > 0 ? [...own, ...originals] : ticketsIn(sources, key);
  const gaps = gapFrom(`the comments of ${key}`, ticket.comments_failure);
  if (gaps.length === 0 && total !== null && total > comments.length) {
    gaps.push(`Only the newest ${comments.length} of ${total} comments of ${key} were read.`);
  }
  const summary = describeTicket(ticket);
  const [error] = leads.flatMap(({ clue }) => (clue.kind === "error" ? clue.signature : []));
  return {
    findings: [{ role: "report", summary, error, lines, time: createdAt(ticket), leads }],
    gaps,
  };
}

export function describeTicket({ key, status, resolution, summary }: JiraSearchRow): string {
  const state = [...new Set([status, resolution ?? "unresolved"])].filter(Boolean).join(", ");
  const title = summary ? `: ${code(abbreviate(summary, TITLE_CHARS))}` : "";
  return `${key} (${abbreviate(state, TITLE_CHARS)})${title}`;
}

export function createdAt({ created }: JiraSearchRow): string | undefined {
  const time = Date.parse(created ?? "");
  return Number.isNaN(time) ? undefined : formatTime(time);
}

type Source = [where: string, text: string | null];

/** Other tickets are left out: what they name belongs to other incidents. */
function leadsIn(sources: readonly Source[]): Lead[] {
  const mentions = sources.flatMap(([where, text]) =>
    cluesInTexts([text], [])
      .filter(({ kind }) => kind !== "ticket")
      .map((clue) => ({ clue, why: `${clue.kind === "error" ? "quoted" : "named"} in ${where}` })),
  );
  const leads = uniqBy(mentions, ({ clue }) => describeClue(clue));
  const rank = ({ clue }: Lead): number => (isPlace(clue) ? 2 : Number(clue.kind === "error"));
  return leads.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_LEADS);
}

/** The tickets named in an opening such as "Duplicate of PAY-12". */
function originalsIn(opening: readonly (string | null)[], ownKey: string): Lead[] {
  const claims = [...opening.join("\n").matchAll(DUPLICATE_OF)].map(([, key = ""]) => key);
  const guess = "only the ticket's word makes it the same incident";
  return cluesInTexts([...new Set(claims)], [ownKey])
    .slice(0, MOST_TICKETS)
    .map((clue) => ({ clue, why: "named as the original", guess, isSameIncident: true }));
}

/** A ticket with no evidence of its own may name the one that has it. */
function ticketsIn(sources: readonly Source[], ownKey: string): Lead[] {
  const texts = sources.map(([, text]) => text);
  return cluesInTexts(texts, [])
    .filter((clue) => clue.kind === "ticket" && clue.key !== ownKey)
    .slice(0, MOST_TICKETS)
    .map((clue) => ({ clue, why: "named in it", guess: "it may be about another incident" }));
}

const LOG = /\.(?:log|txt|out|err|trace|jsonl|ndjson)(?:\.\d+)?(?:\.gz)?$/i;
const SCREENSHOT = /\.(?:png|jpe?g|gif|webp)$/i;

/** Evidence in the order of the texts, then the tickets that they name, except `ownKeys`. */
export function cluesInTexts(
  texts: readonly (string | null)[],
  ownKeys: readonly (string | undefined)[],
): Clue[] {
  const clues = texts.flatMap((text) => findClues(unquoted(text ?? "")));
  return [
    ...clues.filter((clue) => clue.kind !== "ticket"),
    ...clues.filter((clue) => clue.kind === "ticket" && !ownKeys.includes(clue.key)),
  ];
}

export function ticketClues(ticket: JiraTicket): Clue[] {
  const { description, summary, environment, custom_fields, comments, parent } = ticket;
  const texts = [
    description,
    summary,
    environment,
    ...custom_fields.map(({ value }) => value),
    ...comments.map(({ body }) => body),
  ];
  const related = [...ticket.linked_issues, ...(parent ? [parent] : [])];
  const clues = [
    ...cluesInTexts(texts, [ticket.key, ticket.moved_from]),
    ...related.map(({ key }): Clue => ({ kind: "ticket", key })),
  ];
  const isElsewhere = (clue: Clue): boolean =>
    clue.kind === "ticket" && clue.host !== undefined && clue.host !== new URL(ticket.url).host;
  return [...clues.filter((clue) => !isElsewhere(clue)), ...clues.filter(isElsewhere)];
}

/** The newest log, or else the newest screenshot. */
export function attachmentToRead({ key, attachment_details }: JiraTicket): ToolCall[] {
  const uploaded = ({ created }: JiraAttachmentDetails): number => Date.parse(created ?? "") || 0;
  const files = attachment_details.toSorted((a, b) => uploaded(a) - uploaded(b));
  const file =
    files.findLast(({ filename }) => LOG.test(filename)) ??
    files.findLast(({ filename }) => SCREENSHOT.test(filename));
  if (!file) return [];
  const isUnique = files.every((other) => other === file || other.filename !== file.filename);
  const attachment = isUnique ? file.filename : file.id;
  return [{ tool: "read_jira_attachment", arguments: { issue_key: key, attachment } }];
}

/** Our own Markdown for a quotation or a panel would hide the stack trace in it. */
function unquoted(markdown: string): string {
  return markdown.replace(/^> (?:\[[a-z]+\] )?/gm, "");
}
