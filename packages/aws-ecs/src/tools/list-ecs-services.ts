import { type Aws, type AwsTarget, targetInput } from "@faultline-mcp/aws";
import {
  describeTarget,
  ecsName,
  elasticContainerService,
  notingProfile,
} from "@faultline-mcp/aws/internal";
import { arnIn, type Clue } from "@faultline-mcp/clues";
import {
  code,
  countOf,
  defineTool,
  type Evidence,
  paragraph,
  referenceInput,
  type ToolContext,
  table,
} from "@faultline-mcp/core";
import {
  continueByOffset,
  gapFrom,
  limitArgument,
  offsetArgument,
  takePage,
} from "@faultline-mcp/core/internal";
import * as z from "zod";
import {
  describeClusters,
  type EcsUnreadCluster,
  readClusters,
  renderUnread,
  throwIfInconclusive,
} from "../client/clusters.ts";
import { currentRevision, isBehind, readServices, type Service } from "../client/services.ts";
import { parseCluster, parseTargetGroup } from "../names.ts";
import { lostTasks } from "../service/events.ts";
import {
  type EcsServiceStatus,
  findRollback,
  isRolloutFailing,
  needsAttention,
  STATUSES,
  serviceStatus,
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
  target_group?: string;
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
    cluster: referenceInput.optional().describe("Name, ARN or console link. Default: all."),
    name_contains: z.string().optional(),
    target_group: referenceInput.optional().describe("Only the services behind it."),
    limit: limitArgument({ byDefault: 50, max: 1000 }),
    offset: offsetArgument(100_000),
    ...targetInput,
  },
  follows: {
    target_group(clue) {
      const arn = clue.name.includes("/") && arnIn(clue, "elasticloadbalancing", clue.name);
      return arn ? { target_group: arn } : { target_group: clue.name, region: clue.region };
    },
  },

  async run(args, context: ToolContext<Aws>): Promise<EcsServiceList> {
    const { cluster, places } = parseCluster(args.cluster);
    const group = args.target_group === undefined ? undefined : parseTargetGroup(args.target_group);
    const named = group ? [...places, group] : places;
    const ecs = await context.service.clientFor(elasticContainerService, context, args, named);
    const search = await readClusters(ecs, context, cluster, async (name) => {
      const services = await readServices(ecs, context, name, args.name_contains);
      return services.filter((service) => !group || isBehind(service, group.name));
    });
    throwIfInconclusive(search);
    const all = search.found
      .map((service) => summarise(service, context.startedAt))
      .sort(worstFirst);
    const { items: services, next_offset } = takePage(all, args);
    return {
      ...ecs.target,
      target_group: group?.name,
      clusters: search.clusters.filter(
        (name) => !search.unread.some((one) => one.cluster === name),
      ),
      total: all.length,
      needing_attention: all.filter(({ status }) => needsAttention(status)).length,
      services,
      next_offset,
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
      ...continueByOffset(offset, list.next_offset),
    }),
  ],

  evidence: (list) => notingProfile(list, evidenceInList(list)),
  found: ({ services }) => services,
});

function evidenceInList(list: EcsServiceList): Evidence {
  const { services, target_group: group, region, account } = list;
  const clueOf = ({ service, cluster }: EcsServiceSummary): Clue => ({
    kind: "ecs_service",
    service,
    cluster,
    region,
    account,
  });
  if (!group) {
    const troubled = services.filter(({ status }) => needsAttention(status));
    const findings = [{ role: "report", summary: summary(list, undefined) } as const];
    return { findings, mentions: troubled.map(clueOf) };
  }
  const names = services.map(({ service }) => code(service)).join(", ");
  const why = "it serves the target group";
  const leads = services.map((each) => ({ clue: clueOf(each), why, isSameIncident: true }));
  const route = `Target group ${code(group)} sends to ECS service ${names}.`;
  return {
    findings: leads.length > 0 ? [{ role: "report", summary: route, leads }] : [],
    gaps: list.unread_clusters.flatMap(({ cluster, failure }) =>
      gapFrom(`cluster ${code(cluster)}`, failure),
    ),
  };
}

function summarise(service: Service, now: number): EcsServiceSummary {
  const rollback = findRollback(service);
  const hasFailures = !rollback && (isRolloutFailing(service) || lostTasks(service, now) > 0);
  return {
    service: service.serviceName,
    cluster: ecsName(service.clusterArn),
    status: serviceStatus(service, { rollback, hasFailures, now }),
    desired: service.desiredCount,
    running: service.runningCount,
    pending: service.pendingCount,
    task_definition: currentRevision(service),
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
  const behind = list.target_group ? ` behind ${code(list.target_group)}` : "";
  const where = `${named}${behind} in ${describeClusters(list.clusters)} (${describeTarget(list)})`;
  if (total === 0) return `No ECS services${where}.`;
  return `${countOf(total, "ECS service")}${where}; ${troubled} of them in trouble, judged by counts, deployments and events. Stopped tasks were not read.`;
}
