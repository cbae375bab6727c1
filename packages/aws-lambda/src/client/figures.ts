// The metrics of a diagnosis, by name. Each reading is undefined if any part of it failed.
import {
  cloudWatch,
  finestPeriodMs,
  gridOver,
  type Movement,
  metricQuery,
  present,
  readSeries,
  readTrends,
  type Trend,
  type WatchedMetric,
} from "@faultline-mcp/aws/internal";
import { type Failure, paginate } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import { mapValues, sum } from "es-toolkit";
import * as z from "zod";
import type { Reading } from "./reading.ts";

type Dimensions = Record<string, string>;
export type Watched = Omit<WatchedMetric, "namespace" | "dimensions">;

/** One metric over the range. AWS publishes nothing while there is no traffic, which reads as 0. */
export interface Figure extends Pick<Trend, "symptom" | "unit" | "series" | "day_before_span"> {
  sum: number;
  peak: number;
  moved?: Movement;
  /** The part of `series` that is in the range, without the baseline before it. */
  points: Trend["series"];
}

const METRICS = "the metrics";

export function readFigures<Key extends string>(
  reading: Reading,
  namespace: string,
  dimensions: Dimensions,
  wanted: Record<Key, Watched>,
): Promise<Record<Key, Figure> | undefined> {
  return reading.optional(METRICS, cloudWatch, async (client) => {
    const list = Object.values<Watched>(wanted);
    const watched = list.map((each) => ({ ...each, namespace, dimensions }));
    const trends = await readTrends(client, reading.call, watched, reading.range);
    // Without the day before, a daily peak would pass for a finding.
    requireWhole(trends.day_before_failure);
    return mapValues(wanted, (each): Figure => {
      const trend: Partial<Trend> = trends.metrics[list.indexOf(each)] ?? {};
      const {
        total = 0,
        peak = 0,
        series = [],
        moved,
        symptom,
        unit,
        day_before_span,
        failure,
      } = trend;
      requireWhole(failure);
      const points = series.filter(({ time }) => time >= trends.range.start);
      return { sum: total, peak, moved, symptom, unit, series, points, day_before_span };
    });
  });
}

/** The sums or peaks of some metrics over the range, for each set of dimensions, in one request. */
export function readTotals<Key extends string>(
  reading: Reading,
  namespace: string,
  sets: readonly Dimensions[],
  names: Record<Key, string>,
  statistic: "Sum" | "Maximum" = "Sum",
): Promise<Record<Key, number>[] | undefined> {
  const { call, range } = reading;
  const grid = gridOver(range, finestPeriodMs(call.startedAt - range.start));
  // One period for the whole range, since only one figure is wanted.
  const whole = { ...grid, periodMs: grid.end - grid.start };
  const queries = sets.flatMap((dimensions, at) =>
    Object.values<string>(names).map((name) =>
      metricQuery(`m${at}${name}`, { namespace, name, dimensions }, statistic, whole.periodMs),
    ),
  );
  return reading.optional(METRICS, cloudWatch, async (client) => {
    const seriesOf = await readSeries(client, call, queries, whole);
    return sets.map((_, at) =>
      mapValues(names, (name) => {
        const { values, failure } = seriesOf(`m${at}${name}`);
        requireWhole(failure);
        return statistic === "Sum" ? sum(present(values)) : Math.max(0, ...present(values));
      }),
    );
  });
}

function requireWhole(failure: Failure | undefined): void {
  if (failure) throw toError(failure);
}

const metricsPage = z
  .object({
    Metrics: z.array(
      z.object({ Dimensions: z.array(z.object({ Name: z.string(), Value: z.string() })) }),
    ),
    NextToken: z.string().optional(),
  })
  .transform(({ Metrics, NextToken }) => ({
    sets: Metrics.map(({ Dimensions }) =>
      Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value])),
    ),
    next: NextToken,
  }));

/** The sets of dimensions, each with those given, that a metric has had in the last two weeks. */
export function listDimensions(
  reading: Reading,
  Namespace: string,
  MetricName: string,
  given: Dimensions,
): Promise<Dimensions[] | undefined> {
  const Dimensions = Object.entries(given).map(([Name, Value]) => ({ Name, Value }));
  const input = { Namespace, MetricName, Dimensions };
  return reading.optional("the list of metrics", cloudWatch, async (client) => {
    const pages = paginate(client.source, (NextToken) =>
      client.send(reading.call, "ListMetrics", { ...input, NextToken }, metricsPage),
    );
    const sets: Dimensions[] = [];
    for await (const page of pages) sets.push(...page.sets);
    return sets;
  });
}
