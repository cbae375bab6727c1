import { groupBy } from "@faultline-mcp/core/internal";
import { asString } from "../definition/parse.ts";
import { innermostFailed, lastFailure, type Visit } from "../history/visit.ts";
import { decodeCause, jsonFields } from "./cause.ts";
import type { CaughtError, LeadingError } from "./result.ts";
import {
  attemptsSinceRedrive,
  type MachineContext,
  type Reported,
  stateEvidence,
  toStateFailure,
} from "./state-facts.ts";

export interface CatchBeforeFail {
  catcher: Visit;
  statesBetween: number;
}

/** The last Catch before a Fail state; and if that caught another Fail state, the one before that. */
export function findCatchBeforeFail(failed: Visit | undefined): CatchBeforeFail | undefined {
  let lead: CatchBeforeFail | undefined;
  for (let visit = failed; visit?.type === "Fail"; ) {
    const before = visit.scope.visits.slice(0, visit.scope.visits.lastIndexOf(visit));
    const index = before.findLastIndex(({ outcome }) => outcome === "caught");
    const catcher = before[index];
    if (!catcher) break;
    // A redrive enters the Fail state again.
    const between = before.slice(index + 1).filter(({ type }) => type !== "Fail");
    lead = { catcher, statesBetween: (lead?.statesBetween ?? 0) + between.length };
    visit = innermostFailed(catcher);
  }
  return lead;
}

export function toLeadingError(
  { catcher, statesBetween }: CatchBeforeFail,
  context: MachineContext,
): LeadingError {
  const origin = innermostFailed(catcher);
  const reported = caughtBy(catcher, context);
  return {
    ...toStateFailure(origin, reported, context),
    caught_by: catcher.name,
    states_between: statesBetween,
    evidence: stateEvidence(origin, reported, context),
  };
}

/** The latest first, with repeats of one error in one state folded. */
export function foldCaught(visits: Visit[], context: MachineContext): CaughtError[] {
  const caught = visits
    .filter(({ outcome }) => outcome === "caught")
    .map((catcher) => ({
      catcher,
      origin: innermostFailed(catcher),
      ...caughtBy(catcher, context),
    }))
    .reverse();
  const groups = groupBy(caught, ({ catcher, origin, error }) =>
    JSON.stringify([catcher.name, origin.name, error]),
  );
  return groups.map((group) => {
    const [{ catcher, origin, ...reported }] = group;
    const siblings = catcher.scope.visits;
    return {
      ...toStateFailure(origin, reported, context),
      decoded_cause: decodeCause(reported.cause),
      caught_by: catcher.name,
      next: siblings[siblings.lastIndexOf(catcher) + 1]?.name,
      attempts: Math.max(attemptsSinceRedrive(origin, context).length, 1),
      count: group.length,
    };
  });
}

/** A Fail state's error is in no event: only in the definition, or in what the Catch passed on. */
function caughtBy(catcher: Visit, { states }: MachineContext): Reported {
  const origin = innermostFailed(catcher);
  const { error, cause } = lastFailure(origin) ?? {};
  if (error !== undefined || cause !== undefined) return { error, cause };
  const defined = origin.type === "Fail" ? states.get(origin.name)?.state.fields : undefined;
  const passed = catcher.output === catcher.input ? {} : jsonFields(catcher.output);
  const read = (field: string): string | undefined => {
    const written = asString(defined?.[field]);
    return written === undefined || written.startsWith("{%") ? asString(passed[field]) : written;
  };
  return { error: read("Error"), cause: read("Cause") };
}
