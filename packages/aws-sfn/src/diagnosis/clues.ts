import type { EcsTaskReport } from "@faultline-mcp/aws";
import { cluesInContainerLog } from "@faultline-mcp/aws/internal";
import {
  type AwsPlace,
  type Clue,
  type ErrorClue,
  findClues,
  foundIn,
  parseArn,
  shortenError,
  uniqueClues,
} from "@faultline-mcp/clues";
import { decodeCause, rootError } from "./cause.ts";
import { shortFunctionName } from "./lambda.ts";
import type {
  ExecutionDiagnosis,
  FailureSurvey,
  LambdaEvidence,
  StateFailure,
  StepFunctionDiagnosis,
} from "./result.ts";

/** The deepest cause first. Executions that the diagnosis already covers are left out. */
export function cluesInDiagnosis(diagnosis: StepFunctionDiagnosis): Clue[] {
  if (diagnosis.kind === "execution") return uniqueClues(inExecution(diagnosis));
  const example = diagnosis.kind === "map_run" ? diagnosis.example : diagnosis.latest_success;
  return uniqueClues(inSurvey(diagnosis, example));
}

function inExecution(execution: ExecutionDiagnosis): Clue[] {
  const { below = {}, led_by, failure, waiting, caught, map_runs = [] } = execution;
  // A name in an error, such as a log group's, belongs to the account and region where the task ran.
  const place =
    below.lambda ??
    below.ecs?.task ??
    parseArn(below.child?.arn ?? below.child_arn ?? execution.arn) ??
    {};
  const { child, child_arn, map_run, ecs, lambda } = below;
  const unread = [child_arn, ...waiting.map(({ arn }) => arn)];
  const own = (failure ? [led_by, failure] : caught).flatMap((each) =>
    each ? inFailure(each, place) : [],
  );
  return [
    ...(child ? inExecution(child) : []),
    ...(map_run ? inSurvey(map_run, map_run.example) : []),
    ...map_runs.flatMap((run) => inSurvey(run, run.example)),
    ...(ecs ? inEcsTask(ecs) : []),
    ...(lambda ? inLambda(lambda) : []),
    ...unread.flatMap((arn) => findClues(arn ?? "")),
    ...own,
    ...findClues(lambda?.lines.join("\n") ?? "")
      .filter(({ kind }) => kind !== "lambda_request")
      .map((clue) => foundIn(place, clue)),
    ...(lambda?.earlier_clues ?? []),
  ];
}

function inSurvey({ groups }: FailureSurvey, example: ExecutionDiagnosis | undefined): Clue[] {
  const others = groups.filter(({ latest_arn }) => latest_arn !== example?.arn);
  return [
    ...(example ? inExecution(example) : []),
    ...others.map(({ latest_arn: arn }): Clue => ({ kind: "execution", arn })),
    ...others.flatMap((group) => inFailure(group, parseArn(group.latest_arn) ?? {})),
  ];
}

function inFailure(failure: StateFailure, place: AwsPlace): Clue[] {
  const error = toErrorClue(failure);
  const text = decodeCause(failure.cause) ?? failure.cause ?? "";
  const mentioned = findClues(text)
    .filter(({ kind }) => kind !== "error")
    .map((clue) => foundIn(place, clue));
  return error ? [error, ...mentioned] : mentioned;
}

export function toErrorClue({
  error,
  cause,
}: Pick<StateFailure, "error" | "cause">): ErrorClue | undefined {
  const root = rootError(error, cause);
  return root && shortenError(root);
}

function inEcsTask({
  task: { task_id: taskId, cluster, region, account },
  log,
}: EcsTaskReport): Clue[] {
  const task: Clue[] = taskId ? [{ kind: "ecs_task", taskId, cluster, region, account }] : [];
  return [...cluesInContainerLog(log), ...task];
}

/** A guessed request is not passed on, since whoever follows it would take it for a fact. */
function inLambda(lambda: LambdaEvidence): Clue[] {
  const { request_id: requestId, match, region, account, time } = lambda;
  const name = shortFunctionName(lambda);
  return requestId && match !== "time"
    ? [{ kind: "lambda_request", requestId, functionName: name, region, account, time }]
    : [{ kind: "lambda_function", name, region, account }];
}
