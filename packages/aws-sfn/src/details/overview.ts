import type { AwsTarget } from "@faultline-mcp/aws";
import { describeTarget } from "@faultline-mcp/aws/internal";
import {
  again,
  attempt,
  type Blocks,
  code,
  countOf,
  type Failure,
  failed,
  fields,
  formatDuration,
  formatNumber,
  paragraph,
  quote,
  section,
  table,
} from "@faultline-mcp/core";
import { continueByOffset } from "@faultline-mcp/core/internal";
import type { Connection } from "../client/connection.ts";
import type { Execution } from "../client/executions.ts";
import { machineOfExecution } from "../client/machines.ts";
import { type ExecutionRef, executionLink } from "../client/names.ts";
import { EXECUTION_DATA, type ExecutionRecord, readExecution } from "../client/record.ts";
import {
  describeDefinition,
  quoteDefinition,
  type StateMachineDefinition,
} from "../definition/describe.ts";
import { formatRunTime } from "../execution-window.ts";
import { replayRecord } from "../history/replay.ts";
import type { Visit } from "../history/visit.ts";
import { buildTimeline, formatVisitPath, type TimelineEntry } from "./timeline.ts";

const SHORT_VALUE = 1500;
const STATES_HINT = "Where states is cut, call again with state_name to page through its visits.";
const ERRORS_SHOWN = 3;

export interface WithDefinition {
  /** The definition that the execution ran. For an Express execution, today's. */
  stateMachineDefinition?: StateMachineDefinition;
  definition_failure?: Failure;
}

export interface ExecutionDetails extends ExecutionData, WithDefinition, AwsTarget {
  /** How to go on where JSON output cuts `states`, which text output does not show. */
  states_hint: string;
  event_count: number;
  /** The path of the state that failed, or that a timeout or an abort cut short. */
  ended_in?: string;
  /** The Map Runs that its Distributed Maps started. Their children are executions of their own. */
  map_run_arns: string[];
  /** From the call's `offset`. */
  timeline: TimelineEntry[];
  /** For an Express execution, what its log group can and cannot tell. */
  note?: string;
}

export async function readOverview(
  connection: Connection,
  ref: ExecutionRef,
  { include_definition, offset }: { include_definition: boolean; offset: number },
): Promise<ExecutionDetails> {
  const { target } = connection.sfn;
  const [record, definition] = await Promise.all([
    readExecution(connection, ref),
    include_definition ? readDefinition(connection, ref) : {},
  ]);
  const replayed = replayRecord(record);
  const { visits, ending } = replayed;
  const mapRuns = visits.flatMap(({ attempts }) =>
    attempts.flatMap((each) => each.mapRunArn ?? []),
  );
  return {
    ...executionData(record, visits, target.region),
    ...target,
    states_hint: STATES_HINT,
    event_count: record.events.length,
    ended_in: ending?.visit && formatVisitPath(ending.visit),
    map_run_arns: [...new Set(mapRuns)],
    timeline: buildTimeline(replayed).slice(offset),
    note: record.log?.note,
    ...definition,
  };
}

export async function readDefinition(
  connection: Connection,
  ref: ExecutionRef,
): Promise<WithDefinition> {
  const read = await attempt(() => machineOfExecution(connection, ref));
  if (!read.ok) return { definition_failure: read.failure };
  const { isCurrent: _, ...machine } = read.value;
  return { stateMachineDefinition: describeDefinition(machine, ref.machineArn) };
}

export function renderOverview(details: ExecutionDetails, offset: number): Blocks {
  const { name, status, ended_in, history_failure, event_count } = details;
  const where = ended_in ? ` in ${code(ended_in)}` : "";
  const missing =
    event_count > 0 ? `the history past ${countOf(event_count, "event")}` : "the history";
  const value = (title: string, field: "cause" | "input" | "output"): Blocks =>
    section(
      title,
      quote(details[field], { maxChars: SHORT_VALUE, whole: again({ field, offset: 0 }) }),
    );
  return [
    paragraph(`Execution ${code(name)}: ${status}${where} (${describeTarget(details)}).`),
    history_failure && failed(missing, history_failure),
    details.data_failure && failed(EXECUTION_DATA, details.data_failure),
    details.note && paragraph(details.note),
    offset === 0 && [renderFields(details), value("Cause", "cause")],
    section("Timeline", renderTimeline(details, offset)),
    offset === 0 && [
      value("Input", "input"),
      value("Output", "output"),
      renderDefinition(details, details.note !== undefined),
    ],
  ];
}

function renderFields(details: ExecutionDetails): Blocks {
  const [firstRun, ...otherRuns] = details.map_run_arns;
  return fields({
    Error: details.error && code(details.error),
    Started: details.startDate,
    Took: formatRunTime(details),
    Redriven: details.redriveCount ? countOf(details.redriveCount, "time") : undefined,
    "Map Run": otherRuns.length > 0 ? `${firstRun}, and ${otherRuns.length} more` : firstRun,
    "Child of": details.mapRunArn,
    Link: details.link,
  });
}

function renderTimeline({ timeline, startDate }: ExecutionDetails, offset: number): Blocks {
  return table(timeline, {
    noun: "states",
    fenced: true,
    columns: {
      At: ({ first_entered: at }) =>
        at &&
        startDate &&
        `+${formatDuration(Math.max(0, Date.parse(at) - Date.parse(startDate)))}`,
      State: ({ inside, state }) => [...inside, state].join(" > "),
      Type: ({ type }) => type,
      Outcome: formatOutcomes,
      Took: formatDurations,
      Retries: ({ retries }) => retries || undefined,
      Errors: formatErrors,
    },
    ...continueByOffset(offset),
  });
}

function formatOutcomes({ visits, outcomes }: TimelineEntry): string {
  return Object.entries(outcomes)
    .map(([outcome, count]) => (visits === 1 ? outcome : `${formatNumber(count)} ${outcome}`))
    .join(", ");
}

function formatDurations({ shortest_ms, longest_ms }: TimelineEntry): string {
  const ends = [shortest_ms, longest_ms].flatMap((ms) =>
    ms === undefined ? [] : formatDuration(ms),
  );
  return [...new Set(ends)].join(" to ");
}

function formatErrors({ errors, inside, visits }: TimelineEntry): string {
  const shown = errors.slice(0, ERRORS_SHOWN).map(({ error, count, first_at }) => {
    const where = inside.length > 0 && visits > 1 ? ` (first in ${first_at})` : "";
    return `${error}${count > 1 ? ` x${count}` : ""}${where}`;
  });
  const left = errors.length - shown.length;
  return [...shown, ...(left > 0 ? [`${left} more`] : [])].join("; ");
}

function renderDefinition(details: WithDefinition, isCurrent: boolean): Blocks {
  const { stateMachineDefinition: machine, definition_failure: failure } = details;
  const title = isCurrent ? "Today's definition, which may differ" : "Definition that it ran";
  return [
    failure && failed("the definition", failure),
    machine && section(title, quoteDefinition(machine, again({ field: "definition" }))),
  ];
}

export interface ExecutionData extends Execution {
  link: string;
  /** By name, the input and output of every visit, in the order of entry. */
  states: Record<string, { inputs: string[]; outputs: string[] }>;
  /** Why the history is missing or stops short. */
  history_failure?: Failure;
  /** Why inputs, outputs, errors and causes are missing. */
  data_failure?: Failure;
}

export function executionData(
  { execution, historyFailure, dataFailure }: ExecutionRecord,
  visits: readonly Visit[],
  region: string,
): ExecutionData {
  const states = new Map<string, ExecutionData["states"][string]>();
  for (const { name, input, output } of visits) {
    const state = states.get(name) ?? { inputs: [], outputs: [] };
    states.set(name, state);
    if (input !== undefined) state.inputs.push(input);
    if (output !== undefined) state.outputs.push(output);
  }
  return {
    ...execution,
    link: executionLink(execution, region),
    states: Object.fromEntries(states),
    history_failure: historyFailure,
    data_failure: dataFailure,
  };
}
