import type { CloudWatchClient, Metric } from "@faultline-mcp/aws/internal";
import { type Call, paginate } from "@faultline-mcp/core";
import * as z from "zod";

export const awsMetric = z.object({
  Namespace: z.string(),
  MetricName: z.string(),
  Dimensions: z.array(z.object({ Name: z.string(), Value: z.string() })).default([]),
});

export function toMetric({
  Namespace,
  MetricName,
  Dimensions,
}: z.output<typeof awsMetric>): Metric {
  const dimensions = Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value]));
  return { namespace: Namespace, name: MetricName, dimensions };
}

const page = z.object({ Metrics: z.array(awsMetric), NextToken: z.string().optional() });

/** Each has 500 metrics. */
const MOST_PAGES = 10;

/** The metrics with data in the last two weeks that have at least the dimensions given. */
export async function listMetrics(
  client: CloudWatchClient,
  call: Call,
  { namespace, name, dimensions = {} }: Partial<Metric>,
): Promise<{ metrics: Metric[]; isComplete: boolean }> {
  const filters = Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value }));
  const input = { Namespace: namespace, MetricName: name, Dimensions: filters.slice(0, 10) };
  const pages = paginate(client.source, async (NextToken) => {
    const reply = await client.send(call, "ListMetrics", { ...input, NextToken }, page);
    return { items: reply.Metrics, next: reply.NextToken };
  });
  const metrics: Metric[] = [];
  let pagesLeft = MOST_PAGES;
  for await (const { items, next } of pages) {
    metrics.push(...items.map(toMetric));
    if (next && --pagesLeft === 0) return { metrics, isComplete: false };
  }
  return { metrics, isComplete: true };
}

export function formatDimensions(dimensions: Metric["dimensions"]): string {
  return Object.entries(dimensions)
    .map(([name, value]) => `${name}=${value}`)
    .join(",");
}
