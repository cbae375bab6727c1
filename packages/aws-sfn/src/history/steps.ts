import type { HistoryEvent } from "./event.ts";
import {
  abortAll,
  beginAttempt,
  clearFailure,
  close,
  currentAttempt,
  type EventOwner,
  failOutwards,
  type Ledger,
} from "./ledger.ts";
import { lastFailure, latestInside, lineage, type Scope, type Visit } from "./visit.ts";

/** Applies one event. `from` is the owner of the event that it links to, `kind` a state's type. */
type Step = (ledger: Ledger, event: HistoryEvent, from: EventOwner, kind: string) => EventOwner;

const enterState: Step = (ledger, event, from, kind) => {
  const name = event.name ?? "(unnamed)";
  const earlier = from.opens === "redrive" ? ledger.resume((old) => old.name === name) : undefined;
  if (earlier) close(earlier, "failed", event);
  return { visit: ledger.enter(event, name, kind, earlier?.scope ?? ledger.scopeAfter(from)) };
};

const exitState: Step = (ledger, event, from, kind) => {
  const visit = exiting(ledger, event, from, kind);
  if (!visit) return from;
  failOutwards(from.visit, event, visit);
  const attempt = visit.attempts.at(-1);
  close(visit, attempt?.failure || attempt?.culprit ? "caught" : "succeeded", event);
  visit.output = event.output;
  visit.assignedVariables = event.assignedVariables;
  return { visit };
};

/** A Map or Parallel has its `…StateFailed` event first, and exits after it when it is caught. */
function exiting(
  ledger: Ledger,
  event: HistoryEvent,
  from: EventOwner,
  kind: string,
): Visit | undefined {
  for (const visit of lineage(from.visit)) {
    if (visit.name === event.name && visit.outcome === "failed") return visit;
  }
  return ledger.find("name", event.name, from) ?? ledger.find("type", kind, from);
}

const startContainer: Step = (ledger, event, from, kind) => {
  const visit = ledger.find("type", kind, from);
  if (!visit) return from;
  const previous = visit.attempts.at(-1);
  if (previous) {
    failOutwards(from.visit, event, visit);
    abortAll(latestInside(visit), event);
    previous.failure ??= event;
  }
  beginAttempt(visit, event);
  return kind === "Parallel" ? { visit, opens: "branch" } : { visit };
};

const failContainer: Step = (ledger, event, from, kind) => {
  const visit = ledger.find("type", kind, from);
  if (!visit) return from;
  failOutwards(from.visit, event, visit);
  currentAttempt(visit, event).failure ??= event;
  close(visit, "failed", event);
  return { visit };
};

const finishContainer: Step = (ledger, event, from, kind) => {
  const visit = ledger.find("type", kind, from);
  if (!visit) return from;
  clearFailure(currentAttempt(visit, event));
  return { visit };
};

const startIteration: Step = (ledger, event, from) => {
  const visit = ledger.find("name", event.name, from) ?? ledger.find("type", "Map", from);
  if (!visit) return from;
  const scope: Scope = { parent: visit, index: event.index, visits: [] };
  currentAttempt(visit, event).scopes.push(scope);
  return { visit, opens: scope };
};

const failIteration: Step = (ledger, event, from) => {
  const map = ledger.find("name", event.name, from);
  const scopes = map?.attempts.at(-1)?.scopes ?? [];
  const { index = -1 } = event;
  const scope =
    scopes[index]?.index === index ? scopes[index] : scopes.find((each) => each.index === index);
  const last = scope?.visits.at(-1);
  if (!last) {
    // Without links, concurrent iterations run together, and this event alone has the right index.
    const guessed = from.visit?.scope;
    if (map && guessed?.parent === map && !event.previousId) guessed.index = event.index;
    return from;
  }
  const visit = [...lineage(from.visit)].includes(last) ? from.visit : last;
  failOutwards(visit, event, map);
  return { visit };
};

const advanceMapRun: Step = (ledger, event, from, kind) => {
  const visit = ledger.find("type", "Map", from);
  if (!visit) return from;
  const retried = kind === "Started" && lastFailure(visit) !== undefined;
  const attempt = retried ? beginAttempt(visit, event) : currentAttempt(visit, event);
  attempt.last = event;
  if (event.mapRunArn) attempt.mapRunArn = event.mapRunArn;
  if (kind === "Failed") attempt.failure = event;
  if (kind === "Redriven") clearFailure(attempt);
  return { visit };
};

const advanceTask: Step = (ledger, event, from, kind) => {
  const sameCall = ({ type, attempts }: Visit): boolean => {
    const start = attempts.at(-1)?.start;
    return (
      type === "Task" && start?.parameters === event.parameters && start?.input === event.input
    );
  };
  const redriven = from.opens === "redrive" ? ledger.resume(sameCall) : undefined;
  const visit = redriven ?? ledger.find("type", "Task", from);
  if (!visit) return { visit: from.visit, isNameless: true };
  const begins = kind === "Scheduled" || (kind === "ScheduleFailed" && lastFailure(visit));
  const attempt = begins ? beginAttempt(visit, event) : currentAttempt(visit, event);
  attempt.last = event;
  if (kind === "Submitted") attempt.submitted = event;
  if (kind === "Succeeded") attempt.succeeded = event;
  if (kind.endsWith("Failed") || kind === "TimedOut") attempt.failure = event;
  return { visit };
};

const failEvaluation: Step = (ledger, event, from) => {
  const visit = ledger.blamedBy(event, from) ?? from.visit;
  if (!visit) return from;
  const retried = lastFailure(visit)?.type === event.type;
  const attempt = retried ? beginAttempt(visit, event) : currentAttempt(visit, event);
  attempt.last = event;
  attempt.failure = event;
  return { visit };
};

const redrive: Step = (ledger) => {
  ledger.redrive();
  return { opens: "redrive" };
};

const STEPS: [RegExp, Step][] = [
  [/^(\w+)StateEntered$/, enterState],
  [/^(\w+)StateExited$/, exitState],
  [/^(Map|Parallel)StateStarted$/, startContainer],
  [/^(Map|Parallel)StateFailed$/, failContainer],
  [/^(Map|Parallel)StateSucceeded$/, finishContainer],
  [/^MapIterationStarted$/, startIteration],
  [/^MapIterationFailed$/, failIteration],
  [/^MapRun(\w+)$/, advanceMapRun],
  [/^(?:Task|LambdaFunction|Activity)(?!State)(\w+)$/, advanceTask],
  [/^EvaluationFailed$/, failEvaluation],
  [/^ExecutionRedriven$/, redrive],
];

/** Any other event, such as `MapIterationSucceeded`, belongs to the visit of the event it links to. */
export function applyEvent(ledger: Ledger, event: HistoryEvent, from: EventOwner): EventOwner {
  for (const [pattern, step] of STEPS) {
    const match = pattern.exec(event.type);
    if (match) return step(ledger, event, from, match[1] ?? "");
  }
  return { visit: from.visit, isNameless: from.isNameless };
}
