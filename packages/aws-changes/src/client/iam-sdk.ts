import { IAMClient, ListAttachedRolePoliciesCommand } from "@aws-sdk/client-iam";
import type { AwsSdk } from "@faultline-mcp/aws";

export const sdk: AwsSdk<"ListAttachedRolePolicies"> = {
  Client: IAMClient,
  commands: { ListAttachedRolePolicies: ListAttachedRolePoliciesCommand },
};
