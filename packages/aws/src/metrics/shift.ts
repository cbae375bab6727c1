import { clamp, maxBy, mean, median, range } from "es-toolkit";
import type { Values } from "./series.ts";

// Finds where a series left its usual level. Each point is scored against both baselines, a run of
// high scores is a candidate, and a candidate must then stand out from both baselines as a whole.

export interface ShiftSearch {
  values: Values;
  /** The same periods a day earlier. */
  dayBefore: Values;
  /** The first period of interest. Those before it are the baseline, where a shift may also begin. */
  firstAsked: number;
  direction: "up" | "down";
  /** The values count events, so a few of them are chance. */
  isCount?: boolean;
  /** A smaller difference is of no interest, however steady the series. */
  leastChange?: number;
  /** Nor is a smaller ratio between the two levels. */
  leastRatio?: number;
}

/** Indexes of periods, without `end`. */
interface Run {
  start: number;
  end: number;
}

export interface Shift extends Run {
  from: number;
  to: number;
  /** The level in the same periods a day earlier, if there is data. */
  dayBefore?: number;
}

const LEAST_RATIO = 1.5;
const FEWEST_EVENTS = 3;
const FEWEST_BASELINE_POINTS = 5;
const BASELINE_PERIODS = 60;
/** A run with fewer points is a spike, which must dwarf everything else. */
const FEWEST_POINTS = 3;
/** A daily job does not start in the same minute every day. */
const DAILY_SLACK_PERIODS = 15;
/** With a cap on a point's score, a ramp begins at its foot, and no spike outweighs a long run. */
const HIGHEST_SCORE = 3;
/** A shift is over once this many periods after it are usual. */
const CALM_PERIODS = 5;
const RECENT_PERIODS = 15;
const FEWEST_SPARSE_PERIODS = 5;
const LEAST_SPARSE_RATIO = 10;

export function findShift(search: ShiftSearch): Shift | undefined {
  if (present(search.values).length <= FEWEST_BASELINE_POINTS) return undefined;
  const { excess, allowance } = departures(search);
  // A confirmed shift is no part of the baseline of a later one.
  const values = [...search.values];
  const shifts = runsAbove(excess, allowance).flatMap((rough) => {
    const shift = confirm({ ...search, values }, sharpen(rough, excess, allowance, search.isCount));
    if (shift) values.fill(null, shift.start, shift.end);
    return shift && shift.end > search.firstAsked ? shift : [];
  });
  const ongoing = shifts.find(({ end }) => present(search.values.slice(end)).length < CALM_PERIODS);
  return (
    ongoing ?? maxBy(shifts, ({ from, to, start, end }) => Math.abs(to - from) * (end - start))
  );
}

/** A run also breaks off where chance could explain it, as silence does at a quiet hour. */
export function hasEnded(values: Values, { end, from, to }: Shift): boolean {
  const after = present(values.slice(end));
  if (after.length < CALM_PERIODS) return false;
  const level = median(after.slice(-RECENT_PERIODS));
  return Math.abs(level - from) < Math.abs(level - to);
}

/**
 * A rough run takes in stray points before a step. So start where it is nearly half way up, and go
 * back from there only while most points are raised, as those of a ramp are.
 */
function sharpen(
  rough: Run,
  excess: Values,
  allowance: (at: number) => number,
  isCount?: boolean,
): Run {
  const height = levelOf(present(excess, rough), isCount);
  const inside = excess.map((value, at) => (at >= rough.start && at < rough.end ? value : null));
  const runs = runsAbove(inside, (at) => Math.max(allowance(at), 0.4 * height));
  const main = runs.find(({ start, end }) => end - start >= FEWEST_POINTS) ?? runs[0] ?? rough;
  let start = main.start;
  for (let at = start - 1, balance = 0; at >= rough.start; at--) {
    const value = inside[at] ?? null;
    if (value !== null) balance += value > Math.max(allowance(at), height / 10) ? 1 : -3;
    if (balance > 0) [start, balance] = [at, 0];
  }
  return { start, end: runs.at(-1)?.end ?? rough.end };
}

/** For a rise that began before the series does, and so shows only against the day before. */
export function findStandingRise(search: ShiftSearch): Shift | undefined {
  const { values, dayBefore, isCount, leastChange = 0 } = search;
  const whole = { start: 0, end: values.length };
  const [today, earlier] = [present(values), present(dayBefore)];
  if (Math.min(today.length, earlier.length) < FEWEST_BASELINE_POINTS) return undefined;
  const from = levelOf(earlier, isCount);
  const bar = 3 * from + Math.max(leastChange, 3 * spreadOf(earlier, isCount));
  const ends = [
    today.slice(0, FEWEST_BASELINE_POINTS),
    today.slice(-FEWEST_BASELINE_POINTS),
    today,
  ];
  if (ends.some((points) => median(points) <= bar)) return undefined;
  return { ...whole, from, to: levelOf(today, isCount), dayBefore: from };
}

/** For events too rare to raise any period much, such as each run of a six-minute job failing. */
export function findSparseRise({ values, dayBefore, firstAsked }: ShiftSearch): Shift | undefined {
  const end = values.length;
  // Periods are counted, not events, since one failure and its retries come together.
  const busyIn = (series: Values, part: Run): number =>
    present(series, part).filter((value) => value > 0).length;
  const rises = range(Math.max(firstAsked, BASELINE_PERIODS), end, 1).flatMap((start) => {
    if (!values[start]) return [];
    const busy = busyIn(values, { start, end });
    const ratio = busy / (end - start) / ((busyIn(values, { start: 0, end: start }) + 1) / start);
    const isDaily = 4 * busyIn(dayBefore, { start: start - DAILY_SLACK_PERIODS, end }) > busy;
    const isRise = busy >= FEWEST_SPARSE_PERIODS && ratio >= LEAST_SPARSE_RATIO && !isDaily;
    return isRise ? { start, weight: busy * Math.log(ratio) } : [];
  });
  const { start } = maxBy(rises, ({ weight }) => weight) ?? {};
  if (start === undefined) return undefined;
  const earlier = present(dayBefore, { start, end });
  return {
    start,
    end,
    from: mean(present(values, { start: 0, end: start })),
    to: mean(present(values, { start, end })),
    dayBefore: earlier.length > 0 ? mean(earlier) : undefined,
  };
}

/** How far each point is beyond both baselines, and how far chance could take it. */
function departures(search: ShiftSearch): { excess: Values; allowance(at: number): number } {
  const { values, dayBefore, firstAsked, isCount, leastChange = 0 } = search;
  const sign = search.direction === "up" ? 1 : -1;
  const all = present(values);
  const lead = present(values, { start: 0, end: firstAsked });
  // Trouble may fill any one of these stretches, so the calmest of them is the usual level.
  const stretches = [all.slice(0, 15), lead, all].filter((points) => points.length > 0);
  const typical = (points: number[]): number => median(points) || levelOf(points, isCount);
  const usual = sign * Math.min(...stretches.map((points) => sign * typical(points)));
  const calm = lead.length > FEWEST_BASELINE_POINTS ? lead : all;
  const steps = calm.slice(1).map((value, at) => Math.abs(value - (calm[at] ?? value)));
  const noise = Math.max(median(steps), isCount ? Math.sqrt(usual + 0.03) : 0, Number.EPSILON);

  const earlierLead = present(dayBefore, { start: 0, end: firstAsked });
  const earlierUsual = typical(earlierLead);
  const expected = values.map((_, at) => {
    const around = present(dayBefore, { start: at - 5, end: at + 6 });
    if (around.length === 0 || earlierLead.length === 0) return usual;
    const daily = movedAlike(usual, earlierUsual, median(around), noise);
    return sign * Math.max(sign * usual, sign * daily);
  });
  const share = ((search.leastRatio ?? LEAST_RATIO) ** sign - 1) / 2;
  return {
    excess: values.map((value, at) =>
      value === null ? null : sign * (value - (expected[at] ?? usual)),
    ),
    allowance: (at) =>
      Math.max(1.5 * noise, leastChange / 2, Math.abs(share * (expected[at] ?? usual))),
  };
}

/** Where `level` would be, had it grown as `from` did to `to`. `noise` keeps the ratio sane near zero. */
function movedAlike(level: number, from: number, to: number, noise: number): number {
  if (Math.min(level, from, to) < 0) return level + to - from;
  return ((level + noise) * (to + noise)) / (from + noise) - noise;
}

/** The stretches over which the scores add up to the most (a cumulative sum that restarts at zero). */
function runsAbove(excess: Values, allowance: (at: number) => number): Run[] {
  const runs: Run[] = [];
  let open: (Run & { sum: number; best: number }) | undefined;
  for (const [at, value] of excess.entries()) {
    if (value === null) continue;
    const score = clamp(value / allowance(at) - 1, -1, HIGHEST_SCORE);
    if (!open && score <= 0) continue;
    if (!open) {
      open = { start: at, end: at, sum: 0, best: 0 };
      runs.push(open);
    }
    open.sum += score;
    if (open.sum > open.best) Object.assign(open, { best: open.sum, end: at + 1 });
    // After a long calm, the next rise is another run.
    if (open.sum <= Math.max(0, open.best - 15)) open = undefined;
  }
  return runs;
}

function confirm(search: ShiftSearch, run: Run): Shift | undefined {
  const { values, dayBefore, isCount, leastChange = 0, leastRatio = LEAST_RATIO } = search;
  const sign = search.direction === "up" ? 1 : -1;
  const during = present(values, run);
  const before = present(values, { start: 0, end: run.start }).slice(-BASELINE_PERIODS);
  if (before.length < FEWEST_BASELINE_POINTS) return undefined;
  const [from, to] = [levelOf(before, isCount), levelOf(during, isCount)];
  const spread = spreadOf(before, isCount);
  // Noise shrinks with the level, so chance takes a series less far down than up.
  const byChance = spread * (sign > 0 ? 1 : 0.5) * (1 + 6 / Math.sqrt(during.length));
  if (sign * (to - from) <= byChance) return undefined;

  const earlier = (start: number, end: number): number[] => {
    const points = present(dayBefore, { start, end });
    return points.length > 0 ? [levelOf(points, isCount)] : [];
  };
  const [earlierFrom = from] = earlier(run.start - BASELINE_PERIODS, run.start);
  const daily = range(-DAILY_SLACK_PERIODS, DAILY_SLACK_PERIODS + 1)
    .flatMap((lag) => earlier(run.start + lag, run.end + lag))
    .map((earlierTo) => movedAlike(from, earlierFrom, earlierTo, spread || Number.EPSILON));
  const baseline = sign * Math.max(...[from, ...daily].map((level) => sign * level));

  const change = sign * (to - baseline);
  const smaller = Math.min(Math.abs(to), Math.abs(baseline));
  if (change <= Math.max(leastChange, byChance, smaller * (leastRatio - 1))) return undefined;
  if (isCount && change * during.length < FEWEST_EVENTS) return undefined;
  // A few periods without data read as a count that fell to zero.
  if (sign < 0 && during.length < CALM_PERIODS) return undefined;
  if (during.length < FEWEST_POINTS) {
    const highest = Math.max(...before, ...present(dayBefore));
    if (!isCount || to <= 3 * highest) return undefined;
  }
  return { ...run, from, to, dayBefore: earlier(run.start, run.end)[0] };
}

/** Rare events have a median of zero, so a count's level is its mean. */
function levelOf(points: number[], isCount = false): number {
  return isCount ? mean(points) : median(points);
}

/** Like a standard deviation, but deaf to a few outliers. A count varies at least as chance makes it. */
function spreadOf(points: number[], isCount = false): number {
  const middle = median(points);
  const distances = points.map((value) => Math.abs(value - middle)).sort((a, b) => a - b);
  const spread = (distances[Math.floor(distances.length * 0.8)] ?? 0) / 1.28;
  return isCount ? Math.max(spread, Math.sqrt(mean(points) + 1 / points.length)) : spread;
}

/** The values that are there, in all of a series or a part of it. */
export function present(values: Values, part?: Run): number[] {
  const within = part ? values.slice(Math.max(0, part.start), Math.max(0, part.end)) : values;
  return within.filter((value) => value !== null);
}
