import { type Aws, type AwsTarget, type EcsClient, targetInput } from "@faultline-mcp/aws";
import { describeTarget, ecsName, elasticContainerService } from "@faultline-mcp/aws/internal";
import type { Clue } from "@faultline-mcp/clues";
import {
  again,
  type Call,
  code,
  countOf,
  defineTool,
  paragraph,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import { chunk } from "es-toolkit";
import * as z from "zod";
import { parseCluster } from "../names.ts";
import {
  describeClusters,
  type EcsUnreadCluster,
  readClusters,
  refuseUnread,
  renderUnread,
} from "../read/clusters.ts";
import { listArns } from "../read/lists.ts";
import {
  definitionOf,
  describeServices,
  SERVICES_PER_BATCH,
  type Service,
} from "../read/services.ts";
import { lostTasks } from "../service/events.ts";
import { findRollback } from "../service/rollback.ts";
import {
  type EcsServiceStatus,
  isRolloutFailing,
  needsAttention,
  STATUSES,
  statusOf,
} from "../service/status.ts";

export interface EcsServiceSummary {
  service: string;
  cluster: string;
  /** From counts, deployments and events. No task is read. */
  status: EcsServiceStatus;
  desired: number;
  running: number;
  pending: number;
  task_definition?: string;
}

export interface EcsServiceList extends AwsTarget {
  /** The clusters that were read. */
  clusters: string[];
  total: number;
  needing_attention: number;
  services: EcsServiceSummary[];
  next_offset: number | null;
  unread_clusters: EcsUnreadCluster[];
}

export const listEcsServices = defineTool({
  name: "list_ecs_services",
  description:
    "ECS: services across clusters, unhealthy first, with running and desired tasks. " +
    "Use it to see what is down, or to find a service's name.",
  effect: "read",
  input: {
    cluster: z.string().optional().describe("Name, ARN or console link. Default: all."),
    name_contains: z.string().optional(),
    limit: z.int().min(1).max(1000).default(50),
    offset: z.int().min(0).max(100_000).default(0),
    ...targetInput,
  },

  async run(args, context: ToolContext<Aws>): Promise<EcsServiceList> {
    const { cluster, places } = parseCluster(args.cluster);
    const ecs = await context.service.clientFor(elasticContainerService, context, args, places);
    const search = await readClusters(ecs, context, cluster, (name) =>
      readServices(ecs, context, name, args.name_contains),
    );
    refuseUnread(search);
    const all = search.found
      .map((service) => summarise(service, context.startedAt))
      .sort(worstFirst);
    const end = args.offset + args.limit;
    return {
      ...ecs.target,
      clusters: search.clusters.filter(
        (name) => !search.unread.some((one) => one.cluster === name),
      ),
      total: all.length,
      needing_attention: all.filter(({ status }) => needsAttention(status)).length,
      services: all.slice(args.offset, end),
      next_offset: end < all.length ? end : null,
      unread_clusters: search.unread,
    };
  },

  render: (list, { offset, name_contains }) => [
    paragraph(summary(list, name_contains)),
    renderUnread(list.unread_clusters),
    table(list.services, {
      noun: "services",
      columns: {
        Service: ({ service }) => service,
        Cluster: ({ cluster }) => cluster,
        Status: ({ status }) => status.replaceAll("_", " "),
        Running: ({ running, desired }) => `${running}/${desired}`,
        Pending: ({ pending }) => pending || "",
        "Task definition": ({ task_definition }) => task_definition,
      },
      resume: (_service, index) => again({ offset: offset + index }),
      more: list.next_offset !== null && again({ offset: list.next_offset }),
    }),
  ],

  clues: ({ services, region, account }) =>
    services
      .filter(({ status }) => needsAttention(status))
      .map(
        ({ service, cluster }): Clue => ({
          kind: "ecs_service",
          service,
          cluster,
          region,
          account,
        }),
      ),
  found: ({ services }) => services,
});

async function readServices(
  ecs: EcsClient,
  call: Call,
  cluster: string,
  part = "",
): Promise<Service[]> {
  const arns = await listArns(ecs, call, "ListServices", { cluster });
  const wanted = arns.filter((arn) => ecsName(arn).toLowerCase().includes(part.toLowerCase()));
  const batches = chunk(wanted, SERVICES_PER_BATCH);
  return (
    await Promise.all(batches.map((batch) => describeServices(ecs, call, cluster, batch)))
  ).flat();
}

function summarise(service: Service, now: number): EcsServiceSummary {
  const rollback = findRollback(service);
  const hasFailures = !rollback && (isRolloutFailing(service) || lostTasks(service, now) > 0);
  return {
    service: service.serviceName,
    cluster: ecsName(service.clusterArn),
    status: statusOf(service, { rollback, hasFailures, now }),
    desired: service.desiredCount,
    running: service.runningCount,
    pending: service.pendingCount,
    task_definition: definitionOf(service),
  };
}

function worstFirst(a: EcsServiceSummary, b: EcsServiceSummary): number {
  return (
    STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    a.cluster.localeCompare(b.cluster) ||
    a.service.localeCompare(b.service)
  );
}

function summary(list: EcsServiceList, part: string | undefined): string {
  const { total, needing_attention: troubled } = list;
  const named = part ? ` containing ${code(part)}` : "";
  const where = `${named} in ${describeClusters(list.clusters)} (${describeTarget(list)})`;
  if (total === 0) return `No ECS services${where}.`;
  return `${countOf(total, "ECS service")}${where}; ${troubled} of them in trouble, judged by counts, deployments and events. Stopped tasks were not read.`;
}
