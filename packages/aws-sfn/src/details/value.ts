import { again, type Blocks, code, FaultlineError, paragraph, passage } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import {
  type Connection,
  type ExecutionRecord,
  type ExecutionRef,
  machineOfExecution,
  readExecution,
} from "../api/index.ts";
import { chooseVisits, toStateVisit, VISIT_FIELDS, type VisitChoice } from "./visits.ts";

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
  const { execution, log } = await readExecution(connection, ref);
  return { arn, field, value: execution[field] ?? null, note: log?.note };
}

/** Of several visits, the last that failed is the one most often wanted, or else the last. */
function valueOfState(
  record: ExecutionRecord,
  field: (typeof VISIT_FIELDS)[number],
  choice: VisitChoice,
): ExecutionValue {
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
