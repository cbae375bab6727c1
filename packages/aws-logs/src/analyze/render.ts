import { describeScan, describeTarget, formatFigure } from "@faultline-mcp/aws/internal";
import { shortenMessage } from "@faultline-mcp/clues";
import {
  abbreviate,
  type Blocks,
  cards,
  code,
  countOf,
  failed,
  fields,
  formatDuration,
  formatNumber,
  formatTime,
  paragraph,
  partial,
  quote,
  type ToolCall,
} from "@faultline-mcp/core";
import { continueByOffset, formatRange, MASK_MARKER, SECOND } from "@faultline-mcp/core/internal";
import type {
  LambdaSummary,
  LogAnalysis,
  LogComparison,
  LogDurations,
  LogPattern,
  LogWindow,
} from "./result.ts";

/** With the overview and the next steps, the result stays under 4,000 characters. */
const PATTERNS_CHARS = 2100;
const EXAMPLE_CHARS = 750;
const SHORT_EXAMPLE_CHARS = 160;
const TEMPLATE_CHARS = 180;

export function renderAnalysis(result: LogAnalysis, { offset }: { offset: number }): Blocks {
  const { patterns, next_offset: next, total_patterns: total } = result;
  const { start, end } = result.window.range;
  const pinned = { start_time: start, end_time: end };
  return [
    renderHeadline(result),
    offset > 0 && offset >= total && paragraph(`There are no patterns from offset ${offset}.`),
    cards(patterns, {
      noun: "patterns",
      maxChars: offset === 0 ? PATTERNS_CHARS : undefined,
      ...continueByOffset(offset, next, pinned),
      card: (pattern, index) => [
        paragraph(`${offset + index + 1}. ${describePattern(pattern, result)}`),
        offset === 0 && index > 0
          ? shortExample(pattern, index)
          : quote(pattern.example.message, {
              maxChars: EXAMPLE_CHARS,
              whole: searchForExample(result, pattern),
            }),
      ],
    }),
    offset === 0 && [renderLastLogged(result.lambda), renderOverview(result)],
  ];
}

function renderLastLogged(lambda: LambdaSummary | undefined): Blocks {
  const last = lambda?.logged_before_timeout;
  return (
    last && [
      paragraph(`${describeLastLogged(last)}:`),
      quote(shortenMessage(last.message, 2 * SHORT_EXAMPLE_CHARS)),
    ]
  );
}

export function describeLastLogged({ count, of }: { count: number; of: number }): string {
  return `Logged last before ${formatNumber(count)} of ${countOf(of, "timeout")}`;
}

export function describeRise({ field, unit, rise }: LogDurations): string | undefined {
  if (!rise) return undefined;
  const [from, to] = [rise.from, rise.to].map((value) => formatFigure(value, unit));
  return `${rise.percentile} of ${code(field)} rose from ${from} to ${to} at ${rise.onset}`;
}

function durationsLine({ field, unit, now, before }: LogDurations): string {
  const figures = (["p50", "p95"] as const).map((name) => {
    const earlier = before ? ` (${formatFigure(before[name], unit)} before)` : "";
    return `${name} ${formatFigure(now?.[name] ?? 0, unit)}${earlier}`;
  });
  return `${code(field)} ${figures.join(", ")}`;
}

/** Names an offset, as a whole search_logs call would be longer than the example itself. */
function shortExample({ example: { message } }: LogPattern, offset: number): Blocks {
  const size = countOf(message.length, "character");
  return [
    quote(shortenMessage(message, SHORT_EXAMPLE_CHARS)),
    message.length > SHORT_EXAMPLE_CHARS &&
      paragraph(`Cut from ${size}; offset ${offset} has more.`),
  ];
}

function describePattern(pattern: LogPattern, result: LogAnalysis): string {
  const { level, trend, count, count_seen: seen, first_seen: first, last_seen: last } = pattern;
  const isChange = trend === "new" || trend === "spiking";
  const label = isChange ? `**${capitalise(trend)} ${level}**` : capitalise(level);
  const notes = [seen && `${formatNumber(seen)} seen`, noteOnBefore(pattern, result)];
  const note = notes.filter(Boolean).join("; ");
  const amount = `${qualifierOf(result.window)}${countOf(count, "time")}${note && ` (${note})`}`;
  const times = first === last ? `at ${first}` : `${first} to ${last}`;
  return `${label} ${code(shortenMessage(pattern.template, TEMPLATE_CHARS))}: ${amount}, ${times}${onVersion(pattern)}`;
}

export function onVersion({ only_on_version: version }: LogPattern): string {
  return version ? `, only on version ${version}` : "";
}

function noteOnBefore({ trend, count_before: before }: LogPattern, result: LogAnalysis): string {
  if (trend === "unseen") return "not in what was read of the window before";
  return before ? `${qualifierOf(result.window_before)}${formatNumber(before)} before` : "";
}

const QUALIFIERS = { complete: "", sampled: "about ", partial: "at least " };

const NO_COMPARISON: Record<Exclude<LogComparison, "complete" | "sampled">, string> = {
  failed: "could not be read in full",
  not_read: "was not read",
  beyond_retention: "reaches beyond the group's retention",
  before_creation: "starts before the group was created",
  maybe_expired: "has no events, and they may have expired",
};

function qualifierOf(window: LogWindow | undefined): string {
  return window ? QUALIFIERS[window.coverage] : "";
}

function renderHeadline(result: LogAnalysis): Blocks {
  const { window, window_before: before } = result;
  const stopped = window.failure && abbreviate(window.failure.message, 400);
  return [
    paragraph(describeAnalysis(result)),
    stopped &&
      partial(
        `Only ${percent(window)} of the range was read, so counts are lower bounds. ` +
          `Analyse a shorter range. ${stopped}`,
      ),
    !stopped && before?.failure && failed("the window before", before.failure),
  ];
}

export function describeAnalysis(result: LogAnalysis): string {
  const { log_stream: stream, filter_pattern: filterPattern } = result;
  const filter = filterPattern ? ` matching ${code(abbreviate(filterPattern, 200))}` : "";
  const place = `${result.log_group}${stream ? `, stream ${code(stream)}` : ""} (${describeTarget(result)}), ${formatRange(result.window.range)}`;
  const whose = result.function_name ? ` of ${code(result.function_name)}` : "";
  const rise = result.durations && describeRise(result.durations);
  const slower = rise ? ` **Slower:** ${rise}.` : "";
  return `${finding(result)}${whose}${filter} in ${place}.${changes(result)}${slower}`;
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

function renderOverview(result: LogAnalysis): Blocks {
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
    [result.filter_pattern ? "Lambda, in the matching events only" : "Lambda"]:
      lambda && lambdaLine(lambda, window),
    Durations: result.durations && durationsLine(result.durations),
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

function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const LONGEST_PHRASE = 80;
const SHORTEST_PHRASE = 4;

function search(result: LogAnalysis, args: ToolCall["arguments"]): ToolCall {
  const { log_group, region, profile } = result;
  const target = { region, ...(profile && { profile }) };
  return { tool: "search_logs", arguments: { log_group_names: [log_group], ...args, ...target } };
}

/** Finds a pattern's events by its longest fixed phrase, or else shows those around its example. */
export function searchForPattern(result: LogAnalysis, pattern: LogPattern): ToolCall {
  const text = fixedPhrase(pattern);
  if (!text) return searchForExample(result, pattern);
  const { start, end } = result.window.range;
  const stream = result.log_stream && { log_stream_name_prefix: result.log_stream };
  return search(result, {
    text,
    ...stream,
    start_time: start,
    end_time: end,
    limit: 5,
    context_lines: 5,
  });
}

function searchForExample(result: LogAnalysis, { example }: LogPattern): ToolCall {
  const time = Date.parse(example.timestamp);
  return search(result, {
    log_stream_name_prefix: example.log_stream,
    start_time: formatTime(time),
    end_time: formatTime(time + SECOND),
  });
}

/** A template is made from decoded fields, so only a part that the raw event has will be found. */
function fixedPhrase({ template, example }: LogPattern): string | undefined {
  const parts = template.replace(MASK_MARKER, "<*>").split(/<\*>|["\\]/);
  return [...parts, ...parts.flatMap((part) => part.split(/: |^HTTP \d+ \w+ /))]
    .map((part) => part.trim().slice(0, LONGEST_PHRASE).toWellFormed())
    .filter((part) => part.length >= SHORTEST_PHRASE && example.message.includes(part))
    .sort((a, b) => b.length - a.length)[0];
}
