import type { AwsClient } from "../client.ts";
import type { AwsService } from "../service.ts";

export type EcsOperation =
  | "DescribeServiceRevisions"
  | "DescribeServices"
  | "DescribeTaskDefinition"
  | "DescribeTasks"
  | "ListClusters"
  | "ListServiceDeployments"
  | "ListServices"
  | "ListTasks";

export type EcsClient = AwsClient<EcsOperation>;

// ECS shares a bucket among related reads, refilled at 20 a second. A deployment needs some too.
const READS = { concurrency: 8, perSecond: 10, burst: 40 };

export const elasticContainerService: AwsService<EcsOperation> = {
  name: "ECS",
  iamPrefix: "ecs",
  operations: {
    DescribeServiceRevisions: READS,
    DescribeServices: READS,
    DescribeTaskDefinition: READS,
    DescribeTasks: READS,
    ListClusters: READS,
    ListServiceDeployments: READS,
    ListServices: READS,
    ListTasks: READS,
  },
  listing: { operation: "ListClusters", input: { maxResults: 1 } },
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
