import type { EcsStopCause } from "@faultline-mcp/aws";
import { causeInReason } from "@faultline-mcp/aws/internal";
import { formatTime } from "@faultline-mcp/core";
import { groupByPattern, HOUR } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { Service } from "../client/services.ts";

export interface ServiceEvent {
  time: number;
  /** Without the service's name, which starts every event. */
  message: string;
  isProblem: boolean;
  /** A problem that no steady state or completed deployment has followed. */
  isOpen: boolean;
}

/** Events that say the same thing. */
export interface EcsEventGroup {
  /** The newest one. */
  message: string;
  count: number;
  first_at: string;
  last_at: string;
  is_problem: boolean;
}

const PROBLEM =
  /unable|fail|unhealthy|error|rolling back|throttl|timed out|limit|could not|insufficient|misconfigured|can no longer|not healthy|not found/i;
/** ECS says "unable to scale in", but waiting for protected tasks is what was asked of it. */
const PROTECTED = /under protection|protected tasks?/i;
const TARGET_MISSING = /TARGET(?: GROUP)? IS NOT FOUND|target.group .{0,300}does not exist/i;
const SETTLED = /has reached a steady state|deployment completed/;
const NO_CAPACITY = /no container instance met|reached the limit|insufficient|capacity/i;

/** Newest first. ECS repeats a lasting problem only every six hours, so age does not close one. */
export function serviceEvents({ events }: Service): ServiceEvent[] {
  const newestFirst = events.toSorted((a, b) => b.createdAt.getTime() - a.createdAt.getTime());
  const settled = newestFirst.findIndex(({ message }) => SETTLED.test(message));
  return newestFirst.map(({ createdAt, message }, index) => {
    const isProblem =
      TARGET_MISSING.test(message) ||
      (PROBLEM.test(withoutNames(message)) && !PROTECTED.test(message));
    return {
      time: createdAt.getTime(),
      message: message.replace(/^\(service [^)]*\) /, ""),
      isProblem,
      isOpen: isProblem && (settled === -1 || index < settled),
    };
  });
}

/** A service or target group may well be called `failover` or `error-pages`. */
function withoutNames(message: string): string {
  return message.replace(/\([^()]*\)/g, "");
}

/** The run of problems that ended in a rollback, however long ago. Its tasks may have expired. */
export function problemsBeforeRollback(
  events: ServiceEvent[],
  rolledBackAt?: string,
): ServiceEvent[] {
  const end = rolledBackAt ? Date.parse(rolledBackAt) : Number.POSITIVE_INFINITY;
  const first = events.findIndex(({ isProblem, time }) => isProblem && time <= end);
  const earlier = first === -1 ? [] : events.slice(first);
  const settled = earlier.findIndex(({ message }) => SETTLED.test(message));
  return earlier
    .slice(0, settled === -1 ? undefined : settled)
    .filter(({ isProblem }) => isProblem);
}

export function isRecent({ time, isOpen }: ServiceEvent, now: number): boolean {
  return isOpen || time >= now - HOUR;
}

/** "Unable to place a task" also reports pulls and secrets, so its reason is read first. */
export function causeInEvent({ message }: ServiceEvent): EcsStopCause | undefined {
  const [, reason] = /(?:Reason: |\(error |\(reason )(.*)/s.exec(message) ?? [];
  const words = withoutNames(message);
  if (TARGET_MISSING.test(message)) return "load_balancer";
  if (causeInReason(words) === "permissions") return "permissions";
  if (/unhealthy|not healthy|health checks/.test(words)) return "health_check";
  const isPlacement = /unable to place/.test(words);
  return (
    causeInReason(reason) ?? (isPlacement && NO_CAPACITY.test(words) ? "no_capacity" : undefined)
  );
}

/** Problems first, and then the newest first. */
export function foldEvents(events: ServiceEvent[]): EcsEventGroup[] {
  return [true, false].flatMap((is_problem) => {
    const alike = events.filter(({ isProblem }) => isProblem === is_problem);
    return groupByPattern(alike, ({ message }) => message)
      .sort((a, b) => alike.indexOf(a.members[0]) - alike.indexOf(b.members[0]))
      .map(({ members }) => {
        const times = members.map(({ time }) => time);
        return {
          message: members[0].message,
          count: members.length,
          first_at: formatTime(Math.min(...times)),
          last_at: formatTime(Math.max(...times)),
          is_problem,
        };
      });
  });
}

/** Tasks started in the last hour that the scheduler did not stop, and yet are gone. */
export function lostTasks(service: Service, now: number): number {
  const recent = serviceEvents(service).filter(({ time }) => time >= now - HOUR);
  const total = (pattern: RegExp): number =>
    sumBy(recent, ({ message }) => Number(pattern.exec(message)?.[1] ?? 0));
  const kept = total(/has started (\d+) tasks/) - total(/stopped (\d+) (?:running|pending) tasks/);
  return Math.max(0, kept - service.runningCount - service.pendingCount);
}

/** Whether the latest thing that ECS said is that scale-in protection holds it up. */
export function waitsForProtectedTasks(service: Service): boolean {
  return PROTECTED.test(serviceEvents(service)[0]?.message ?? "");
}

/** The tasks that the events say were started, and not stopped by the scheduler. Newest first. */
export function tasksStarted(service: Service): { id: string; time: number }[] {
  const named = (verb: RegExp): { id: string; time: number }[] =>
    serviceEvents(service)
      .filter(({ message }) => verb.test(message))
      .flatMap(({ message, time }) =>
        [...message.matchAll(/\(task ([\da-f-]{32,36})\)/g)].map(([, id = ""]) => ({ id, time })),
      );
  const stopped = new Set(named(/stopped \d+ /).map(({ id }) => id));
  return named(/has started \d+ /).filter(({ id }) => !stopped.has(id));
}

export function stopsTasks({ message }: { message: string }): boolean {
  return /\bhas stopped \d+ running task/.test(message);
}
