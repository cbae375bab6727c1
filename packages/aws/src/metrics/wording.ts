import type { SignalFinding } from "@faultline-mcp/core";
import { formatBytes, formatRounded } from "@faultline-mcp/core/internal";
import { chunk } from "es-toolkit";
import type { Values } from "./series.ts";
import { present } from "./shift.ts";
import type { Movement, Trend } from "./trends.ts";

/** `1,204`, `12.5`, `0.0312`, `45%`, `830 ms`. */
export function formatFigure(value: number, unit?: string): string {
  if (unit === "bytes") return formatBytes(value);
  const figure = formatRounded(value);
  if (!unit) return figure;
  return unit === "%" ? `${figure}%` : `${figure} ${unit}`;
}

/** `rose from 0 to 40 a minute at 2031-03-04T10:02:00Z (0 a day earlier)`. */
export function describeMovement(moved: Movement, unit?: string): string {
  const { from, to, onset, ended, day_before, began_earlier } = moved;
  const level = formatFigure(to, unit);
  const bare = (value: number): string => formatFigure(value, unit === "a minute" ? "" : unit);
  const earlier = day_before === undefined ? "" : ` (${bare(day_before)} a day earlier)`;
  if (began_earlier) return `has been at ${level} since before ${onset}${earlier}`;
  const until = ended ? `, until ${ended}` : "";
  return `${to > from ? "rose" : "fell"} from ${bare(from)} to ${level} at ${onset}${until}${earlier}`;
}

/** The finding for a metric that moved. `what` is such as "Throttles of pay-worker". */
export function signalIn({ moved, symptom, unit, series }: Trend, what: string): SignalFinding[] {
  if (!moved) return [];
  const { from, to, onset } = moved;
  return [
    {
      role: "signal",
      summary: `${what} ${describeMovement(moved, unit)}.`,
      time: onset,
      signal: { what, symptom, from, to, unit, onset, series },
    },
  ];
}

const BARS = "▁▂▃▄▅▆▇█";
const CHART_WIDTH = 40;

/** A chart on one line, from zero up. A bar is the highest value of its periods, and `·` is no data. */
export function textChart(values: Values): string {
  const [lowest, highest] = [Math.min(0, ...present(values)), Math.max(...present(values))];
  return chunk(values, Math.max(1, Math.ceil(values.length / CHART_WIDTH)))
    .map((periods) => {
      if (present(periods).length === 0) return "·";
      const height = (Math.max(...present(periods)) - lowest) / (highest - lowest || 1);
      return BARS.charAt(Math.ceil(height * (BARS.length - 1)));
    })
    .join("");
}
