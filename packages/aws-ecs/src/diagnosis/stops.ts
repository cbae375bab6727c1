import type { EcsStop, EcsStopCause, EcsTask, TaskDefinition } from "@faultline-mcp/aws";
import { classifyStop } from "@faultline-mcp/aws/internal";
import type { Attempt } from "@faultline-mcp/core";
import { groupBy, groupByPattern } from "@faultline-mcp/core/internal";
import { currentRevision, primaryDeployment, type Service } from "../client/services.ts";

export type ReadDefinition = (name: string) => Promise<Attempt<TaskDefinition>>;

/** Tasks of one revision that stopped for one reason. The details are those of the newest. */
export interface EcsStopGroup extends EcsStop {
  count: number;
  task_definition?: string;
  /** They belong to the deployment that the service is on, or is moving to. */
  is_current: boolean;
  task_id?: string;
  /** Of those that ECS still has. */
  first_at?: string;
  last_at?: string;
  /** For a lack of memory, in MiB. */
  memory_limit?: number;
}

/** These come from outside, and say nothing about the revision or its log. */
export function isExternal(cause: EcsStopCause | undefined): boolean {
  return cause === "spot_interruption" || cause === "host";
}

/** The current deployment's first, then the largest. */
export async function groupStops(
  service: Service,
  tasks: EcsTask[],
  readDefinition: ReadDefinition,
): Promise<EcsStopGroup[]> {
  const newestFirst = tasks.toSorted((a, b) => stopTime(b) - stopTime(a));
  const each = await Promise.all(
    newestFirst.map((task) => classify(service, task, readDefinition)),
  );
  const stops = groupByPattern(each.flat(), ({ reason }) => reason ?? "").flatMap(
    ({ template, members }) => members.map((stop) => ({ template, stop })),
  );
  const groups = groupBy(stops, ({ template, stop }) => groupingKey(stop, template)).map(
    (alike) => ({
      ...alike[0].stop,
      count: alike.length,
      first_at: alike.at(-1)?.stop.last_at,
    }),
  );
  return groups.sort(
    (a, b) =>
      Number(isExternal(a.cause)) - Number(isExternal(b.cause)) ||
      Number(b.is_current) - Number(a.is_current) ||
      b.count - a.count,
  );
}

function groupingKey(stop: EcsStopGroup, reasonTemplate: string): string {
  const { cause, container, exit_code, task_definition, is_current } = stop;
  return JSON.stringify([reasonTemplate, cause, container, exit_code, task_definition, is_current]);
}

function stopTime({ stopped_at }: EcsTask): number {
  return stopped_at ? Date.parse(stopped_at) : 0;
}

async function classify(
  service: Service,
  task: EcsTask,
  readDefinition: ReadDefinition,
): Promise<EcsStopGroup[]> {
  const read = task.task_definition ? await readDefinition(task.task_definition) : undefined;
  const definition = read?.ok ? read.value : undefined;
  const stop = classifyStop(task, definition);
  if (!stop) return [];
  const defined = definition?.containerDefinitions.find(({ name }) => name === stop.container);
  const limit = defined?.memory || Number(task.memory) || undefined;
  const group = {
    ...stop,
    count: 1,
    task_definition: task.task_definition,
    is_current: isCurrent(service, task),
    task_id: task.task_id,
    last_at: task.stopped_at,
    memory_limit: stop.cause === "out_of_memory" ? limit : undefined,
  };
  return [group];
}

export function isCurrent(service: Service, { started_by, task_definition }: EcsTask): boolean {
  // In a blue/green deployment the new task set is not the primary one until it has worked.
  if (service.taskSets.length > 0) {
    return service.taskSets.some((set) => set.task_definition === task_definition);
  }
  // Two deployments may run one revision, as when a secret is mended and the service restarted.
  const deployment = primaryDeployment(service)?.id;
  if (deployment && started_by?.startsWith("ecs-svc/")) return started_by === deployment;
  return task_definition === currentRevision(service);
}
