import { groupBy } from "@faultline-mcp/core/internal";
import { textOf } from "../definition/parse.ts";
import { failureOf, originOf, type Visit } from "../history/index.ts";
import { decodeCause, fieldsOf } from "./cause.ts";

import type { CaughtError, LeadingError } from "./result.ts";
import {
  attemptsOf,
  type Background,
  evidenceOf,
  type Reported,
  toStateFailure,
} from "./state-facts.ts";

export interface Lead {
  catcher: Visit;
  statesBetween: number;
}

/** The last Catch before a Fail state; and if that caught another Fail state, the one before that. */
export function findLead(failed: Visit | undefined): Lead | undefined {
  let lead: Lead | undefined;
  for (let visit = failed; visit?.type === "Fail"; ) {
    const before = visit.scope.visits.slice(0, visit.scope.visits.lastIndexOf(visit));
    const index = before.findLastIndex(({ outcome }) => outcome === "caught");
    const catcher = before[index];
    if (!catcher) break;
    // A redrive enters the Fail state again.
    const between = before.slice(index + 1).filter(({ type }) => type !== "Fail");
    lead = { catcher, statesBetween: (lead?.statesBetween ?? 0) + between.length };
    visit = originOf(catcher);
  }
  return lead;
}

export function describeLead(
  { catcher, statesBetween }: Lead,
  background: Background,
): LeadingError {
  const origin = originOf(catcher);
  const reported = caughtBy(catcher, background);
  return {
    ...toStateFailure(origin, reported, background),
    caught_by: catcher.name,
    states_between: statesBetween,
    evidence: evidenceOf(origin, reported, background),
  };
}

/** The latest first, with repeats of one error in one state folded. */
export function foldCaught(visits: Visit[], background: Background): CaughtError[] {
  const caught = visits
    .filter(({ outcome }) => outcome === "caught")
    .map((catcher) => ({ catcher, origin: originOf(catcher), ...caughtBy(catcher, background) }))
    .reverse();
  const groups = groupBy(caught, ({ catcher, origin, error }) =>
    JSON.stringify([catcher.name, origin.name, error]),
  );
  return groups.map((group) => {
    const [{ catcher, origin, ...reported }] = group;
    const siblings = catcher.scope.visits;
    return {
      ...toStateFailure(origin, reported, background),
      decoded_cause: decodeCause(reported.cause),
      caught_by: catcher.name,
      next: siblings[siblings.lastIndexOf(catcher) + 1]?.name,
      attempts: Math.max(attemptsOf(origin, background).length, 1),
      count: group.length,
    };
  });
}

/** A Fail state's error is in no event: only in the definition, or in what the Catch passed on. */
function caughtBy(catcher: Visit, { states }: Background): Reported {
  const origin = originOf(catcher);
  const { error, cause } = failureOf(origin) ?? {};
  if (error !== undefined || cause !== undefined) return { error, cause };
  const defined = origin.type === "Fail" ? states.get(origin.name)?.state.fields : undefined;
  const passed = catcher.output === catcher.input ? {} : fieldsOf(catcher.output);
  const read = (field: string): string | undefined => {
    const written = textOf(defined?.[field]);
    return written === undefined || written.startsWith("{%") ? textOf(passed[field]) : written;
  };
  return { error: read("Error"), cause: read("Cause") };
}
