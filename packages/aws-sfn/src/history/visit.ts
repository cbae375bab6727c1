import type { HistoryEvent } from "./event.ts";

/** `caught` is a failure after which a Catch let the execution go on. */
export type VisitOutcome = "running" | "succeeded" | "caught" | "failed" | "aborted";

/** One try of a Task, Map or Parallel state. Other states have one only when they fail. */
export interface StateAttempt {
  /** The event that began it. A task's has its resource, parameters and timeouts. */
  start: HistoryEvent;
  /** Its latest event, which says what a running task waits for. */
  last: HistoryEvent;
  /** The reply to the call that started a job or sent a task token. */
  submitted?: HistoryEvent;
  /** The task's result. The state can still fail while it works on that. */
  succeeded?: HistoryEvent;
  /** The event that failed it. A Map's or Parallel's own carries no error: see `culprit`. */
  failure?: HistoryEvent;
  /** The state, directly inside this Map or Parallel, that failed it. */
  culprit?: Visit;
  mapRunArn?: string;
  /** Its iterations or branches, in the order they began. */
  scopes: Scope[];
}

/** One Map iteration or Parallel branch, or the top level, which has no parent. */
export interface Scope {
  parent?: Visit;
  /** Of a Map iteration. A history does not number Parallel branches. */
  index?: number | undefined;
  visits: Visit[];
}

/** One stay in a state, from entry to exit, over all its attempts. */
export interface Visit {
  name: string;
  /** `Task`, `Map`, `Choice` and so on; `Unknown` for a state that failed before its entry. */
  type: string;
  scope: Scope;
  enteredId: number;
  enteredAt?: number | undefined;
  endedAt?: number | undefined;
  input?: string | undefined;
  output?: string | undefined;
  assignedVariables?: Record<string, string> | undefined;
  attempts: StateAttempt[];
  outcome: VisitOutcome;
}

/** A Map iteration has an `index`. A Parallel branch is known by its first state, `branch`. */
export interface PathStep {
  state: string;
  type: string;
  index?: number | undefined;
  branch?: string | undefined;
}

/** The visit itself, then each Map and Parallel around it, from the inside out. */
export function* lineage(visit: Visit | undefined): Generator<Visit> {
  for (let at = visit; at; at = at.scope.parent) yield at;
}

/** The iterations and branches that hold a visit, outermost first. */
export function pathOf(visit: Visit): PathStep[] {
  const path: PathStep[] = [];
  for (const { scope } of lineage(visit)) {
    if (!scope.parent) break;
    const { name: state, type } = scope.parent;
    const place = type === "Map" ? { index: scope.index } : { branch: scope.visits[0]?.name };
    path.push({ state, type, ...place });
  }
  return path.reverse();
}

/** `Orders[4] > Checks[branch Fraud] > Score`. */
export function formatPath(path: readonly PathStep[], state: string): string {
  const steps = path.map((step) => {
    const place = step.branch === undefined ? step.index : `branch ${step.branch}`;
    return place === undefined ? step.state : `${step.state}[${place}]`;
  });
  return [...steps, state].join(" > ");
}

/** The innermost state behind the failure of a visit's last attempt: itself, if none is inside. */
export function innermostFailed(visit: Visit): Visit {
  let origin = visit;
  for (let inner: Visit | undefined = visit; inner; inner = inner.attempts.at(-1)?.culprit) {
    origin = inner;
  }
  return origin;
}

/** The event that failed a visit's last attempt, with its error and cause if it has them. */
export function lastFailure(visit: Visit): HistoryEvent | undefined {
  return visit.attempts.at(-1)?.failure;
}

/** The states that a Map or Parallel is in, or ended in: the last of each iteration or branch. */
export function latestInside(visit: Visit): Visit[] {
  return (visit.attempts.at(-1)?.scopes ?? []).flatMap((scope) => scope.visits.slice(-1));
}
