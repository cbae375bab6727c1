import {
  attempt,
  type Call,
  type Failure,
  formatTime,
  type IsoRange,
  type Symptom,
  type TimeRange,
} from "@faultline-mcp/core";
import { DAY, HOUR, MINUTE, SECOND, toIsoRange } from "@faultline-mcp/core/internal";
import { maxBy, median, omit, sum } from "es-toolkit";
import {
  finestPeriodMs,
  type Grid,
  gridOver,
  type Metric,
  metricQuery,
  readSeries,
  type Series,
  type Values,
} from "./series.ts";
import type { CloudWatchClient } from "./service.ts";
import {
  findShift,
  findSparseRise,
  findStandingRise,
  hasEnded,
  present,
  type Shift,
} from "./shift.ts";

/** A metric to read, and how to judge it. */
export interface WatchedMetric extends Metric {
  statistic: string;
  /** Only a rise is trouble, except in `traffic` and in a metric of unknown meaning. */
  symptom?: Symptom;
  /** Without one, a `Sum` counts events, and its levels are given by the minute. */
  unit?: string;
  /** It is what is left, such as free memory, so that trouble is a fall. */
  isHeadroom?: boolean;
  /** A smaller change is no finding. */
  leastChange?: number;
}

/** How a metric left its usual level. */
export interface Movement {
  from: number;
  to: number;
  onset: string;
  /** When it was back to usual, if it is. */
  ended?: string;
  /** Its level in the same hours a day earlier, if there is data. */
  day_before?: number;
  /** It had already moved when the series begins, so `from` is the level of the day before. */
  began_earlier?: boolean;
}

/** What one metric did. Its figures are for the range asked, and are absent without data. */
export interface Trend extends Omit<WatchedMetric, "leastChange" | "isHeadroom"> {
  /** For a `Sum`. */
  total?: number;
  median?: number;
  peak?: number;
  latest?: number;
  moved?: Movement;
  /** Whether the day before has data to compare with. */
  has_day_before: boolean;
  /** For a `backlog`: how far it ranged in the same hours a day earlier. */
  day_before_span?: { lowest: number; peak: number };
  /** With the baseline before the range. Periods without data are left out. */
  series: { time: string; value: number }[];
  failure?: Failure;
}

export interface Trends {
  range: IsoRange;
  /** Where the series start: the time from here to the range is their baseline. */
  baseline_start: string;
  period_seconds: number;
  metrics: Trend[];
  day_before_failure?: Failure;
}

/** Each divides a day, so that periods a day apart line up. */
const PERIODS_MS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR];
const MOST_PERIODS = 360;
/** The newest points are still being added to, so they look like a fall. */
const SETTLING_MS = 3 * MINUTE;

/** Reads metrics and both of their baselines in one round trip, and says which moved and when. */
export async function readTrends(
  client: CloudWatchClient,
  call: Call,
  watched: readonly WatchedMetric[],
  range: TimeRange,
): Promise<Trends> {
  const now = call.startedAt;
  const { asked, grid } = chooseGrids(range, now);
  const { start, end, periodMs } = grid;
  const queries = watched.map((each, at) => metricQuery(`m${at}`, each, each.statistic, periodMs));
  const dayBefore = { start: start - DAY, end: Math.min(end - DAY, start), periodMs };
  const [today, earlier] = await Promise.all([
    readSeries(client, call, queries, grid),
    attempt(() => readSeries(client, call, queries, dayBefore)),
  ]);
  const wasActive =
    earlier.ok && queries.some(({ Id }) => present(earlier.value(Id).values).length > 0);
  const frame = { grid, now, wasActive, firstAsked: (asked.start - start) / periodMs };
  return {
    range: toIsoRange({ start: asked.start, end: Math.min(asked.end, Math.max(now, range.end)) }),
    baseline_start: formatTime(start),
    period_seconds: periodMs / SECOND,
    metrics: watched.map((each, at) =>
      trendOf(each, today(`m${at}`), earlier.ok ? earlier.value(`m${at}`) : undefined, frame),
    ),
    day_before_failure: earlier.ok ? undefined : earlier.failure,
  };
}

function chooseGrids(range: TimeRange, now: number): { asked: Grid; grid: Grid } {
  const end = range.start < now ? Math.min(range.end, now) : range.end;
  const spanMs = end - range.start;
  const leadFor = (periodMs: number): number => Math.max(HOUR, spanMs / 3, 12 * periodMs);
  const fits = (periodMs: number): boolean =>
    spanMs / periodMs <= MOST_PERIODS &&
    periodMs >= finestPeriodMs(now - range.start + leadFor(periodMs) + DAY + periodMs);
  const periodMs = PERIODS_MS.find(fits) ?? DAY;
  return {
    asked: gridOver({ start: range.start, end }, periodMs),
    grid: gridOver({ start: range.start - leadFor(periodMs), end }, periodMs),
  };
}

interface Frame {
  grid: Grid;
  now: number;
  firstAsked: number;
  /** Whether any of the metrics has data the day before. If none has, no errors is not zero errors. */
  wasActive: boolean;
}

function trendOf(
  metric: WatchedMetric,
  { values, failure }: Series,
  earlier: Series | undefined,
  frame: Frame,
): Trend {
  const { grid, firstAsked } = frame;
  const timeAt = (index: number): string => formatTime(grid.start + index * grid.periodMs);
  const isCount = metric.statistic === "Sum" && metric.unit === undefined;
  const scaled = (value: number): number => (isCount ? (value * MINUTE) / grid.periodMs : value);
  const dayBefore = earlier && !earlier.failure ? earlier.values : [];
  const earlierPoints = present(dayBefore);
  const inRange = present(values.slice(firstAsked));
  const search = (countsGaps: boolean) =>
    shiftIn(metric, values, dayBefore, { ...frame, isCount, countsGaps });
  // AWS publishes its counters only when there is something to count. A sparse one of the user's may too.
  const isSparse = isCount && present(values).length < values.length / 2;
  const shift = failure
    ? undefined
    : (search(isCount && metric.symptom !== undefined) ??
      (isSparse && !metric.symptom ? search(true) : undefined));
  return {
    ...omit(metric, ["leastChange", "isHeadroom"]),
    ...(isCount && { unit: "a minute" }),
    ...(inRange.length > 0 && {
      ...(metric.statistic === "Sum" && { total: sum(inRange) }),
      median: scaled(median(inRange)),
      peak: scaled(Math.max(...inRange)),
      latest: scaled(inRange.at(-1) ?? 0),
    }),
    moved: shift && {
      from: scaled(shift.from),
      to: scaled(shift.to),
      onset: timeAt(shift.start),
      ended: shift.hasEnded ? timeAt(shift.end) : undefined,
      day_before: shift.dayBefore === undefined ? undefined : scaled(shift.dayBefore),
      began_earlier: shift.start === 0 || undefined,
    },
    has_day_before: earlierPoints.length > 0,
    ...(metric.symptom === "backlog" &&
      earlierPoints.length > 0 && {
        day_before_span: { lowest: Math.min(...earlierPoints), peak: Math.max(...earlierPoints) },
      }),
    series: values.flatMap((value, at) =>
      value === null ? [] : { time: timeAt(at), value: scaled(value) },
    ),
    failure,
  };
}

function shiftIn(
  { symptom, unit, leastChange, isHeadroom }: WatchedMetric,
  read: Values,
  earlier: Values,
  {
    grid,
    now,
    firstAsked,
    wasActive,
    isCount,
    countsGaps,
  }: Frame & { isCount: boolean; countsGaps: boolean },
): (Shift & { hasEnded: boolean }) | undefined {
  const settled = Math.floor((now - SETTLING_MS - grid.start) / grid.periodMs);
  const values = countsGaps ? read.map((value, at) => value ?? (at < settled ? 0 : null)) : read;
  // A range of several days is compared with the one day before it.
  const tiled = values.map((_, at) => earlier[at % earlier.length] ?? null);
  const isTrouble = symptom !== undefined && symptom !== "traffic";
  const hasZeros =
    countsGaps && (isTrouble ? wasActive : present(earlier).length > 0) && earlier.length > 0;
  const dayBefore = hasZeros ? tiled.map((value) => value ?? 0) : tiled;
  // Traffic often doubles for no reason, and a percentage has little room to grow.
  const leastRatio = symptom === "traffic" ? 2 : unit === "%" ? 1.2 : undefined;
  const search = { values, dayBefore, firstAsked, isCount, leastChange, leastRatio };
  const rise = { ...search, direction: "up" } as const;
  const fall = {
    ...search,
    values: values.slice(0, Math.max(0, settled)),
    direction: "down",
  } as const;
  const shifts = [
    isHeadroom ? undefined : findShift(rise),
    isHeadroom || !isTrouble ? findShift(fall) : undefined,
  ];
  const found = shifts.filter((each) => each !== undefined);
  const shift =
    maxBy(found, ({ start, end }) => end - start) ??
    (isTrouble && !isHeadroom ? findStandingRise(rise) : undefined) ??
    (isTrouble && countsGaps ? findSparseRise(rise) : undefined);
  return shift && { ...shift, hasEnded: hasEnded(values, shift) };
}
