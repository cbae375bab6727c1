import fc from "fast-check";
import { expect, it } from "vitest";
import { formatDuration, formatTime, parseTime, resolveRange } from "../src/index.ts";
import { HOUR, resolveWindow } from "../src/internal.ts";

const now = Date.parse("2026-03-10T12:00:00Z");

it.each([
  ["2026-03-04T15:00:00Z", "2026-03-04T15:00:00Z"],
  ["2026-03-04 15:00", "2026-03-04T15:00:00Z"],
  ["2026-03-04 15:00:01,5 UTC", "2026-03-04T15:00:01.500Z"],
  ["2026-03-04T15:00:00.123456+05:30", "2026-03-04T09:30:00.123Z"],
  ["2026-03-04T15:00-0800", "2026-03-04T23:00:00Z"],
  ["2026-03-04T15:00+02", "2026-03-04T13:00:00Z"],
  [" 2026-03-04 ", "2026-03-04T00:00:00Z"],
  ["1772636400", "2026-03-04T15:00:00Z"],
  ["1772636400.25", "2026-03-04T15:00:00.250Z"],
  ["1772636400001", "2026-03-04T15:00:00.001Z"],
  ["NOW", "2026-03-10T12:00:00Z"],
  ["15m", "2026-03-10T11:45:00Z"],
  ["2h ago", "2026-03-10T10:00:00Z"],
  ["-1d", "2026-03-09T12:00:00Z"],
  ["now-1h30m", "2026-03-10T10:30:00Z"],
  ["1.5 hours ago", "2026-03-10T10:30:00Z"],
  ["last 1 week", "2026-03-03T12:00:00Z"],
  ["last hour", "2026-03-10T11:00:00Z"],
  ["in the last 2 hours", "2026-03-10T10:00:00Z"],
  ["Past 30 minutes", "2026-03-10T11:30:00Z"],
  ["an hour ago", "2026-03-10T11:00:00Z"],
  ["today", "2026-03-10T00:00:00Z"],
  ["since yesterday", "2026-03-09T00:00:00Z"],
  ["yesterday at 3pm", "2026-03-09T15:00:00Z"],
  ["today 12:30 AM", "2026-03-10T00:30:00Z"],
  ["today 01:00 +13:00", "2026-03-10T12:00:00Z"],
  ["2026/03/04 15:00:00", "2026-03-04T15:00:00Z"],
  ["2026/3/4 9:05", "2026-03-04T09:05:00Z"],
  ["2026-03-04 15:00:00 +0100 CET", "2026-03-04T14:00:00Z"],
  ["Wed, 04 Mar 2026 15:00:00 +0100", "2026-03-04T14:00:00Z"],
  ["Wed, 4 Mar 2026 15:00:00 -0800 (PST)", "2026-03-04T23:00:00Z"],
  ["4 Mar 2026 15:00 EST", "2026-03-04T20:00:00Z"],
  ["Wed, 04 Mar 2026 15:00:00 GMT", "2026-03-04T15:00:00Z"],
  ["Tuesday 03 March, 2026 15:00:00 UTC", "2026-03-03T15:00:00Z"],
  ["March 4, 2026, 15:00:00 (UTC+01:00)", "2026-03-04T14:00:00Z"],
  ["Mar 4, 2026 3:00:00 PM", "2026-03-04T15:00:00Z"],
  ["04/Mar/2026:15:00:00 +0000", "2026-03-04T15:00:00Z"],
  ["Wed Mar 04 2026 15:00:00 GMT+0530 (India Standard Time)", "2026-03-04T09:30:00Z"],
])("reads %j", (text, time) => {
  expect(formatTime(parseTime(text, now))).toBe(time);
});

it.each([
  ["03/04/2026", "the day and the month come in either order"],
  ["20260304", "has no unit"],
  ["202603041500", "a date without dashes"],
  ["15", "has no unit"],
  ["2026-02-30", "not on the calendar"],
  ["2026-03-04T25:00", "not on the calendar"],
  ["2026-03-04 15:00 PST", "is not a time"],
  ["Mar 4, 2026 15:00 CST", "is not a time"],
  ["Wed, 04 Mar 2026 15:00:00 (IST)", "is not a time"],
  ["Mon, 04 Mar 2026 15:00:00 GMT", "not on the calendar"],
  ["31 Apr 2026", "not on the calendar"],
  ["yesterday 15pm", "not on the calendar"],
  ["last hours", "is not a time"],
  ["last month", "is not a time"],
  ["3 months ago", "is not a time"],
  ["3M", "minutes or months"],
  ["9999w", "outside the years"],
])("refuses %j with the reason", (text, reason) => {
  expect(() => parseTime(text, now, "start_time")).toThrow(new RegExp(`^start_time .*${reason}`));
});

it("reads back any time that it writes, and refuses anything else by name", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (time) => {
      expect(parseTime(formatTime(time), now)).toBe(time);
    }),
  );
  fc.assert(
    fc.property(fc.stringMatching(/^[-\d:. TZmhdago]{0,30}$/), (text) => {
      try {
        expect(Number.isSafeInteger(parseTime(text, now))).toBe(true);
      } catch (error) {
        expect(error.kind).toBe("invalid_input");
      }
    }),
  );
});

it("counts a default range back from its end, and refuses a backward one", () => {
  const options = { now, defaultSpanMs: HOUR };
  expect(resolveRange({ end: "1h" }, options)).toEqual({ start: now - 2 * HOUR, end: now - HOUR });
  expect(() => resolveRange({ start: "1h", end: "2h" }, options)).toThrow(
    "start_time (2026-03-10T11:00:00Z) must be before end_time (2026-03-10T10:00:00Z)",
  );
});

it.each([
  [{}, [30, 29]],
  [{ hours_back: 1 }, [30, 29]],
  [{ hours_back: 3 }, [3, 0]],
  [{ start_time: "2d" }, [48, 29]],
  [{ start_time: "2h" }, [2, 0]],
  [{ to: "28h" }, [30, 28]],
  [{ to: "2d" }, [49, 48]],
])("prefers the arguments %j to a link's range, where they differ", (args, hoursAgo) => {
  const supplied = { start: now - 30 * HOUR, end: now - 29 * HOUR };
  const { start, end } = resolveWindow({ startedAt: now }, args, { defaultSpanMs: HOUR, supplied });
  expect([start, end].map((time) => (now - time) / HOUR)).toEqual(hoursAgo);
});

it("names a window's arguments as the tool does", () => {
  expect(() =>
    resolveWindow({ startedAt: now }, { from: "soon" }, { defaultSpanMs: HOUR }),
  ).toThrow(/^from "soon"/);
});

it("writes durations in their two largest units", () => {
  expect([850, 999.7, 59_990, 200_000, 14_700_000, 183_600_000].map(formatDuration)).toEqual([
    ...["850 ms", "1 s", "1 min", "3 min 20 s", "4 h 5 min", "2 d 3 h"],
  ]);
});
