import { formatTime } from "@faultline-mcp/core";
import { DAY, groupBy, HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { mean, sum } from "es-toolkit";
import type { Observation } from "../client/model.ts";
import {
  columnOf,
  type Filter,
  fieldsIn,
  IS_ROOT,
  MODEL,
  type Query,
  ROW_LIMIT,
  type Row,
  TIME,
} from "./query.ts";

type Value = string | string[] | number | boolean | undefined;

const FIELDS: Record<string, (observation: Observation) => Value> = {
  id: (each) => each.id,
  traceId: (each) => each.traceId,
  traceName: (each) => each.traceName,
  userId: (each) => each.userId,
  sessionId: (each) => each.sessionId,
  tags: (each) => each.tags,
  release: (each) => each.release,
  traceRelease: (each) => each.release,
  version: (each) => each.version,
  traceVersion: (each) => each.version,
  environment: (each) => each.environment,
  type: (each) => each.type,
  name: (each) => each.name,
  level: (each) => each.level,
  promptName: (each) => each.promptName,
  promptVersion: (each) => each.promptVersion,
  startTimeMonth: (each) => formatTime(each.start).slice(0, 7),
  [MODEL]: (each) => each.model,
  [IS_ROOT]: (each) => each.isRoot,
};

const MEASURES: Record<string, (observation: Observation) => number | null> = {
  count: () => 1,
  latency: ({ start, end }) => (end === undefined ? null : end - start),
  inputTokens: ({ usage }) => usage.input,
  outputTokens: ({ usage }) => usage.output,
  totalTokens: ({ usage }) => usage.total,
  inputCost: (each) => costOf("input", each),
  outputCost: (each) => costOf("output", each),
  totalCost: ({ cost }) => cost,
};

const OPERATORS: Record<string, (value: Value, wanted: unknown) => boolean> = {
  "=": (value, wanted) => value === wanted,
  contains: (value = "", wanted) => String(value).includes(String(wanted)),
  "does not contain": (value = "", wanted) => !String(value).includes(String(wanted)),
  "starts with": (value = "", wanted) => String(value).startsWith(String(wanted)),
  "ends with": (value = "", wanted) => String(value).endsWith(String(wanted)),
  "any of": (value, wanted) => [wanted].flat().some((each) => has(value, each)),
  "all of": (value, wanted) => [wanted].flat().every((each) => has(value, each)),
  "none of": (value, wanted) => ![wanted].flat().some((each) => has(value, each)),
  "is null": (value) => value === undefined,
  "is not null": (value) => value !== undefined,
};

const FIRST_MONDAY = 4 * DAY;
const BUCKETS: Record<string, (time: number) => number> = {
  minute: (time) => time - (time % MINUTE),
  hour: (time) => time - (time % HOUR),
  day: (time) => time - (time % DAY),
  week: (time) => time - ((time - FIRST_MONDAY) % (7 * DAY)),
  month: (time) => Date.parse(formatTime(time).slice(0, 7)),
};

export function canAggregate(query: Query): boolean {
  return (
    fieldsIn(query).every((field) => Object.hasOwn(FIELDS, field)) &&
    query.measures.every(({ measure }) => Object.hasOwn(MEASURES, measure)) &&
    query.filters.every(({ operator }) => Object.hasOwn(OPERATORS, operator))
  );
}

/** The rows that Langfuse would send for a query over these observations, in its order. */
export function aggregate(observations: Observation[], query: Query): Row[] {
  const { dimensions, measures, filters, granularity } = query;
  const bucketOf = granularity ? BUCKETS[granularity] : undefined;
  const labelsOf = (each: Observation): Row => ({
    ...Object.fromEntries(dimensions.map((field) => [field, FIELDS[field]?.(each)])),
    ...(bucketOf && { [TIME]: formatTime(bucketOf(each.start)) }),
  });
  const chosen = observations.filter((each) => filters.every((filter) => passes(each, filter)));
  const rows = groupBy(chosen, (each) => JSON.stringify(labelsOf(each))).map((group): Row => {
    const figures = measures.map((measure) => {
      const values = group.flatMap((each) => MEASURES[measure.measure]?.(each) ?? []);
      return [columnOf(measure), figureOf(measure.aggregation, values)];
    });
    return { ...labelsOf(group[0]), ...Object.fromEntries(figures) };
  });
  const [first = ""] = measures.map(columnOf);
  const rank = (row: Row): number =>
    bucketOf ? Date.parse(String(row[TIME])) : -Number(row[first]);
  return rows.sort((a, b) => rank(a) - rank(b)).slice(0, ROW_LIMIT);
}

function passes(observation: Observation, { column, operator, value }: Filter): boolean {
  return OPERATORS[operator]?.(FIELDS[column]?.(observation), value) ?? false;
}

function has(value: Value, wanted: unknown): boolean {
  return [value].flat().some((each) => each === wanted);
}

function costOf(side: string, { costDetails }: Observation): number {
  return sum(Object.entries(costDetails).map(([key, cost]) => (key.includes(side) ? cost : 0)));
}

function figureOf(aggregation: string, values: number[]): number | null {
  if (aggregation === "count") return values.length;
  if (values.length === 0) return null;
  if (aggregation === "sum") return sum(values);
  if (aggregation === "avg") return mean(values);
  const percentile = { min: 0, max: 100 }[aggregation] ?? Number(aggregation.slice(1));
  // Between two values, as ClickHouse's quantile is.
  const rank = (percentile / 100) * (values.length - 1);
  const [below = 0, above = below] = values.toSorted((a, b) => a - b).slice(Math.floor(rank));
  return below + (above - below) * (rank % 1);
}
