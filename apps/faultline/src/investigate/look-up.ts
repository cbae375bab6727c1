// Finds what a query means by the names in it, by asking the servers what they have.
import { describeClue, type IdClue, kindOf, type NameClue } from "@faultline-mcp/clues";
import type { Call, Lead } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import type { Sources } from "./sources.ts";

export interface LookUp {
  /** Several fit equally well. */
  matches: Lead[];
  /** Why a server could not say, by its name. */
  failures: Map<string, string>;
}

/** `names` come likeliest first. A whole name beats part of one, and then the earlier name wins. */
export async function lookUp(
  [first, ...rest]: readonly (NameClue | IdClue)[],
  text: string,
  sources: Sources,
  call: Call,
): Promise<LookUp> {
  const failures = new Map<string, string>();
  const ask = (clue: NameClue | IdClue): Promise<Lead[]> => sources.lookUp(clue, call, failures);
  // The first goes alone: it is mostly enough, and the others then find the servers' lists cached.
  const answers = first ? [await ask(first)] : [];
  if (!answers.flat().some(isExact)) answers.push(...(await Promise.all(rest.map(ask))));
  const exact = answers.map((leads) => leads.filter(isExact)).find((leads) => leads.length > 0);
  const partial = answers.find((leads) => leads.length > 0) ?? [];
  return { matches: bestFits(exact ?? partial, text), failures };
}

function isExact({ guess }: Lead): boolean {
  return guess === undefined;
}

/** The query's other words, such as "queue" or "prod", choose among things of one name. */
function bestFits(matches: readonly Lead[], text: string): Lead[] {
  const said = new Set(wordsOf(text));
  const distinct = uniqBy(matches, ({ clue }) => describeClue(clue));
  const isNamedKind = ({ clue }: Lead): boolean => clue.kind.split("_").some((w) => said.has(w));
  const ofKind = orAll(distinct, isNamedKind);
  const things = orAll(ofKind, ({ clue }) => !kindOf(clue).watchesAnother);
  const shared = ({ clue }: Lead): number =>
    new Set(wordsOf(describeClue(clue)).filter((word) => said.has(word))).size;
  const most = Math.max(...things.map(shared));
  return things.filter((lead) => shared(lead) === most);
}

function orAll(leads: Lead[], isBetter: (lead: Lead) => boolean): Lead[] {
  return leads.some(isBetter) ? leads.filter(isBetter) : leads;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]{2,}/g) ?? [];
}
