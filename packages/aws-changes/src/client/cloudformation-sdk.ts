import {
  CloudFormationClient,
  DescribeStackEventsCommand,
  DescribeStackResourcesCommand,
} from "@aws-sdk/client-cloudformation";
import type { AwsSdk } from "@faultline-mcp/aws";

export const sdk: AwsSdk<"DescribeStackEvents" | "DescribeStackResources"> = {
  Client: CloudFormationClient,
  commands: {
    DescribeStackEvents: DescribeStackEventsCommand,
    DescribeStackResources: DescribeStackResourcesCommand,
  },
};
