import type { EcsClient, EcsTask } from "@faultline-mcp/aws";
import { ecsName, type NamedResource } from "@faultline-mcp/aws/internal";
import { attempt, type Call, code, didYouMean, FaultlineError } from "@faultline-mcp/core";
import type { Reference } from "../names.ts";
import {
  describeClusters,
  type EcsUnreadCluster,
  readClusters,
  throwIfInconclusive,
} from "./clusters.ts";
import { listArns } from "./replies.ts";
import { describeServices, type Service } from "./services.ts";
import { describeTasks } from "./tasks.ts";

export const TASKS_EXPIRE = "ECS keeps stopped tasks for about an hour.";

/** The service, and the clusters where a namesake could not be ruled out. */
export async function locateService(
  ecs: EcsClient,
  call: Call,
  { id, cluster }: Reference,
): Promise<{ service: Service; unread: EcsUnreadCluster[] }> {
  const search = await readClusters(ecs, call, cluster, (name) =>
    describeServices(ecs, call, name, [id]),
  );
  throwIfInconclusive(search);
  // A deleted service can be described for a while, and must not hide or rival a live one.
  const live = search.found.filter(({ status }) => status !== "INACTIVE");
  const matches = live.length > 0 ? live : search.found;
  const name = ecsName(id);
  if (matches.length > 1) {
    const clusters = matches.map(({ clusterArn }) => code(ecsName(clusterArn))).join(", ");
    throw new FaultlineError(
      "invalid_input",
      `${ecs.source} has a service ${code(name)} in each of these clusters: ${clusters}. Pass cluster.`,
    );
  }
  const [service] = matches;
  if (service) return { service, unread: search.unread };
  const near = didYouMean(name, await serviceNames(ecs, call, search.clusters));
  throw new FaultlineError(
    "not_found",
    `${ecs.source} has no service ${code(name)} in ${describeClusters(search.clusters)}.${near} ` +
      "Check the region, or call list_ecs_services.",
  );
}

async function serviceNames(ecs: EcsClient, call: Call, clusters: string[]): Promise<Set<string>> {
  const lists = await Promise.all(
    clusters.map((cluster) => attempt(() => listArns(ecs, call, "ListServices", { cluster }))),
  );
  return new Set(lists.flatMap((list) => (list.ok ? list.value.map(ecsName) : [])));
}

/** The services of every cluster. A cluster that was not read may have the very name, so it throws. */
export async function listServiceNames(ecs: EcsClient, call: Call): Promise<NamedResource[]> {
  const search = await readClusters(ecs, call, undefined, async (cluster) => {
    const arns = await listArns(ecs, call, "ListServices", { cluster });
    const { region, account } = ecs.target;
    return arns.map(ecsName).map(
      (name): NamedResource => ({
        name,
        clue: { kind: "ecs_service", service: name, cluster, region, account },
      }),
    );
  });
  throwIfInconclusive({ ...search, found: [] });
  return search.found;
}

export async function locateTask(
  ecs: EcsClient,
  call: Call,
  { id, cluster }: Reference,
): Promise<EcsTask> {
  const search = await readClusters(ecs, call, cluster, (name) =>
    describeTasks(ecs, call, name, [id]),
  );
  throwIfInconclusive(search);
  const [task] = search.found;
  if (task) return task;
  throw new FaultlineError(
    "not_found",
    `${ecs.source} has no task ${code(ecsName(id))} in ${describeClusters(search.clusters)}. ` +
      `${TASKS_EXPIRE} Its log outlives it, in a stream whose name ends with its id; get_ecs_task_definition names the log group.`,
  );
}
