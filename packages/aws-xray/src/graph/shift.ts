// Whether one series got worse, and by how much.

import { sumBy } from "es-toolkit";
import { type Series, sumTallies, type Tally } from "./components.ts";

export type Symptom = "latency" | "faults";

/** The baseline is this many slices at the start of every series. The rest is the window. */
export const BASELINE_SLICES = 4;

const STANDARD_ERRORS = 3;
/** With enough requests any difference is significant, so it must also be this large. */
const LEAST_RISE = 1.25;
const FEWEST_EXTRA_FAILURES = 3;

export interface Shift {
  before: Tally;
  during: Tally;
  /** The milliseconds or failures in the window beyond what the baseline predicts. */
  excess: number;
  hasMoved: boolean;
}

export function amountOf({ totalMs, failures }: Tally, symptom: Symptom): number {
  return symptom === "latency" ? totalMs : failures;
}

/** The mean time, or the share that failed. */
export function levelOf(tally: Tally, symptom: Symptom): number {
  return tally.requests > 0 ? amountOf(tally, symptom) / tally.requests : 0;
}

/** Trouble often begins before anyone notices, so a last slice that already shows it is no baseline. */
export function measureShift(series: Series, symptom: Symptom): Shift {
  const baseline = series.slice(0, BASELINE_SLICES);
  const earlier = baseline.slice(0, -1);
  const hadBegun = compare(earlier, baseline.slice(-1), symptom).hasMoved;
  return compare(hadBegun ? earlier : baseline, series.slice(BASELINE_SLICES), symptom);
}

/** What had no requests before has nothing to move from. */
function compare(slicesBefore: Series, slicesDuring: Series, symptom: Symptom): Shift {
  const baseline = slicesBefore.filter(({ requests }) => requests > 0);
  const [before, during] = [sumTallies(baseline), sumTallies(slicesDuring)];
  const [from, to] = [levelOf(before, symptom), levelOf(during, symptom)];
  const excess = (to - from) * during.requests;
  const hasMoved =
    before.requests > 0 &&
    to > from * LEAST_RISE &&
    to - from > STANDARD_ERRORS * standardError(baseline, during, symptom) &&
    (symptom === "latency" || excess >= FEWEST_EXTRA_FAILURES);
  return { before, during, excess, hasMoved };
}

/** How far the window's level would stray from the baseline's if nothing had changed. */
function standardError(baseline: readonly Tally[], during: Tally, symptom: Symptom): number {
  const before = sumTallies(baseline);
  const level = levelOf(before, symptom);
  // A baseline may hold no failure at all, so their usual share is taken from both sides.
  const share = levelOf(sumTallies([before, during]), "faults");
  const amongRequests =
    symptom === "latency" ? before.squaredMs / before.requests : share * (1 - share);
  // Requests are not independent: slow and failed ones come in bursts, which only slices show.
  const amongSlices =
    sumBy(baseline, (slice) => slice.requests * (levelOf(slice, symptom) - level) ** 2) /
    Math.max(baseline.length - 1, 1);
  const variance = Math.max(amongRequests, amongSlices);
  return Math.sqrt(variance / before.requests + variance / during.requests);
}
