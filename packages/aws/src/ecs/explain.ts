import {
  type Clue,
  findClues,
  foundIn,
  parseArn,
  shortenMessage,
  uniqueClues,
} from "@faultline-mcp/clues";
import {
  type Attempt,
  attempt,
  type Blocks,
  type Call,
  type Continuation,
  code,
  type Failure,
  failed,
  paragraph,
  quote,
} from "@faultline-mcp/core";
import type { Aws } from "../aws.ts";
import type { AwsTarget } from "../target.ts";
import {
  type EcsContainerLog,
  lastErrorIn,
  linesWithTrace,
  readContainerLog,
} from "./container-log.ts";
import { readTaskDefinition, type TaskDefinition } from "./definition.ts";
import { elasticContainerService } from "./service.ts";
import { classifyStop, describeStop, type EcsStop, mainContainer } from "./stop.ts";
import type { EcsContainer, EcsTask } from "./task.ts";

/** Plain data that is safe to return: it holds no environment value. */
export interface EcsTaskReport {
  task: EcsTask;
  /** Null while nothing has stopped the task. */
  stop: EcsStop | null;
  /** Absent when no container ran, so that there is nothing to read. */
  log?: EcsContainerLog;
  /** Set when the task is in another account than the caller read, and so took another profile. */
  read_in?: AwsTarget;
}

interface ExplainOptions extends AwsTarget {
  /** How many of the last log lines to read. */
  lines: number;
  /** Whose log to read. By default the container that stopped the task, or else the main one. */
  container?: string;
  /** The task's definition, if the caller has read it. */
  definition?: Attempt<TaskDefinition>;
}

/** Why a task stopped, and its last lines. What cannot be read is reported, not thrown. */
export async function explainEcsTask(
  aws: Aws,
  call: Call,
  task: EcsTask,
  options: ExplainOptions,
): Promise<EcsTaskReport> {
  const { target, read } = options.definition
    ? { target: options, read: options.definition }
    : await readDefinitionOf(aws, call, task, options);
  const definition = read.ok ? read.value : undefined;
  const stop = classifyStop(task, definition);
  const wanted = options.container ?? stop?.container;
  const container =
    task.containers.find(({ name }) => name === wanted) ?? mainContainer(task, definition);
  if (!container || (!options.container && neverRan(task, container))) return { task, stop };
  if (!read.ok) return { task, stop, log: { container: container.name, failure: read.failure } };
  const defined = read.value.containerDefinitions.find(({ name }) => name === container.name);
  const query = { ...target, task, container, defined, lines: options.lines };
  const isSwitched = target.profile !== options.profile;
  const log = await readContainerLog(aws, call, query);
  return { task, stop, log, ...(isSwitched && { read_in: target }) };
}

const ERROR_CHARS = 300;
const NO_DEFINITION: Failure = { kind: "not_found", message: "The task names no definition." };

/** Also gives the profile that could read it, which is the one to read the task's log with. */
async function readDefinitionOf(
  aws: Aws,
  call: Call,
  task: EcsTask,
  given: AwsTarget,
): Promise<{ target: AwsTarget; read: Attempt<TaskDefinition> }> {
  const { task_definition: name, task_definition_arn: arn = "" } = task;
  if (!name) return { target: given, read: { ok: false, failure: NO_DEFINITION } };
  const ecs = await attempt(() => aws.clientFor(elasticContainerService, call, given, [task]));
  if (!ecs.ok) return { target: given, read: ecs };
  const read = await attempt(() => readTaskDefinition(ecs.value, call, parseArn(arn) ? arn : name));
  return { target: ecs.value.target, read };
}

function neverRan(task: EcsTask, { exit_code }: EcsContainer): boolean {
  return exit_code === undefined && task.stop_code === "TaskFailedToStart";
}

/** What the last lines point to, then the rest of their log group. */
export function cluesInContainerLog(log: EcsContainerLog | undefined): Clue[] {
  if (!log?.lines || !log.log_group) return [];
  // awslogs makes an event of each line, so a stack trace is whole only when they are joined.
  const found = findClues(
    linesWithTrace(log)
      .map(({ message }) => message)
      .join("\n"),
  );
  const errors = found.filter(({ kind }) => kind === "error").reverse();
  const group: Clue = { kind: "log_group", name: log.log_group };
  return uniqueClues([...errors, ...found, group].map((clue) => foundIn(log, clue)));
}

interface LogLimits {
  maxChars?: number;
  /** The call that shows the lines uncut. */
  whole?: Continuation;
}

/** One sentence on why the task stopped, ECS's own words, and the last lines. */
export function renderEcsStop(report: EcsTaskReport, limits?: LogLimits): Blocks {
  const { stop, log } = report;
  return [
    paragraph(describeTask(report)),
    stop && renderStopReason(stop),
    renderContainerLog(log, limits),
  ];
}

export function describeTask({ task, stop }: EcsTaskReport): string {
  if (task.is_expired) {
    return `ECS no longer has task ${task.task_id}, so why it stopped is not recorded. Its log is left.`;
  }
  const name = [
    "ECS task",
    task.task_id,
    task.task_definition && `(${code(task.task_definition)})`,
  ];
  const stopped = task.status === "STOPPED" ? "stopped" : "is stopping";
  const state = stop ? `${stopped} because ${describeStop(stop)}` : `is ${task.status ?? "active"}`;
  return `${name.filter(Boolean).join(" ")} ${state}.`;
}

/** Nothing for the one reason that adds nothing to an exit code. */
export function tellingReason({ reason }: EcsStop): string | undefined {
  return reason === "Essential container in task exited" ? undefined : reason;
}

export function renderStopReason(stop: EcsStop): Blocks {
  return quote(tellingReason(stop));
}

export function renderContainerLog(log: EcsContainerLog | undefined, limits?: LogLimits): Blocks {
  if (!log) return [];
  const name = code(log.container);
  if (log.absent) return paragraph(`The log of ${name} was not read: ${log.absent}.`);
  const place = log.log_group
    ? ` (${code(log.log_group)}, stream ${code(log.log_stream ?? "")})`
    : "";
  if (log.failure) return failed(`the log of ${name}${place}`, log.failure);
  const { lines = [] } = log;
  const last = lines.at(-1);
  if (!last) return paragraph(`The log of ${name}${place} has no lines.`);
  return [
    paragraph(`Last lines of ${name}${place}, to ${last.time}:`),
    quote(lines.map(({ message }) => message.trimEnd()).join("\n"), { ...limits, madeFrom: lines }),
    renderLastError(log),
  ];
}

/** The root cause is often far above a trace's last line, where the quote does not reach. */
function renderLastError(log: EcsContainerLog): Blocks {
  const { signature, stackTrace } = lastErrorIn(linesWithTrace(log))?.error ?? {};
  if (!signature || !stackTrace || log.lines?.at(-1)?.message.includes(signature)) return [];
  return paragraph(`Its last error: ${code(shortenMessage(signature, ERROR_CHARS))}`);
}
