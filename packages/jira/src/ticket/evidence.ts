import { describeClue, isPlace } from "@faultline-mcp/clues";
import { abbreviate, code, type Evidence, formatTime, type Lead } from "@faultline-mcp/core";
import { gapFrom, keyLines } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { JiraSearchRow } from "../search/rows.ts";
import { cluesInTexts } from "./clues.ts";
import type { JiraTicket, JiraTicketField } from "./model.ts";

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

/** The tickets of which a ticket opens by saying that it is a duplicate. */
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
