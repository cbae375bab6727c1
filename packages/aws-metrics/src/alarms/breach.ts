// An alarm's series against its threshold.
import {
  type CloudWatchClient,
  findShift,
  finestPeriodMs,
  gridOver,
  present,
  readSeries,
  textChart,
  type Values,
} from "@faultline-mcp/aws/internal";
import { type Call, formatTime, type IsoRange } from "@faultline-mcp/core";
import { HOUR, MINUTE, SECOND, toError, toIsoRange } from "@faultline-mcp/core/internal";
import { median, range } from "es-toolkit";
import type { Alarm } from "../client/alarms.ts";
import { periodMsOf, queriesOf } from "./definition.ts";
import type { Firing } from "./firings.ts";

export interface AlarmSeries {
  range: IsoRange;
  period_seconds: number;
  chart: string;
  points: { time: string; value: number }[];
  /** The median before the onset, or of it all if the alarm did not fire. */
  usual?: number;
  latest?: number;
  /** The median of the points that breached, and the one furthest out. */
  breaching?: number;
  worst?: number;
  /** When the series crossed the threshold, or its data stopped. */
  crossed?: string;
  /** When it began to move, which a slow climb does before it crosses. */
  onset?: string;
  /** It was already breaching where the series starts. */
  began_earlier?: boolean;
}

const PERIODS_BEFORE = 90;
const MOST_PERIODS_AFTER = 180;

export async function readAlarmSeries(
  client: CloudWatchClient,
  call: Call,
  alarm: Alarm,
  watchedId: string,
  firing: Firing | undefined,
  until: number,
): Promise<AlarmSeries> {
  const now = call.startedAt;
  const ownPeriodMs = periodMsOf(alarm);
  const evaluatedFrom =
    firing &&
    (firing.data?.startDate ?? (firing.fired ?? until) - alarm.EvaluationPeriods * ownPeriodMs);
  const anchor = Math.min(evaluatedFrom ?? until, now);
  const start =
    anchor - Math.min(PERIODS_BEFORE * ownPeriodMs, Math.max(48 * HOUR, 7 * ownPeriodMs));
  const finest = now - start < 3 * HOUR ? SECOND : finestPeriodMs(now - start + ownPeriodMs);
  const periodMs = Math.ceil(ownPeriodMs / finest) * finest;
  const after = firing ? (firing.ended ?? now) + 10 * periodMs : until;
  const grid = gridOver(
    { start, end: Math.min(now, after, anchor + MOST_PERIODS_AFTER * periodMs) },
    Math.max(periodMs, MINUTE),
  );
  const Period = periodMs / SECOND;
  const queries = queriesOf(alarm).map((query) =>
    query.MetricStat
      ? { ...query, MetricStat: { ...query.MetricStat, Period } }
      : { ...query, Period: query.Period && Period },
  );
  const seriesOf = await readSeries(client, call, queries, { ...grid, periodMs });
  const { values, failure } = seriesOf(watchedId);
  if (failure) throw toError(failure);
  const band = alarm.ThresholdMetricId ? seriesOf(alarm.ThresholdMetricId) : undefined;

  const timeAt = (index: number): string => formatTime(grid.start + index * periodMs);
  const indexOf = (time: number): number => Math.floor((time - grid.start) / periodMs);
  const shown = {
    range: toIsoRange({ start: grid.start, end: Math.min(grid.end, now) }),
    period_seconds: Period,
    chart: textChart(values),
    points: values.flatMap((value, at) => (value === null ? [] : { time: timeAt(at), value })),
    latest: present(values).at(-1),
    usual: medianOf(values),
  };
  // A sum over a longer period than the alarm's cannot be held against its threshold.
  if (!firing || periodMs !== ownPeriodMs) return shown;

  const breaches = values.map((value, at) =>
    value === null
      ? alarm.TreatMissingData === "breaching"
      : isBreach(alarm, value, band?.values[at], band?.upper?.[at]),
  );
  const crossed = firstOfBreach(breaches, indexOf(anchor), indexOf(firing.fired ?? until), alarm);
  if (crossed === undefined) return shown;
  const end = firing.ended ? indexOf(firing.ended) + 1 : values.length;
  const during = present(
    values.map((value, at) => (breaches[at] ? value : null)),
    { start: crossed, end },
  );
  const usualBefore = medianOf(values.slice(0, crossed));
  const breaching = medianOf(during);
  const isFall = alarm.ThresholdMetricId
    ? (breaching ?? 0) < (usualBefore ?? 0)
    : alarm.ComparisonOperator?.startsWith("Less");
  const shift = findShift({
    values,
    dayBefore: [],
    firstAsked: crossed,
    direction: isFall ? "down" : "up",
  });
  const onset = Math.min(shift?.start ?? crossed, crossed);
  return {
    ...shown,
    usual: medianOf(values.slice(0, onset)),
    breaching,
    worst: during.length > 0 ? (isFall ? Math.min : Math.max)(...during) : undefined,
    crossed: timeAt(crossed),
    onset: timeAt(onset),
    began_earlier: crossed === 0 || undefined,
  };
}

function medianOf(values: Values): number | undefined {
  return present(values).length > 0 ? median(present(values)) : undefined;
}

function isBreach(
  { ComparisonOperator: operator = "", Threshold, ThresholdMetricId }: Alarm,
  value: number,
  lower: number | null | undefined,
  upper: number | null | undefined,
): boolean {
  const [low, high] = ThresholdMetricId ? [lower, upper] : [Threshold, Threshold];
  return (
    (operator.includes("OrEqual") && value === Threshold) ||
    (operator.includes("Less") && value < (low ?? -Infinity)) ||
    (operator.includes("Greater") && value > (high ?? Infinity))
  );
}

/** Where the run of breaches that fired the alarm starts. It may have the lulls that the alarm allows. */
function firstOfBreach(
  breaches: readonly boolean[],
  evaluatedFrom: number,
  fired: number,
  { EvaluationPeriods, DatapointsToAlarm = EvaluationPeriods }: Alarm,
): number | undefined {
  let first = range(evaluatedFrom, Math.max(evaluatedFrom, fired) + 1).find((at) => breaches[at]);
  const longestLull = EvaluationPeriods - DatapointsToAlarm + 1;
  for (
    let at = (first ?? 0) - 1;
    first !== undefined && at >= 0 && first - at <= longestLull + 1;
    at--
  ) {
    if (breaches[at]) first = at;
  }
  return first;
}
