import { formatTime } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { textOf } from "../definition/parse.ts";
import type { StateAttempt, Visit } from "../history/index.ts";
import { fieldsOf } from "./cause.ts";

import type { WaitingState } from "./result.ts";
import { type Background, numberedPath } from "./state-facts.ts";

/** `until` is now, or when the execution was stopped. */
export function foldWaiting(
  visits: Visit[],
  until: number | undefined,
  background: Background,
): WaitingState[] {
  return groupBy(visits, (visit) => JSON.stringify([visit.name, waitsFor(visit)])).map((group) => {
    const [visit] = group;
    const attempt = visit.attempts.at(-1);
    const since = attempt?.last.time ?? visit.enteredAt;
    const waited = since === undefined || until === undefined ? -1 : until - since;
    return {
      state: visit.name,
      path: numberedPath(visit, background),
      waits_for: waitsFor(visit),
      since: since === undefined ? undefined : formatTime(since),
      waited_ms: waited < 0 ? undefined : waited,
      arn: attempt && (attempt.mapRunArn ?? childStartedBy(attempt)),
      count: group.length,
    };
  });
}

export function childStartedBy({ start, submitted }: StateAttempt): string | undefined {
  if (start.resourceType !== "states") return undefined;
  return textOf(fieldsOf(submitted?.output).ExecutionArn);
}

function waitsFor({ type, attempts }: Visit): string {
  const attempt = attempts.at(-1);
  if (type === "Wait") return "its timer";
  if (!attempt || attempt.succeeded) return "its next step";
  const { start, last, failure, submitted, mapRunArn } = attempt;
  if (failure) return `a retry after ${failure.error ?? "an unnamed error"}`;
  if (mapRunArn) return "its Map Run";
  if (type !== "Task") return "its next step";
  if (last.type === "ActivityScheduled") return "a worker to take the activity";
  if (last.type === "ActivityStarted") return "the activity's worker to answer";
  if (submitted && start.resource?.endsWith(".waitForTaskToken")) {
    return "its task token to come back (SendTaskSuccess or SendTaskFailure)";
  }
  if (childStartedBy(attempt)) return "its child execution";
  const service = start.resourceType ?? (start.type.startsWith("Lambda") ? "lambda" : "the task");
  return submitted ? `its ${service} job to end` : `${service} to answer`;
}
