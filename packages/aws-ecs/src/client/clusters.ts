import type { EcsClient } from "@faultline-mcp/aws";
import { ecsName } from "@faultline-mcp/aws/internal";
import {
  attempt,
  type Blocks,
  type Call,
  code,
  countOf,
  didYouMean,
  type Failure,
  FaultlineError,
  failed,
} from "@faultline-mcp/core";
import { isErrorOfKind } from "@faultline-mcp/core/internal";
import { listArns } from "./replies.ts";

export interface EcsUnreadCluster {
  cluster: string;
  failure: Failure;
}

export interface ClusterSearch<Item> {
  clusters: string[];
  found: Item[];
  unread: EcsUnreadCluster[];
}

const MOST_NAMED = 10;

/** Reads one cluster, or all of them. One that fails among several does not fail the rest. */
export async function readClusters<Item>(
  ecs: EcsClient,
  call: Call,
  cluster: string | undefined,
  read: (cluster: string) => Promise<Item[]>,
): Promise<ClusterSearch<Item>> {
  if (cluster) {
    const found = await read(cluster).catch((error) => explainMissing(ecs, call, cluster, error));
    return { clusters: [ecsName(cluster)], found, unread: [] };
  }
  const clusters = await listClusters(ecs, call);
  const outcomes = await Promise.all(
    clusters.map(async (name) => ({ name, outcome: await attempt(() => read(name)) })),
  );
  return {
    clusters,
    found: outcomes.flatMap(({ outcome }) => (outcome.ok ? outcome.value : [])),
    unread: outcomes.flatMap(({ name, outcome }) =>
      outcome.ok ? [] : [{ cluster: name, failure: outcome.failure }],
    ),
  };
}

async function listClusters(ecs: EcsClient, call: Call): Promise<string[]> {
  try {
    return (await listArns(ecs, call, "ListClusters")).map(ecsName).sort();
  } catch (error) {
    if (!isErrorOfKind(error, "denied")) throw error;
    throw new FaultlineError("denied", `${error.message} With cluster given, it is not needed.`);
  }
}

async function explainMissing(
  ecs: EcsClient,
  call: Call,
  cluster: string,
  error: unknown,
): Promise<never> {
  if (!isErrorOfKind(error, "not_found")) throw error;
  const known = await attempt(() => listClusters(ecs, call));
  const near = known.ok ? didYouMean(ecsName(cluster), known.value) : "";
  throw new FaultlineError(
    "not_found",
    `${ecs.source} has no cluster ${code(cluster)}.${near} Leave cluster out to look in all of them.`,
  );
}

/** Throws if nothing was found and a cluster could not be read, since it may be in that one. */
export function throwIfInconclusive({ found, unread }: ClusterSearch<unknown>): void {
  const [first] = unread;
  if (found.length > 0 || !first) return;
  const clusters = describeClusters(unread.map(({ cluster }) => cluster));
  throw new FaultlineError(
    first.failure.kind,
    `Could not look in ${clusters}. ${first.failure.message}`,
  );
}

export function describeClusters(names: string[]): string {
  const listed = names.slice(0, MOST_NAMED).map(code).join(", ");
  if (names.length === 1) return `cluster ${listed}`;
  const isListed = names.length > 0 && names.length <= MOST_NAMED;
  return `${countOf(names.length, "cluster")}${isListed ? ` (${listed})` : ""}`;
}

export function renderUnread(unread: EcsUnreadCluster[] = [], consequence = ""): Blocks {
  const [first] = unread;
  const clusters = describeClusters(unread.map(({ cluster }) => cluster));
  return first && failed(`${clusters}${consequence}`, first.failure);
}
