import type { LambdaMatch, LambdaOutcome } from "@faultline-mcp/aws";
import { describeScan, describeTarget } from "@faultline-mcp/aws/internal";
import { shortenMessage } from "@faultline-mcp/clues";
import {
  again,
  type Blocks,
  type Continuation,
  code,
  countOf,
  failed,
  fields,
  formatDuration,
  paragraph,
  partial,
  quote,
  quotedLines,
  section,
  table,
} from "@faultline-mcp/core";
import { formatRange } from "@faultline-mcp/core/internal";
import { indentMessage, wholeEvent } from "../event.ts";
import {
  type InvocationDetails,
  type InvocationLine,
  type InvocationSummary,
  lineCursor,
  type LambdaInvocationResult as Result,
} from "./result.ts";

interface Asked {
  function_name?: string;
  request_id?: string;
  cursor?: string;
}

const MATCHES: Record<LambdaMatch, (range: string) => string> = {
  request_id: () => "",
  time: () => "This is a match by time, not by request id, so it may not be the one you mean.",
  nearest_time: () =>
    "No invocation was found running at that time. This is the nearest, a match by time only.",
  latest_failed: (range) => `This is the latest failed invocation from ${range}.`,
  latest: (range) =>
    `No timeout, crash or unhandled exception was found from ${range}, so this is the latest invocation.`,
};

export function renderInvocation(result: Result, asked: Asked): Blocks {
  const { invocation } = result;
  if (!invocation) return [paragraph(none(result, asked)), caveats(result)];
  const { request_id: id } = invocation;
  const unread = describeUnread(invocation);
  return [
    paragraph(describeInvocation(result, invocation)),
    paragraph(describeMatch(result, invocation)),
    unread && partial(unread),
    caveats(result),
    !asked.cursor && overview(result, invocation),
    section(
      `Log (${countOf(invocation.line_count, "line")}${asked.cursor ? ", continued" : ""})`,
      quotedLines(result.lines, {
        ...lineOptions(result, invocation, 4000),
        resume: ({ timestamp, sequence }) => {
          const cursor = lineCursor.encode({ time: Date.parse(timestamp), sequence });
          return again({ request_id: id, time: invocation.start_time, cursor });
        },
      }),
    ),
  ];
}

function describeMatch({ matched_by, range }: Result, { outcome }: InvocationDetails): string {
  return matched_by === "latest_failed" && outcome === "possible_exception"
    ? `This is the latest invocation from ${formatRange(range)} that ended in an exception.`
    : MATCHES[matched_by](formatRange(range));
}

function none(result: Result, { function_name: name, request_id: id }: Asked): string {
  const what = `${id ? ` with the request id ${code(id)}` : ""}${name ? ` of ${code(name)}` : ""}`;
  return (
    `No invocation${what} in ${result.log_group} (${describeTarget(result)}), ` +
    `${formatRange(result.range)}. If it ran at another time, give time or start_time. ` +
    "A throttled request leaves no log."
  );
}

function caveats(result: Result): Blocks {
  const { configuration_failure, attempts_failure, unseen_overlap, billed_bytes } = result;
  return [
    configuration_failure &&
      failed(
        "the function's configuration, so its default log group was tried",
        configuration_failure,
      ),
    attempts_failure && failed("every attempt at this request", attempts_failure),
    result.search_failure && failed("every invocation that logged an error", result.search_failure),
    result.hiding_log_level && partial(describeHidingLevel(result.hiding_log_level)),
    unseen_overlap &&
      partial(
        "Other invocations may have run at that time too. " +
          (unseen_overlap.failure?.message ?? "The group is too busy to list them all."),
      ),
    billed_bytes !== undefined &&
      paragraph(
        "This group is in the Infrequent Access class, so it was read with Logs Insights, " +
          `which is billed: ${describeScan(billed_bytes)}.`,
      ),
  ];
}

export function describeHidingLevel(level: string): string {
  return `At its application log level, ${level}, Lambda can drop this function's unhandled exceptions from the log. Check its Errors metric, or set the level to INFO.`;
}

function overview(result: Result, invocation: InvocationDetails): Blocks {
  const { max_memory_used_mb: used, memory_size_mb: size, exception_event: event } = invocation;
  return [
    quote(invocation.stack_trace, {
      maxChars: 3000,
      whole: event && wholeLine(event, result, invocation),
    }),
    fields({
      Started: invocation.start_time,
      Duration: duration(invocation.duration_ms),
      "Cold start": duration(invocation.init_duration_ms),
      Memory: used !== undefined && size !== undefined ? `${used} of ${size} MB` : undefined,
      "Error type": invocation.error_type,
      Retries: retries(result, invocation),
      Version: invocation.version,
      Log: `${result.log_group}, stream ${code(invocation.log_stream)} (${describeTarget(result)})`,
    }),
    section(
      "Attempts with this request id (pass a start as time to read one)",
      summaries(result.attempts, false),
    ),
    section("Also running at that time", summaries(result.overlapping, true)),
    section(
      "Last lines",
      quotedLines(result.last_lines ?? [], {
        ...lineOptions(result, invocation, 400),
        maxChars: 4000,
      }),
    ),
  ];
}

/** A throttled event, or one from a queue, can be tried again hours later. */
function retries(result: Result, { outcome }: InvocationDetails): string | undefined {
  if (result.attempts_failure || (!result.attempts && outcome === "completed")) return undefined;
  const span = `within ${formatDuration(result.retry_span_ms)} of its start`;
  return result.attempts ? `sought only ${span}` : `none with this request id ${span}`;
}

function summaries(invocations: InvocationSummary[] = [], withIds: boolean): Blocks {
  const isMixed = new Set(invocations.map(({ function_name }) => function_name)).size > 1;
  return table(invocations, {
    noun: "invocations",
    maxChars: 2000,
    fenced: true,
    columns: {
      Request: ({ request_id }) => (withIds ? request_id : undefined),
      Function: ({ function_name }) => (isMixed ? function_name : undefined),
      Start: ({ start_time }) => start_time,
      Duration: ({ duration_ms }) => duration(duration_ms),
      Outcome: ({ outcome }) => outcome.replaceAll("_", " "),
      Error: ({ error }) => error && shortenMessage(error, 120),
    },
  });
}

function duration(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : formatDuration(ms);
}

const SENTENCES: Record<LambdaOutcome, (invocation: InvocationDetails) => string> = {
  exception: (invocation) => `**failed with an unhandled exception**${named(invocation)}.`,
  timeout: ({ duration_ms }) =>
    `**timed out**${duration_ms === undefined ? "" : ` after ${formatDuration(duration_ms)}`}.`,
  out_of_memory: (invocation) =>
    isSurelyMemory(invocation)
      ? "**ran out of memory**."
      : "**was killed, probably for running out of memory**.",
  init_error: (invocation) => `**failed in its init**, before the handler ran${named(invocation)}.`,
  runtime_error: (invocation) => `**failed: its runtime crashed or exited**${named(invocation)}.`,
  possible_exception: (invocation) =>
    `**may have failed**${named(invocation)}. That exception is the last thing it logged, ` +
    "and the log does not show whether it was handled.",
  completed: ({ error_lines: count }) =>
    "ran to its end, with no timeout, crash or unhandled exception in its log." +
    (count > 0 ? ` It logged ${countOf(count, "error line")} of its own.` : ""),
  running: () => "**has no end yet**: it is still running, or its last lines have not arrived.",
  cut_off: () => "**has no end in its log**, and can no longer be running. Its outcome is unknown.",
  unknown: ({ unread, end_time }) =>
    end_time
      ? "**has an unknown outcome**: it reached its end, but its log may hide an exception."
      : unread
        ? "**has an unknown outcome**, as its end was not read."
        : "**has an unknown outcome**: it has no START or REPORT, which a system log level of WARN hides.",
};

export function describeInvocation(result: Result, invocation: InvocationDetails): string {
  const { request_id: id, function_name: name } = invocation;
  const subject = `Invocation ${id}${name ? ` of ${name}` : ""}`;
  const attempt = result.attempts
    ? ` (attempt ${invocation.attempt} of ${result.attempts.length})`
    : "";
  return `${subject}${attempt} ${SENTENCES[invocation.outcome](invocation)}`;
}

export function describeUnread({ unread }: InvocationDetails): string | undefined {
  if (!unread) return undefined;
  const sides = [unread.earlier && "earlier", unread.later && "later"]
    .filter(Boolean)
    .join(" and ");
  const why = unread.failure?.message ?? "It has too many.";
  return `Its ${sides} lines were not read; search_logs can read its stream. ${why}`;
}

function named({ error }: InvocationDetails): string {
  return error ? `: ${code(shortenMessage(error, 300))}` : "";
}

/** The older form says only that the runtime was killed. */
function isSurelyMemory(invocation: InvocationDetails): boolean {
  const { error_type, max_memory_used_mb: used = 0, memory_size_mb: size = Infinity } = invocation;
  return error_type === "Runtime.OutOfMemory" || used >= size;
}

interface LineOptions {
  noun: string;
  maxItemChars: number;
  line(line: InvocationLine): string;
  whole(line: InvocationLine): Continuation;
}

function lineOptions(
  result: Result,
  invocation: InvocationDetails,
  maxItemChars: number,
): LineOptions {
  // Node and Python repeat the time and the request id on every line.
  const stamp = new RegExp(String.raw`^(\[\w+\]\t)?\d{4}-\S+\t${invocation.request_id}\t`);
  return {
    noun: "lines",
    maxItemChars,
    line: ({ timestamp, message }) =>
      `${timeOfDay(timestamp)} ${indentMessage(message.replace(stamp, "$1"))}`,
    whole: (line) => wholeLine(line, result, invocation),
  };
}

function timeOfDay(timestamp: string): string {
  return timestamp.slice(timestamp.indexOf("T") + 1, -1);
}

function wholeLine(
  line: Pick<InvocationLine, "timestamp" | "event_id">,
  result: Result,
  { log_stream }: InvocationDetails,
): Continuation {
  return wholeEvent({ ...line, log_group: result.log_group, log_stream }, result);
}
