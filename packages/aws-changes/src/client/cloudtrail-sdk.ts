import { CloudTrailClient, LookupEventsCommand } from "@aws-sdk/client-cloudtrail";
import type { AwsSdk } from "@faultline-mcp/aws";

export const sdk: AwsSdk<"LookupEvents"> = {
  Client: CloudTrailClient,
  commands: { LookupEvents: LookupEventsCommand },
};
