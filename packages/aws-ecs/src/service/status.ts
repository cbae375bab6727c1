import { HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { deploymentsOf, primaryOf, type Service } from "../read/services.ts";
import { eventsOf } from "./events.ts";
import type { EcsRollback } from "./rollback.ts";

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

export interface Signs {
  rollback: EcsRollback | undefined;
  /** Tasks of the current deployment have failed lately. */
  hasFailures: boolean;
  /** Failures may have been missed, since not all tasks were read. */
  isUnsure?: boolean;
  now: number;
}

export function statusOf(service: Service, signs: Signs): EcsServiceStatus {
  const { rollback, hasFailures } = signs;
  if (service.status !== "ACTIVE") return "deleted";
  const primary = primaryOf(service);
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
  return primaryOf(service)?.rollout_state === "IN_PROGRESS" || deploymentsOf(service).length > 1;
}

/** A large rollout may take hours, but each of its steps raises an event. */
function hasStalled(service: Service, now: number): boolean {
  const primary = primaryOf(service);
  // Task sets wait for their controller or for a person, as long as those like.
  if (service.taskSets.length > 0 || !primary?.created_at) return false;
  const steps = eventsOf(service).map(({ time }) => time);
  const lastStep = Math.max(Date.parse(primary.created_at), ...steps);
  const bakeTime = (service.deploymentConfiguration?.bakeTimeInMinutes ?? 0) * MINUTE;
  return now - lastStep > HOUR + bakeTime;
}

/** What went wrong before the current deployment, or its rollback, is not held against it. */
function hasOpenProblem(service: Service, rollback: EcsRollback | undefined): boolean {
  const since = rollback?.time ?? primaryOf(service)?.created_at;
  const start = since ? Date.parse(since) : 0;
  return eventsOf(service).some(({ isOpen, time }) => isOpen && time > start);
}

export function isRolloutFailing(service: Service): boolean {
  const primary = primaryOf(service);
  return primary?.rollout_state === "IN_PROGRESS" && primary.failed_tasks > 0;
}

export function needsAttention(status: EcsServiceStatus): boolean {
  return STATUSES.indexOf(status) < STATUSES.indexOf("deploying");
}
