import type { Evidence, Finding } from "@faultline-mcp/core";
import { gapFrom } from "@faultline-mcp/core/internal";
import { createdAt, describeTicket } from "../ticket/evidence.ts";
import type { JiraSearch } from "./search.ts";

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
