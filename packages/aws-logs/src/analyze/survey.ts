import type { LogGroup } from "@faultline-mcp/aws";
import {
  describeScan,
  estimateScan,
  findLogGroup,
  isInfrequentAccessRefusal,
  missingGroupMessage,
} from "@faultline-mcp/aws/internal";
import { attempt, FaultlineError, type TimeRange } from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import {
  type AnalysisScope,
  directSource,
  eventsRead,
  insightsSource,
  type Scan,
  type Source,
  scanInSlices,
  scanWindow,
} from "./scan.ts";

/** A window's readings: of all its events, and the best one of its errors and warnings. */
export interface WindowScans {
  all?: Scan;
  problems: Scan;
}

export interface Survey {
  current: Required<WindowScans>;
  /** Absent where it is beyond retention, or no time was left for it. */
  before?: WindowScans;
  beforeRange: TimeRange;
  described?: LogGroup;
  /** The oldest time that the group still holds. */
  keptFrom: number;
  isInfrequentAccess: boolean;
  /** Why Logs Insights did not read a window that was too large. */
  insightsRefusal?: string;
}

/** Reads a window and the one before it, each in the cheapest way that covers it. */
export async function survey(scope: AnalysisScope, range: TimeRange): Promise<Survey> {
  const { call } = scope;
  const [lookup, all] = await Promise.all([
    attempt(() => findLogGroup(scope.logs, call, scope.group)),
    firstScan(scope, range),
  ]);
  const described = lookup.ok ? lookup.value : undefined;
  const retention = described?.retentionInDays;
  const keptFrom = retention ? call.startedAt - retention * DAY : 0;
  const beforeRange = { start: Math.max(0, 2 * range.start - range.end), end: range.start - 1 };
  const hasBefore = beforeRange.start >= keptFrom && range.start > 0 && !all.failure;
  const isInfrequentAccess = all.source.engine === "insights";
  const facts = { beforeRange, described, keptFrom, isInfrequentAccess };
  const current = { all, problems: all };

  // A caller's filter cannot be combined with ours.
  const isTooLarge = (scan: Scan): boolean => scan.coverage === "sampled" && !scope.filterPattern;
  if (isTooLarge(all)) {
    const ranges = hasBefore ? [range, beforeRange] : [range];
    const { scans, insightsRefusal } = await scanPrefiltered(scope, ranges, isInfrequentAccess);
    const [now, problems] = scans;
    const before = problems && { problems };
    return { ...facts, current: { all, problems: betterScan(all, now) }, before, insightsRefusal };
  }
  if (!hasBefore) return { ...facts, current };
  const earlier = await scanWindow(all.source, call, beforeRange);
  if (!isTooLarge(earlier))
    return { ...facts, current, before: { all: earlier, problems: earlier } };
  const { scans, insightsRefusal } = await scanPrefiltered(
    scope,
    [beforeRange],
    isInfrequentAccess,
  );
  const before = { all: earlier, problems: betterScan(earlier, scans[0]) };
  return { ...facts, current, before, insightsRefusal };
}

/** Throws if nothing at all could be read. */
async function firstScan(scope: AnalysisScope, range: TimeRange): Promise<Scan> {
  const { logs, call, group } = scope;
  let scan = await scanWindow(directSource(scope, false), call, range);
  if (scan.failure && isInfrequentAccessRefusal(scan.failure)) {
    requireQueryable(scope);
    scan = await scanWindow(insightsSource(scope, false), call, range);
  }
  if (!scan.failure || eventsRead(scan.slices) > 0) return scan;
  const { kind, message } = scan.failure;
  if (kind === "not_found") {
    throw new FaultlineError(kind, await missingGroupMessage(logs, call, group));
  }
  const why = `${group.name} is an Infrequent Access group, which only Logs Insights can read. `;
  throw new FaultlineError(kind, (scan.source.engine === "insights" ? why : "") + message);
}

function requireQueryable({ group, filterPattern, allowBilling }: AnalysisScope): void {
  const obstacle = filterPattern
    ? "takes no filter_pattern. Leave it out."
    : !allowBilling && "only a billed query can read. To run one, set allow_billing to true.";
  if (!obstacle) return;
  throw new FaultlineError(
    "invalid_input",
    `${group.name} is an Infrequent Access group, which ${obstacle}`,
  );
}

/** Has the server pick out the errors and warnings, so that rare ones are found too. */
async function scanPrefiltered(
  scope: AnalysisScope,
  ranges: TimeRange[],
  isInfrequentAccess: boolean,
): Promise<{ scans: Scan[]; insightsRefusal?: string }> {
  const scanWith = (source: Source): Promise<Scan[]> =>
    Promise.all(ranges.map((range) => scanInSlices(source, scope.call, range)));
  const refusal = await reasonAgainstInsights(scope, ranges);
  const scans = refusal ? [] : await scanWith(insightsSource(scope, true));
  const insightsRefusal = refusal ?? scans.find(({ failure }) => failure)?.failure?.message;
  if (!insightsRefusal || isInfrequentAccess || scope.call.signal.aborted) {
    return { scans, insightsRefusal };
  }
  return { scans: await scanWith(directSource(scope, true)), insightsRefusal };
}

/** The slices are estimated together, so that nothing is billed for half an answer. */
async function reasonAgainstInsights(
  { logs, call, group, budget, allowBilling }: AnalysisScope,
  ranges: TimeRange[],
): Promise<string | undefined> {
  if (!allowBilling) return "allow_billing is false.";
  if (budget.maxGb === 0) return "--max-scan-gb 0 forbids it.";
  const times = ranges.flatMap(({ start, end }) => [start, end]);
  const range = { start: Math.min(...times), end: Math.max(...times) };
  const query = { groups: [group], range, text: "fields @message" };
  const estimate = await attempt(() => estimateScan(logs, call, query, budget));
  if (!estimate.ok) return estimate.failure.message;
  const { bytes, basis } = estimate.value;
  if (bytes <= budget.remainingBytes) return undefined;
  const size = basis === "estimate" ? "It would scan" : "Going by its stored size, it could scan";
  return `${size} ${describeScan(bytes)}, over --max-scan-gb ${budget.maxGb}.`;
}

function betterScan(sample: Scan, prefiltered: Scan | undefined): Scan {
  if (!prefiltered) return sample;
  const hasMore = prefiltered.tally.occurrences.length >= sample.tally.occurrences.length;
  return !prefiltered.failure || hasMore ? prefiltered : sample;
}
