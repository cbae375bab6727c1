import type { ExecutionRecord } from "../client/record.ts";
import { type HistoryEvent, stateNamedIn, toHistoryEvents } from "./event.ts";
import {
  abortAll,
  close,
  currentAttempt,
  type EventOwner,
  failOutwards,
  Ledger,
} from "./ledger.ts";
import { applyEvent } from "./steps.ts";
import {
  innermostFailed,
  lastFailure,
  latestInside,
  lineage,
  type Scope,
  type Visit,
} from "./visit.ts";

export interface Replay {
  /** Every visit, at any depth, in the order of entry. */
  visits: Visit[];
  /** The top level, from which attempts and their scopes lead inwards. */
  root: Scope;
  /** Absent while the execution runs, or when the history stops short. */
  ending: Ending | undefined;
  /** Endings that a redrive has since undone, oldest first. */
  redriven: Ending[];
  /** The innermost states that are still running. */
  running: Visit[];
}

export function replayRecord({ events }: ExecutionRecord): Replay {
  return replay(toHistoryEvents(events));
}

/**
 * Turns events, oldest first, into visits. Neighbours in a history can belong to different
 * branches, so each event is placed by its link; one with no usable link follows its neighbour.
 */
export function replay(events: readonly HistoryEvent[]): Replay {
  const ledger = new Ledger();
  const owners = new Map<number | undefined, EventOwner>();
  const redriven: Ending[] = [];
  let ending: Ending | undefined;
  let owner: EventOwner = {};
  for (const event of events) {
    const from = (event.previousId ? owners.get(event.previousId) : undefined) ?? owner;
    if (event.type === "ExecutionRedriven" && ending) {
      redriven.push(ending);
      ending = undefined;
    }
    if (isEnding(event)) ending = endExecution(ledger, event, from);
    owner = applyEvent(ledger, event, from);
    owners.set(event.id, owner);
  }
  const { visits, root } = ledger;
  return { visits, root, ending, redriven, running: runningStates(root) };
}

interface Ending {
  /** `ExecutionSucceeded`, `ExecutionFailed`, `ExecutionTimedOut` or `ExecutionAborted`. */
  event: HistoryEvent;
  /** The innermost state that failed, or that a timeout or an abort found running. */
  visit?: Visit | undefined;
  /** Every innermost state that a timeout or an abort cut short. */
  interrupted: Visit[];
}

function isEnding({ type }: HistoryEvent): boolean {
  return /^Execution(Succeeded|Failed|TimedOut|Aborted)$/.test(type);
}

function endExecution(ledger: Ledger, event: HistoryEvent, from: EventOwner): Ending {
  const failed = event.type === "ExecutionFailed";
  const interrupted = failed ? [] : runningStates(ledger.root);
  const visit = failed ? failedState(ledger, event, from) : interrupted[0];
  if (failed && visit) {
    const attempt = currentAttempt(visit, event);
    attempt.failure ??= event;
    close(visit, "failed", event);
    failOutwards(visit, event);
  }
  abortAll(ledger.root.visits.slice(-1), event);
  return { event, visit, interrupted };
}

/** The innermost states that are running, the one entered first leading. */
function runningStates(root: Scope): Visit[] {
  const isRunning = (visit: Visit): boolean => visit.outcome === "running";
  const queue = root.visits.slice(-1).filter(isRunning);
  const innermost: Visit[] = [];
  for (const visit of queue) {
    const inside = latestInside(visit).filter(isRunning);
    if (inside.length === 0) innermost.push(visit);
    for (const inner of inside) queue.push(inner);
  }
  return innermost.sort((a, b) => a.enteredId - b.enteredId);
}

function failedState(ledger: Ledger, event: HistoryEvent, from: EventOwner): Visit | undefined {
  if (from.isNameless) return ledger.blamedBy(event, from);
  const unfinished = [...lineage(from.visit ?? ledger.visits.at(-1))].find(
    ({ outcome }) => outcome === "running" || outcome === "failed",
  );
  const linked = unfinished && innermostFailed(unfinished);
  if (linked && raised(linked, event)) return linked;
  const isNamed = linked && linked.name === stateNamedIn(event.cause)?.name;
  return (
    ledger.blamedBy(event, isNamed ? { visit: linked } : from) ??
    ledger.visits.findLast((visit) => raised(visit, event) && wentUnhandled(visit)) ??
    linked ??
    runningStates(ledger.root)[0] ??
    (from.visit?.type === "Choice" ? from.visit : undefined)
  );
}

/**
 * Whether this visit raised the execution's error. The cause's text cannot tell: a Fail state may
 * rethrow "An error occurred while executing the state 'Parse'" long after Parse was caught.
 */
function raised(visit: Visit, { error, cause }: HistoryEvent): boolean {
  const own = lastFailure(visit);
  if (own) return own.error === error && own.cause === cause;
  const blamed = stateNamedIn(cause)?.name;
  return (
    visit.type === "Fail" && ![...lineage(visit.scope.parent)].some(({ name }) => name === blamed)
  );
}

/** Whether nothing around a state caught its failure or tried again after it. */
function wentUnhandled(visit: Visit): boolean {
  return [...lineage(visit)].every(({ outcome, scope, enteredId }) => {
    const lastTry = scope.parent?.attempts.at(-1)?.start.id ?? 0;
    return outcome !== "caught" && outcome !== "succeeded" && enteredId >= lastTry;
  });
}
