import { explainEcsTask, parseStoppedTask } from "@faultline-mcp/aws";
import { attempt, code, formatTime } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import {
  type Connection,
  connectTo,
  describeMapRun,
  type ExecutionRef,
  machineOfExecution,
  parseExecutionArn,
  readExecution,
} from "../api/index.ts";
import { parseDefinition, textOf } from "../definition/parse.ts";
import type { StateAttempt } from "../history/index.ts";
import { analyse } from "./analyse.ts";
import { fieldsOf } from "./cause.ts";
import { followLambda } from "./lambda.ts";
import type { ExecutionDiagnosis, MachineDiagnosis, MapRunDiagnosis, StepDown } from "./result.ts";
import { surveyFailures } from "./survey.ts";
import { childStartedBy } from "./waiting.ts";

const MAX_DEPTH = 5;
const EXECUTIONS_EXAMINED = 50;
const CHILDREN_EXAMINED = 20;
const ECS_LINES = 12;
const TODAYS_DEFINITION = "Retry and Catch are read from today's definition, which may differ.";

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
  const { diagnosis, subject } = analyse(record, flow, connection.call.startedAt);
  const failed = subject?.attempts.at(-1);
  const mayDiffer = machine.ok && machine.value.isCurrent && diagnosis.handling?.length;
  return {
    ...diagnosis,
    below: failed && (await stepDown(connection, failed, [...above, ref.arn])),
    note: mayDiffer ? `${diagnosis.note ?? ""} ${TODAYS_DEFINITION}`.trim() : diagnosis.note,
    definition_failure: machine.ok ? undefined : machine.failure,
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
    const arn = childStartedBy(failed) ?? textOf(fieldsOf(failure?.cause).ExecutionArn);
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
): Promise<MapRunDiagnosis> {
  const [described, survey] = await Promise.all([
    attempt(() => describeMapRun(connection, arn)),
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

export async function diagnoseMachine(
  connection: Connection,
  arn: string,
  since: number,
): Promise<MachineDiagnosis> {
  const survey = await surveyFailures(connection, { arn, since, limit: EXECUTIONS_EXAMINED });
  const failure = survey.listing_failure ?? survey.unread[0]?.failure;
  if (failure && survey.examined === 0) throw toError(failure);
  return { kind: "state_machine", arn, since: formatTime(since), ...survey };
}
