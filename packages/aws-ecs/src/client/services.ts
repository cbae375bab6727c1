import type { EcsClient } from "@faultline-mcp/aws";
import { ecsName } from "@faultline-mcp/aws/internal";
import { type Call, formatTime } from "@faultline-mcp/core";
import { chunk } from "es-toolkit";
import * as z from "zod";
import { failures, listArns, throwOnFailures } from "./replies.ts";

export interface EcsDeployment {
  id: string;
  /** PRIMARY is the one that the service is moving to, or is on. */
  status: string;
  task_definition: string;
  desired: number;
  running: number;
  failed_tasks: number;
  rollout_state?: string;
  rollout_reason?: string;
  created_at?: string;
}

const SERVICES_PER_BATCH = 10;

const count = z.number().default(0);
const flag = z.boolean().default(false);

const deployment = z
  .object({
    id: z.string().default(""),
    status: z.string().default("PRIMARY"),
    taskDefinition: z.string().default(""),
    desiredCount: count,
    computedDesiredCount: z.number().optional(),
    runningCount: count,
    failedTasks: count,
    rolloutState: z.string().optional(),
    rolloutStateReason: z.string().optional(),
    createdAt: z.date().optional(),
  })
  .transform(
    (reply): EcsDeployment => ({
      id: reply.id,
      status: reply.status,
      task_definition: ecsName(reply.taskDefinition),
      desired: reply.computedDesiredCount ?? reply.desiredCount,
      running: reply.runningCount,
      failed_tasks: reply.failedTasks,
      rollout_state: reply.rolloutState,
      rollout_reason: reply.rolloutStateReason,
      created_at: reply.createdAt && formatTime(reply.createdAt),
    }),
  );

const circuitBreaker = z.object({ enable: flag, rollback: flag });

const lifecycleHook = z.object({
  targetType: z.string().optional(),
  lifecycleStages: z.array(z.string()).optional(),
  timeoutConfiguration: z.object({ timeoutInMinutes: z.number().optional() }).optional(),
});

/** ECS promises neither field, and an event that lacks one cannot be weighed. */
const events = z
  .array(z.object({ createdAt: z.date().optional(), message: z.string().optional() }))
  .transform((all) =>
    all.flatMap(({ createdAt, message }) => (createdAt && message ? { createdAt, message } : [])),
  );

const loadBalancer = z.object({
  containerName: z.string().optional(),
  targetGroupArn: z.string().optional(),
  /** The other target group of a blue/green deployment. */
  advancedConfiguration: z.object({ alternateTargetGroupArn: z.string().optional() }).optional(),
});

const service = z.object({
  serviceName: z.string(),
  clusterArn: z.string().default(""),
  status: z.string().default("ACTIVE"),
  taskDefinition: z.string().transform(ecsName).optional(),
  /** Without these two, a service would pass for one that is scaled to zero. */
  desiredCount: z.number(),
  runningCount: z.number(),
  pendingCount: count,
  deployments: z.array(deployment).default([]),
  /** In place of deployments, under CodeDeploy or an external controller. */
  taskSets: z.array(deployment).default([]),
  deploymentConfiguration: z
    .object({
      deploymentCircuitBreaker: circuitBreaker.optional(),
      bakeTimeInMinutes: z.number().optional(),
      canaryConfiguration: z.object({ canaryBakeTimeInMinutes: z.number().default(10) }).optional(),
      linearConfiguration: z
        .object({
          stepPercent: z.number().default(10),
          stepBakeTimeInMinutes: z.number().default(6),
        })
        .optional(),
      lifecycleHooks: z.array(lifecycleHook).optional(),
    })
    .optional(),
  healthCheckGracePeriodSeconds: z.number().optional(),
  loadBalancers: z.array(loadBalancer).default([]),
  events: events.default([]),
});

export type Service = z.output<typeof service>;

const reply = z.object({ services: z.array(service).default([]), failures });

/** One batch. Those that do not exist are left out. */
export async function describeServices(
  ecs: EcsClient,
  call: Call,
  cluster: string,
  services: string[],
): Promise<Service[]> {
  const described = await ecs.send(call, "DescribeServices", { cluster, services }, reply);
  throwOnFailures(ecs, described.failures);
  return described.services.map((one) => ({ ...one, clusterArn: one.clusterArn || cluster }));
}

/** A cluster's services, or those whose names contain `part`. */
export async function readServices(
  ecs: EcsClient,
  call: Call,
  cluster: string,
  part = "",
): Promise<Service[]> {
  const arns = await listArns(ecs, call, "ListServices", { cluster });
  const wanted = arns.filter((arn) => ecsName(arn).toLowerCase().includes(part.toLowerCase()));
  const batches = chunk(wanted, SERVICES_PER_BATCH);
  const described = batches.map((batch) => describeServices(ecs, call, cluster, batch));
  return (await Promise.all(described)).flat();
}

/** `group` is a target group's name, or `targetgroup/name/id`. */
export function isBehind({ loadBalancers }: Service, group: string): boolean {
  const part = group.includes("/") ? `:${group}/` : `:targetgroup/${group}/`;
  return loadBalancers
    .flatMap((each) => [each.targetGroupArn, each.advancedConfiguration?.alternateTargetGroupArn])
    .some((arn) => `${arn}/`.includes(part));
}

export function activeDeployments({ deployments, taskSets }: Service): EcsDeployment[] {
  return taskSets.length > 0 ? taskSets : deployments;
}

export function primaryDeployment(service: Service): EcsDeployment | undefined {
  return activeDeployments(service).find(({ status }) => status === "PRIMARY");
}

export function currentRevision(service: Service): string | undefined {
  return primaryDeployment(service)?.task_definition || service.taskDefinition;
}
