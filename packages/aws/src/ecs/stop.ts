import { code } from "@faultline-mcp/core";
import { causeInReason, causeOfStopCode, type EcsStopCause, STOP_CAUSES } from "./causes.ts";
import type { TaskDefinition } from "./definition.ts";
import type { EcsContainer, EcsTask } from "./task.ts";

const SIGKILL = 137;
const SIGTERM = 143;

/** Why a task stopped. */
export interface EcsStop {
  cause: EcsStopCause;
  /** False for a routine stop: a deployment, scaling, maintenance, a request, or finished work. */
  is_failure: boolean;
  /** ECS's own words: the container's where they name the cause, else the task's. */
  reason?: string;
  container?: string;
  exit_code?: number;
  /** Others that may have exited first. When there are any, `container` is a guess. */
  other_suspects?: string[];
}

const ROUTINE: EcsStopCause[] = ["scaling", "maintenance", "user", "completed"];

const EXIT_CODES = new Map([
  [126, "the command is not executable"],
  [127, "the command was not found"],
  [134, "SIGABRT"],
  [137, "SIGKILL; ECS reported no out-of-memory kill"],
  [139, "SIGSEGV"],
  [143, "SIGTERM"],
]);

/** Null for a task that nothing has stopped. The definition tells which containers are essential. */
export function classifyStop(task: EcsTask, definition?: TaskDefinition): EcsStop | null {
  const isStopped = [task.status, task.desired_status].includes("STOPPED");
  if (!isStopped && !task.stop_code) return null;
  const { cause, ...evidence } = findCause(task, definition);
  return { cause, is_failure: !ROUTINE.includes(cause), reason: task.stopped_reason, ...evidence };
}

type StopCause = Omit<EcsStop, "is_failure">;

function findCause(task: EcsTask, definition?: TaskDefinition): StopCause {
  // Whoever calls StopTask writes the reason, and may write anything, such as "OutOfMemoryError".
  if (task.stop_code === "UserInitiated") return { cause: "user" };
  const essential = essentialContainers(task, definition);
  const cause = causeInReason(task.stopped_reason);
  const hasNotStarted = task.stop_code === "TaskFailedToStart";
  const explained = explainedByContainer(hasNotStarted ? task.containers : essential, cause);
  if (explained) return explained;
  if (cause === "health_check") {
    return { cause, container: essential.find(({ health }) => health === "UNHEALTHY")?.name };
  }
  if (cause) return { cause };
  const hasExited =
    task.stop_code === "EssentialContainerExited" ||
    /Essential container/.test(task.stopped_reason ?? "");
  const exit = hasExited || hasNotStarted ? explainedByExit(task, definition) : undefined;
  // A container that finished well is not why a task failed to start.
  if (exit && (hasExited || exit.exit_code)) return exit;
  return { cause: hasExited ? "application_exit" : causeOfStopCode(task.stop_code) };
}

/** A container's reason counts when it agrees with the task's, says more, or is a lack of memory. */
function explainedByContainer(
  containers: EcsContainer[],
  taskCause: EcsStopCause | undefined,
): StopCause | undefined {
  const findings = containers.flatMap(({ name, reason, exit_code }): StopCause[] => {
    const cause = causeInReason(reason);
    return cause ? [{ cause, reason, container: name, exit_code }] : [];
  });
  return (
    findings.find(({ cause }) => cause === "out_of_memory") ??
    findings.find(({ cause }) => cause === (taskCause ?? cause))
  );
}

function explainedByExit(task: EcsTask, definition?: TaskDefinition): StopCause | undefined {
  const [culprit, ...others] = suspectsOfExit(task, definition);
  if (!culprit) return undefined;
  // A service's container is meant to keep running, so for it even 0 is a failure.
  const isDone =
    !task.service && culprit.exit_code === 0 && mainContainer(task, definition)?.exit_code === 0;
  return {
    cause: isDone ? "completed" : "application_exit",
    reason: culprit.reason ?? task.stopped_reason,
    container: culprit.name,
    exit_code: culprit.exit_code,
    ...(others.length > 0 && { other_suspects: others.map(({ name }) => name) }),
  };
}

/** Words to follow "stopped because", such as "container `web` exited with code 1". */
export function describeStop({ cause, container, exit_code, other_suspects }: EcsStop): string {
  const words = STOP_CAUSES[cause];
  if (!container) return words.replace(/^it exited/, "an essential container exited");
  const name = `container ${code(container)}`;
  const said = /^it /.test(words) ? `${name}${words.slice(2)}` : `${words} (${name})`;
  if (exit_code === undefined || (cause !== "application_exit" && cause !== "completed"))
    return said;
  const meaning = EXIT_CODES.get(exit_code);
  const guess =
    other_suspects &&
    ` (inferred from exit codes; ${other_suspects.map(code).join(" or ")} may have exited first)`;
  return `${said} with code ${exit_code}${meaning ? ` (${meaning})` : ""}${guess ?? ""}`;
}

const SIDECAR =
  /fluent-?(?:bit|d)|log[_-]?router|envoy|datadog|x-?ray|otel|opentelemetry|cloudwatch-agent|newrelic|ecs-service-connect|guardduty|sidecar/i;

/** The containers whose end stops the task. Without the definition, that may be any of them. */
function essentialContainers(task: EcsTask, definition?: TaskDefinition): EcsContainer[] {
  if (!definition) return task.containers;
  return task.containers.filter(({ name }) =>
    definition.containerDefinitions.some((defined) => defined.name === name && defined.essential),
  );
}

/**
 * The containers that may have ended the task, the likeliest first. ECS does not record which
 * exited first, and it stops all the others, so they have exit codes too.
 */
function suspectsOfExit(task: EcsTask, definition?: TaskDefinition): EcsContainer[] {
  const hasExited = ({ exit_code }: EcsContainer): boolean => exit_code !== undefined;
  const essential = essentialContainers(task, definition).filter(hasExited);
  // When none of those ran, a container that they wait for has failed.
  const exited = essential.length > 0 ? essential : task.containers.filter((one) => one.exit_code);
  const unprompted = exited.filter(({ exit_code }) => exit_code !== SIGTERM);
  return (unprompted.length > 0 ? unprompted : exited).toSorted(
    (a, b) =>
      Number(failedByItself(b)) - Number(failedByItself(a)) ||
      Number(isSidecar(a)) - Number(isSidecar(b)) ||
      (b.exit_code ?? 0) - (a.exit_code ?? 0),
  );
}

/** The container that a person means when they name none. */
export function mainContainer(
  task: EcsTask,
  definition?: TaskDefinition,
): EcsContainer | undefined {
  const essential = essentialContainers(task, definition);
  return essential.find((container) => !isSidecar(container)) ?? essential[0] ?? task.containers[0];
}

/** Being told to stop ends in 0, SIGTERM or, after the stop timeout, SIGKILL. */
function failedByItself({ exit_code = 0 }: EcsContainer): boolean {
  return ![0, SIGKILL, SIGTERM].includes(exit_code);
}

export function isSidecar({ name, image = "" }: Pick<EcsContainer, "name" | "image">): boolean {
  return SIDECAR.test(`${name} ${image}`);
}
