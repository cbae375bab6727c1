import {
  type Call,
  code,
  type Failure,
  FaultlineError,
  paginate,
  type TimeRange,
} from "@faultline-mcp/core";
import { DAY, HOUR, MINUTE, SECOND } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { CloudWatchClient } from "./service.ts";

export interface Metric {
  namespace: string;
  name: string;
  /** The whole set: CloudWatch does not add up over a dimension that is left out. */
  dimensions: Record<string, string>;
}

/** A range cut into equal periods. */
export interface Grid extends TimeRange {
  periodMs: number;
}

/** One value for each period of a grid, oldest first. `null` is no data, which is not zero. */
export type Values = (number | null)[];

export interface Series {
  values: Values;
  /** The upper edge, when the query is an anomaly band. `values` is then the lower. */
  upper?: Values;
  /** Set when CloudWatch gave only part of the series, or none. */
  failure?: Failure;
}

/** A `MetricDataQuery` of AWS's API. */
export interface MetricQuery {
  Id: string;
  ReturnData?: boolean;
}

/** The finest period that CloudWatch still has for data of this age. A finer one reads as empty. */
export function finestPeriodMs(ageMs: number): number {
  if (ageMs > 63 * DAY) return HOUR;
  return ageMs > 15 * DAY ? 5 * MINUTE : MINUTE;
}

export function gridOver({ start, end }: TimeRange, periodMs: number): Grid {
  return {
    start: Math.floor(start / periodMs) * periodMs,
    end: Math.ceil(end / periodMs) * periodMs,
    periodMs,
  };
}

export function metricQuery(
  Id: string,
  { namespace, name, dimensions }: Metric,
  statistic: string,
  periodMs: number,
): MetricQuery & { MetricStat: object } {
  const Dimensions = Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value }));
  const Metric = { Namespace: namespace, MetricName: name, Dimensions };
  return { Id, MetricStat: { Metric, Period: periodMs / SECOND, Stat: statistic } };
}

const messages = z.array(z.object({ Value: z.string().optional() })).default([]);

const result = z.object({
  Id: z.string(),
  Label: z.string().optional(),
  StatusCode: z.string().default("Complete"),
  Timestamps: z.array(z.date()).default([]),
  Values: z.array(z.number()).default([]),
  Messages: messages,
});

type Result = z.output<typeof result>;

const page = z.object({
  MetricDataResults: z.array(result),
  NextToken: z.string().optional(),
  Messages: messages,
});

/** Reads up to 500 queries in one batch, and returns the series of each by its id. */
export async function readSeries(
  client: CloudWatchClient,
  call: Call,
  queries: readonly MetricQuery[],
  grid: Grid,
): Promise<(id: string) => Series> {
  const input = {
    MetricDataQueries: queries,
    StartTime: new Date(grid.start),
    EndTime: new Date(grid.end),
    ScanBy: "TimestampAscending",
  };
  const results: Result[] = [];
  const pages = paginate(client.source, async (NextToken) => {
    const reply = await client.send(call, "GetMetricData", { ...input, NextToken }, page);
    return { ...reply, next: reply.NextToken };
  });
  for await (const { MetricDataResults, Messages } of pages) {
    results.push(
      ...MetricDataResults.map((each) => ({ ...each, Messages: [...each.Messages, ...Messages] })),
    );
  }
  if (results.length === 0) {
    throw new FaultlineError("upstream", `${client.source} answered GetMetricData with no series.`);
  }
  return (id) => {
    const parts = results.filter(({ Id }) => Id === id);
    return { ...joinParts(parts, grid), failure: failureOf(client.source, parts.at(-1)) };
  };
}

/** A series comes in parts: one for each page, and for a band one for each edge. */
function joinParts(parts: readonly Result[], { start, end, periodMs }: Grid): Series {
  const values: Values = new Array((end - start) / periodMs).fill(null);
  let upper: Values | undefined;
  for (const { Timestamps, Values } of parts) {
    for (const [at, time] of Timestamps.entries()) {
      const index = Math.floor((time.getTime() - start) / periodMs);
      const [known, value] = [values[index], Values[at]];
      if (known === undefined || value === undefined) continue;
      values[index] = Math.min(known ?? value, value);
      if (known === null) continue;
      upper ??= values.map(() => null);
      upper[index] = Math.max(known, value);
    }
  }
  return { values, upper };
}

/** Every page but the last says `PartialData`, so only the last one counts. */
function failureOf(source: string, last: Result | undefined): Failure | undefined {
  if (last?.StatusCode === "Complete") return undefined;
  const reasons = last?.Messages.flatMap(({ Value }) => (Value ? ` ${code(Value)}` : [])) ?? [];
  return {
    kind: last?.StatusCode === "Forbidden" ? "denied" : "upstream",
    message: `${source} answered ${last?.StatusCode ?? "nothing"} for this series.${reasons.join("")}`,
  };
}
