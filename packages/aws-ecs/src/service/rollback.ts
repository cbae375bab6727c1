import type { EcsTask } from "@faultline-mcp/aws";
import { formatTime } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";
import type { PastDeployment } from "../read/history.ts";
import { primaryOf, type Service } from "../read/services.ts";
import { eventsOf, type ServiceEvent } from "./events.ts";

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

/** Each of the history, the deployments, the events and the stopped tasks may be the only witness. */
export function findRollback(
  service: Service,
  [latest]: PastDeployment[] = [],
  stopped: EcsTask[] = [],
): EcsRollback | undefined {
  const primary = primaryOf(service);
  const events = eventsOf(service);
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

/** A later deployment makes a rollback history. */
function isCurrentRollback({ message, time }: ServiceEvent, service: Service): boolean {
  const [, target] = /rolling back to deployment (ecs-svc\/\d+)/.exec(message) ?? [];
  const primary = primaryOf(service);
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
