import type { EcsClient } from "@faultline-mcp/aws";
import { type Call, code, FaultlineError, paginate } from "@faultline-mcp/core";
import * as z from "zod";

/** The largest page that ECS gives. Its default for services is 10. */
const PAGE_SIZE = 100;

const ARNS_FIELD = {
  ListClusters: "clusterArns",
  ListServices: "serviceArns",
  ListTasks: "taskArns",
} as const;

/** Pages of ARNs, and whether more follow. */
export function arnPages(
  ecs: EcsClient,
  call: Call,
  operation: keyof typeof ARNS_FIELD,
  input: object = {},
): AsyncGenerator<{ arns: string[]; next?: string }, void> {
  const field = ARNS_FIELD[operation];
  const reply = z.intersection(
    z.looseRecord(z.literal(field), z.array(z.string())),
    z.object({ nextToken: z.string().optional() }),
  );
  return paginate(ecs.source, async (nextToken) => {
    const request = { ...input, maxResults: PAGE_SIZE, nextToken };
    const page = await ecs.send(call, operation, request, reply);
    return { arns: page[field], next: page.nextToken };
  });
}

export async function listArns(...query: Parameters<typeof arnPages>): Promise<string[]> {
  const all: string[] = [];
  for await (const { arns } of arnPages(...query)) all.push(...arns);
  return all;
}

export const failures = z
  .array(z.object({ arn: z.string().optional(), reason: z.string().optional() }))
  .default([]);

/** ECS answers 200 for what it could not describe. Only `MISSING` means that it is not there. */
export function throwOnFailures(ecs: EcsClient, listed: z.output<typeof failures>): void {
  const failure = listed.find(({ reason }) => reason !== "MISSING");
  if (!failure) return;
  const { arn = "a resource", reason = "no reason" } = failure;
  throw new FaultlineError(
    /denied/i.test(reason) ? "denied" : "upstream",
    `${ecs.source} could not describe ${code(arn)}: ${code(reason)}.`,
  );
}
