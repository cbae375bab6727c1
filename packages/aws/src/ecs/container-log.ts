import type { AwsPlace } from "@faultline-mcp/clues";
import { type ParsedError, readErrors } from "@faultline-mcp/clues";
import {
  attempt,
  type Call,
  code,
  type Failure,
  formatTime,
  type TimeRange,
} from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import { uniqBy } from "es-toolkit";
import type { Aws } from "../aws.ts";
import { readStreamTail } from "../logs/events.ts";
import { cloudWatchLogs } from "../logs/service.ts";
import type { AwsTarget } from "../target.ts";
import type { ContainerDefinition, TaskDefinition } from "./definition.ts";
import { isSidecar } from "./stop.ts";
import type { EcsContainer, EcsTask } from "./task.ts";

export interface ContainerLine {
  time: string;
  message: string;
}

/** The end of one container's log. It has `lines`, or says why not in `absent` or `failure`. */
export interface EcsContainerLog extends AwsPlace {
  container: string;
  task_id?: string;
  log_group?: string;
  log_stream?: string;
  /** Oldest first. */
  lines?: ContainerLine[];
  /** The start of the last stack trace, where `lines` begins in the middle of it. */
  trace_start?: ContainerLine[];
  absent?: string;
  failure?: Failure;
}

export interface LogQuery extends AwsTarget {
  task: EcsTask;
  container: EcsContainer;
  defined: ContainerDefinition | undefined;
  lines: number;
}

type LogStream = { log_group: string; log_stream: string; region: string };

/** A Java or Go trace often has this many lines, and names its error in the first. */
const LINES_SEARCHED = 300;

export async function readContainerLog(
  aws: Aws,
  call: Call,
  query: LogQuery,
): Promise<EcsContainerLog> {
  const owner = { container: query.container.name, task_id: query.task.task_id };
  const stream = locate(query);
  if (typeof stream === "string") return { ...owner, absent: stream };
  const tail = await attempt(async () => {
    const logs = await aws.client(cloudWatchLogs, {
      region: stream.region,
      profile: query.profile,
    });
    return readStreamTail(logs, call, {
      group: { name: stream.log_group },
      stream: stream.log_stream,
      range: lifetime(query.task, call),
      lines: Math.max(query.lines, LINES_SEARCHED),
    });
  });
  if (!tail.ok) return { ...owner, ...stream, failure: tail.failure };
  const all = tail.value.map(({ timestamp, message }) => ({
    time: formatTime(timestamp),
    message,
  }));
  const cut = Math.max(0, all.length - query.lines);
  const last = lastErrorIn(all);
  const isSplit = last && last.start < cut && last.end > cut;
  return {
    ...owner,
    ...stream,
    account: query.account,
    lines: all.slice(cut),
    ...(isSplit && { trace_start: all.slice(last.start, cut) }),
  };
}

/** All that was kept of a log, oldest first. */
export function linesWithTrace(log: EcsContainerLog | undefined): ContainerLine[] {
  return [...(log?.trace_start ?? []), ...(log?.lines ?? [])];
}

/** The last error, and the events that it spans: from `start` up to, but not including, `end`. */
export function lastErrorIn(
  lines: readonly ContainerLine[],
): { error: ParsedError; start: number; end: number } | undefined {
  const rows = lines.flatMap(({ message }, event) =>
    message
      .trimEnd()
      .split(/\r\n|[\n\r\u2028\u2029]/)
      .map((text) => ({ text, event })),
  );
  const errors = readErrors(rows.map(({ text }) => text).join("\n"));
  const error = errors.toSorted((a, b) => a.lastLine - b.lastLine).at(-1);
  if (!error) return undefined;
  const start = rows[error.firstLine]?.event ?? 0;
  return { error, start, end: (rows[error.lastLine]?.event ?? start) + 1 };
}

/** The CloudWatch log groups that a definition's containers write to, a sidecar's last. */
export function logGroupsIn(
  { containerDefinitions }: TaskDefinition,
  region: string,
): { name: string; region: string }[] {
  const groups = containerDefinitions
    .toSorted((a, b) => Number(isSidecar(a)) - Number(isSidecar(b)))
    .flatMap(({ logConfiguration }) => {
      const options = logConfiguration?.options ?? {};
      const name = options["awslogs-group"] ?? options.log_group_name;
      // FireLens fills in a template such as `$(ecs_cluster)` while it runs.
      if (!name || name.includes("$(")) return [];
      return { name, region: options["awslogs-region"] ?? options.region ?? region };
    });
  return uniqBy(groups, ({ name, region }) => `${region} ${name}`);
}

/** With room for lines that are delivered late, and for a host whose clock is off. */
function lifetime({ created_at, stopped_at }: EcsTask, call: Call): TimeRange {
  return {
    start: created_at ? Math.max(0, Date.parse(created_at) - HOUR) : 0,
    end: (stopped_at ? Date.parse(stopped_at) : call.startedAt) + HOUR,
  };
}

/** Where the definition sends the container's output, or why it cannot be read. */
function locate({ task, container, defined, region }: LogQuery): LogStream | string {
  if (!defined?.logConfiguration) return "the task definition gives it no log configuration";
  const { logDriver, options = {} } = defined.logConfiguration;
  if (!task.task_id) return "the task's id, which names its stream, is not known";
  if (logDriver === "awsfirelens") return locateFireLens(options, container, task.task_id, region);
  const { "awslogs-group": log_group, "awslogs-stream-prefix": prefix } = options;
  if (logDriver !== "awslogs" || !log_group) {
    return `it logs through the ${code(logDriver)} driver, not to CloudWatch Logs`;
  }
  const log_stream = prefix ? `${prefix}/${container.name}/${task.task_id}` : container.runtime_id;
  if (!log_stream) return "it has no runtime id, which names its stream when there is no prefix";
  return { log_group, log_stream, region: options["awslogs-region"] ?? region };
}

function locateFireLens(
  options: Record<string, string>,
  { name }: EcsContainer,
  taskId: string,
  region: string,
): LogStream | string {
  const { Name: output, log_group_name: log_group, log_stream_prefix: prefix } = options;
  const isPlain = output?.startsWith("cloudwatch") && !`${log_group}${prefix}`.includes("$(");
  if (isPlain && log_group && prefix !== undefined && !options.log_stream_name) {
    const log_stream = `${prefix}${name}-firelens-${taskId}`;
    return { log_group, log_stream, region: options.region ?? region };
  }
  const destination = log_group ?? output;
  return `FireLens routes its output${destination ? ` to ${code(destination)}` : ""}, in a stream that the task definition does not name`;
}
