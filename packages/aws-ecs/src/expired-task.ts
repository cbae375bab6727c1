// ECS forgets a task about an hour after it stops. Its log stays, in a stream named by its id.
import {
  type Aws,
  type EcsClient,
  type EcsTask,
  type EcsTaskReport,
  explainEcsTask,
  type TaskDefinition,
} from "@faultline-mcp/aws";
import { ecsName, readTaskDefinition } from "@faultline-mcp/aws/internal";
import { attempt, type ToolContext } from "@faultline-mcp/core";
import { readClusters } from "./client/clusters.ts";
import { currentRevision, readServices, type Service } from "./client/services.ts";
import type { Reference } from "./names.ts";

/** How many services' logs are tried for a task that no event names. */
const MOST_TRIED = 10;

interface LogChoice {
  lines: number;
  container?: string;
}

/** Reads where `definition` would have sent the task's output. */
export function readExpiredTask(
  ecs: EcsClient,
  context: ToolContext<Aws>,
  known: Pick<EcsTask, "task_id" | "cluster" | "service">,
  definition: TaskDefinition,
  choice: LogChoice,
): Promise<EcsTaskReport> {
  const containers = definition.containerDefinitions.map(({ name }) => ({ name }));
  const task = { ...known, is_expired: true, containers };
  const options = {
    ...ecs.target,
    ...choice,
    definition: { ok: true, value: definition },
  } as const;
  return explainEcsTask(context.service, context, task, options);
}

/** Seeks a task's stream among the logs of the cluster's services. Undefined without any lines. */
export async function findExpiredTask(
  ecs: EcsClient,
  context: ToolContext<Aws>,
  { id, cluster }: Reference,
  choice: LogChoice,
): Promise<EcsTaskReport | undefined> {
  const task_id = ecsName(id);
  const search = await attempt(() =>
    readClusters(ecs, context, cluster, (name) => readServices(ecs, context, name)),
  );
  const services = search.ok ? search.value.found : [];
  const owner = services.find(({ events }) =>
    events.some(({ message }) => message.includes(task_id)),
  );
  // Services may share a log group, so only an event shows whose task it was.
  const known = {
    task_id,
    cluster: owner ? ecsName(owner.clusterArn) : cluster && ecsName(cluster),
    service: owner?.serviceName,
  };
  const tryService = async (service: Service): Promise<EcsTaskReport | undefined> => {
    const revision = currentRevision(service);
    if (!revision) return undefined;
    const read = await attempt(() => readTaskDefinition(ecs, context, revision));
    return read.ok ? readExpiredTask(ecs, context, known, read.value, choice) : undefined;
  };
  const reports = await Promise.all(
    (owner ? [owner] : services.slice(0, MOST_TRIED)).map(tryService),
  );
  return reports.find((report) => report?.log?.lines?.length);
}
