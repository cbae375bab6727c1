import type { Aws, EcsClient, EcsTask, TaskDefinition } from "@faultline-mcp/aws";
import { ecsName, logGroupsIn, readTaskDefinition, showExpired } from "@faultline-mcp/aws/internal";
import { type Attempt, attempt, type Call, type ToolContext } from "@faultline-mcp/core";
import { DAY, groupBy } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import { readHistory } from "../client/history.ts";
import { locateService } from "../client/locate.ts";
import { activeDeployments, currentRevision, type Service } from "../client/services.ts";
import { readServiceTasks } from "../client/tasks.ts";
import type { Reference } from "../names.ts";
import {
  foldEvents,
  isRecent,
  problemsBeforeRollback,
  serviceEvents,
  stopsTasks,
  waitsForProtectedTasks,
} from "../service/events.ts";
import { type EcsRollback, findRollback, needsAttention } from "../service/status.ts";
import { compareRevisions, deployedAt } from "./comparison.ts";
import { readExpiredLog, readFailureLogs } from "./logs.ts";
import type { EcsServiceDiagnosis, EcsWaitingTasks } from "./result.ts";
import { groupStops, type ReadDefinition } from "./stops.ts";
import { judge } from "./verdict.ts";

interface Scope {
  allEvents: boolean;
  /** When the incident began. Earlier stops are left out, and all problems since are shown. */
  since?: number;
}

export async function diagnoseService(
  ecs: EcsClient,
  context: ToolContext<Aws>,
  reference: Reference,
  scope: Scope,
): Promise<EcsServiceDiagnosis> {
  const { service, unread } = await locateService(ecs, context, reference);
  const [allStopped, running, history] = await Promise.all([
    readServiceTasks(ecs, context, service, "STOPPED"),
    readServiceTasks(ecs, context, service, "RUNNING"),
    readHistory(ecs, context, service),
  ]);
  const now = context.startedAt;
  const readDefinition = definitionReader(ecs, context);
  const rollback = findRollback(service, history.deployments, allStopped.tasks);
  // The stops that led to a rollback explain it, however early they came.
  const since = rollback ? 0 : (scope.since ?? 0);
  const isEarlier = ({ stopped_at = "" }: EcsTask): boolean => Date.parse(stopped_at) < since;
  const stopped = { ...allStopped, tasks: allStopped.tasks.filter((task) => !isEarlier(task)) };
  const stops = await groupStops(service, stopped.tasks, readDefinition);
  const { status, finding, failures, failing } = judge({
    service,
    stops,
    rollback,
    stopped,
    running,
    now,
  });
  const isTroubled = needsAttention(status) && status !== "unknown";
  const isRolledBack = rollback?.from !== undefined && failing === rollback.from;
  const revision = failing ?? currentRevision(service);
  const examined = revision
    ? { service, history: history.deployments, revision, isRolledBack, now }
    : undefined;
  const deployed = examined && deployedAt(examined);
  // A service can pass its health checks and still answer wrongly since its last deployment.
  const newFrom = Math.min(now - DAY, scope.since ?? now);
  const isNew = !isTroubled && status !== "deleted" && Date.parse(deployed ?? "") > newFrom;
  const hasAllTasks = [stopped, running].every((each) => !each.failure && !each.has_more);
  const mayHaveExpired = hasAllTasks && finding?.source !== "tasks" && (failing || !isTroubled);
  const readers = { ecs, context, service, readDefinition };
  const [logs, expired, comparison, definition] = await Promise.all([
    isTroubled ? readFailureLogs(readers, failures, stopped.tasks) : [],
    revision && mayHaveExpired
      ? readExpiredLog(readers, {
          revision,
          from: deployed,
          to: isRolledBack ? rollback.time : undefined,
          listed: [...allStopped.tasks, ...running.tasks],
        })
      : undefined,
    examined && (failing || isNew) ? compareRevisions(examined, readDefinition) : undefined,
    revision ? readDefinition(revision) : undefined,
  ]);
  const log = logs.find(
    ({ task_id }) => finding?.source === "tasks" && task_id === failures[0]?.task_id,
  );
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
    waits_for_protected_tasks: waitsForProtectedTasks(service) || undefined,
    log,
    other_logs: logs.filter((each) => each !== log),
    // A well service's past tasks matter only if they ended in an error.
    expired_log: isTroubled || showExpired(expired) ? expired : undefined,
    log_groups: definition?.ok ? logGroupsIn(definition.value, ecs.target.region) : [],
    comparison,
    ...chooseEvents(service, rollback, now, scope),
    unread: {
      stopped_tasks: stopped.failure,
      running_tasks: running.failure,
      deployment_history: history.failure,
      task_definition: definition?.ok ? undefined : definition?.failure,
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
  { allEvents, since = now }: Scope,
): Pick<EcsServiceDiagnosis, "events" | "events_left_out"> {
  const all = serviceEvents(service);
  const behind = rollback ? problemsBeforeRollback(all, rollback.time) : [];
  const toZero = service.desiredCount === 0 ? all.find(stopsTasks) : undefined;
  const chosen = all.filter(
    (event) =>
      allEvents ||
      event === toZero ||
      behind.includes(event) ||
      (event.isProblem && (isRecent(event, now) || event.time >= since)),
  );
  return { events: foldEvents(chosen), events_left_out: all.length - chosen.length };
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
