// Reads when the trouble began from a person's own words, in this machine's time zone.
import { DAY, HOUR, MINUTE } from "@faultline-mcp/core/internal";

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const COUNTS: Record<string, number> = { couple: 3, few: 5, two: 2, three: 3, four: 4, six: 6 };
const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
/** The hour at which each starts, from the last midnight. */
const PARTS_OF_DAY: [RegExp, number][] = [
  [/\b(?:last night|overnight|yesterday evening)\b/i, -6],
  [/\byesterday\b/i, -24],
  [/\b(?:this morning|today)\b/i, 0],
  [/\b(?:this afternoon|since (?:noon|lunch))\b/i, 12],
  [/\b(?:this evening|tonight)\b/i, 17],
];

const SPAN = String.raw`(?:(\d{1,4}|an?|couple|few|two|three|four|six)(?: of)? ?)?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)`;
const AGO = new RegExp(String.raw`\b(?:last|past|for) (?:a )?${SPAN}\b|\b${SPAN} ago\b`, "i");
const DATE =
  /\b(?:since|from|at|around) (\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?) ?(Z|UTC)?)?/i;
const CLOCK =
  /\b(?:since|from|at|around) (?:about |around )?(\d\d?)(?=:\d\d| ?[ap]m)(?::(\d\d))? ?([ap]m)? ?(Z|UTC)?\b/i;
/** People are vague, and an onset shows only against the time before it. */
const MARGIN_MS = HOUR;

export interface Since {
  /** Where to start reading, in epoch milliseconds. */
  start: number;
  /** The text without the words that said so. */
  rest: string;
}

export function readSince(text: string, now: number): Since | undefined {
  const found = onDate(text) ?? atClock(text, now) ?? ago(text, now) ?? onDay(text, now);
  if (!found || !(found.time <= now)) return undefined;
  const said = [found.words, ...PARTS_OF_DAY.map(([words]) => words)];
  const rest = said.reduce<string>((left, words) => left.replace(words, " "), text);
  return { start: found.time - MARGIN_MS, rest };
}

type Found = { time: number; words: string | RegExp } | undefined;

function onDate(text: string): Found {
  const [words, date, clock = "00:00", utc] = DATE.exec(text) ?? [];
  return words ? { words, time: Date.parse(`${date}T${clock}${utc ? "Z" : ""}`) } : undefined;
}

function atClock(text: string, now: number): Found {
  const [words, hours, minutes = "0", half, utc] = CLOCK.exec(text) ?? [];
  if (!words) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const today = new Date(now)[utc ? "setUTCHours" : "setHours"](hour, Number(minutes), 0, 0);
  return { words, time: today > now || /\byesterday\b/i.test(text) ? today - DAY : today };
}

function ago(text: string, now: number): Found {
  const [words, ...parts] = AGO.exec(text) ?? [];
  if (!words) return undefined;
  const [count = "1", unit = ""] = parts[1] ? parts : parts.slice(2);
  const times = Number(count) || (COUNTS[count.toLowerCase()] ?? 1);
  return { words, time: now - times * (UNITS[unit.charAt(0).toLowerCase()] ?? HOUR) };
}

function onDay(text: string, now: number): Found {
  const midnight = new Date(now).setHours(0, 0, 0, 0);
  const weekday = WEEKDAYS.findIndex((day) => text.toLowerCase().includes(`since ${day}`));
  if (weekday >= 0) {
    const days = (new Date(now).getDay() - weekday + 7) % 7 || 7;
    return { words: /\bsince \w+/i, time: midnight - days * DAY };
  }
  const [words, hour = 0] = PARTS_OF_DAY.find(([form]) => form.test(text)) ?? [];
  // Just after midnight, "this morning" and "tonight" still mean the day that has ended.
  const time = midnight + hour * HOUR;
  return words && { words, time: time > now - (hour === 0 ? 4 * HOUR : 0) ? time - DAY : time };
}
