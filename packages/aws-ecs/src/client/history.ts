import type { EcsClient } from "@faultline-mcp/aws";
import { ecsName } from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, formatTime } from "@faultline-mcp/core";
import * as z from "zod";
import type { Service } from "./services.ts";

export interface PastDeployment {
  status: string;
  reason?: string;
  time: string;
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
      status: z.string(),
      statusReason: z.string().optional(),
      createdAt: z.date(),
      finishedAt: z.date().optional(),
      targetServiceRevisionArn: z.string(),
    }),
  ),
});

const revisionsReply = z.object({
  serviceRevisions: z.array(
    z.object({ serviceRevisionArn: z.string(), taskDefinition: z.string().transform(ecsName) }),
  ),
});

/** The only record of a rolled-back revision once its deployment and its tasks are gone. */
export async function readHistory(ecs: EcsClient, call: Call, service: Service): Promise<History> {
  // ECS keeps this history only for the deployments that it runs itself.
  if (service.taskSets.length > 0 || service.status !== "ACTIVE") return { deployments: [] };
  const input = { cluster: service.clusterArn, service: service.serviceName, maxResults: 100 };
  const listed = await attempt(() => ecs.send(call, "ListServiceDeployments", input, listReply));
  if (!listed.ok) return { deployments: [], failure: listed.failure };
  const newest = listed.value.serviceDeployments
    .toSorted((a, b) => b.createdAt.getTime() - a.createdAt.getTime())
    .slice(0, MOST_DEPLOYMENTS);
  if (newest.length === 0) return { deployments: [] };
  const serviceRevisionArns = [...new Set(newest.map((one) => one.targetServiceRevisionArn))];
  const described = await attempt(() =>
    ecs.send(call, "DescribeServiceRevisions", { serviceRevisionArns }, revisionsReply),
  );
  const revisions = described.ok ? described.value.serviceRevisions : [];
  const deployments = newest.map(({ targetServiceRevisionArn: arn, ...deployment }) => ({
    status: deployment.status,
    reason: deployment.statusReason,
    time: formatTime(deployment.finishedAt ?? deployment.createdAt),
    task_definition: revisions.find((one) => one.serviceRevisionArn === arn)?.taskDefinition,
  }));
  return described.ok ? { deployments } : { deployments, failure: described.failure };
}
