import { paginate } from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import { uniq } from "es-toolkit";
import * as z from "zod";
import type { Change } from "../change.ts";
import { cloudFormation, type StacksClient } from "../client/services.ts";
import { isSameResource, lastPart, type Resource, resourceOfArn } from "../resource.ts";
import type { History, Search } from "./source.ts";

/** An event also has the resource's properties, which can hold secrets and are dropped here. */
const stackEvent = z.object({
  StackId: z.string(),
  Timestamp: z.date().transform((date) => date.getTime()),
  LogicalResourceId: z.string().default(""),
  PhysicalResourceId: z.string().default(""),
  ResourceType: z.string().default(""),
  ResourceStatus: z.string().default(""),
  ResourceStatusReason: z.string().optional(),
});
const eventsPage = z
  .object({ StackEvents: z.array(stackEvent), NextToken: z.string().optional() })
  .transform((page) => ({ events: page.StackEvents, next: page.NextToken }));
const resourcesReply = z.object({ StackResources: z.array(z.object({ StackId: z.string() })) });

type StackEvent = z.output<typeof stackEvent>;

const START = /^(CREATE|UPDATE|DELETE|IMPORT)_IN_PROGRESS$/;
const SUCCESS = /^(?:CREATE|UPDATE|DELETE|IMPORT)_COMPLETE/;
/** The services that a resource type spells otherwise than an ARN does. */
const SERVICE_OF_TYPE: Record<string, string> = {
  stepfunctions: "states",
  elasticloadbalancingv2: "elasticloadbalancing",
  apigatewayv2: "apigateway",
};

/** A stack's own creations, updates and deletions. */
export async function readStack(search: Search, asked: Resource): Promise<History[]> {
  const stacks = await search.aws.clientFor(cloudFormation, search.call, search.target, [asked]);
  const operations = await unlessMissing(readOperations(stacks, search, asked.arn ?? asked.name));
  if (!operations) return [];
  const resource = { ...asked, service: "cloudformation" };
  return [{ resource, roles: [], changes: operations.flatMap((events) => toChange(events)) }];
}

/** The operations of a resource's stack that touched it or its roles. */
export async function readStackOf(
  search: Search,
  resource: Resource,
  roles: Resource[],
): Promise<Change[]> {
  const { aws, call, target } = search;
  const stacks = await aws.clientFor(cloudFormation, call, target, [resource]);
  const input = { PhysicalResourceId: physicalIdOf(resource) };
  const found = await unlessMissing(
    stacks.send(call, "DescribeStackResources", input, resourcesReply),
  );
  const stackId = found?.StackResources[0]?.StackId;
  if (!stackId) return [];
  const operations = await readOperations(stacks, search, stackId);
  return operations.flatMap((events) => toChange(events, [resource, ...roles]));
}

function physicalIdOf({ service = "", name, arn, region, account }: Resource): string {
  if (service === "sqs" && account) return `https://sqs.${region}.amazonaws.com/${account}/${name}`;
  return /^(?:ecs|states|sns|elasticloadbalancing)$/.test(service) ? (arn ?? name) : name;
}

/** CloudFormation has no error of its own for a missing stack. */
async function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isErrorOfKind(error, "invalid_input") && /does not exist/.test(error.message))
      return undefined;
    throw error;
  }
}

function isOfStack({ PhysicalResourceId, StackId }: StackEvent): boolean {
  return PhysicalResourceId === StackId;
}

/** The events of each operation, oldest first, back to one that began before the range. */
async function readOperations(
  stacks: StacksClient,
  { call, range }: Search,
  StackName: string,
): Promise<StackEvent[][]> {
  const pages = paginate(stacks.source, (NextToken) =>
    stacks.send(call, "DescribeStackEvents", { StackName, NextToken }, eventsPage),
  );
  const operations: StackEvent[][] = [];
  let newestFirst: StackEvent[] = [];
  for await (const { events } of pages) {
    for (const event of events) {
      if (event.Timestamp < range.start && newestFirst.length === 0) return operations;
      newestFirst.push(event);
      if (!isOfStack(event) || !START.test(event.ResourceStatus)) continue;
      operations.push(newestFirst.reverse());
      newestFirst = [];
    }
  }
  return operations;
}

function resourceOf({ PhysicalResourceId: id, ResourceType }: StackEvent): Resource {
  const type = ResourceType.split("::")[1]?.toLowerCase() ?? "";
  const service = SERVICE_OF_TYPE[type] ?? type;
  return resourceOfArn(id) ?? { service, name: service === "sqs" ? lastPart(id) : id };
}

/** With `only`, it is a change if it touched one of those, and dates from when it did. */
function toChange(events: StackEvent[], only?: Resource[]): Change[] {
  const touched = events
    .filter((event) => !isOfStack(event))
    .filter((event) => only?.some((asked) => isSameResource(asked, resourceOf(event))) ?? true);
  const [start] = events;
  const span = only ? touched : events;
  const [first] = span;
  if (!start || !first) return [];
  const status = events.findLast(isOfStack)?.ResourceStatus ?? "";
  // The earliest failure is the cause. Those after it were cancelled.
  const failure = events.find(
    ({ ResourceStatus, ResourceStatusReason = "" }) =>
      ResourceStatus.endsWith("_FAILED") && !/cancelled/i.test(ResourceStatusReason),
  );
  const why = failure
    ? `: ${failure.LogicalResourceId} failed: ${failure.ResourceStatusReason ?? "no reason given"}`
    : "";
  const verbOf = (event: StackEvent): string =>
    event.ResourceStatus.replace(/_.*/, "").toLowerCase();
  const lines = touched.map(
    (event) => `${event.LogicalResourceId} (${event.ResourceType}): ${verbOf(event)}`,
  );
  return [
    {
      source: "cloudformation",
      time: first.Timestamp,
      endTime: span.at(-1)?.Timestamp,
      action: `stack ${verbOf(start)}`,
      resource: resourceOf(start),
      alsoChanged: uniq(touched.map((event) => resourceOf(event).name)),
      difference: uniq(lines),
      outcome: SUCCESS.test(status) ? undefined : status + why,
    },
  ];
}
