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
  passage,
  quote,
} from "@faultline-mcp/core";
import { continueByOffset, takePage, toError } from "@faultline-mcp/core/internal";
import type { Connection } from "../client/connection.ts";
import { machineOfExecution } from "../client/machines.ts";
import type { ExecutionRef } from "../client/names.ts";
import { EXECUTION_DATA, type ExecutionRecord, readExecution } from "../client/record.ts";
import { replayRecord } from "../history/replay.ts";
import { innermostFailed, lastFailure, type Visit } from "../history/visit.ts";
import { durationMs, formatVisitPath } from "./timeline.ts";

const VISITS_PER_PAGE = 20;
const SHORT_VALUE = 2000;

/** One stay in a state, with its values whole. */
interface StateVisit {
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
  data_failure?: Failure;
  next_offset?: number;
}

interface VisitChoice {
  state_name?: string;
  event_id?: number;
}

const VISIT_FIELDS = ["input", "parameters", "output", "variables", "cause"] as const;

/** The visits that the arguments name, of which there is at least one. */
function chooseVisits(record: ExecutionRecord, choice: VisitChoice): [Visit, ...Visit[]] {
  const { state_name: name, event_id: id } = choice;
  const { visits } = replayRecord(record);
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

function toStateVisit(visit: Visit): StateVisit {
  const start = visit.attempts.at(-1)?.start;
  const failure = lastFailure(innermostFailed(visit));
  return {
    event_id: visit.enteredId,
    path: formatVisitPath(visit),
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
  const page = takePage(all, { offset, limit: VISITS_PER_PAGE });
  return {
    arn: record.execution.arn,
    state: all[0].name,
    total: all.length,
    visits: page.items.map(toStateVisit),
    note: record.log?.note,
    history_failure: record.historyFailure,
    data_failure: record.dataFailure,
    next_offset: page.next_offset ?? undefined,
  };
}

export function renderVisits(list: StateVisits, offset: number): Blocks {
  return [
    paragraph(`${countOf(list.total, "visit")} to ${code(list.state)} in ${code(list.arn)}.`),
    list.history_failure && failed("the rest of the history", list.history_failure),
    list.data_failure && failed(EXECUTION_DATA, list.data_failure),
    list.note && paragraph(list.note),
    cards(list.visits, {
      noun: "visits",
      card: renderVisit,
      ...continueByOffset(offset, list.next_offset),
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

export const FIELDS = [...VISIT_FIELDS, "definition"] as const;

type Field = (typeof FIELDS)[number];

/** One value of an execution or of a state, whole. */
export interface ExecutionValue {
  arn: string;
  field: Field;
  /** Of the state. Absent for the execution's own value. */
  path?: string;
  event_id?: number;
  /** How many visits the state had, of which this is one. */
  visits?: number;
  /** Null when none was recorded. */
  value: string | null;
  note?: string;
}

export async function readValue(
  connection: Connection,
  ref: ExecutionRef,
  field: Field,
  choice: VisitChoice,
): Promise<ExecutionValue> {
  const { arn } = ref;
  if (field === "definition") {
    const { definition = null, isCurrent } = await machineOfExecution(connection, ref);
    const note = isCurrent
      ? "This is today's: AWS keeps none for an Express execution."
      : undefined;
    return { arn, field, value: definition, note };
  }
  if (choice.state_name !== undefined || choice.event_id !== undefined) {
    return valueOfState(await readExecution(connection, ref), field, choice);
  }
  if (field === "parameters" || field === "variables") {
    throw new FaultlineError("invalid_input", `Only a state has ${field}. Give state_name too.`);
  }
  const { execution, log, dataFailure } = await readExecution(connection, ref);
  if (dataFailure) throw toError(dataFailure);
  return { arn, field, value: execution[field] ?? null, note: log?.note };
}

/** Of several visits, the last that failed is the one most often wanted, or else the last. */
function valueOfState(
  record: ExecutionRecord,
  field: (typeof VISIT_FIELDS)[number],
  choice: VisitChoice,
): ExecutionValue {
  if (record.dataFailure) throw toError(record.dataFailure);
  const all = chooseVisits(record, choice);
  const lastFailed = all.filter(({ outcome }) => outcome === "failed").at(-1);
  const visit = toStateVisit(lastFailed ?? all.at(-1) ?? all[0]);
  const value = visit[field] ?? null;
  const { historyFailure: failure } = record;
  if (failure && value === null) throw toError(failure);
  return {
    arn: record.execution.arn,
    field,
    path: visit.path,
    event_id: visit.event_id,
    visits: all.length,
    value,
    note: failure ? `The history was read only in part. ${failure.message}` : record.log?.note,
  };
}

export function renderValue(data: ExecutionValue, offset: number): Blocks {
  const { field, path, event_id, visits = 1, value } = data;
  const among = visits > 1 ? `, one of ${visits} visits` : "";
  const owner = path ? `${code(path)} (event_id ${event_id}${among})` : code(data.arn);
  return [
    paragraph(value ? `The ${field} of ${owner}:` : `No ${field} was recorded for ${owner}.`),
    data.note && paragraph(data.note),
    // The event id keeps later pages on this visit while the execution runs on.
    value && passage(value, { offset, resume: (next) => again({ event_id, offset: next }) }),
  ];
}
