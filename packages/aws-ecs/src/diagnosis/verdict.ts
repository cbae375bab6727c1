import type { EcsStopCause } from "@faultline-mcp/aws";
import { currentRevision, type Service } from "../client/services.ts";
import type { TaskReading } from "../client/tasks.ts";
import {
  causeInEvent,
  lostTasks,
  problemsBeforeRollback,
  serviceEvents,
} from "../service/events.ts";
import {
  type EcsRollback,
  type EcsServiceStatus,
  isMidDeployment,
  isRolloutFailing,
  needsAttention,
  serviceStatus,
} from "../service/status.ts";
import type { EcsFinding } from "./result.ts";
import { type EcsStopGroup, isCurrent, isExternal } from "./stops.ts";

export interface Observations {
  service: Service;
  stops: EcsStopGroup[];
  rollback: EcsRollback | undefined;
  stopped: TaskReading;
  running: TaskReading;
  now: number;
}

export interface Verdict {
  status: EcsServiceStatus;
  finding: EcsFinding | null;
  /** The group that explains the status comes first. */
  failures: EcsStopGroup[];
  /** The revision to blame, if one may be. */
  failing?: string;
}

export function judge(observed: Observations): Verdict {
  const { service, rollback } = observed;
  const failures = observed.stops.filter(({ is_failure }) => is_failure);
  const status = judgeStatus(observed, failures);
  if (!needsAttention(status) || status === "unknown") return { status, finding: null, failures };
  const isUndone = status === "rolled_back";
  const isRelevant = (group: EcsStopGroup): boolean =>
    isUndone ? !group.is_current && group.task_definition === rollback?.from : group.is_current;
  const announced = causeInEvents(observed, isUndone);
  // That Spot capacity was taken back matters less than why the tasks cannot be replaced.
  const lead = failures.find(
    (group) => isRelevant(group) && !(announced && isOutranked(group, service)),
  );
  const cause = lead?.cause ?? announced;
  const suspect = isUndone ? rollback?.from : (lead?.task_definition ?? currentRevision(service));
  return {
    status,
    finding: cause ? { cause, source: lead ? "tasks" : "events" } : null,
    failures: lead ? [lead, ...failures.filter((group) => group !== lead)] : failures,
    failing: isExternal(cause) ? undefined : suspect,
  };
}

function isOutranked({ cause }: EcsStopGroup, service: Service): boolean {
  const isShort = service.runningCount < service.desiredCount;
  return isExternal(cause) && (isShort || isMidDeployment(service));
}

function judgeStatus(observed: Observations, failures: EcsStopGroup[]): EcsServiceStatus {
  const { service, rollback, stopped, running, now } = observed;
  const isUnsure = stopped.failure !== undefined || stopped.has_more;
  // A task that loses its host does no harm during a rollout, or if its successor was already up.
  const isExcused = (group: EcsStopGroup): boolean =>
    isExternal(group.cause) && (isMidDeployment(service) || wasReplacedInTime(group, observed));
  const hasFailures =
    failures.some((group) => group.is_current && !isExcused(group)) ||
    running.tasks.some((task) => task.health === "UNHEALTHY" && isCurrent(service, task)) ||
    (!rollback && isRolloutFailing(service)) ||
    (isUnsure && !rollback && lostTasks(service, now) > 0);
  return serviceStatus(service, {
    rollback,
    hasFailures,
    now,
    isUnsure: isUnsure || Boolean(running.failure),
  });
}

/** Whether the service still had all its tasks after each stop in the group's time. */
function wasReplacedInTime(
  { first_at, last_at }: EcsStopGroup,
  { service, stopped, running }: Observations,
): boolean {
  const [first, last] = [Date.parse(first_at ?? ""), Date.parse(last_at ?? "")];
  const lives = [...running.tasks, ...stopped.tasks].map(({ started_at = "", stopped_at }) => ({
    start: Date.parse(started_at),
    end: stopped_at ? Date.parse(stopped_at) : Infinity,
  }));
  const runningAt = (time: number): number =>
    lives.filter(({ start, end }) => start <= time && time < end).length;
  const stops = lives.filter(({ end }) => end >= first && end <= last);
  return stops.length > 0 && stops.every(({ end }) => runningAt(end) >= service.desiredCount);
}

function causeInEvents(
  { service, rollback }: Observations,
  isUndone: boolean,
): EcsStopCause | undefined {
  const events = serviceEvents(service);
  const problems = isUndone
    ? problemsBeforeRollback(events, rollback?.time)
    : events.filter(({ isOpen }) => isOpen);
  return problems.map(causeInEvent).find(Boolean);
}
