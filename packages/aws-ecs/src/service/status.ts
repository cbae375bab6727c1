import type { EcsTask } from "@faultline-mcp/aws";
import { formatTime } from "@faultline-mcp/core";
import { HOUR, MINUTE, SECOND } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { PastDeployment } from "../client/history.ts";
import { activeDeployments, primaryDeployment, type Service } from "../client/services.ts";
import { type ServiceEvent, serviceEvents, waitsForProtectedTasks } from "./events.ts";

const DEFAULT_PAUSE_MINUTES = 24 * 60;

/** The worst first. */
export const STATUSES = [
  "failing",
  "degraded",
  "stalled",
  "unstable",
  "rolled_back",
  "unknown",
  "deploying",
  "healthy",
  "scaled_to_zero",
  "deleted",
] as const;

export type EcsServiceStatus = (typeof STATUSES)[number];

interface Signs {
  rollback: EcsRollback | undefined;
  /** Tasks of the current deployment have failed lately. */
  hasFailures: boolean;
  /** Failures may have been missed, since not all tasks were read. */
  isUnsure?: boolean;
  now: number;
}

export function serviceStatus(service: Service, signs: Signs): EcsServiceStatus {
  const { rollback, hasFailures } = signs;
  if (service.status !== "ACTIVE") return "deleted";
  const primary = primaryDeployment(service);
  if (primary?.rollout_state === "FAILED" || rollback?.state === "failed") return "failing";
  const isShort = service.runningCount < service.desiredCount;
  if (rollback?.state === "in_progress") return "rolled_back";
  const isDeploying = isMidDeployment(service);
  if (service.desiredCount === 0 && !isDeploying) return "scaled_to_zero";
  const isTroubled = hasFailures || hasOpenProblem(service, rollback);
  if (isTroubled) return isShort || isDeploying ? "failing" : "unstable";
  if (isShort && !isDeploying) return "degraded";
  if (rollback) return "rolled_back";
  if (isDeploying) return hasStalled(service, signs.now) ? "stalled" : "deploying";
  return signs.isUnsure ? "unknown" : "healthy";
}

export function isMidDeployment(service: Service): boolean {
  return (
    primaryDeployment(service)?.rollout_state === "IN_PROGRESS" ||
    activeDeployments(service).length > 1
  );
}

/** A large rollout may take hours, but each of its steps raises an event. */
function hasStalled(service: Service, now: number): boolean {
  const primary = primaryDeployment(service);
  // Task sets wait for their controller or for a person, as long as those like.
  if (service.taskSets.length > 0 || !primary?.created_at) return false;
  const steps = serviceEvents(service).map(({ time }) => time);
  const lastStep = Math.max(Date.parse(primary.created_at), ...steps);
  return now - lastStep > HOUR + plannedWaitMs(service) && !waitsForProtectedTasks(service);
}

/** How long a deployment may wait on purpose: while it bakes, and at its lifecycle hooks. */
function plannedWaitMs({ deploymentConfiguration: plan = {} }: Service): number {
  const { canaryConfiguration: canary, linearConfiguration: linear, lifecycleHooks = [] } = plan;
  const steps = linear ? Math.ceil(100 / Math.max(linear.stepPercent, 1)) : 0;
  const atHooks = sumBy(lifecycleHooks, ({ targetType, timeoutConfiguration, lifecycleStages }) => {
    const byDefault = targetType === "PAUSE" ? DEFAULT_PAUSE_MINUTES : 0;
    return (timeoutConfiguration?.timeoutInMinutes ?? byDefault) * (lifecycleStages?.length || 1);
  });
  const baking =
    (plan.bakeTimeInMinutes ?? 0) +
    (canary?.canaryBakeTimeInMinutes ?? 0) +
    steps * (linear?.stepBakeTimeInMinutes ?? 0);
  return (baking + atHooks) * MINUTE;
}

/** What went wrong before the current deployment, or its rollback, is not held against it. */
function hasOpenProblem(service: Service, rollback: EcsRollback | undefined): boolean {
  const since = rollback?.time ?? primaryDeployment(service)?.created_at;
  const start = since ? Date.parse(since) : 0;
  return serviceEvents(service).some(({ isOpen, time }) => isOpen && time > start);
}

export function isRolloutFailing(service: Service): boolean {
  const primary = primaryDeployment(service);
  return primary?.rollout_state === "IN_PROGRESS" && primary.failed_tasks > 0;
}

export function needsAttention(status: EcsServiceStatus): boolean {
  return STATUSES.indexOf(status) < STATUSES.indexOf("deploying");
}

/** The undoing of the latest deployment. */
export interface EcsRollback {
  state: "in_progress" | "completed" | "failed";
  /** The revision that failed. Absent when nothing that could be read still names it. */
  from?: string;
  time?: string;
  reason?: string;
}

const STATES = new Map<string | undefined, EcsRollback["state"]>([
  ["ROLLBACK_REQUESTED", "in_progress"],
  ["ROLLBACK_IN_PROGRESS", "in_progress"],
  ["ROLLBACK_SUCCESSFUL", "completed"],
  ["ROLLBACK_FAILED", "failed"],
  ["IN_PROGRESS", "in_progress"],
  ["FAILED", "failed"],
]);

/** Looks in the history, the deployments, the events and the tasks, since each expires separately. */
export function findRollback(
  service: Service,
  [latest]: PastDeployment[] = [],
  stopped: EcsTask[] = [],
): EcsRollback | undefined {
  const primary = primaryDeployment(service);
  const events = serviceEvents(service);
  const recorded = latest?.status.startsWith("ROLLBACK_") ? latest : undefined;
  const announced = events.find((event) => isCurrentRollback(event, service));
  if (!recorded && !announced && !/rolling back/.test(primary?.rollout_reason ?? ""))
    return undefined;
  const failed = service.deployments.find(
    (one) => one !== primary && one.rollout_state === "FAILED",
  );
  return {
    state: STATES.get(recorded?.status ?? primary?.rollout_state) ?? "completed",
    from: recorded?.task_definition ?? failed?.task_definition ?? failedRevision(events, stopped),
    time: announced ? formatTime(announced.time) : recorded?.time,
    reason: recorded?.reason ?? failed?.rollout_reason,
  };
}

/** False once someone has deployed again since the rollback. */
function isCurrentRollback({ message, time }: ServiceEvent, service: Service): boolean {
  const [, target] = /rolling back to deployment (ecs-svc\/\d+)/.exec(message) ?? [];
  const primary = primaryDeployment(service);
  if (!target || !primary) return false;
  const isMadeByIt = Math.abs(Date.parse(primary.created_at ?? "") - time) < 10 * SECOND;
  return target === primary.id || isMadeByIt;
}

function failedRevision(events: ServiceEvent[], stopped: EcsTask[]): string | undefined {
  const [id] = events.flatMap(
    ({ message }) => /\(deployment (ecs-svc\/\d+)\) deployment failed/.exec(message)?.[1] ?? [],
  );
  return stopped.find(({ started_by }) => id && started_by === id)?.task_definition;
}
