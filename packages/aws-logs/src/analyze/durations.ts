// How long the work took, by Lambda's reports or the application's own lines, and whether that rose.
import type { LogLine } from "@faultline-mcp/aws";
import { findShift } from "@faultline-mcp/aws/internal";
import { formatTime, type TimeRange } from "@faultline-mcp/core";
import { groupBy } from "@faultline-mcp/core/internal";
import { clamp, maxBy } from "es-toolkit";
import type { LogDurations, Percentiles } from "./result.ts";

export interface Timing {
  time: number;
  field: string;
  /** Absent where the log does not name one. */
  unit?: "ms";
  value: number;
}

export const LAMBDA_DURATION = { field: "Lambda duration", unit: "ms" } as const;

/** Such as `"duration_ms": 12`, `latency=0.3s` or `"responseLatency": "41"`. */
const FIELD =
  /\b(\w{0,20}(?:duration|latency|elapsed|took|(?:response|request)_?time(?!Epoch|stamp|out))\w{0,14})"?[:=] ?"?(\d{1,9}(?:\.\d{1,9})?)(?![\d:./-]) ?(m?s\b)?/i;
/** Such as `GET /cart 200 12.3 ms`, or Rails's `Completed 200 OK in 12ms`. */
const AFTER_STATUS = /\s[1-5]\d\d\s[^\n]{0,40}?(?<![\w.])(\d{1,9}(?:\.\d{1,9})?) ?(m?s)\b/;
const CHARS_SEARCHED = 2000;

export function timingIn({ timestamp: time, message }: LogLine): Timing | undefined {
  const text = message.slice(0, CHARS_SEARCHED);
  const [field = "request time", figure, suffix] = FIELD.exec(text)?.slice(1) ?? [
    undefined,
    ...(AFTER_STATUS.exec(text)?.slice(1) ?? []),
  ];
  if (figure === undefined) return undefined;
  const value = Number(figure);
  if (suffix === "s") return { time, field, unit: "ms", value: value * 1000 };
  const isMs = suffix !== undefined || /(?:_ms|Ms|illis|illiseconds)$/.test(field);
  return { time, field, unit: isMs ? "ms" : undefined, value };
}

const FEWEST_TIMINGS = 10;
/** For each percentile, how many timings a period needs. One cold start must not move it. */
const SAMPLES = { p50: 1, p95: 20 } as const;

/** Compares the one measure that the window has most of. Lambda's own comes first. */
export function compareDurations(
  now: readonly Timing[],
  before: readonly Timing[],
  range: TimeRange,
): LogDurations | undefined {
  const keyOf = ({ field, unit }: Timing): string => `${field} ${unit}`;
  const timings = maxBy(groupBy(now, keyOf), (alike) =>
    alike[0].field === LAMBDA_DURATION.field ? Infinity : alike.length,
  );
  if (!timings || timings.length < FEWEST_TIMINGS) return undefined;
  const [{ field, unit }] = timings;
  const earlier = before.filter((each) => keyOf(each) === keyOf(timings[0]));
  return {
    field,
    unit,
    now: percentiles(timings.map(({ value }) => value)),
    before: percentiles(earlier.map(({ value }) => value)),
    rise: findRise([...earlier, ...timings], range),
  };
}

function findRise(timings: readonly Timing[], range: TimeRange): LogDurations["rise"] {
  const periods = clamp(Math.floor(timings.length / 10), 10, 60);
  const periodMs = (range.end - range.start + 1) / periods;
  const origin = range.start - periods * periodMs;
  const buckets = Array.from({ length: 2 * periods }, (): number[] => []);
  for (const { time, value } of timings)
    buckets[Math.floor((time - origin) / periodMs)]?.push(value);
  for (const percentile of ["p50", "p95"] as const) {
    const shift = findShift({
      values: buckets.map((each) =>
        each.length >= SAMPLES[percentile] ? (percentiles(each)?.[percentile] ?? null) : null,
      ),
      dayBefore: [],
      firstAsked: periods,
      direction: "up",
      leastRatio: 2,
      leastChange: timings[0]?.unit ? 20 : 0,
    });
    if (!shift) continue;
    const onset = formatTime(Math.round((origin + shift.start * periodMs) / 1000) * 1000);
    return { percentile, from: shift.from, to: shift.to, onset };
  }
  return undefined;
}

export function percentiles(values: Iterable<number>): Percentiles | undefined {
  const sorted = Float64Array.from(values).sort();
  if (sorted.length === 0) return undefined;
  const at = (percent: number): number =>
    sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? 0;
  return { p50: at(50), p95: at(95), p99: at(99), max: at(100) };
}
