import { DescribeStateMachineCommand, SFNClient } from "@aws-sdk/client-sfn";
import type { AwsSdk } from "@faultline-mcp/aws";

export const sdk: AwsSdk<"DescribeStateMachine"> = {
  Client: SFNClient,
  commands: { DescribeStateMachine: DescribeStateMachineCommand },
};
