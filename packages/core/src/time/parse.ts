import { FaultlineError } from "../errors.ts";
import { abbreviate } from "../text/format.ts";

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

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/** The zones that RFC 2822 names. In other forms they are refused: CST is also China's. */
const MAIL_ZONES = new Map(
  Object.entries({
    edt: "-04",
    est: "-05",
    cdt: "-05",
    cst: "-06",
    mdt: "-06",
    mst: "-07",
    pdt: "-07",
    pst: "-08",
  }),
);

const RELATIVE = /^(?:(?:now ?)?- ?|last |past )?((?:\d+(?:\.\d+)? ?[a-z]+ ?)+?)(?:ago)?$/;
const WEEKDAY = /^(sun|mon|tue|wed|thu|fri|sat)[a-z]{0,6},? /;
/** 2026-03-04 and 2026/03/04; 04 Mar 2026 and 04/Mar/2026; March 4, 2026. */
const DATES = [
  /^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)(?!\d)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ /-](?<month>[a-z]{3,9}),?[ /-](?<year>\d{4})(?!\d)/,
  /^(?<month>[a-z]{3,9}) (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})(?!\d)/,
];
const CLOCK =
  /^(?:t|:|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]m))(?: ?([ap])m)?/;
/** An offset may be followed by its name, as in `+0000 UTC` or `GMT+0100 (CET)`. */
const OFFSET = /^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?(?: \([a-z ]+\)| (?![ap]m)[a-z]{2,5})?$/;
const LAST_TIME = Date.UTC(9999, 11, 31);
const FORMS =
  "Use ISO 8601 (2026-03-04T15:00Z), a date, epoch seconds or ms, now, 15m, 2h ago or yesterday.";

/** Reads a time as epoch milliseconds. Without a zone it is UTC. `name` is for the error. */
export function parseTime(text: string, now: number, name = "time"): number {
  const shown = abbreviate(text, 100);
  const input = shown
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^(?:since |(?:in|over|for) )?(?:the )?/, "");
  const time =
    input === "now"
      ? now
      : (readEpoch(input) ?? readDateAndClock(input, now) ?? readAgo(input, now));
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

function readDateAndClock(input: string, now: number): number | undefined {
  const weekday = WEEKDAY.exec(input);
  const date = readDate(input.slice(weekday?.[0].length), now);
  if (!date) return undefined;
  const clock = CLOCK.exec(date.rest);
  const zone = date.rest.slice(clock?.[0].length).trim();
  const offset = readZone((date.isMailForm && MAIL_ZONES.get(zone)) || zone);
  if (offset === undefined) return undefined;
  if (weekday && weekday[1] !== WEEKDAYS[new Date(date.midnight).getUTCDay()]) return Number.NaN;
  return date.midnight + (clock ? sinceMidnight(clock) : 0) - offset;
}

interface LeadingDate {
  /** In UTC. NaN for a day that does not exist. */
  midnight: number;
  rest: string;
  isMailForm?: boolean;
}

function readDate(input: string, now: number): LeadingDate | undefined {
  const [named] = /^(?:today|yesterday)\b/.exec(input) ?? [];
  if (named) {
    const rest = input.slice(named.length);
    // With a zone, "today" is that zone's day, which may not be UTC's.
    const offset = readZone(rest.replace(CLOCK, "").trim()) ?? 0;
    const today = Math.floor((now + offset) / DAY) * DAY;
    return { midnight: named === "today" ? today : today - DAY, rest };
  }
  const match = DATES.map((form) => form.exec(input)).find(Boolean);
  if (!match?.groups) return undefined;
  const { year = "", month = "", day = "" } = match.groups;
  const number = /\d/.test(month) ? month : MONTHS.findIndex((name) => name.startsWith(month)) + 1;
  if (number === 0) return undefined;
  const iso = `${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  const midnight = new Date(`${iso}T00:00Z`);
  return {
    // Date rolls 30 February over into March.
    midnight: midnight.toJSON()?.startsWith(iso) ? midnight.getTime() : Number.NaN,
    rest: input.slice(match[0].length),
    isMailForm: /^\d\d? /.test(input),
  };
}

function sinceMidnight(clock: RegExpExecArray): number {
  const [, written = "", minutes = "00", seconds = "00", fraction = "", half] = clock;
  if (half && Number(written) > 12) return Number.NaN;
  const hours = half ? (Number(written) % 12) + (half === "p" ? 12 : 0) : written;
  const ms = fraction.padEnd(3, "0").slice(0, 3);
  return Date.parse(`1970-01-01T${String(hours).padStart(2, "0")}:${minutes}:${seconds}.${ms}Z`);
}

/** How far a zone is ahead of UTC, in milliseconds. */
function readZone(text: string): number | undefined {
  const zone = text.replace(/^\((.*)\)$/, "$1");
  if (/^(?:z|utc?|gmt)?$/.test(zone)) return 0;
  const [, sign, hours, minutes = "0"] = OFFSET.exec(zone) ?? [];
  if (!sign || Number(hours) > 23) return undefined;
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

function readAgo(input: string, now: number): number | undefined {
  // "last hour" and "an hour ago" count one hour.
  const counted = input.replace(/^(?:last|past) (?=[a-z]+(?<!s)$)|^an? (?=[a-z]+ ago$)/, "1 ");
  const amounts = RELATIVE.exec(counted)?.[1];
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
