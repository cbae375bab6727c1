import { type Clue, kindOf, type NameClue, refineClues } from "@faultline-mcp/clues";
import type { Finding, Lead } from "@faultline-mcp/core";

/** The first label of a host that only a private network knows, which is mostly a service's name. */
const PRIVATE_HOST =
  /(?<![\w.-])[a-z][\w-]{2,62}(?=(?:\.[\w-]{1,63}){0,4}\.(?:local|internal)(?![\w.-]))|(?<=https?:\/\/)[a-z][\w-]{2,62}(?![\w.-])/i;
/** The caller's own role is not among them: its changes come with the caller's. */
const ARN =
  /\barn:aws[\w-]{0,10}:(?!iam:|sts:)[\w-]{1,40}:[\w-]{0,30}:\d{0,12}:[\w/:.+=@-]{0,500}\w/g;
const MAX_ARNS = 2;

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
  if (!error || !isInnermost) return refined;
  const named = role === "failure" ? [...refined, ...hostIn(error)] : refined;
  if (leads.some(({ clue }) => isSearch(clue))) return named;
  return [...named, { clue: { kind: "error", signature: error }, why: "its error" }];
}

function hostIn(error: string): Lead[] {
  const [name] = PRIVATE_HOST.exec(error) ?? [];
  const guess = "the host in its caller's error has that name";
  return name ? [{ clue: { kind: "name", name }, why: "the error names it", guess }] : [];
}

/** What an error names, such as the key that is disabled or the bucket that refuses. */
export function arnsIn(error = ""): NameClue[] {
  return (error.match(ARN) ?? []).slice(0, MAX_ARNS).map((name) => ({ kind: "name", name }));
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
