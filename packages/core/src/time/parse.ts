import { FaultlineError } from "../errors/error.ts";
import { abbreviate } from "../text/slice.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: [RegExp, number][] = [
  [/^(?:s|secs?|seconds?)$/, SECOND],
  [/^(?:m|mins?|minutes?)$/, MINUTE],
  [/^(?:h|hrs?|hours?)$/, HOUR],
  [/^(?:d|days?)$/, DAY],
  [/^(?:w|weeks?)$/, 7 * DAY],
];

const RELATIVE = /^(?:(?:now ?)?- ?|last |past )?((?:\d+(?:\.\d+)? ?[a-z]+ ?)+?)(?:ago)?$/;
const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/;
const LAST_TIME = Date.UTC(9999, 11, 31);
const FORMS = "Use ISO 8601 (2026-03-04T15:00Z), a date, epoch seconds or ms, now, 15m or 2h ago.";

/** Reads a time as epoch milliseconds. Without a zone it is UTC. `name` is for the error. */
export function parseTime(text: string, now: number, name = "time"): number {
  const shown = abbreviate(text, 64);
  const input = shown.toLowerCase().replace(/\s+/g, " ");
  const time = input === "now" ? now : (readEpoch(input) ?? readIso(input) ?? readAgo(input, now));
  const problem = whyAmbiguous(shown) ?? whyImpossible(time);
  if (time !== undefined && !problem) return time;
  throw new FaultlineError("invalid_input", `${name} "${shown}" ${problem} ${FORMS}`);
}

/** Nine to thirteen digits: fewer could be a year, a date or a count of some unit. */
function readEpoch(input: string): number | undefined {
  if (input === "0") return 0;
  if (/^\d{9,10}(?:\.\d+)?$/.test(input)) return Math.round(Number(input) * SECOND);
  return /^\d{12,13}$/.test(input) ? Number(input) : undefined;
}

function readIso(input: string): number | undefined {
  const match = ISO.exec(input);
  if (!match) return undefined;
  const [, date, clock = "00:00", seconds = "00", fraction = "", zone = "z"] = match;
  const local = `${date}T${clock}:${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}`;
  // Date.parse rolls 30 February over into March.
  if (new Date(`${date}T00:00Z`).toJSON()?.slice(0, 10) !== date) return Number.NaN;
  const digits = zone.replace(":", "").padEnd(5, "0");
  return Date.parse(
    local + (/^[+-]/.test(zone) ? `${digits.slice(0, 3)}:${digits.slice(3)}` : "Z"),
  );
}

function readAgo(input: string, now: number): number | undefined {
  const amounts = RELATIVE.exec(input)?.[1];
  if (amounts === undefined) return undefined;
  let ago = 0;
  for (const [, amount, unit = ""] of amounts.matchAll(/(?<![\d.])([\d.]+) ?([a-z]+)/g)) {
    const size = UNITS.find(([names]) => names.test(unit))?.[1];
    if (size === undefined) return undefined;
    ago += Number(amount) * size;
  }
  return Math.round(now - ago);
}

function whyAmbiguous(text: string): string | undefined {
  if (/^\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}\b/.test(text)) {
    return "is ambiguous: the day and the month come in either order in this form.";
  }
  if (/\d ?M\b/.test(text)) return "is ambiguous: M stands for minutes or months.";
  if (/^20\d{10}$/.test(text))
    return "is ambiguous: it is a date without dashes, or a time in 1976.";
  const isBareNumber = /^\d+$/.test(text) && readEpoch(text) === undefined;
  return isBareNumber ? "is ambiguous: it has no unit and is no epoch time." : undefined;
}

function whyImpossible(time: number | undefined): string | undefined {
  if (time === undefined) return "is not a time.";
  if (Number.isNaN(time)) return "is not on the calendar.";
  return time < 0 || time > LAST_TIME ? "is outside the years 1970 to 9999." : undefined;
}
