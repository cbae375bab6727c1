import { type EcsClient, type EcsTask, ecsTask } from "@faultline-mcp/aws";
import { ecsName } from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import * as z from "zod";
import { arnPages, failures, throwOnFailures } from "./replies.ts";
import { currentRevision, type Service } from "./services.ts";

export interface TaskReading {
  tasks: EcsTask[];
  /** There are more than were read. */
  has_more: boolean;
  failure?: Failure;
}

const MOST_TASKS = 1000;

const tasksReply = z.object({ tasks: z.array(ecsTask).default([]), failures });

/** Up to 100. Those that ECS no longer has are left out. */
export async function describeTasks(
  ecs: EcsClient,
  call: Call,
  cluster: string,
  tasks: string[],
): Promise<EcsTask[]> {
  if (tasks.length === 0) return [];
  const described = await ecs.send(call, "DescribeTasks", { cluster, tasks }, tasksReply);
  throwOnFailures(ecs, described.failures);
  return described.tasks.map((task) => ({ ...task, cluster: task.cluster ?? ecsName(cluster) }));
}

export async function readServiceTasks(
  ecs: EcsClient,
  call: Call,
  service: Service,
  desiredStatus: "RUNNING" | "STOPPED",
): Promise<TaskReading> {
  const reading: TaskReading = { tasks: [], has_more: false };
  const { clusterArn: cluster, serviceName } = service;
  // Emulators ignore these filters, and a task may stop between the two requests.
  const isWanted = (task: EcsTask): boolean =>
    belongsTo(service, task) && (desiredStatusOf(task) ?? desiredStatus) === desiredStatus;
  const outcome = await attempt(async () => {
    const pages = arnPages(ecs, call, "ListTasks", { cluster, serviceName, desiredStatus });
    for await (const { arns, next } of pages) {
      const tasks = (await describeTasks(ecs, call, cluster, arns)).filter(isWanted);
      reading.tasks.push(
        ...tasks.map((task) => ({ ...task, service: serviceName, desired_status: desiredStatus })),
      );
      reading.has_more = Boolean(next);
      if (reading.tasks.length >= MOST_TASKS) return;
    }
  });
  return outcome.ok ? reading : { ...reading, failure: outcome.failure };
}

/** A listed task is left out only when it says that it is another's: its group is optional. */
function belongsTo(service: Service, task: EcsTask): boolean {
  if (task.group) return task.service === service.serviceName;
  const family = (name = ""): string => name.replace(/:\d+$/, "");
  return !task.task_definition || family(task.task_definition) === family(currentRevision(service));
}

function desiredStatusOf({ desired_status, status, stop_code }: EcsTask): string | undefined {
  if (desired_status) return desired_status;
  if (status === "STOPPED" || stop_code) return "STOPPED";
  return status && "RUNNING";
}
