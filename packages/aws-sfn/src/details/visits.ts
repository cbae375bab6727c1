import {
  again,
  type Blocks,
  type Continuation,
  cards,
  code,
  countOf,
  didYouMean,
  type Failure,
  FaultlineError,
  failed,
  formatDuration,
  formatTime,
  paragraph,
  quote,
} from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import type { ExecutionRecord } from "../api/index.ts";
import { failureOf, originOf, type Visit } from "../history/index.ts";
import { replayOf } from "./result.ts";
import { durationMs, placeOf } from "./timeline.ts";

/** One stay in a state, with its values whole. */
export interface StateVisit {
  /** Of the event that entered the state. */
  event_id: number;
  path: string;
  outcome: Visit["outcome"];
  entered?: string;
  duration_ms?: number;
  attempts: number;
  input?: string;
  /** What a task was last called with. */
  parameters?: string;
  output?: string;
  /** JSON of the variables that it assigned. */
  variables?: string;
  error?: string;
  cause?: string;
}

export interface StateVisits {
  arn: string;
  state: string;
  total: number;
  visits: StateVisit[];
  note?: string;
  history_failure?: Failure;
  next_offset?: number;
}

export interface VisitChoice {
  state_name?: string;
  event_id?: number;
}

export const VISIT_FIELDS = ["input", "parameters", "output", "variables", "cause"] as const;

const VISITS_PER_PAGE = 20;
const SHORT_VALUE = 2000;

/** The visits that the arguments name, of which there is at least one. */
export function chooseVisits(record: ExecutionRecord, choice: VisitChoice): [Visit, ...Visit[]] {
  const { state_name: name, event_id: id } = choice;
  const { visits } = replayOf(record);
  const [first, ...rest] = visits.filter(
    (visit) => (name ?? visit.name) === visit.name && (id ?? visit.enteredId) === visit.enteredId,
  );
  if (first) return [first, ...rest];
  const { historyFailure: failure, log } = record;
  if (failure) throw toError(failure);
  const names = new Set(visits.map((visit) => visit.name));
  const words = [
    `${code(record.execution.name)} has no record of entering`,
    name === undefined ? "a state" : code(name),
    id !== undefined && `at event ${id}`,
  ];
  const advice =
    (name !== undefined && !names.has(name) && didYouMean(name, names)) ||
    " Its timeline has the states, and state_name alone gives their event ids.";
  throw new FaultlineError(
    "not_found",
    `${words.filter(Boolean).join(" ")}.${advice} ${log?.note ?? ""}`.trim(),
  );
}

export function toStateVisit(visit: Visit): StateVisit {
  const start = visit.attempts.at(-1)?.start;
  const failure = failureOf(originOf(visit));
  return {
    event_id: visit.enteredId,
    path: placeOf(visit),
    outcome: visit.outcome,
    entered: visit.enteredAt === undefined ? undefined : formatTime(visit.enteredAt),
    duration_ms: durationMs(visit),
    attempts: Math.max(1, visit.attempts.length),
    input: visit.input,
    parameters: start?.parameters ?? start?.input,
    output: visit.output,
    variables: visit.assignedVariables && JSON.stringify(visit.assignedVariables),
    error: failure?.error,
    cause: failure?.cause,
  };
}

export function listVisits(
  record: ExecutionRecord,
  choice: VisitChoice,
  offset: number,
): StateVisits {
  const all = chooseVisits(record, choice);
  const end = offset + VISITS_PER_PAGE;
  return {
    arn: record.execution.arn,
    state: all[0].name,
    total: all.length,
    visits: all.slice(offset, end).map(toStateVisit),
    note: record.log?.note,
    history_failure: record.historyFailure,
    next_offset: end < all.length ? end : undefined,
  };
}

export function renderVisits(list: StateVisits, offset: number): Blocks {
  return [
    paragraph(`${countOf(list.total, "visit")} to ${code(list.state)} in ${code(list.arn)}.`),
    list.history_failure && failed("the rest of the history", list.history_failure),
    list.note && paragraph(list.note),
    cards(list.visits, {
      noun: "visits",
      card: renderVisit,
      resume: (_visit, index) => again({ offset: offset + index }),
      more: list.next_offset !== undefined && again({ offset: list.next_offset }),
    }),
  ];
}

function renderVisit(visit: StateVisit): Blocks {
  const { event_id, duration_ms, attempts, error } = visit;
  const facts = [
    error ? `${visit.outcome} with ${code(error)}` : visit.outcome,
    visit.entered && `entered ${visit.entered}`,
    duration_ms !== undefined && `took ${formatDuration(duration_ms)}`,
    attempts > 1 && `${attempts} attempts`,
  ];
  const whole = (field: string): Continuation => again({ event_id, field, offset: 0 });
  return [
    paragraph(`**event_id ${event_id}** ${code(visit.path)}: ${facts.filter(Boolean).join(", ")}.`),
    VISIT_FIELDS.map((field) => {
      const value = visit[field];
      if (!value) return undefined;
      if (field !== "input" && value === visit.input) return paragraph(`${field}: same as input`);
      return [paragraph(`${field}:`), quote(value, { maxChars: SHORT_VALUE, whole: whole(field) })];
    }),
  ];
}
