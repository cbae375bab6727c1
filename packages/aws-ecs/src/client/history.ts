import type { EcsClient } from "@faultline-mcp/aws";
import { ecsName } from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, formatTime, paginate } from "@faultline-mcp/core";
import * as z from "zod";
import type { Service } from "./services.ts";

export interface PastDeployment {
  status: string;
  reason?: string;
  time: string;
  created_at: string;
  task_definition?: string;
}

export interface History {
  /** Newest first. */
  deployments: PastDeployment[];
  failure?: Failure;
}

/** As many as one DescribeServiceRevisions takes. */
const MOST_DEPLOYMENTS = 20;

const listReply = z.object({
  serviceDeployments: z.array(
    z.object({
      status: z.string().default("UNKNOWN"),
      statusReason: z.string().optional(),
      createdAt: z.date().optional(),
      startedAt: z.date().optional(),
      finishedAt: z.date().optional(),
      targetServiceRevisionArn: z.string().optional(),
    }),
  ),
  nextToken: z.string().optional(),
});

const revisionsReply = z.object({
  serviceRevisions: z.array(
    z.object({
      serviceRevisionArn: z.string().optional(),
      taskDefinition: z.string().transform(ecsName).optional(),
    }),
  ),
});

type ListedDeployment = z.output<typeof listReply>["serviceDeployments"][number] & {
  createdAt: Date;
};

/** The only record of a rolled-back revision once its deployment and its tasks are gone. */
export async function readHistory(ecs: EcsClient, call: Call, service: Service): Promise<History> {
  // ECS keeps this history only for the deployments that it runs itself.
  if (service.taskSets.length > 0 || service.status !== "ACTIVE") return { deployments: [] };
  const listed = await attempt(() => listDeployments(ecs, call, service));
  if (!listed.ok) return { deployments: [], failure: listed.failure };
  const newest = listed.value
    .toSorted((a, b) => b.createdAt.getTime() - a.createdAt.getTime())
    .slice(0, MOST_DEPLOYMENTS);
  const serviceRevisionArns = [
    ...new Set(newest.flatMap((one) => one.targetServiceRevisionArn ?? [])),
  ];
  const described = await attempt(async () =>
    serviceRevisionArns.length > 0
      ? ecs.send(call, "DescribeServiceRevisions", { serviceRevisionArns }, revisionsReply)
      : { serviceRevisions: [] },
  );
  const revisions = described.ok ? described.value.serviceRevisions : [];
  const deployments = newest.map(({ targetServiceRevisionArn: arn, ...deployment }) => ({
    status: deployment.status,
    reason: deployment.statusReason,
    time: formatTime(deployment.finishedAt ?? deployment.createdAt),
    created_at: formatTime(deployment.createdAt),
    task_definition: revisions.find((one) => arn && one.serviceRevisionArn === arn)?.taskDefinition,
  }));
  return described.ok ? { deployments } : { deployments, failure: described.failure };
}

/** Every page, since ECS promises no order. One without any time cannot be placed, and is left out. */
async function listDeployments(
  ecs: EcsClient,
  call: Call,
  service: Service,
): Promise<ListedDeployment[]> {
  const input = { cluster: service.clusterArn, service: service.serviceName, maxResults: 100 };
  const pages = paginate(ecs.source, async (nextToken) => {
    const reply = await ecs.send(
      call,
      "ListServiceDeployments",
      { ...input, nextToken },
      listReply,
    );
    return { listed: reply.serviceDeployments, next: reply.nextToken };
  });
  const all: ListedDeployment[] = [];
  for await (const { listed } of pages) {
    for (const one of listed) {
      const createdAt = one.createdAt ?? one.startedAt ?? one.finishedAt;
      if (createdAt) all.push({ ...one, createdAt });
    }
  }
  return all;
}
