import { describeScan, describeTarget } from "@faultline-mcp/aws/internal";
import {
  abbreviate,
  type Blocks,
  code,
  countOf,
  failed,
  fields,
  formatDuration,
  formatNumber,
  paragraph,
  partial,
} from "@faultline-mcp/core";
import { formatRange } from "@faultline-mcp/core/internal";
import type { LambdaSummary, LogAnalysis, LogComparison, LogWindow } from "./result.ts";

const QUALIFIERS = { complete: "", sampled: "about ", partial: "at least " };

const NO_COMPARISON: Record<Exclude<LogComparison, "complete" | "sampled">, string> = {
  failed: "could not be read in full",
  not_read: "was not read",
  beyond_retention: "reaches beyond the group's retention",
  before_creation: "starts before the group was created",
  maybe_expired: "has no events, and they may have expired",
};

export function qualifierOf(window: LogWindow | undefined): string {
  return window ? QUALIFIERS[window.coverage] : "";
}

export function renderHeadline(result: LogAnalysis, filterPattern: string | undefined): Blocks {
  const { window, window_before: before } = result;
  const stopped = window.failure && abbreviate(window.failure.message, 400);
  return [
    paragraph(describeAnalysis(result, filterPattern)),
    stopped &&
      partial(
        `Only ${percent(window)} of the range was read, so counts are lower bounds. ` +
          `Analyse a shorter range. ${stopped}`,
      ),
    !stopped && before?.failure && failed("the window before", before.failure),
  ];
}

export function describeAnalysis(result: LogAnalysis, filterPattern: string | undefined): string {
  const filter = filterPattern ? ` matching ${code(abbreviate(filterPattern, 200))}` : "";
  const place = `${result.log_group} (${describeTarget(result)}), ${formatRange(result.window.range)}`;
  return `${finding(result)}${filter} in ${place}.${changes(result)}`;
}

function finding({ window, total_patterns: total }: LogAnalysis): string {
  if (window.events === 0) return "No events";
  const among = window.events === undefined ? "the events read" : eventsIn(window);
  if (total > 0) return capitalise(`${problemsIn(window)} among ${among}`);
  return window.coverage === "complete"
    ? `No errors or warnings among ${among}`
    : "No errors or warnings in the part that was read of the events";
}

function changes(result: LogAnalysis): string {
  const { total_patterns: total, new_patterns: fresh, spiking_patterns: spiking } = result;
  if (total === 0) return "";
  const parts = [fresh && `${fresh} new`, spiking && `${spiking} spiking`].filter(Boolean);
  const isCertain = result.comparison === "complete" && result.window.coverage === "complete";
  const isSteady = isCertain && result.patterns.every(({ trend }) => trend === "ongoing");
  const verdict =
    parts.length > 0 ? `: **${parts.join(", ")}**` : isSteady && ", none new or spiking";
  return ` ${countOf(total, "pattern")}${verdict || ""}.`;
}

export function renderOverview(result: LogAnalysis, filterPattern: string | undefined): Blocks {
  const { window, histogram, lambda, bytes_scanned: bytes, insights_not_used: refusal } = result;
  const [top] = result.patterns;
  const bars = (counts: (number | null)[]): string => counts.map((n) => n ?? "?").join(" ");
  const every = `per ${formatDuration(histogram.bucket_ms)}`;
  const billed = result.infrequent_access
    ? "Logs Insights, the only way to read an Infrequent Access group,"
    : "Logs Insights";
  return fields({
    [`Errors ${every}`]: window.errors > 0 ? bars(histogram.errors) : undefined,
    [`Warnings ${every}`]: window.warnings > 0 ? bars(histogram.warnings) : undefined,
    [`First pattern ${every}`]: top && result.total_patterns > 1 ? bars(top.histogram) : undefined,
    [filterPattern ? "Lambda, in the matching events only" : "Lambda"]:
      lambda && lambdaLine(lambda, window),
    "Window before": beforeLine(result),
    Read: methodOf(window),
    Retention: result.retained_from && `events before ${result.retained_from} have expired`,
    Billed: bytes === undefined ? undefined : `${billed} scanned ${describeScan(bytes)}`,
    "Logs Insights not used": refusal && abbreviate(refusal, 300),
  });
}

function beforeLine({ comparison, window_before: before }: LogAnalysis): string | undefined {
  if (comparison !== "complete" && comparison !== "sampled") {
    return `${NO_COMPARISON[comparison]}, so nothing is called new or spiking`;
  }
  if (!before) return undefined;
  const from = `from ${before.range.start}`;
  if (before.events === 0) return `${from}, no events at all, so every pattern is new`;
  const among = before.events === undefined ? "" : ` among ${eventsIn(before)}`;
  const caveat = comparison === "sampled" ? "; only sampled, so nothing is called new" : "";
  return `${from}, ${problemsIn(before)}${among}${caveat}`;
}

function methodOf(window: LogWindow): string {
  const engine = window.engine === "direct" ? "directly" : "with Logs Insights";
  const what = window.server_filtered
    ? `too many events for all; ${countOf(window.events_read, "likely error or warning line")}, picked out by the server,`
    : countOf(window.events_read, "event");
  const extent = {
    complete: "over the whole range",
    sampled: `from a sample of ${percent(window)} spread over the range. Counts are estimates, and rare errors may be missing: analyse a shorter range`,
    partial: "before reading stopped",
  };
  return `${what} ${engine}, ${extent[window.coverage]}`;
}

function lambdaLine(lambda: LambdaSummary, window: LogWindow): string {
  const { duration_ms: duration, max_memory_used_mb: used, memory_size_mb: size } = lambda;
  const counts = [
    countOf(lambda.invocations, "invocation"),
    `${formatNumber(lambda.errors)} with errors`,
    countOf(lambda.timeouts, "timeout"),
    `${formatNumber(lambda.out_of_memory)} out of memory`,
    countOf(lambda.cold_starts, "cold start"),
  ];
  const times = Object.entries(duration ?? {}).map(([name, ms]) => `${name} ${formatDuration(ms)}`);
  const basis = window.events_estimated ? "estimated from a sample: " : "in the part read: ";
  return [
    (lambda.estimated ? basis : "") + counts.join(", "),
    duration && `duration ${times.join(", ")}`,
    used && size && `memory up to ${used} of ${size} MB`,
  ]
    .filter(Boolean)
    .join("; ");
}

function problemsIn(window: LogWindow): string {
  const { errors, warnings } = window;
  return `${qualifierOf(window)}${countOf(errors, "error")} and ${countOf(warnings, "warning")}`;
}

function eventsIn({ events = 0, events_estimated: isEstimate }: LogWindow): string {
  return `${isEstimate ? "about " : ""}${countOf(events, "event")}`;
}

function percent({ share_read: share }: LogWindow): string {
  return share < 0.01 ? "under 1%" : `${Math.floor(share * 100)}%`;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
