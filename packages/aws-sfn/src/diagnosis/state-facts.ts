import { type Flow, type NestedState, walkStates } from "../definition/parse.ts";
import type { HistoryEvent } from "../history/event.ts";
import { lineage, type PathStep, pathOf, type StateAttempt, type Visit } from "../history/visit.ts";
import { decodeCause, withoutEnvironment } from "./cause.ts";
import type { StateEvidence, StateFailure } from "./result.ts";

/** What the definition and the redrives add to a visit. */
export interface MachineContext {
  /** By name, which is unique in a state machine. Empty without a definition. */
  states: Map<string, NestedState>;
  /** The id of the event that the last redrive undid, or 0. A redrive resets the retry counts. */
  redrivenAfter: number;
}

export type Reported = Pick<HistoryEvent, "error" | "cause">;

export function statesByName(flow: Flow | undefined): MachineContext["states"] {
  return new Map([...(flow ? walkStates(flow) : [])].map((placed) => [placed.state.name, placed]));
}

export function toStateFailure(
  visit: Visit | undefined,
  { error, cause }: Reported,
  context: MachineContext,
): StateFailure {
  return {
    state: visit?.name ?? null,
    error: error ?? null,
    cause: cause === undefined ? null : withoutEnvironment(cause),
    path: visit ? numberedPath(visit, context) : [],
  };
}

/** Only the definition numbers a Parallel's branches. */
export function numberedPath(visit: Visit, { states }: MachineContext): PathStep[] {
  const parents = states.get(visit.name)?.parents ?? [];
  return pathOf(visit).map((step) => {
    const index = parents.find(({ state }) => state.name === step.state)?.branch;
    return step.type === "Parallel" && index !== undefined ? { ...step, index } : step;
  });
}

export function attemptsSinceRedrive(
  { attempts }: Visit,
  { redrivenAfter }: MachineContext,
): StateAttempt[] {
  const recent = attempts.filter(({ start }) => start.id > redrivenAfter);
  return recent.length > 0 ? recent : attempts.slice(-1);
}

export function stateEvidence(
  visit: Visit,
  reported: Reported,
  context: MachineContext,
): StateEvidence {
  const attempts = attemptsSinceRedrive(visit, context);
  const { start, succeeded, failure } = attempts.at(-1) ?? {};
  const errors = new Set(attempts.flatMap((attempt) => attempt.failure?.error ?? []));
  const timedOut = failure?.type.endsWith("TimedOut");
  const { visits } = visit.scope;
  return {
    type: visit.type === "Unknown" ? definedType(visit, context) : visit.type,
    decoded_cause: decodeCause(reported.cause),
    entered_event_id: visit.enteredId,
    previous_state: visits[visits.lastIndexOf(visit) - 1]?.name,
    resource: start && resourceOf(start),
    location: failure?.location,
    input: visit.input,
    result: succeeded?.output,
    attempts: Math.max(attempts.length, 1),
    other_errors: [...errors].filter((error) => error !== reported.error),
    timeout_seconds: timedOut ? start?.timeoutInSeconds : undefined,
    heartbeat_seconds: timedOut ? start?.heartbeatInSeconds : undefined,
    retried: [...lineage(visit.scope.parent)]
      .map((outer) => ({
        state: outer.name,
        attempts: attemptsSinceRedrive(outer, context).length,
      }))
      .filter((outer) => outer.attempts > 1),
  };
}

function definedType({ name, type }: Visit, { states }: MachineContext): string {
  return states.get(name)?.state.type ?? type;
}

function resourceOf({ resourceType, resource }: HistoryEvent): string | undefined {
  return resourceType && resource ? `${resourceType}:${resource}` : resource;
}
