// Which components got worse by more than the components that they call.

import { maxBy, partition, sumBy } from "es-toolkit";
import type { Component } from "./components.ts";
import { amountOf, measureShift, type Shift, type Symptom } from "./shift.ts";

/** A suspect's dependencies leave at least this share of its excess unexplained. */
const LEAST_OWN_SHARE = 0.5;
/** To matter, its own excess is a tenth of the service's usual time, or 1 in 500 of its requests. */
const LEAST_SHARE_OF_TIME = 0.1;
const LEAST_SHARE_OF_REQUESTS = 0.002;
/** The service itself comes first when the best suspect below it accounts for less than this. */
const LEAST_SHARE_OF_SHIFT = 0.2;
const MOST_SUSPECTS = 5;

export interface Ranked {
  component: Component;
  shift: Shift;
  /** The part of its excess that no dependency explains. */
  ownExcess: number;
  /** From the service down to it. */
  path: Component[];
  /** Calls that got worse or are new, although what they call has not moved. */
  oddCalls?: { callee: Component; shift: Shift };
}

export interface Ranking {
  symptom: Symptom;
  service: Shift;
  /** The service and all below it. */
  compared: number;
  suspects: Ranked[];
  moreSuspects: number;
}

interface Visit {
  caller?: Component;
  shift: Shift;
  /** Without calls back to a component above, which would let each explain the other. */
  dependencies: Component[];
}

type Visits = Map<Component, Visit>;

export function rankSuspects(service: Component, symptom: Symptom): Ranking {
  const visits = visitBelow(service, symptom);
  const atService = measureShift(service.series, symptom);
  const least =
    symptom === "latency"
      ? (amountOf(atService.during, symptom) - atService.excess) * LEAST_SHARE_OF_TIME
      : atService.during.requests * LEAST_SHARE_OF_REQUESTS;
  const unexplained = [...visits]
    .filter(([, { shift }]) => shift.hasMoved)
    .map(([component, { shift }]) => {
      const explained = explainedExcess(component, visits, symptom);
      return { component, shift, ownExcess: shift.excess - explained };
    })
    .filter(({ shift, ownExcess }) => ownExcess >= Math.max(least, shift.excess * LEAST_OWN_SHARE))
    .sort((a, b) => b.ownExcess - a.ownExcess);

  const [itself, below] = partition(unexplained, ({ component }) => component === service);
  const reaching = reachingService(service, visits);
  const [linked, apart] = partition(below, ({ component }) => reaching.has(component));
  // A shift that stops on the way up matters only if the service has one to account for.
  const ordered = atService.hasMoved ? [...linked, ...apart] : linked;
  const isBelow = (ordered[0]?.ownExcess ?? 0) >= atService.excess * LEAST_SHARE_OF_SHIFT;
  const suspects = isBelow ? [...ordered, ...itself] : [...itself, ...ordered];
  return {
    symptom,
    service: atService,
    compared: visits.size,
    suspects: suspects.slice(0, MOST_SUSPECTS).map((suspect) => ({
      ...suspect,
      path: pathTo(suspect.component, visits),
      oddCalls: oddCalls(suspect.component, suspect.ownExcess, visits, symptom),
    })),
    moreSuspects: Math.max(suspects.length - MOST_SUSPECTS, 0),
  };
}

function movedDependencies(caller: Component, visits: Visits): Component[] {
  const { dependencies = [] } = visits.get(caller) ?? {};
  return dependencies.filter((callee) => visits.get(callee)?.shift.hasMoved);
}

/** The components from which a chain of callers that all moved leads up to the service. */
function reachingService(service: Component, visits: Visits): Set<Component> {
  const reaching = new Set([service]);
  for (const caller of reaching) {
    for (const callee of movedDependencies(caller, visits)) reaching.add(callee);
  }
  return reaching;
}

function visitBelow(service: Component, symptom: Symptom): Visits {
  const visits: Visits = new Map();
  const above = new Set<Component>();
  function visit(component: Component, caller?: Component): void {
    above.add(component);
    const dependencies = [...component.calls.keys()].filter((callee) => !above.has(callee));
    visits.set(component, { caller, dependencies, shift: measureShift(component.series, symptom) });
    for (const callee of dependencies) if (!visits.has(callee)) visit(callee, component);
    above.delete(component);
  }
  visit(service);
  return visits;
}

function explainedExcess(component: Component, visits: Visits, symptom: Symptom): number {
  const moved = (caller: Component): Component[] => movedDependencies(caller, visits);
  const excessOfCalls = (caller: Component, callees: Component[]): number =>
    sumBy(callees, (callee) =>
      Math.max(measureShift(caller.calls.get(callee) ?? [], symptom).excess, 0),
    );
  const caller = visits.get(component)?.caller;
  if (component.type !== "remote" || !caller) return excessOfCalls(component, moved(component));
  // A host name is often the caller's view of a traced service, which then stands beside it.
  return excessOfCalls(
    caller,
    moved(caller).filter(({ type }) => type !== "remote"),
  );
}

function oddCalls(
  { calls }: Component,
  ownExcess: number,
  visits: Visits,
  symptom: Symptom,
): Ranked["oddCalls"] {
  const candidates = [...calls]
    .filter(([callee]) => !visits.get(callee)?.shift.hasMoved)
    .map(([callee, series]) => ({ callee, shift: measureShift(series, symptom) }))
    .filter(({ shift }) => shift.excess >= ownExcess * LEAST_OWN_SHARE);
  return maxBy(candidates, ({ shift }) => shift.excess);
}

function pathTo(component: Component, visits: Visits): Component[] {
  const path: Component[] = [];
  for (let at: Component | undefined = component; at; at = visits.get(at)?.caller) path.push(at);
  return path.reverse();
}
