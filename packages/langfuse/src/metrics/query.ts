import { FaultlineError, type TimeRange } from "@faultline-mcp/core";

/** The most rows that Langfuse returns. It cuts the others without a word. */
export const ROW_LIMIT = 1000;

export interface Measure {
  measure: string;
  aggregation: string;
}

export interface Filter {
  column: string;
  operator: string;
  value?: unknown;
  type: string;
  key?: string;
}

export interface Query {
  view: string;
  range: TimeRange;
  measures: Measure[];
  dimensions: string[];
  filters: Filter[];
  granularity?: string;
}

/** Where and when to look. */
export interface Scope {
  range: TimeRange;
  environment?: string;
}

export interface TraceScope extends Scope {
  name?: string;
  userId?: string;
  /** A trace must have them all. */
  tags?: string[];
}

export type Row = Record<string, unknown>;
export type Label = string | string[] | null;

export const COST: Measure = { measure: "totalCost", aggregation: "sum" };
export const TOKENS: Measure = { measure: "totalTokens", aggregation: "sum" };
export const COUNT: Measure = { measure: "count", aggregation: "count" };
/** Only v2 has this measure, and the dimension below. */
export const DISTINCT_TRACES: Measure = { measure: "traceId", aggregation: "uniq" };
export const IS_ROOT = "isRootObservation";
export const MODEL = "providedModelName";
export const TIME = "time_dimension";

/** Each field of the `traces` view, by its name among observations. */
export const TRACE_FIELDS = new Map([
  ["id", "traceId"],
  ["name", "traceName"],
  ["tags", "tags"],
  ["userId", "userId"],
  ["sessionId", "sessionId"],
  ["release", "traceRelease"],
  ["version", "traceVersion"],
  ["environment", "environment"],
  ["timestampMonth", "startTimeMonth"],
]);

/** The fields that a query groups or filters by. */
export function fieldsIn({ dimensions, filters }: Query): string[] {
  return [...new Set([...dimensions, ...filters.map(({ column }) => column)])];
}

/** A query of traces, with the same groups and filters over observations. */
export function overObservations(query: Query): Query {
  const renamed = (field: string): string => TRACE_FIELDS.get(field) ?? field;
  return {
    ...query,
    view: "observations",
    dimensions: query.dimensions.map(renamed),
    filters: query.filters.map((filter) => ({ ...filter, column: renamed(filter.column) })),
  };
}

export function columnOf({ aggregation, measure }: Measure): string {
  return `${aggregation}_${measure}`;
}

/** A series comes oldest first and anything else largest first, so a cut loses the far end. */
export function toRequest({ view, range, measures, dimensions, filters, granularity }: Query): Row {
  return {
    view,
    metrics: measures,
    dimensions: dimensions.map((field) => ({ field })),
    filters,
    ...(granularity && { timeDimension: { granularity } }),
    fromTimestamp: new Date(range.start).toISOString(),
    // Langfuse includes the end, which would count that instant in two adjacent windows.
    toTimestamp: new Date(range.end - 1).toISOString(),
    orderBy: granularity
      ? [{ field: TIME, direction: "asc" }]
      : measures.slice(0, 1).map((first) => ({ field: columnOf(first), direction: "desc" })),
    config: { row_limit: ROW_LIMIT },
  };
}

/** One filter for each value that is given. */
export function equalTo(values: Record<string, string | undefined>): Filter[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => ({ column, operator: "=", value, type: "string" }));
}

/** Large integers and decimals arrive as strings. A missing column must not pass for a zero. */
export function figureIn(row: Row, measure: Measure): number | null {
  const value = row[columnOf(measure)];
  if (value === null) return null;
  const figure = typeof value === "string" && value !== "" ? Number(value) : value;
  if (typeof figure === "number" && Number.isFinite(figure)) return figure;
  throw unexpected(`no number in ${columnOf(measure)}`);
}

/** A sum or a count over nothing is null. */
export function amountIn(row: Row, measure: Measure): number {
  return figureIn(row, measure) ?? 0;
}

export function labelIn(row: Row, field: string): Label {
  const value = row[field] ?? "";
  if (Array.isArray(value)) return value.map(String).sort();
  return value === "" ? null : String(value);
}

/** The start of the row's time bucket. Langfuse writes it in UTC, at times without a zone. */
export function bucketIn(row: Row): number {
  const text = String(row[TIME]).replace(" ", "T");
  const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  if (Number.isNaN(time)) throw unexpected(`no time in ${TIME}`);
  return time;
}

/** Throws for rows that no report could read, before they are cached. */
export function checkRows(rows: Row[], { measures, granularity }: Query): void {
  for (const row of rows) {
    for (const measure of measures) figureIn(row, measure);
    if (granularity) bucketIn(row);
  }
}

function unexpected(problem: string): FaultlineError {
  return new FaultlineError(
    "upstream",
    `Langfuse sent metrics with ${problem}. Check its version.`,
  );
}
