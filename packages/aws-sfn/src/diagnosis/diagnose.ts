import { explainEcsTask, parseStoppedTask } from "@faultline-mcp/aws";
import { type Attempt, attempt, code, FaultlineError, formatTime } from "@faultline-mcp/core";
import { groupBy, mapConcurrently, toError } from "@faultline-mcp/core/internal";
import { pick } from "es-toolkit";
import { type Connection, connectTo } from "../client/connection.ts";
import { describeMapRun, type MapRun } from "../client/executions.ts";
import {
  compareLatestFirst,
  type ExecutionSummary,
  lastActive,
  listExecutions,
} from "../client/listing.ts";
import { machineOfExecution } from "../client/machines.ts";
import { type ExecutionRef, parseExecutionArn } from "../client/names.ts";
import { readExecution } from "../client/record.ts";
import { asString, parseDefinition } from "../definition/parse.ts";
import type { StateAttempt } from "../history/visit.ts";
import { type Analysis, analyse, childStartedBy, FAILED_STATUSES } from "./analyse.ts";
import { decodeCause, jsonFields } from "./cause.ts";
import { followLambda } from "./lambda.ts";
import type {
  ExecutionDiagnosis,
  FailureGroup,
  FailureSurvey,
  MachineDiagnosis,
  MapRunDiagnosis,
  StepDown,
} from "./result.ts";
import { describeHandled, failedItems } from "./wording.ts";

const MAX_DEPTH = 5;
const EXECUTIONS_EXAMINED = 50;
const CHILDREN_EXAMINED = 20;
const MAP_RUNS_CHECKED = 10;
const ECS_LINES = 12;
const TODAYS_DEFINITION = "Retry and Catch are read from today's definition, which may differ.";
/** Each holds a whole history in memory while it is read. */
const READ_AT_ONCE = 8;

/** `above` holds the ARNs of the executions that led here. */
export async function diagnoseExecution(
  connection: Connection,
  ref: ExecutionRef,
  above: readonly string[] = [],
): Promise<ExecutionDiagnosis> {
  const [record, machine] = await Promise.all([
    readExecution(connection, ref),
    attempt(() => machineOfExecution(connection, ref)),
  ]);
  const flow = machine.ok ? parseDefinition(machine.value.definition) : undefined;
  const { diagnosis, subject, mapRuns } = analyse(record, flow, connection.call.startedAt);
  const failed = subject?.attempts.at(-1);
  const mayDiffer = machine.ok && machine.value.isCurrent && diagnosis.handling?.length;
  const chain = [...above, ref.arn];
  const [below, tolerated] = await Promise.all([
    failed && stepDown(connection, failed, chain),
    diagnosis.failure ? {} : findFailedItems(connection, mapRuns, chain),
  ]);
  return {
    ...diagnosis,
    below,
    ...tolerated,
    note: mayDiffer ? `${diagnosis.note ?? ""} ${TODAYS_DEFINITION}`.trim() : diagnosis.note,
    definition_failure: machine.ok ? undefined : machine.failure,
  };
}

/** A Map Run within its tolerance succeeds, and the parent's history shows none of its failures. */
async function findFailedItems(
  connection: Connection,
  mapRuns: Analysis["mapRuns"],
  above: readonly string[],
): Promise<Pick<ExecutionDiagnosis, "map_runs" | "map_runs_unchecked">> {
  const checked = mapRuns.slice(-MAP_RUNS_CHECKED).map(async ({ state, arn }) => {
    const described = await attempt(() => describeMapRun(connection, arn));
    const counts = described.ok ? described.value.itemCounts : undefined;
    if (counts && !counts.failed && !counts.timedOut) return [];
    return { state, ...(await diagnoseMapRun(connection, arn, above, described)) };
  });
  const found = (await Promise.all(checked)).flat();
  return {
    map_runs: found.length > 0 ? found.sort((a, b) => failedItems(b) - failedItems(a)) : undefined,
    map_runs_unchecked: Math.max(0, mapRuns.length - MAP_RUNS_CHECKED) || undefined,
  };
}

async function stepDown(
  connection: Connection,
  failed: StateAttempt,
  above: readonly string[],
): Promise<StepDown | undefined> {
  const { start, failure, succeeded, mapRunArn } = failed;
  if (succeeded) return undefined;
  if (mapRunArn && failure?.type === "MapRunFailed") {
    return { map_run: await diagnoseMapRun(connection, mapRunArn, above) };
  }
  if (start.resourceType === "states") {
    const arn = childStartedBy(failed) ?? asString(jsonFields(failure?.cause).ExecutionArn);
    return arn === undefined ? undefined : followChild(connection, arn, above);
  }
  const task = parseStoppedTask(failure?.cause ?? "");
  if (!task) return followLambda(connection, failed);
  const { call, sfn } = connection;
  const options = { ...sfn.target, lines: ECS_LINES };
  const { read_in, ...ecs } = await explainEcsTask(call.service, call, task, options);
  return { ecs, read_in };
}

async function followChild(
  { call, sfn }: Connection,
  arn: string,
  above: readonly string[],
): Promise<StepDown> {
  const ref = parseExecutionArn(arn);
  if (!ref || above.length >= MAX_DEPTH || above.includes(arn)) return { child_arn: arn };
  const child = await attempt(async (): Promise<StepDown> => {
    const connection = await connectTo(call, sfn.target, ref);
    const { target } = connection.sfn;
    const read_in = target.profile === sfn.target.profile ? undefined : target;
    return { child: await diagnoseExecution(connection, ref, above), read_in };
  });
  if (child.ok) return child.value;
  const what = `the child execution ${code(ref.name)}`;
  return { child_arn: arn, unread: { what, failure: child.failure } };
}

export async function diagnoseMapRun(
  connection: Connection,
  arn: string,
  above: readonly string[] = [],
  known?: Attempt<MapRun>,
): Promise<MapRunDiagnosis> {
  const [described, survey] = await Promise.all([
    known ?? attempt(() => describeMapRun(connection, arn)),
    // Aborted children are the effect of a failure, not its cause.
    surveyFailures(connection, {
      arn,
      limit: CHILDREN_EXAMINED,
      statuses: ["FAILED", "TIMED_OUT"],
    }),
  ]);
  const isUnread = !described.ok && survey.listing_failure && survey.examined === 0;
  if (isUnread && above.length === 0) throw toError(described.failure);
  const run = described.ok ? described.value : undefined;
  const { timedOut, ...counts } = run?.itemCounts ?? {};
  const [largest] = survey.groups;
  return {
    kind: "map_run",
    arn,
    status: run?.status,
    items: run?.itemCounts && { ...counts, timed_out: timedOut },
    tolerated_count: run?.toleratedFailureCount,
    tolerated_percentage: run?.toleratedFailurePercentage,
    counts_failure: described.ok ? undefined : described.failure,
    ...survey,
    example: largest && (await followChild(connection, largest.latest_arn, above)).child,
  };
}

/** Epoch milliseconds. Without `until`, up to now. */
export interface Period {
  since: number;
  until?: number;
}

export async function diagnoseMachine(
  connection: Connection,
  arn: string,
  period: Period,
): Promise<MachineDiagnosis> {
  const survey = await surveyFailures(connection, { arn, ...period, limit: EXECUTIONS_EXAMINED });
  const failure = survey.listing_failure ?? survey.unread[0]?.failure;
  if (failure && survey.examined === 0) throw toError(failure);
  const success = survey.examined === 0 ? await checkLatestSuccess(connection, arn, period) : {};
  const since = formatTime(period.since);
  const until = period.until === undefined ? undefined : formatTime(period.until);
  return { kind: "state_machine", arn, since, until, ...survey, ...success };
}

/** A state machine whose Catch always goes on never has a failed execution. */
async function checkLatestSuccess(
  connection: Connection,
  arn: string,
  period: Period,
): Promise<Partial<MachineDiagnosis>> {
  const query = { arn, ...period, limit: 1, status: "SUCCEEDED" } as const;
  const listed = await attempt(() => listExecutions(connection, query));
  if (!listed.ok) return { listing_failure: listed.failure };
  const [latest] = listed.value.executions;
  const ref = latest && parseExecutionArn(latest.arn);
  if (!ref) return {};
  const read = await attempt(() =>
    diagnoseExecution(connection, { ...ref, startedAt: lastActive(latest) }),
  );
  if (!read.ok) return { unread: [{ arn: ref.arn, failure: read.failure }] };
  return describeHandled(read.value) ? { latest_success: read.value } : {};
}

interface SurveyQuery extends Partial<Period> {
  /** Of a state machine or a Map Run. */
  arn: string;
  limit: number;
  statuses?: (typeof FAILED_STATUSES)[number][];
}

/** Reads the latest executions that did not succeed, and groups them by state and error. */
async function surveyFailures(
  connection: Connection,
  { statuses = [...FAILED_STATUSES], ...query }: SurveyQuery,
): Promise<FailureSurvey> {
  const attempts = await Promise.all(
    statuses.map((status) => attempt(() => listExecutions(connection, { ...query, status }))),
  );
  const listings = attempts.flatMap((each) => (each.ok ? [each.value] : []));
  const listed = listings.flatMap(({ executions }) => executions).sort(compareLatestFirst);
  const unread: FailureSurvey["unread"] = [];
  const read = await mapConcurrently(
    listed.slice(0, query.limit),
    READ_AT_ONCE,
    async (summary) => {
      const ending = await attempt(() => readEnding(connection, summary));
      if (!ending.ok) unread.push({ arn: summary.arn, failure: ending.failure });
      return (ending.ok && ending.value) || [];
    },
  );
  const endings = read.flat();
  return {
    groups: groupEndings(endings),
    examined: endings.length,
    has_more: listed.length > query.limit || listings.some(({ next }) => next),
    unread,
    listing_failure: attempts.map((each) => (each.ok ? each.value : each).failure).find(Boolean),
    note: listings[0]?.note,
  };
}

/** Undefined for an execution that has been redriven since it was listed. */
async function readEnding(
  connection: Connection,
  { arn, startDate, stopDate }: ExecutionSummary,
): Promise<FailureGroup | undefined> {
  const ref = parseExecutionArn(arn);
  if (!ref) throw new FaultlineError("upstream", `${connection.sfn.source} sent a malformed ARN.`);
  const time = stopDate ?? startDate;
  const startedAt = time === undefined ? undefined : Date.parse(time);
  const record = await readExecution(connection, { ...ref, startedAt });
  const now = connection.call.startedAt;
  const { diagnosis } = analyse(record, undefined, now);
  // Only the definition tells whether a caught error decided the end.
  const machine = diagnosis.led_by && (await attempt(() => machineOfExecution(connection, ref)));
  const flow = machine?.ok ? parseDefinition(machine.value.definition) : undefined;
  const { failure, status, led_by } = flow ? analyse(record, flow, now).diagnosis : diagnosis;
  if (record.historyFailure && !failure?.error) throw toError(record.historyFailure);
  if (!failure) return undefined;
  return {
    ...failure,
    status,
    decoded_cause: decodeCause(failure.cause),
    data_failure: record.dataFailure,
    after: led_by && pick(led_by, ["state", "error", "cause", "is_cause"]),
    count: 1,
    last_at: time,
    latest_arn: arn,
  };
}

function groupEndings(latestFirst: FailureGroup[]): FailureGroup[] {
  return groupBy(latestFirst, ({ status, state, error, after }) =>
    JSON.stringify([status, state, error, after?.state, after?.error]),
  )
    .map((group) => ({ ...group[0], count: group.length, first_at: group.at(-1)?.last_at }))
    .sort((a, b) => b.count - a.count);
}
