import type {
  AwsTarget,
  LambdaMatch,
  LambdaOutcome,
  LambdaReading,
  LambdaSummary,
  LogEvent,
  ReadInvocation,
} from "@faultline-mcp/aws";
import { type Failure, formatTime, type IsoRange } from "@faultline-mcp/core";
import { defineCursor, toIsoRange } from "@faultline-mcp/core/internal";
import { sumBy } from "es-toolkit";
import * as z from "zod";
import { type LineData, toLineData } from "../event.ts";

export interface InvocationLine extends LineData {
  event_id: string;
  /** How many of the invocation's lines in the same millisecond come before it. */
  sequence: number;
}

export interface InvocationSummary {
  request_id: string;
  function_name?: string;
  start_time: string;
  outcome: LambdaOutcome;
  /** The exception's headline, or Lambda's name for the fault. */
  error?: string;
  duration_ms?: number;
}

export interface InvocationDetails extends InvocationSummary {
  version?: string;
  log_stream: string;
  end_time?: string;
  error_type?: string;
  stack_trace?: string;
  /** The event that holds the exception. */
  exception_event?: Pick<InvocationLine, "timestamp" | "event_id">;
  /** Errors that it logged, other than the exception. A stack trace counts once. */
  error_lines: number;
  billed_duration_ms?: number;
  init_duration_ms?: number;
  memory_size_mb?: number;
  max_memory_used_mb?: number;
  /** Counts from 1, among `attempts`. */
  attempt: number;
  /** Of those that were read, on all pages. */
  line_count: number;
  unread?: ReadInvocation["unread"];
}

export interface LambdaInvocationResult extends AwsTarget {
  log_group: string;
  range: IsoRange;
  matched_by: LambdaMatch;
  /** Null when there is none. */
  invocation: InvocationDetails | null;
  /** Only when there are several. */
  attempts?: InvocationSummary[];
  attempts_failure?: Failure;
  /** How far from its start other attempts were sought. */
  retry_span_ms: number;
  /** Why a later failure may have been missed. */
  search_failure?: Failure;
  /** Set when the function's application log level can hide its unhandled exceptions. */
  hiding_log_level?: string;
  overlapping?: InvocationSummary[];
  unseen_overlap?: LambdaReading["unseenOverlap"];
  configuration_failure?: Failure;
  billed_bytes?: number;
  /** The function's last lines, when there are too many for one page. */
  last_lines?: InvocationLine[];
  lines: InvocationLine[];
}

const LONG_LOG_CHARS = 8000;
const CHARS_PER_TIMESTAMP = 25;
const LAST_LINES = 10;

/** A later page, which has a cursor, repeats only the outcome. */
export function toResult(reading: LambdaReading, cursor?: string): LambdaInvocationResult {
  const { invocation, attempts, overlapping = [] } = reading;
  const lines = toLines(invocation?.lines ?? []);
  const chars = sumBy(lines, ({ message }) => message.length + CHARS_PER_TIMESTAMP);
  const isLong = chars > LONG_LOG_CHARS && lines.length > 2 * LAST_LINES;
  return {
    ...reading.target,
    log_group: reading.logGroup,
    range: toIsoRange(reading.searched),
    matched_by: reading.match,
    invocation: invocation ? toDetails(invocation, attempts.indexOf(invocation) + 1) : null,
    retry_span_ms: reading.retrySpanMs,
    hiding_log_level: reading.hidingLogLevel,
    billed_bytes: reading.billedBytes,
    ...(cursor === undefined && {
      attempts: attempts.length > 1 ? attempts.map(toSummary) : undefined,
      attempts_failure: reading.attemptsFailure,
      search_failure: reading.searchFailure,
      overlapping: overlapping.length > 0 ? overlapping.map(toSummary) : undefined,
      unseen_overlap: reading.unseenOverlap,
      configuration_failure: reading.configurationFailure,
      last_lines: isLong ? lines.slice(-LAST_LINES) : undefined,
    }),
    lines: cursor === undefined ? lines : linesFrom(cursor, lines),
  };
}

function toLines(events: readonly LogEvent[]): InvocationLine[] {
  let sequence = 0;
  return events.map((event, index) => {
    sequence = events[index - 1]?.timestamp === event.timestamp ? sequence + 1 : 0;
    return { ...toLineData(event), event_id: event.id, sequence };
  });
}

function toSummary(invocation: LambdaSummary): InvocationSummary {
  return {
    request_id: invocation.requestId,
    function_name: invocation.functionName,
    start_time: formatTime(invocation.start),
    outcome: invocation.outcome,
    error: invocation.exception?.signature ?? invocation.errorType,
    duration_ms: invocation.metrics.durationMs,
  };
}

function toDetails(invocation: ReadInvocation, attempt: number): InvocationDetails {
  const { end, exception, metrics } = invocation;
  return {
    ...toSummary(invocation),
    version: invocation.version,
    log_stream: invocation.stream,
    end_time: end === undefined ? undefined : formatTime(end),
    error_type: invocation.errorType,
    stack_trace: exception?.stackTrace,
    exception_event: exception && {
      timestamp: formatTime(exception.event.timestamp),
      event_id: exception.event.id,
    },
    error_lines: invocation.errorLines,
    billed_duration_ms: metrics.billedDurationMs,
    init_duration_ms: metrics.initDurationMs,
    memory_size_mb: metrics.memorySizeMB,
    max_memory_used_mb: metrics.maxMemoryUsedMB,
    attempt,
    line_count: invocation.lines.length,
    unread: invocation.unread,
  };
}

/** A time rather than an index, which would shift when a later call reads more or fewer lines. */
export const lineCursor = defineCursor({ time: z.int(), sequence: z.int() });

function linesFrom(cursor: string, lines: InvocationLine[]): InvocationLine[] {
  const { time, sequence } = lineCursor.decode(cursor);
  return lines.filter(
    (line) => (Date.parse(line.timestamp) - time || line.sequence - sequence) >= 0,
  );
}
