import { arnIn } from "@faultline-mcp/clues";
import * as z from "zod";
import { stepFunctions } from "../client/services.ts";
import type { Resource } from "../resource.ts";
import type { History, Search } from "./source.ts";

const reply = z.object({ roleArn: z.string() });

/** Only its role. Its changes are in CloudTrail. */
export async function readStateMachine(
  { aws, call, target }: Search,
  resource: Resource,
): Promise<History[]> {
  const stateMachineArn = arnIn(resource, "states", `stateMachine:${resource.name}`);
  if (!stateMachineArn) return [];
  const sfn = await aws.clientFor(stepFunctions, call, target, [resource]);
  const { roleArn } = await sfn.send(call, "DescribeStateMachine", { stateMachineArn }, reply);
  return [{ resource, changes: [], roles: [roleArn] }];
}
