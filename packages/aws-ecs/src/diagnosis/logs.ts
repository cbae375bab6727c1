import {
  type Aws,
  type EcsClient,
  type EcsContainerLog,
  type EcsTask,
  explainEcsTask,
} from "@faultline-mcp/aws";
import type { ToolContext } from "@faultline-mcp/core";
import { uniqBy } from "es-toolkit";
import type { Service } from "../client/services.ts";
import { readExpiredTask } from "../expired-task.ts";
import { tasksStarted } from "../service/events.ts";
import { type EcsStopGroup, isExternal, type ReadDefinition } from "./stops.ts";

const LOG_LINES = 15;
const MOST_LOGS = 3;

export interface LogReaders {
  ecs: EcsClient;
  context: ToolContext<Aws>;
  service: Service;
  readDefinition: ReadDefinition;
}

/** The log of the newest task of each distinct cause, in the order of `failures`. */
export async function readFailureLogs(
  { ecs, context, service, readDefinition }: LogReaders,
  failures: EcsStopGroup[],
  tasks: EcsTask[],
): Promise<EcsContainerLog[]> {
  const withOutput = failures.flatMap((group) => {
    const task = tasks.find(({ task_id }) => task_id === group.task_id);
    const neverRan = task?.stop_code === "TaskFailedToStart" && group.exit_code === undefined;
    if (!task?.task_definition || neverRan || isExternal(group.cause)) return [];
    return { ...group, task, revision: task.task_definition };
  });
  const distinct = uniqBy(withOutput, ({ cause, container, exit_code }) =>
    JSON.stringify([cause, container, exit_code]),
  );
  const reports = distinct.slice(0, MOST_LOGS).map(async ({ cause, container, task, revision }) => {
    // A load balancer's health check names no container, but the service says which one it calls.
    const isUnnamed = cause === "health_check" && !container;
    return explainEcsTask(context.service, context, task, {
      ...ecs.target,
      lines: LOG_LINES,
      container: isUnnamed ? service.loadBalancers[0]?.containerName : undefined,
      definition: await readDefinition(revision),
    });
  });
  return (await Promise.all(reports)).flatMap(({ log }) => log ?? []);
}

export interface ExpiredQuery {
  revision: string;
  /** When that revision's tasks were started, as ISO 8601. */
  from?: string;
  to?: string;
  /** All the tasks that ECS still has. */
  listed: EcsTask[];
}

/** The log of the newest task that the events say was started, and that ECS no longer has. */
export async function readExpiredLog(
  { ecs, context, service, readDefinition }: LogReaders,
  { revision, from, to, listed }: ExpiredQuery,
): Promise<EcsContainerLog | undefined> {
  const [start, end] = [from ? Date.parse(from) : 0, to ? Date.parse(to) : context.startedAt];
  const gone = tasksStarted(service)
    .filter(({ time }) => time >= start && time <= end)
    .filter(({ id }) => !listed.some(({ task_id }) => task_id === id));
  const definition = await readDefinition(revision);
  if (!definition.ok) return undefined;
  const reports = gone
    .slice(0, MOST_LOGS)
    .map(({ id }) =>
      readExpiredTask(ecs, context, { task_id: id }, definition.value, { lines: LOG_LINES }),
    );
  const logs = (await Promise.all(reports)).map(({ log }) => log);
  // A task that never started has no stream, which is not worth a word. A denial is.
  return (
    logs.find((log) => log?.lines?.length) ??
    logs.find((log) => log?.failure && log.failure.kind !== "not_found")
  );
}
