import type { AwsClient, AwsService } from "@faultline-mcp/aws";

export type XrayOperation =
  | "BatchGetTraces"
  | "GetGroups"
  | "GetServiceGraph"
  | "GetTraceSegmentDestination"
  | "GetTraceSummaries"
  | "ListRetrievedTraces"
  | "StartTraceRetrieval";

export type XrayClient = AwsClient<XrayOperation>;

const READS = { concurrency: 4, perSecond: 5, burst: 8 };

export const xray: AwsService<XrayOperation> = {
  name: "X-Ray",
  iamPrefix: "xray",
  operations: {
    BatchGetTraces: READS,
    GetGroups: READS,
    GetServiceGraph: READS,
    GetTraceSegmentDestination: READS,
    GetTraceSummaries: READS,
    ListRetrievedTraces: READS,
    StartTraceRetrieval: READS,
  },
  // Every account has the group Default, and no other read of X-Ray returns an ARN.
  listing: { operation: "GetGroups", input: {} },
  loadSdk: async () => (await import("./sdk.ts")).sdk,
};
