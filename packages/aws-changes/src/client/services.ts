import type { AwsClient, AwsService } from "@faultline-mcp/aws";
import { parseArn } from "@faultline-mcp/clues";
import { parseRecord } from "@faultline-mcp/core/internal";
import * as z from "zod";

type StackOperation = "DescribeStackEvents" | "DescribeStackResources";

export type TrailClient = AwsClient<"LookupEvents">;
export type StacksClient = AwsClient<StackOperation>;

const READS = { concurrency: 4, perSecond: 5, burst: 10 };

const events = z.object({ Events: z.array(z.object({ CloudTrailEvent: z.string() })) });
const inStacks = z.array(z.object({ StackId: z.string() })).optional();
const stackItems = z.object({ StackEvents: inStacks, StackResources: inStacks });

export const cloudTrail: AwsService<"LookupEvents"> = {
  name: "CloudTrail",
  iamPrefix: "cloudtrail",
  // An account has 2 requests a second in each region, for all of its callers.
  operations: { LookupEvents: { concurrency: 2, perSecond: 2, burst: 1 } },
  listing: { operation: "LookupEvents", input: { MaxResults: 1 } },
  accountIn(reply) {
    const record = parseRecord(events.safeParse(reply).data?.Events[0]?.CloudTrailEvent ?? "");
    return z.string().safeParse(record?.recipientAccountId).data;
  },
  loadSdk: async () => (await import("./cloudtrail-sdk.ts")).sdk,
};

export const cloudFormation: AwsService<StackOperation> = {
  name: "CloudFormation",
  iamPrefix: "cloudformation",
  operations: { DescribeStackEvents: READS, DescribeStackResources: READS },
  accountIn(reply) {
    const { StackEvents, StackResources } = stackItems.safeParse(reply).data ?? {};
    return parseArn((StackEvents ?? StackResources)?.[0]?.StackId ?? "")?.account;
  },
  loadSdk: async () => (await import("./cloudformation-sdk.ts")).sdk,
};

export const iam: AwsService<"ListAttachedRolePolicies"> = {
  name: "IAM",
  iamPrefix: "iam",
  operations: { ListAttachedRolePolicies: READS },
  // A role can have AWS's own policies.
  showsOwnAccount: () => false,
  loadSdk: async () => (await import("./iam-sdk.ts")).sdk,
};

export const stepFunctions: AwsService<"DescribeStateMachine"> = {
  name: "Step Functions",
  iamPrefix: "states",
  operations: { DescribeStateMachine: READS },
  loadSdk: async () => (await import("./sfn-sdk.ts")).sdk,
};
