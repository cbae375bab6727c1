import { attempt, type Call, type Evidence, type Failure, type Finding } from "@faultline-mcp/core";
import { gapFrom } from "@faultline-mcp/core/internal";
import type { JiraApi } from "../client/api.ts";
import { createdAt, describeTicket } from "../ticket/evidence.ts";
import { type JiraSearchRow, rowOf } from "../ticket/row.ts";
import { conditionOf, groupsAt, jqlOf, LEVELS, type Level, type Query } from "./jql.ts";
import { type Position, type Scan, scan, searchCursor } from "./scan.ts";

export interface JiraSearch {
  /** How many tickets match, which is not how many are shown. */
  total: number | null;
  total_is: "exact" | "approximate" | "unknown";
  jql: string;
  /** For a text search. Any `level` but `all` is a loose match. */
  match?: {
    /** How many of `words` each ticket holds at least. */
    level: Level;
    words: string[];
    /** The words of the query that this level no longer asks for. */
    dropped_words: string[];
  };
  results: JiraSearchRow[];
  /** Starts at the first of these results. */
  cursor: string;
  next_cursor?: string;
  /** Why Jira's pages stopped early. */
  incomplete?: Failure;
}

/** Asks for fewer of the words, a level at a time, until some ticket matches. */
export async function searchRelaxing(
  call: Call,
  api: JiraApi,
  strictest: Query,
  limit: number,
): Promise<JiraSearch> {
  let found = await searchFrom(call, api, { ...strictest, skip: 0 }, limit);
  for (const level of LEVELS.slice(1)) {
    if (found.results.length > 0) break;
    if (groupsAt(level, strictest.words).length === 0) continue;
    found = await searchFrom(call, api, { ...strictest, level, skip: 0 }, limit);
  }
  return found;
}

export async function searchFrom(
  call: Call,
  api: JiraApi,
  from: Position,
  limit: number,
): Promise<JiraSearch> {
  const found = await scan(call, api, from, limit);
  return {
    ...(await count(call, api, from, found)),
    jql: jqlOf(from),
    ...(from.words.length > 0 && { match: matchOf(from) }),
    results: found.issues.map(rowOf),
    cursor: searchCursor.encode(from),
    ...(found.next && { next_cursor: searchCursor.encode(found.next) }),
    ...(found.failure && { incomplete: found.failure }),
  };
}

function matchOf({ level, words }: Query): JiraSearch["match"] {
  const used = new Set(groupsAt(level, words).flat());
  return {
    level,
    words: words.filter((word) => used.has(word)),
    dropped_words: words.filter((word) => !used.has(word)),
  };
}

async function count(
  call: Call,
  api: JiraApi,
  query: Query,
  { total, seen }: Scan,
): Promise<Pick<JiraSearch, "total" | "total_is">> {
  if (total !== undefined) return { total, total_is: "exact" };
  const estimate = await attempt(() => api.approximateCount(call, conditionOf(query)));
  // An estimate lags behind, and one below what was just seen is plainly wrong.
  return estimate.ok && estimate.value !== undefined && estimate.value >= seen
    ? { total: estimate.value, total_is: "approximate" }
    : { total: null, total_is: "unknown" };
}

/** One more than a report shows, since the ticket that it began with often matches too. */
const MOST_TICKETS = 4;

/** A loose match may be about something else, and is left out. */
export function evidenceInSearch({ results, match, incomplete }: JiraSearch): Evidence {
  const close = match && match.level !== "all" ? [] : results.slice(0, MOST_TICKETS);
  const findings = close.map(
    (row): Finding => ({
      role: "precedent",
      kind: "similar_ticket",
      summary: describeTicket(row),
      about: { kind: "ticket", key: row.key },
      guess: "matched by similar text",
      time: createdAt(row),
    }),
  );
  return { findings, gaps: gapFrom("all matching tickets", incomplete) };
}
