import { FaultlineError } from "../errors.ts";
import { HOUR, parseTime } from "./parse.ts";

/** Epoch milliseconds. */
export interface TimeRange {
  start: number;
  end: number;
}

/** A range as it appears in a result. */
export interface IsoRange {
  start: string;
  end: string;
}

export interface RangeOptions {
  now: number;
  /** How far before the end the range starts when no start is given. */
  defaultSpanMs: number;
  /** The range of a pasted link or an incident. It stands in for a bound that is not given. */
  supplied?: Partial<TimeRange>;
  /** The arguments' names, for errors. */
  names?: [start: string, end: string];
}

export function resolveRange(
  given: { start?: string; end?: string },
  { now, defaultSpanMs, names = ["start_time", "end_time"], supplied = {} }: RangeOptions,
): TimeRange {
  const [startName, endName] = names;
  const askedStart = given.start === undefined ? undefined : parseTime(given.start, now, startName);
  const askedEnd = given.end === undefined ? undefined : parseTime(given.end, now, endName);
  // A supplied bound that contradicts an argument is dropped: `15m` with a link to yesterday.
  const { start: suppliedStart = Infinity, end: suppliedEnd = 0 } = supplied;
  const end = askedEnd ?? (suppliedEnd > (askedStart ?? 0) ? suppliedEnd : now);
  const start =
    askedStart ?? Math.max(0, suppliedStart < end ? suppliedStart : end - defaultSpanMs);
  if (start < end) return { start, end };
  throw new FaultlineError(
    "invalid_input",
    `${startName} (${formatTime(start)}) must be before ${endName} (${formatTime(end)}). ` +
      "A time without a zone is UTC, and a date alone is the start of that day.",
  );
}

/** A tool has `start_time` and `end_time`, or `from` and `to`, or `hours_back`. */
export interface WindowArguments {
  start_time?: string;
  end_time?: string;
  from?: string;
  to?: string;
  hours_back?: number;
}

export type WindowOptions = Pick<RangeOptions, "defaultSpanMs" | "supplied">;

/**
 * The range that a call reads: from its arguments, else the supplied range, else the default span.
 *
 *     resolveWindow(context, args, { defaultSpanMs: HOUR, supplied: link.range })
 *
 * A schema fills in `hours_back`, so a value equal to `defaultSpanMs` yields to the supplied range.
 */
export function resolveWindow(
  { startedAt: now }: { startedAt: number },
  args: WindowArguments,
  options: WindowOptions,
): TimeRange {
  const given = { start: args.start_time ?? args.from, end: args.end_time ?? args.to };
  const spanMs = args.hours_back === undefined ? options.defaultSpanMs : args.hours_back * HOUR;
  return resolveRange(given, {
    now,
    defaultSpanMs: Math.max(1, Math.ceil(spanMs)),
    supplied: spanMs === options.defaultSpanMs ? options.supplied : undefined,
    names: (args.from ?? args.to) === undefined ? undefined : ["from", "to"],
  });
}

/** ISO 8601 in UTC, without milliseconds when they are zero. */
export function formatTime(time: number | Date): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

export function toIsoRange({ start, end }: TimeRange): IsoRange {
  return { start: formatTime(start), end: formatTime(end) };
}

export function formatRange({ start, end }: IsoRange): string {
  return `${start} to ${end}`;
}
