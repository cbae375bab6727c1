import {
  BatchGetTracesCommand,
  GetGroupsCommand,
  GetServiceGraphCommand,
  GetTraceSegmentDestinationCommand,
  GetTraceSummariesCommand,
  ListRetrievedTracesCommand,
  StartTraceRetrievalCommand,
  XRayClient,
} from "@aws-sdk/client-xray";
import type { AwsSdk } from "@faultline-mcp/aws";
import type { XrayOperation } from "./service.ts";

export const sdk: AwsSdk<XrayOperation> = {
  Client: XRayClient,
  commands: {
    BatchGetTraces: BatchGetTracesCommand,
    GetGroups: GetGroupsCommand,
    GetServiceGraph: GetServiceGraphCommand,
    GetTraceSegmentDestination: GetTraceSegmentDestinationCommand,
    GetTraceSummaries: GetTraceSummariesCommand,
    ListRetrievedTraces: ListRetrievedTracesCommand,
    StartTraceRetrieval: StartTraceRetrievalCommand,
  },
};
