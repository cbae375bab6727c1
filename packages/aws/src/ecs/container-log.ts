import type { AwsPlace } from "@faultline-mcp/clues";
import {
  attempt,
  type Call,
  code,
  type Failure,
  formatTime,
  type TimeRange,
} from "@faultline-mcp/core";
import { HOUR } from "@faultline-mcp/core/internal";
import type { Aws } from "../aws.ts";
import { readStreamTail } from "../logs/events.ts";
import { cloudWatchLogs } from "../logs/service.ts";
import type { AwsTarget } from "../target.ts";
import type { ContainerDefinition } from "./definition.ts";
import type { EcsContainer, EcsTask } from "./task.ts";

/** The end of one container's log. It has `lines`, or says why not in `absent` or `failure`. */
export interface EcsContainerLog extends AwsPlace {
  container: string;
  log_group?: string;
  log_stream?: string;
  /** Oldest first. */
  lines?: { time: string; message: string }[];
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

export async function readContainerLog(
  aws: Aws,
  call: Call,
  query: LogQuery,
): Promise<EcsContainerLog> {
  const container = query.container.name;
  const stream = locate(query);
  if (typeof stream === "string") return { container, absent: stream };
  const tail = await attempt(async () => {
    const logs = await aws.client(cloudWatchLogs, {
      region: stream.region,
      profile: query.profile,
    });
    return readStreamTail(logs, call, {
      group: { name: stream.log_group },
      stream: stream.log_stream,
      range: lifetime(query.task, call),
      lines: query.lines,
    });
  });
  if (!tail.ok) return { container, ...stream, failure: tail.failure };
  const lines = tail.value.map(({ timestamp, message }) => ({
    time: formatTime(timestamp),
    message,
  }));
  return { container, ...stream, account: query.account, lines };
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
