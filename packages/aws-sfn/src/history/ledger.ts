import { type HistoryEvent, stateNamedIn } from "./event.ts";
import {
  latestInside,
  lineage,
  type Scope,
  type StateAttempt,
  type Visit,
  type VisitOutcome,
} from "./visit.ts";

/**
 * The visit that an event belongs to. `opens` is set when the next state begins a new iteration,
 * branch or redrive, as the state after `MapIterationStarted` does.
 */
export interface EventOwner {
  visit?: Visit | undefined;
  opens?: Scope | "branch" | "redrive";
  /** In a task whose entry is missing, as it is from an Express log of errors alone. */
  isNameless?: boolean | undefined;
}

/** The visits so far, and the ways to find the one that an event belongs to. */
export class Ledger {
  readonly root: Scope = { visits: [] };
  readonly visits: Visit[] = [];
  readonly #byEntry = new Map<number, Visit>();
  /** Stacks by name and by type, from which ended visits are dropped when they surface. */
  readonly #open = new Map<string, Visit[]>();
  #interrupted: Visit[] = [];

  enter(event: HistoryEvent, name: string, type: string, scope: Scope): Visit {
    const { id: enteredId, time: enteredAt, input } = event;
    const outcome = "running";
    const visit: Visit = { name, type, scope, enteredId, enteredAt, input, attempts: [], outcome };
    scope.visits.push(visit);
    this.visits.push(visit);
    this.#byEntry.set(enteredId, visit);
    this.#track(visit);
    return visit;
  }

  /** The running state of this name or type: around the linked event, or else the latest. */
  find(key: "name" | "type", value: string | undefined, from: EventOwner): Visit | undefined {
    if (value === undefined) return undefined;
    for (const visit of lineage(from.visit)) {
      if (visit[key] === value && visit.outcome === "running") return visit;
    }
    const resumed = this.resume((visit) => visit[key] === value);
    if (resumed) return resumed;
    const stack = this.#open.get(`${key}:${value}`) ?? [];
    while (stack.length > 0 && stack.at(-1)?.outcome !== "running") stack.pop();
    return stack.at(-1);
  }

  /** The state that an event's cause or details blame, whatever the event links to. */
  blamedBy(event: HistoryEvent, from: EventOwner): Visit | undefined {
    const named = stateNamedIn(event.cause);
    const name = event.state ?? named?.name;
    if (name === undefined) return undefined;
    const entered = named && this.#byEntry.get(named.enteredId);
    if (entered?.name === name) return entered;
    // An evaluation links to the event before its state's entry, which is in the same iteration.
    const scope = typeof from.opens === "object" ? from.opens : from.visit?.scope;
    const next = scope?.visits.at(-1);
    if (next?.name === name && next.outcome === "running") return next;
    const linked = [...lineage(from.visit)].find((visit) => visit.name === name);
    return (
      this.find("name", name, from) ??
      linked ??
      this.enter(event, name, "Unknown", this.scopeAfter(from))
    );
  }

  /** The scope of a state that is entered after the linked event. */
  scopeAfter({ visit, opens }: EventOwner): Scope {
    if (typeof opens === "object") return opens;
    if (opens !== "branch" || !visit) return visit?.scope ?? this.root;
    const branch: Scope = { parent: visit, visits: [] };
    visit.attempts.at(-1)?.scopes.push(branch);
    return branch;
  }

  /** Notes the states that a redrive may take up again: those that never reached their exit. */
  redrive(): void {
    const unfinished = this.root.visits.slice(-1);
    for (const visit of unfinished) {
      for (const inner of latestInside(visit)) {
        if (inner.outcome === "failed" || inner.outcome === "aborted") unfinished.push(inner);
      }
    }
    this.#interrupted = unfinished;
  }

  /** Takes up an interrupted state, and with it the states around it. */
  resume(matches: (visit: Visit) => boolean): Visit | undefined {
    const found = this.#interrupted.find(matches);
    if (!found) return undefined;
    const resumed = new Set(lineage(found));
    this.#interrupted = this.#interrupted.filter((visit) => !resumed.has(visit));
    for (const visit of resumed) {
      visit.outcome = "running";
      visit.endedAt = undefined;
      const attempt = visit.attempts.at(-1);
      if (attempt && visit.type !== "Task") clearFailure(attempt);
      this.#track(visit);
    }
    return found;
  }

  #track(visit: Visit): void {
    for (const key of [`name:${visit.name}`, `type:${visit.type}`]) {
      const stack = this.#open.get(key);
      if (stack) stack.push(visit);
      else this.#open.set(key, [visit]);
    }
  }
}

export function clearFailure(attempt: StateAttempt): void {
  delete attempt.failure;
  delete attempt.culprit;
}

export function beginAttempt(visit: Visit, start: HistoryEvent): StateAttempt {
  const attempt: StateAttempt = { start, last: start, scopes: [] };
  visit.attempts.push(attempt);
  return attempt;
}

export function currentAttempt(visit: Visit, event: HistoryEvent): StateAttempt {
  return visit.attempts.at(-1) ?? beginAttempt(visit, event);
}

export function close(visit: Visit, outcome: VisitOutcome, event: HistoryEvent): void {
  visit.outcome = outcome;
  visit.endedAt = event.time;
  abortAll(latestInside(visit), event);
}

/**
 * When one branch fails, AWS links the others' abort events to that failure, not to their own
 * states. So every state that still runs is taken to be aborted.
 */
export function abortAll(visits: Visit[], event: HistoryEvent): void {
  for (const visit of visits) {
    if (visit.outcome !== "running") continue;
    const failed = visit.type === "Fail" || visit.attempts.at(-1)?.failure !== undefined;
    visit.outcome = failed ? "failed" : "aborted";
    visit.endedAt = event.time;
    for (const inner of latestInside(visit)) visits.push(inner);
  }
}

/** Fails the states from `inner` outwards, up to but not including `outer`, and links them. */
export function failOutwards(inner: Visit | undefined, event: HistoryEvent, outer?: Visit): void {
  const chain = [...lineage(inner)];
  const end = outer ? chain.indexOf(outer) : chain.length;
  for (const visit of chain.slice(0, Math.max(end, 0))) {
    if (visit.outcome === "running") close(visit, "failed", event);
    const { parent } = visit.scope;
    if (parent && visit.outcome === "failed") currentAttempt(parent, event).culprit ??= visit;
  }
}
