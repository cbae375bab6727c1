import { type Blocks, formatTime, paragraph, type TimeRange } from "@faultline-mcp/core";
import { DAY, groupBy } from "@faultline-mcp/core/internal";
import { knownCost, NO_USAGE, type Slice, sumUsage, type Usage } from "../metrics/usage.ts";
import { barChart, dollars } from "./format.ts";

/** A day in UTC. */
export interface LangfuseDay {
  date: string;
  /** Set when the window covers only a part of the day, or the day is not over. */
  partial?: true;
}

interface Day extends LangfuseDay, Omit<Usage, "cost"> {
  cost: number | null;
}

/** Every day of the window that has begun, and any later one with usage. */
export function usageByDay(slices: readonly Slice[], range: TimeRange, now: number): Day[] {
  const used = new Map(groupBy(slices, ({ day }) => day).map((all) => [all[0].day, sumUsage(all)]));
  const end = Math.min(range.end, now);
  const first = range.start - (range.start % DAY);
  const last = slices.reduce((latest, { day = 0 }) => Math.max(latest, day), end - 1);
  return Array.from({ length: Math.floor((last - first) / DAY) + 1 }, (_, index) => {
    const midnight = first + index * DAY;
    const usage = used.get(midnight) ?? NO_USAGE;
    const partial = midnight < range.start || midnight + DAY > end || undefined;
    return { ...usage, cost: knownCost(usage), date: formatTime(midnight).slice(0, 10), partial };
  });
}

export function dayLabel({ date, partial }: LangfuseDay): string {
  return partial ? `${date} (partial)` : date;
}

/** A chart of every day's cost, with the peak. */
export function renderTrend(days: readonly (LangfuseDay & { cost: number | null })[]): Blocks {
  const [first] = days;
  if (!first || days.length < 2) return undefined;
  const peak = days.reduce((top, day) => ((day.cost ?? 0) > (top.cost ?? 0) ? day : top));
  if (!peak.cost) return undefined;
  const { bars, step } = barChart(filled(days, Date.parse(first.date)));
  const unit = step === 1 ? "by UTC day" : `of the dearest day in each ${step}`;
  return paragraph(
    `Cost ${unit} from ${first.date}: ${bars} Peak: ${dollars(peak.cost)} on ${dayLabel(peak)}.`,
  );
}

/** A chart needs the days that a list may leave out. */
function filled(days: readonly { date: string; cost: number | null }[], first: number): number[] {
  const costs: number[] = [];
  for (const { date, cost } of days) costs[(Date.parse(date) - first) / DAY] = cost ?? 0;
  return Array.from(costs, (cost = 0) => cost);
}
