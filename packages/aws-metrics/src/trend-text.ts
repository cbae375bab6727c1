import { formatFigure, type Trend, type Trends, textChart } from "@faultline-mcp/aws/internal";
import { type Blocks, failed, formatDuration, paragraph } from "@faultline-mcp/core";
import { SECOND } from "@faultline-mcp/core/internal";

type Frame = Omit<Trends, "metrics">;

/** The series from the start of its baseline, with its gaps. */
export function chartOf(
  series: Trend["series"],
  { baseline_start, range, period_seconds }: Frame,
): string {
  const periodsTo = (time: string): number =>
    (Date.parse(time) - Date.parse(baseline_start)) / (period_seconds * SECOND);
  const byPeriod = new Map(series.map(({ time, value }) => [periodsTo(time), value]));
  const length = Math.ceil(periodsTo(range.end));
  return textChart(Array.from({ length }, (_, at) => byPeriod.get(at) ?? null));
}

/** `1,204 in all`, or `median 120 ms, peak 340 ms`. */
export function figuresOf({ total, median, peak, unit, statistic }: Omit<Trend, "series">): string {
  if (median === undefined || peak === undefined) return "no data";
  if (total !== undefined) return `${formatFigure(total)} in all`;
  return `${statistic} typically ${formatFigure(median, unit)}, peak ${formatFigure(peak, unit)}`;
}

/** What the series were compared with. */
export function renderBaseline(frame: Frame, hasDayBefore: boolean, hasChart: boolean): Blocks {
  const { baseline_start, period_seconds, day_before_failure } = frame;
  const dayBefore = hasDayBefore
    ? " and the same hours a day earlier."
    : ". The day before gave no data, so a daily peak would count as a move.";
  return [
    paragraph(
      `Periods of ${formatDuration(period_seconds * SECOND)}, compared with the time from ${baseline_start}` +
        `${hasChart ? " (where charts start)" : ""}${dayBefore}`,
    ),
    day_before_failure && failed("the day before", day_before_failure),
  ];
}
