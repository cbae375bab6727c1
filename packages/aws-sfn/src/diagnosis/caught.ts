import { formatTime } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { alwaysFails, asString } from "../definition/parse.ts";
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
  isCause: boolean;
}

/** The Catch that led to a Fail state; and if that caught another Fail state, the one before that. */
export function findCatchBeforeFail(
  failed: Visit | undefined,
  { states }: MachineContext,
): CatchBeforeFail | undefined {
  let lead: CatchBeforeFail | undefined;
  for (let visit = failed; visit?.type === "Fail"; ) {
    const before = visit.scope.visits.slice(0, visit.scope.visits.lastIndexOf(visit));
    // In Charge → Catch → Notify → Catch → Fail, it was Charge's Catch that decided the end.
    const lastHope = before.findLastIndex(({ name }) => !alwaysFails(name, states));
    const isDecisive =
      before[lastHope]?.outcome === "caught" &&
      (before[lastHope + 1] === undefined || alwaysFails(before[lastHope + 1]?.name, states));
    const index = isDecisive
      ? lastHope
      : before.findLastIndex(({ outcome }) => outcome === "caught");
    const catcher = before[index];
    if (!catcher) break;
    // A redrive enters the Fail state again.
    const between = before.slice(index + 1).filter(({ type }) => type !== "Fail").length;
    // Without the definition, only a Catch that went straight to the Fail state is known to decide.
    const isCause = isDecisive || (between === 0 && !states.has(catcher.name));
    if (lead?.isCause && !isCause) break;
    lead = {
      catcher,
      statesBetween: (lead?.statesBetween ?? 0) + between,
      isCause: isCause && (lead?.isCause ?? true),
    };
    visit = innermostFailed(catcher);
  }
  return lead;
}

export function toLeadingError(
  { catcher, statesBetween, isCause }: CatchBeforeFail,
  context: MachineContext,
): LeadingError {
  const origin = innermostFailed(catcher);
  const reported = caughtBy(catcher, context);
  return {
    ...toStateFailure(origin, reported, context),
    caught_by: catcher.name,
    states_between: statesBetween,
    is_cause: isCause,
    evidence: stateEvidence(origin, reported, context),
  };
}

/** Folds repeats of one error in one state. `origin` is the latest visit to raise the first of them. */
export function foldCaught(
  visits: Visit[],
  context: MachineContext,
): { caught: CaughtError[]; origin?: Visit } {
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
  ).sort((a, b) => b.length - a.length);

  const folded = groups.map((group) => {
    const [{ catcher, origin, ...reported }] = group;
    const siblings = catcher.scope.visits;
    return {
      ...toStateFailure(origin, reported, context),
      decoded_cause: decodeCause(reported.cause),
      caught_by: catcher.name,
      next: siblings[siblings.lastIndexOf(catcher) + 1]?.name,
      attempts: Math.max(attemptsSinceRedrive(origin, context).length, 1),
      count: group.length,
      visits: visits.filter(({ name }) => name === catcher.name).length,
      time: catcher.endedAt === undefined ? undefined : formatTime(catcher.endedAt),
    };
  });
  return { caught: folded, origin: groups[0]?.[0].origin };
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
