import { logGroupLabel } from "@faultline-mcp/aws/internal";
import { formatTime } from "@faultline-mcp/core";
import { toIsoRange } from "@faultline-mcp/core/internal";
import { toEventData } from "../event.ts";
import { comparisonOf, type Finding, findingsOf } from "./compare.ts";
import { summariseLambda } from "./lambda-summary.ts";
import type { Severity } from "./level.ts";
import type { LogAnalysis, LogPattern, LogWindow } from "./result.ts";
import { eventsExpected, eventsRead, type Scan, shareRead } from "./scan.ts";
import { holds, splitRange } from "./slice.ts";
import type { Place } from "./sources.ts";
import type { Survey, WindowScans } from "./survey.ts";
import { estimateOf, type Occurrence } from "./tally.ts";

const PATTERNS_PER_PAGE = 20;

export function summarise(place: Place, survey: Survey, offset: number): LogAnalysis {
  const { all, problems: scan } = survey.current;
  const comparison = comparisonOf(survey);
  const isComparable = comparison === "complete" || comparison === "sampled";
  const findings = findingsOf(
    scan,
    isComparable ? survey.before?.problems : undefined,
    place.call.mask,
  );
  const withTrend = (wanted: Finding["trend"]): number =>
    findings.filter(({ trend }) => trend === wanted).length;
  const { start, end } = scan.range;
  const next = offset + PATTERNS_PER_PAGE;
  const { usedBytes } = place.budget;
  return {
    ...place.logs.target,
    log_group: logGroupLabel(place.group),
    window: toWindow(survey.current),
    window_before: survey.before && toWindow(survey.before),
    comparison,
    ...(start < survey.keptFrom && { retained_from: formatTime(survey.keptFrom) }),
    ...(survey.isInfrequentAccess && { infrequent_access: true }),
    ...((survey.isInfrequentAccess || usedBytes > 0) && { bytes_scanned: usedBytes }),
    insights_not_used: survey.insightsRefusal,
    lambda: summariseLambda(all, scan),
    histogram: {
      bucket_ms: Math.round((end - start) / splitRange(scan.range).length),
      errors: histogramOf(atLevel(scan, "error"), scan),
      warnings: histogramOf(atLevel(scan, "warning"), scan),
    },
    total_patterns: findings.length,
    new_patterns: withTrend("new"),
    spiking_patterns: withTrend("spiking"),
    patterns: findings.slice(offset, next).map((finding) => toPattern(finding, scan, isComparable)),
    ...(next < findings.length && { next_offset: next }),
  };
}

function toWindow({ all, problems: scan }: WindowScans): LogWindow {
  return {
    range: toIsoRange(scan.range),
    engine: scan.source.engine,
    server_filtered: scan.source.onlySuspects,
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

function toPattern(finding: Finding, scan: Scan, isComparable: boolean): LogPattern {
  const { problem, trend, template, count, now, before } = finding;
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
