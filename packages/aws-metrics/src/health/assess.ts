import type { AwsTarget } from "@faultline-mcp/aws";
import {
  type CloudWatchClient,
  readTrends,
  type Trend,
  type Trends,
} from "@faultline-mcp/aws/internal";
import { attempt, type Call, type Failure, type TimeRange } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import type { Apis } from "../client/apis.ts";
import { type Backends, findBackends } from "./backends.ts";
import { findResource, listResources } from "./find.ts";
import { DEFINITIONS, isTrouble, nameOf, type Resource, type ResourceKind } from "./resources.ts";

export interface HealthMetric extends Omit<Trend, "series"> {
  /** Its name, with the operation if it is of one. */
  label: string;
  /** It has not moved, but stands at a level that is trouble. */
  is_high?: boolean;
}

export interface ResourceHealth extends AwsTarget, Resource, Backends, Omit<Trends, "metrics"> {
  resource: string;
  /** `unknown` is when nothing was found, but some metrics could not be read. */
  status: "moved" | "high" | "healthy" | "no_data" | "unknown";
  /** Those that moved come first, the earliest first. */
  metrics: HealthMetric[];
  /** The invocations, executions or requests in the range, and how many of them failed. */
  work?: { total: number; failed: number };
  /** A load balancer's. */
  target_groups?: string[];
  target_groups_failure?: Failure;
  /** By label. */
  series: Record<string, Trend["series"]>;
}

/** Errors or throttles at this share of the work are trouble, however long it has been so. */
const HIGH_SHARE = 0.1;

/** Finds the resource and reads it, or reads it and doubts its name. An API in trouble takes more. */
export async function assessResource(
  client: CloudWatchClient,
  call: Call,
  { name, kind }: { name: string; kind?: ResourceKind },
  range: TimeRange,
  apis: Apis,
): Promise<ResourceHealth> {
  const find = (): Promise<Resource> => findResource(client, call, { name, kind }, apis);
  const dimensions = kind && DEFINITIONS[kind].dimensionsOf?.(name);
  const health = await assess(
    client,
    call,
    dimensions ? { kind, dimensions } : await find(),
    range,
  );
  // A resource that does not exist reads just like an idle one.
  const isSilent = health.metrics.every(
    ({ label, has_day_before }) => !has_day_before && !health.series[label]?.length,
  );
  if (dimensions && isSilent && health.status === "no_data") await find();
  if (health.kind !== "api_stage" || !isTroubled(health)) return health;
  const onsets = health.metrics.filter(isTrouble).flatMap(({ moved }) => moved?.onset ?? []);
  const list = (within: Call) => apis.functionsOf(within, health.dimensions);
  return { ...health, ...(await findBackends(client, call, list, range, onsets)) };
}

export function isTroubled({ status }: ResourceHealth): boolean {
  return status === "moved" || status === "high";
}

async function assess(
  client: CloudWatchClient,
  call: Call,
  resource: Resource,
  range: TimeRange,
): Promise<ResourceHealth> {
  const { kind, dimensions } = resource;
  const definition = DEFINITIONS[kind];
  const keyMetrics = definition.metrics(dimensions);
  const watched = keyMetrics.map(({ limit, ...metric }) => ({
    ...metric,
    namespace: definition.namespace,
    dimensions: { ...dimensions, ...metric.dimensions },
  }));
  const [{ metrics: trends, ...frame }, groups] = await Promise.all([
    readTrends(client, call, watched, range),
    kind === "load_balancer"
      ? attempt(() => listResources(client, call, ["target_group"], dimensions))
      : undefined,
  ]);
  const [first] = trends;
  if (first?.failure && trends.every(({ failure }) => failure)) throw toError(first.failure);

  const total = definition.work ? (first?.total ?? 0) : undefined;
  const metrics = trends.map(({ series, ...trend }, at): HealthMetric => {
    const isHigh = !trend.moved && standsHigh(trend, keyMetrics[at]?.limit, total);
    return { label: labelOf(trend), ...trend, is_high: isHigh || undefined };
  });
  const errors = metrics.filter(({ symptom }) => symptom === "errors");
  const isCounted = total !== undefined && ![first, ...errors].some((each) => each?.failure);
  return {
    ...client.target,
    ...resource,
    resource: nameOf(resource),
    status: statusOf(metrics),
    ...frame,
    work: isCounted
      ? { total, failed: sumBy(errors.filter(isOfWork), (each) => each.total ?? 0) }
      : undefined,
    metrics: metrics.sort(movedFirst),
    target_groups: groups?.ok ? groups.value.all.map(nameOf) : undefined,
    target_groups_failure: groups?.ok ? undefined : groups?.failure,
    series: Object.fromEntries(trends.map((trend) => [labelOf(trend), trend.series])),
  };
}

function isOfWork({ name, moved }: HealthMetric): boolean {
  if (name === "ExecutionsAborted") return moved !== undefined;
  // These follow a failure that another metric has already counted.
  return !/DeadLetter|Destination|Connection/.test(name);
}

function labelOf({ name, dimensions }: Omit<Trend, "series">): string {
  return dimensions.Operation ? `${name} (${dimensions.Operation})` : name;
}

function standsHigh(
  { symptom, total = 0, median = 0, latest = 0 }: Omit<Trend, "series">,
  limit: number | undefined,
  work: number | undefined,
): boolean {
  if (limit !== undefined) return latest >= limit;
  if (total === 0 || (symptom !== "errors" && symptom !== "throttles")) return false;
  // With nothing to be a share of, it takes a steady stream.
  return work === undefined ? median > 0 && total >= 100 : total >= work * HIGH_SHARE;
}

function statusOf(metrics: readonly HealthMetric[]): ResourceHealth["status"] {
  if (metrics.some(isTrouble)) return "moved";
  if (metrics.some(({ is_high }) => is_high)) return "high";
  if (metrics.some(({ failure }) => failure)) return "unknown";
  return metrics.some(({ peak }) => peak !== undefined) ? "healthy" : "no_data";
}

function movedFirst(a: HealthMetric, b: HealthMetric): number {
  return (
    Number(isTrouble(b)) - Number(isTrouble(a)) ||
    Number(!a.moved) - Number(!b.moved) ||
    (a.moved?.onset ?? "").localeCompare(b.moved?.onset ?? "")
  );
}
