import { type Clue, kindOf, refineClues } from "@faultline-mcp/clues";
import type { Finding, Lead } from "@faultline-mcp/core";

/** Whether following it searches for precedents, as with an error's text. */
export function isSearch(clue: Clue): boolean {
  return kindOf(clue).use === "search";
}

/** Whether it is only suggested when a result names it, as another ticket is. */
export function isOnlyOffered(clue: Clue): boolean {
  return kindOf(clue).use === "offer";
}

/** The leads of a finding. The innermost failure of a result also leads to its own error. */
export function leadsOf({ role, leads = [], error }: Finding, isInnermost: boolean): Lead[] {
  // A figure is of a whole resource, so what it names is in this incident. A run's is any time's.
  const refined = refineLeads(leads).map((lead) =>
    kindOf(lead.clue).isResource && !lead.isSameIncident && role !== "signal"
      ? { ...lead, guess: lead.guess ?? "no run is named, so this is matched by time" }
      : lead,
  );
  if (!error || !isInnermost || leads.some(({ clue }) => isSearch(clue))) return refined;
  return [...refined, { clue: { kind: "error", signature: error }, why: "its error" }];
}

/**
 * Lets leads that were found together complete each other. A resource is dropped when one of its
 * runs is named, since its latest failure may be another one.
 */
export function refineLeads(leads: readonly Lead[]): Lead[] {
  const clues = refineClues(leads.map(({ clue }) => clue));
  const refined = leads.map((lead, index) => ({ ...lead, clue: clues[index] ?? lead.clue }));
  const runs = refined.filter(({ guess }) => !guess).map(({ clue }) => clue);
  return refined.filter(({ clue }) => !runs.some((run) => kindOf(run).belongsTo?.(run, clue)));
}
