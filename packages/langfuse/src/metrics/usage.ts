import { FaultlineError } from "@faultline-mcp/core";
import { DAY, groupBy } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import {
  amountIn,
  bucketIn,
  COST,
  COUNT,
  columnOf,
  equalTo,
  type Label,
  labelIn,
  MODEL,
  type Query,
  ROW_LIMIT,
  type Row,
  type Scope,
  TOKENS,
} from "./query.ts";
import type { Reader } from "./source.ts";

export interface Usage {
  /** US dollars, of the calls that have a price. */
  cost: number;
  tokens: number;
  observations: number;
  traces: number;
}

/** The usage of one model, user, day or the like. The key is null for what has none. */
export interface Share extends Usage {
  key: string | null;
}

/** The type tells a call to a model from a span that only names it. */
export const BY_MODEL = [MODEL, "type"];

export const NO_USAGE: Usage = { cost: 0, tokens: 0, observations: 0, traces: 0 };

/** Drops the noise of floating-point sums, far below the price of a token. */
export function rounded(value: number): number {
  return Number(value.toFixed(10)) || 0;
}

export function sumUsage(parts: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number => sumBy(parts, (part) => part[field]);
  return {
    cost: rounded(sum("cost")),
    tokens: sum("tokens"),
    observations: sum("observations"),
    traces: sum("traces"),
  };
}

export function remainingUsage(total: Usage, parts: readonly Usage[]): Usage {
  const taken = sumUsage(parts);
  const left = (field: keyof Usage): number => Math.max(0, total[field] - taken[field]);
  return {
    // Each part was rounded, so a remainder such as 2e-10 is really zero.
    cost: left("cost") < 1e-10 * (parts.length + 1) ? 0 : rounded(left("cost")),
    tokens: left("tokens"),
    observations: left("observations"),
    traces: left("traces"),
  };
}

/** Sums by key, the costliest first. */
export function sharesByKey<Part extends Usage>(
  parts: readonly Part[],
  keyOf: (part: Part) => string | null,
): Share[] {
  return groupBy(parts, keyOf)
    .map((group) => ({ ...sumUsage(group), key: keyOf(group[0]) }))
    .sort(
      (a, b) => b.cost - a.cost || b.tokens - a.tokens || (String(a.key) < String(b.key) ? -1 : 1),
    );
}

/** Langfuse reports a model that it has no price for as null or as 0, depending on its version. */
export function isUnpriced({ cost, tokens }: Pick<Usage, "cost" | "tokens">): boolean {
  return tokens > 0 && cost === 0;
}

export function knownCost(usage: Pick<Usage, "cost" | "tokens">): number | null {
  return isUnpriced(usage) ? null : usage.cost;
}

/** The usage of one combination of labels. */
export interface Slice extends Usage {
  labels: Record<string, Label>;
  /** Midnight UTC, in a daily series. */
  day?: number;
}

export interface Slices {
  slices: Slice[];
  /** Whole, even when the slices are cut. */
  total: Usage;
  isCut: boolean;
}

interface Slicing {
  by: string[];
  daily?: boolean;
  /**
   * Also counts the traces that began in each slice. `only` leaves observations uncounted, which
   * lets v2 group a far larger window by an attribute of its traces.
   */
  withTraces?: true | "only";
}

/** Usage by some dimensions. Cost counts when an observation starts, on either generation. */
export async function readSlices(reader: Reader, scope: Scope, slicing: Slicing): Promise<Slices> {
  const { by, daily, withTraces } = slicing;
  const query = { ...usageQuery(scope, by), granularity: daily ? "day" : undefined };
  const read = (changes: Partial<Query>): Promise<Row[]> =>
    daily ? readSeries(reader, { ...query, ...changes }) : reader.rows({ ...query, ...changes });
  const [observations, traces] = await Promise.all([
    read(withTraces === "only" ? { measures: [COST, TOKENS] } : {}),
    withTraces ? read({ view: "traces", measures: [COUNT] }) : [],
  ]);
  const sliceOf = (row: Row, usage: Usage): Slice => ({
    ...usage,
    labels: Object.fromEntries(by.map((field) => [field, labelIn(row, field)])),
    day: daily ? bucketIn(row) : undefined,
  });
  const slices = [
    ...observations.map((row) => sliceOf(row, usageIn(row))),
    ...traces.map((row) => sliceOf(row, { ...NO_USAGE, traces: amountIn(row, COUNT) })),
  ];
  const isCut = !daily && Math.max(observations.length, traces.length) >= ROW_LIMIT;
  const whole = isCut ? await readSlices(reader, scope, { by: [], withTraces }) : undefined;
  return { slices, isCut, total: whole?.total ?? sumUsage(slices) };
}

export function usageQuery({ range, environment }: Scope, dimensions: string[]): Query {
  return {
    view: "observations",
    range,
    measures: [COST, TOKENS, COUNT],
    dimensions,
    filters: equalTo({ environment }),
  };
}

/** Observations are 0 where the query did not count them. */
export function usageIn(row: Row): Usage {
  return {
    cost: amountIn(row, COST),
    tokens: amountIn(row, TOKENS),
    observations: columnOf(COUNT) in row ? amountIn(row, COUNT) : 0,
    traces: 0,
  };
}

export function labelText({ labels }: Slice, field: string): string | null {
  return labels[field]?.toString() ?? null;
}

/** A full reply may end in the middle of a day, so the next one starts with that day again. */
async function readSeries(reader: Reader, query: Query): Promise<Row[]> {
  const rows = await reader.rows(query);
  const last = rows.at(-1);
  if (!last || rows.length < ROW_LIMIT) return rows;
  const start = bucketIn(last);
  if (start <= query.range.start - (query.range.start % DAY)) {
    throw new FaultlineError("upstream", `One day has more than ${ROW_LIMIT} groups of metrics.`);
  }
  const later = await readSeries(reader, { ...query, range: { ...query.range, start } });
  return [...rows.filter((row) => bucketIn(row) < start), ...later];
}
