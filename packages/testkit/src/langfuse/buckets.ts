import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";

export const GRANULARITIES = ["auto", "minute", "hour", "day", "week", "month"] as const;
type Granularity = (typeof GRANULARITIES)[number];

const STEPS = { minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 31 * DAY };
const A_MONDAY = Date.UTC(1969, 11, 29);

export interface Buckets {
  startOf(time: number): number;
  label(start: number): string;
  /** Those that the service fills in when empty: all but the one that holds the window's end. */
  filled(): number[];
}

export function bucketsOf(granularity: Granularity, from: number, to: number): Buckets {
  const unit = granularity === "auto" ? unitFor((to - from) / HOUR) : granularity;
  const step = STEPS[unit];
  const startOf = (time: number): number => {
    if (unit !== "month") return time - ((time - A_MONDAY) % step);
    const date = new Date(time);
    return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
  };
  return {
    startOf,
    label(start) {
      const stamp = new Date(start).toISOString();
      return step < STEPS.day ? stamp.replace(".000", "") : stamp.slice(0, 10);
    },
    filled() {
      const starts = [];
      for (let at = startOf(from); at < startOf(to); at = startOf(at + step)) starts.push(at);
      return starts;
    },
  };
}

function unitFor(hours: number): keyof typeof STEPS {
  if (hours < 2) return "minute";
  if (hours < 72) return "hour";
  if (hours < 1440) return "day";
  return hours < 8760 ? "week" : "month";
}
