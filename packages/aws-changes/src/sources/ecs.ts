import type { EcsClient, TaskDefinition } from "@faultline-mcp/aws";
import {
  describeChange,
  ecsName,
  elasticContainerService,
  findChanges,
  readTaskDefinition,
} from "@faultline-mcp/aws/internal";
import { arnIn } from "@faultline-mcp/clues";
import { attempt, type Call, code, FaultlineError, paginate } from "@faultline-mcp/core";
import { chunk, memoize, uniq } from "es-toolkit";
import * as z from "zod";
import { type Change, commitIn } from "../change.ts";
import { type Resource, resourceOfArn } from "../resource.ts";
import { referencesIn } from "./references.ts";
import type { History, Search } from "./source.ts";

const PAGE_SIZE = 100;
const REVISIONS_PER_BATCH = 20;

const clustersPage = z
  .object({ clusterArns: z.array(z.string()), nextToken: z.string().optional() })
  .transform((page) => ({ items: page.clusterArns, next: page.nextToken }));

const service = z.object({
  serviceArn: z.string(),
  clusterArn: z.string(),
  status: z.string(),
  taskDefinition: z.string().optional(),
});
const servicesReply = z.object({ services: z.array(service) });

const deployment = z.object({
  status: z.string(),
  statusReason: z.string().optional(),
  createdAt: z.date().transform((date) => date.getTime()),
  targetServiceRevisionArn: z.string(),
});
const deploymentsPage = z
  .object({ serviceDeployments: z.array(deployment), nextToken: z.string().optional() })
  .transform((page) => ({ items: page.serviceDeployments, next: page.nextToken }));

const revision = z.object({
  serviceRevisionArn: z.string(),
  taskDefinition: z.string(),
  containerImages: z
    .array(z.object({ image: z.string().optional(), imageDigest: z.string().optional() }))
    .default([]),
});
const revisionsReply = z.object({ serviceRevisions: z.array(revision) });

type Service = z.output<typeof service>;
type Revision = z.output<typeof revision>;
type ReadDefinition = (arn: string) => Promise<TaskDefinition>;

/** A bare name may be `cluster/name`. Without a cluster, every service of that name. */
export async function readServices(search: Search, asked: Resource): Promise<History[]> {
  const { aws, call, target } = search;
  const ecs = await aws.clientFor(elasticContainerService, call, target, [asked]);
  const place = { region: ecs.target.region, account: asked.account };
  const [name, named = asked.cluster] = asked.name.split("/").reverse();
  const clusters = named
    ? [arnIn(place, "ecs", `cluster/${named}`) ?? named]
    : await listAll(ecs, call, "ListClusters", {}, clustersPage);
  const replies = await Promise.all(
    clusters.map((cluster) =>
      ecs.send(call, "DescribeServices", { cluster, services: [name] }, servicesReply),
    ),
  );
  const found = replies.flatMap(({ services }) => services);
  const live = found.filter(({ status }) => status !== "INACTIVE");
  return Promise.all(live.map((one) => readService(ecs, search, one)));
}

async function readService(ecs: EcsClient, search: Search, one: Service): Promise<History> {
  const { serviceArn, clusterArn, taskDefinition } = one;
  const resource = {
    name: ecsName(serviceArn),
    ...resourceOfArn(serviceArn),
    cluster: ecsName(clusterArn),
  };
  const readDefinition = memoize((arn: string) => readTaskDefinition(ecs, search.call, arn));
  const [deployments, current] = await Promise.all([
    attempt(() => readDeployments(ecs, search, resource, readDefinition)),
    attempt(async () => (taskDefinition ? readDefinition(taskDefinition) : undefined)),
  ]);
  const roles = current.ok ? [current.value?.taskRoleArn, current.value?.executionRoleArn] : [];
  const containers = (current.ok && current.value?.containerDefinitions) || [];
  const read = deployments.ok ? deployments.value : { changes: [], failure: deployments.failure };
  return {
    resource,
    changes: read.changes,
    roles: roles.filter((role) => typeof role === "string"),
    refersTo: referencesIn(
      containers.flatMap(({ environment, secrets }) => [environment, secrets]),
    ),
    failure: read.failure ?? (current.ok ? undefined : current.failure),
  };
}

async function readDeployments(
  ecs: EcsClient,
  { call, range }: Search,
  resource: Resource,
  readDefinition: ReadDefinition,
): Promise<Pick<History, "changes" | "failure">> {
  const input = { cluster: resource.cluster, service: resource.arn };
  const all = await listAll(ecs, call, "ListServiceDeployments", input, deploymentsPage);
  all.sort((a, b) => a.createdAt - b.createdAt);
  // What ran before a deployment is the last one that succeeded, not one that was rolled back.
  let running: string | undefined;
  const inRange = all.flatMap((one) => {
    const before = running;
    if (one.status === "SUCCESSFUL") running = one.targetServiceRevisionArn;
    return one.createdAt >= range.start && one.createdAt <= range.end ? { ...one, before } : [];
  });
  const arns = uniq(
    inRange.flatMap((one) => [one.targetServiceRevisionArn, one.before ?? []].flat()),
  );
  const revisions = describeRevisions(ecs, call, arns);
  const compared = await Promise.all(
    inRange.map(async (one) => ({
      ...one,
      details: await attempt(async () => {
        const revisionOf = await revisions;
        const after = revisionOf(one.targetServiceRevisionArn);
        return compare(one.before ? revisionOf(one.before) : undefined, after, readDefinition);
      }),
    })),
  );
  return {
    changes: compared.map(({ createdAt, status, statusReason, details }) => ({
      source: "ecs",
      time: createdAt,
      resource,
      ...(details.ok ? details.value : { action: "deployment", difference: [] }),
      ...(status !== "SUCCESSFUL" && {
        outcome: [status, statusReason].filter(Boolean).join(": "),
      }),
    })),
    failure: compared.flatMap(({ details }) => (details.ok ? [] : details.failure))[0],
  };
}

async function describeRevisions(
  ecs: EcsClient,
  call: Call,
  arns: string[],
): Promise<(arn: string) => Revision> {
  const replies = await Promise.all(
    chunk(arns, REVISIONS_PER_BATCH).map((serviceRevisionArns) =>
      ecs.send(call, "DescribeServiceRevisions", { serviceRevisionArns }, revisionsReply),
    ),
  );
  const revisions = replies.flatMap(({ serviceRevisions }) => serviceRevisions);
  const byArn = new Map(revisions.map((one) => [one.serviceRevisionArn, one]));
  return (arn) => {
    const found = byArn.get(arn);
    if (found) return found;
    throw new FaultlineError("upstream", `${ecs.source} did not describe ${code(arn)}.`);
  };
}

async function compare(
  before: Revision | undefined,
  after: Revision,
  readDefinition: ReadDefinition,
): Promise<Pick<Change, "action" | "difference" | "commit">> {
  const [older, newer] = await Promise.all([
    before && readDefinition(before.taskDefinition),
    readDefinition(after.taskDefinition),
  ]);
  const imagesOf = (definition?: TaskDefinition): (string | undefined)[] =>
    definition?.containerDefinitions.map(({ image }) => image) ?? [];
  const movedTags = after.containerImages.flatMap(({ image, imageDigest: digest }) => {
    const was = before?.containerImages.find((other) => other.image === image)?.imageDigest;
    return was && digest && was !== digest ? `${image}: same tag, another image` : [];
  });
  const against = before ? ` (against ${ecsName(before.taskDefinition)})` : "";
  return {
    action: `deployment of ${ecsName(after.taskDefinition)}${against}`,
    difference: [...movedTags, ...(older ? findChanges(older, newer).map(describeChange) : [])],
    commit: commitIn(...imagesOf(newer).filter((image) => !imagesOf(older).includes(image))),
  };
}

async function listAll<Item>(
  ecs: EcsClient,
  call: Call,
  operation: "ListClusters" | "ListServiceDeployments",
  input: object,
  schema: z.ZodType<{ items: Item[]; next?: string }>,
): Promise<Item[]> {
  const pages = paginate(ecs.source, (nextToken) =>
    ecs.send(call, operation, { ...input, maxResults: PAGE_SIZE, nextToken }, schema),
  );
  const items: Item[] = [];
  for await (const page of pages) items.push(...page.items);
  return items;
}
