import type { TimeRange } from "@faultline-mcp/core";
import { minBy } from "es-toolkit";
import type { CountedPattern } from "./compare.ts";
import type { Scan } from "./scan.ts";

/** A quiet time is no chance if this many occurrences would usually fall into it. */
export const MISSED_IN_QUIET = 20;

/** When a pattern began or spiked. `earlier` is the scan of all events in the window before. */
export function onsetOf(
  pattern: CountedPattern,
  range: TimeRange,
  earlier: Scan | undefined,
): number | undefined {
  const { trend, now } = pattern;
  if (trend === "new" || trend === "unseen") return now[0]?.time;
  const began = trend && earlier && startInWindowBefore(pattern, earlier);
  return began ?? (trend === "spiking" ? startOfSpike(pattern, range) : undefined);
}

/** Its first occurrence, if the group had long logged without it. */
function startInWindowBefore({ before }: CountedPattern, earlier: Scan): number | undefined {
  if (earlier.coverage !== "complete" || before.length < MISSED_IN_QUIET) return undefined;
  const first = minBy(before, ({ time }) => time)?.time ?? Number.NaN;
  const quietSince = Math.min(...earlier.slices.map(({ firstTime }) => firstTime));
  const rate = before.length / (earlier.range.end - first);
  return rate * (first - quietSince) >= MISSED_IN_QUIET ? first : undefined;
}

/** A spike began where its occurrences first run well ahead of their usual rate for good. */
function startOfSpike(
  { now, before }: CountedPattern,
  { start, end }: TimeRange,
): number | undefined {
  const rate = Math.sqrt(before.length * now.length) / (end - start);
  return minBy([...now.entries()], ([count, { time }]) => count - rate * (time - start))?.[1].time;
}
