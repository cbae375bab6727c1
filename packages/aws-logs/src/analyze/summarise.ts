import type { LambdaMetrics, PlatformFault } from "@faultline-mcp/aws";
import { functionOfStream, logGroupLabel } from "@faultline-mcp/aws/internal";
import type { Severity } from "@faultline-mcp/clues";
import { formatTime } from "@faultline-mcp/core";
import { groupBy, SECOND, toIsoRange } from "@faultline-mcp/core/internal";
import { maxBy, minBy, partition } from "es-toolkit";
import { toEventData } from "../event.ts";
import { type CountedPattern, comparisonOf, countPatterns } from "./compare.ts";
import { compareDurations, percentiles } from "./durations.ts";
import { MISSED_IN_QUIET, onsetOf } from "./onset.ts";
import type { LambdaSummary, LogAnalysis, LogPattern, LogWindow } from "./result.ts";
import { type AnalysisScope, eventsExpected, eventsRead, type Scan, shareRead } from "./scan.ts";
import { holds, splitRange } from "./slice.ts";
import type { Survey, WindowScans } from "./survey.ts";
import {
  estimateOf,
  NUMBERS,
  type Occurrence,
  type Report,
  type Sighting,
  type Tally,
} from "./tally.ts";

const PATTERNS_PER_PAGE = 20;

export function summarise(scope: AnalysisScope, survey: Survey, offset: number): LogAnalysis {
  const { all, problems: scan } = survey.current;
  const comparison = comparisonOf(survey);
  const isComparable = comparison === "complete" || comparison === "sampled";
  const patterns = countPatterns(
    scan,
    isComparable ? survey.before?.problems : undefined,
    scope.call.mask,
  );
  const withTrend = (wanted: CountedPattern["trend"]): number =>
    patterns.filter(({ trend }) => trend === wanted).length;
  const { start, end } = scan.range;
  const next = offset + PATTERNS_PER_PAGE;
  const { usedBytes } = scope.budget;
  const earlier = survey.before?.all?.tally;
  const versions = groupByVersion([...(earlier?.reports ?? []), ...all.tally.reports]);
  const describe = (pattern: CountedPattern): LogPattern => {
    const onset = onsetOf(pattern, scan.range, survey.before?.all);
    const isError = pattern.problem.level === "error";
    return {
      ...toPattern(pattern, scan, isComparable),
      onset: onset === undefined ? undefined : formatTime(onset),
      // Two readings of a large window do not hold the same invocations.
      invocations: isError && all === scan ? invocationsOf(pattern, all.tally, onset) : undefined,
      request_id: all.coverage === "complete" ? requestOf(pattern, all.tally) : undefined,
      only_on_version: onlyVersionOf(pattern, versions),
    };
  };
  return {
    ...scope.logs.target,
    log_group: logGroupLabel(scope.group),
    function_name: scope.functionName,
    log_stream: scope.stream,
    filter_pattern: scope.filterPattern,
    window: toWindow(survey.current),
    window_before: survey.before && toWindow(survey.before),
    comparison,
    ...(start < survey.keptFrom && { retained_from: formatTime(survey.keptFrom) }),
    ...(survey.isInfrequentAccess && { infrequent_access: true }),
    ...((survey.isInfrequentAccess || usedBytes > 0) && { bytes_scanned: usedBytes }),
    insights_not_used: survey.insightsRefusal,
    lambda: summariseLambda(all, scan),
    durations: compareDurations(all.tally.timings, earlier?.timings ?? [], all.range),
    histogram: {
      bucket_ms: Math.round((end - start) / splitRange(scan.range).length),
      errors: histogramOf(atLevel(scan, "error"), scan),
      warnings: histogramOf(atLevel(scan, "warning"), scan),
    },
    total_patterns: patterns.length,
    new_patterns: withTrend("new"),
    spiking_patterns: withTrend("spiking"),
    patterns: patterns.slice(offset, next).map(describe),
    ...(next < patterns.length && { next_offset: next }),
  };
}

function toWindow({ all, problems: scan }: WindowScans): LogWindow {
  return {
    range: toIsoRange(scan.range),
    engine: scan.source.engine,
    server_filtered: scan.source.isPrefiltered,
    coverage: scan.coverage,
    share_read: Number(shareRead(scan).toPrecision(3)),
    events_read: eventsRead(scan.slices),
    ...(all && !all.failure && { events: eventsExpected(all.slices) }),
    ...(all?.coverage === "sampled" && { events_estimated: true }),
    errors: estimateOf(atLevel(scan, "error")),
    warnings: estimateOf(atLevel(scan, "warning")),
    failure: scan.failure,
  };
}

function toPattern(pattern: CountedPattern, scan: Scan, isComparable: boolean): LogPattern {
  const { problem, trend, template, count, now, before } = pattern;
  return {
    level: problem.level,
    trend,
    template,
    count,
    ...(scan.coverage === "sampled" && { count_seen: now.length }),
    ...(isComparable && { count_before: estimateOf(before) }),
    first_seen: formatTime(problem.example.timestamp),
    last_seen: formatTime(now.at(-1)?.time ?? problem.example.timestamp),
    histogram: histogramOf(now, scan),
    example: toEventData(problem.example),
  };
}

function atLevel({ tally }: Scan, level: Severity): Occurrence[] {
  return tally.occurrences.filter(({ problem }) => problem.level === level);
}

function histogramOf(occurrences: Occurrence[], scan: Scan): (number | null)[] {
  return splitRange(scan.range).map((bucket) => {
    const slice = scan.slices.find(({ range }) => holds(range, bucket.start));
    const isKnown = scan.coverage === "partial" ? slice?.isDone : slice?.share;
    return isKnown ? estimateOf(occurrences.filter(({ time }) => holds(bucket, time))) : null;
  });
}

/** Nothing for a group without Lambda's REPORT lines, whatever its name. */
function summariseLambda(all: Scan, problems: Scan): LambdaSummary | undefined {
  const { reports } = all.tally;
  if (reports.length === 0) return undefined;
  const faults = problems.tally.occurrences.filter(({ fault }) => fault);
  const countFaults = (kind: PlatformFault): number =>
    estimateOf(faults.filter(({ fault }) => fault === kind));
  const sorted = (metric: keyof LambdaMetrics): Float64Array =>
    Float64Array.from(reports.flatMap(({ metrics }) => metrics[metric] ?? [])).sort();
  return {
    estimated: all.coverage !== "complete",
    invocations: estimateOf(reports),
    errors: Math.max(estimateOf(reportsWithErrors(all.tally)), estimateOf(faults)),
    timeouts: countFaults("timeout"),
    out_of_memory: countFaults("out_of_memory"),
    cold_starts: estimateOf(reports.filter(({ metrics }) => metrics.initDurationMs !== undefined)),
    duration_ms: percentiles(sorted("durationMs")),
    logged_before_timeout: loggedBeforeTimeout(all.tally),
    max_memory_used_mb: sorted("maxMemoryUsedMB").at(-1),
    memory_size_mb: sorted("memorySizeMB").at(-1),
  };
}

/** A stream runs one invocation at a time, so an error belongs to the stream's next REPORT. */
function reportsWithErrors({
  occurrences,
  reports,
}: Pick<Tally, "occurrences" | "reports">): Report[] {
  const logged = occurrences.filter(({ problem, fault }) => problem.level === "error" && !fault);
  const faulted = new Set(
    occurrences.flatMap(({ stream, requestId }) => (requestId ? `${stream} ${requestId}` : [])),
  );
  const timeline: (Occurrence | Report)[] = [...logged, ...reports].sort((a, b) => a.time - b.time);
  const failing = new Set<string>();
  const failed: Report[] = [];
  for (const entry of timeline) {
    if ("problem" in entry) failing.add(entry.stream);
    else {
      const hadFault = faulted.delete(`${entry.stream} ${entry.requestId}`);
      if (failing.delete(entry.stream) || hadFault) failed.push(entry);
    }
  }
  return failed;
}

/** Needs a scan of all events: in a filtered one, the last line read is not the last logged. */
function loggedBeforeTimeout({ occurrences }: Tally): LambdaSummary["logged_before_timeout"] {
  const timeouts = occurrences.filter(({ fault }) => fault === "timeout");
  const messages = timeouts.flatMap(({ lastLogged }) => lastLogged ?? []);
  const commonest = maxBy(
    groupBy(messages, (message) => message.replace(NUMBERS, "0").replace(/\d+/g, "0")),
    ({ length }) => length,
  );
  return commonest && { message: commonest[0], count: commonest.length, of: timeouts.length };
}

function invocationsOf(
  { now }: CountedPattern,
  { reports }: Tally,
  since = 0,
): LogPattern["invocations"] {
  const total = estimateOf(reports.filter(({ time }) => time >= since));
  if (total === 0) return undefined;
  const occurrences = now.filter(({ time }) => time >= since);
  const faults = estimateOf(occurrences.filter(({ fault }) => fault));
  const struck = estimateOf(reportsWithErrors({ occurrences, reports }));
  return { failed: Math.min(total, Math.max(faults, struck)), total };
}

/** An unhandled exception seldom has its request's id, but the stream's next REPORT does. */
function requestOf(
  { problem: { example }, now }: CountedPattern,
  tally: Tally,
): string | undefined {
  const later = tally.reports.filter(
    ({ stream, time }) => stream === example.stream && time >= example.timestamp,
  );
  const next = minBy(later, ({ time }) => time);
  const { durationMs = 0, initDurationMs = 0 } = next?.metrics ?? {};
  const isDuring = next && next.time - example.timestamp <= durationMs + initDurationMs + SECOND;
  return now[0]?.requestId ?? (isDuring ? next.requestId : undefined);
}

const FEWEST_ON_VERSION = 3;

function onlyVersionOf(
  { now, before }: CountedPattern,
  ran: Map<string, Sighting[]>,
): string | undefined {
  const all = [...before, ...now];
  const [version, ...others] = groupByVersion(all).keys();
  if (!version || others.length > 0 || ran.size < 2 || now.length < FEWEST_ON_VERSION)
    return undefined;
  const first = minBy(all, ({ time }) => time)?.time ?? 0;
  const [clean, since] = partition(ran.get(version) ?? [], ({ time }) => time < first);
  const missed = clean.length * Math.min(1, all.length / (since.length || 1));
  // A version that ran long without the error did not bring it.
  return missed < MISSED_IN_QUIET ? version : undefined;
}

function groupByVersion(sightings: readonly Sighting[]): Map<string, Sighting[]> {
  const versionOf = ({ stream }: Sighting): string =>
    functionOfStream({ group: "", stream }).version ?? "";
  const groups = groupBy(sightings, versionOf).filter(([first]) => versionOf(first));
  return new Map(groups.map((group) => [versionOf(group[0]), group]));
}
