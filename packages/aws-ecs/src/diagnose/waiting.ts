import type { EcsTask } from "@faultline-mcp/aws";
import { groupBy } from "@faultline-mcp/core/internal";
import type { EcsWaitingTasks } from "./result.ts";

/** A task that waits for an instance or an image raises no event, and has not stopped. */
export function findWaiting(tasks: EcsTask[]): EcsWaitingTasks[] {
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
