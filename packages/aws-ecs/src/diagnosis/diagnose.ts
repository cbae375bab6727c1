import {
  type Aws,
  type EcsClient,
  type EcsContainerLog,
  type EcsTask,
  explainEcsTask,
  type TaskDefinition,
} from "@faultline-mcp/aws";
import { ecsName, readTaskDefinition } from "@faultline-mcp/aws/internal";
import { type Attempt, attempt, type Call, type ToolContext } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { readHistory } from "../client/history.ts";
import { locateService } from "../client/locate.ts";
import { activeDeployments, currentRevision, type Service } from "../client/services.ts";
import { readServiceTasks } from "../client/tasks.ts";
import type { Reference } from "../names.ts";
import { foldEvents, isRecent, problemsBeforeRollback, serviceEvents } from "../service/events.ts";
import { type EcsRollback, findRollback } from "../service/status.ts";
import { compareRevisions } from "./comparison.ts";
import type { EcsServiceDiagnosis, EcsWaitingTasks } from "./result.ts";
import { type EcsStopGroup, groupStops, isExternal, type ReadDefinition } from "./stops.ts";
import { judge } from "./verdict.ts";

const LOG_LINES = 15;

export async function diagnoseService(
  ecs: EcsClient,
  context: ToolContext<Aws>,
  reference: Reference,
  allEvents: boolean,
): Promise<EcsServiceDiagnosis> {
  const { service, unread } = await locateService(ecs, context, reference);
  const [stopped, running, history] = await Promise.all([
    readServiceTasks(ecs, context, service, "STOPPED"),
    readServiceTasks(ecs, context, service, "RUNNING"),
    readHistory(ecs, context, service),
  ]);
  const now = context.startedAt;
  const readDefinition = definitionReader(ecs, context);
  const stops = await groupStops(service, stopped.tasks, readDefinition);
  const rollback = findRollback(service, history.deployments, stopped.tasks);
  const { status, finding, failures, failing } = judge({
    service,
    stops,
    rollback,
    stopped,
    running,
    now,
  });
  const isRolledBack = rollback !== undefined && failing === rollback.from;
  const [log, comparison] = await Promise.all([
    finding?.source === "tasks"
      ? readLog({ ecs, context, service, readDefinition }, failures[0], stopped.tasks)
      : undefined,
    failing
      ? compareRevisions(
          { service, history: history.deployments, failing, isRolledBack, now },
          readDefinition,
        )
      : undefined,
  ]);
  const isBlind = stopped.failure !== undefined && stopped.tasks.length === 0;
  const failedTasks = sumBy(failures, ({ count }) => count);
  return {
    ...ecs.target,
    status,
    finding,
    ...serviceState(service),
    rollback,
    failures: isBlind ? null : failures,
    routine_stops: isBlind ? null : stopped.tasks.length - failedTasks,
    has_more_stopped: stopped.has_more,
    waiting: findWaiting(running.tasks),
    log,
    comparison,
    ...chooseEvents(service, rollback, now, allEvents),
    unread: {
      stopped_tasks: stopped.failure,
      running_tasks: running.failure,
      deployment_history: history.failure,
    },
    unread_clusters: unread,
  };
}

type State = Pick<
  EcsServiceDiagnosis,
  | "service"
  | "cluster"
  | "task_definition"
  | "desired"
  | "running"
  | "pending"
  | "deployments"
  | "circuit_breaker"
  | "health_check_grace_seconds"
>;

function serviceState(service: Service): State {
  return {
    service: service.serviceName,
    cluster: ecsName(service.clusterArn),
    task_definition: currentRevision(service),
    desired: service.desiredCount,
    running: service.runningCount,
    pending: service.pendingCount,
    deployments: activeDeployments(service),
    circuit_breaker: service.deploymentConfiguration?.deploymentCircuitBreaker,
    health_check_grace_seconds: service.healthCheckGracePeriodSeconds,
  };
}

function chooseEvents(
  service: Service,
  rollback: EcsRollback | undefined,
  now: number,
  allEvents: boolean,
): Pick<EcsServiceDiagnosis, "events" | "events_left_out"> {
  const all = serviceEvents(service);
  const behind = rollback ? problemsBeforeRollback(all, rollback.time) : [];
  const chosen = all.filter(
    (event) => allEvents || behind.includes(event) || (event.isProblem && isRecent(event, now)),
  );
  return { events: foldEvents(chosen), events_left_out: all.length - chosen.length };
}

interface Readers {
  ecs: EcsClient;
  context: ToolContext<Aws>;
  service: Service;
  readDefinition: ReadDefinition;
}

async function readLog(
  { ecs, context, service, readDefinition }: Readers,
  group: EcsStopGroup | undefined,
  tasks: EcsTask[],
): Promise<EcsContainerLog | undefined> {
  const task = tasks.find(({ task_id }) => task_id === group?.task_id);
  if (!group || !task?.task_definition || isExternal(group.cause)) return undefined;
  // A load balancer's health check names no container, but the service says which one it calls.
  const isUnnamed = group.cause === "health_check" && !group.container;
  const { log } = await explainEcsTask(context.service, context, task, {
    ...ecs.target,
    lines: LOG_LINES,
    container: isUnnamed ? service.loadBalancers[0]?.containerName : undefined,
    definition: await readDefinition(task.task_definition),
  });
  return log;
}

/** A task that waits for an instance or an image raises no event, and has not stopped. */
function findWaiting(tasks: EcsTask[]): EcsWaitingTasks[] {
  const oldestFirst = tasks.toSorted((a, b) =>
    (a.created_at ?? "").localeCompare(b.created_at ?? ""),
  );
  const waiting = oldestFirst.flatMap(({ task_id, created_at, ...task }) => {
    const status = task.health === "UNHEALTHY" ? task.health : task.status;
    return status && status !== "RUNNING" ? { status, count: 1, task_id, created_at } : [];
  });
  return groupBy(waiting, ({ status }) => status).map((alike) => ({
    ...alike[0],
    count: alike.length,
  }));
}

/** Reads each revision once in a call, however many tasks ran it. */
function definitionReader(ecs: EcsClient, call: Call): ReadDefinition {
  const known = new Map<string, Promise<Attempt<TaskDefinition>>>();
  return (name) => {
    const reading = known.get(name) ?? attempt(() => readTaskDefinition(ecs, call, name));
    known.set(name, reading);
    return reading;
  };
}
