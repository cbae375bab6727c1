import type { LambdaMatch } from "@faultline-mcp/aws";
import { describeScan, describeTarget, LAMBDA_RETRY_SPAN_MS } from "@faultline-mcp/aws/internal";
import {
  abbreviate,
  again,
  type Blocks,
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
import { cursorAt } from "./cursor.ts";
import { describeInvocation, describeUnread } from "./outcome.ts";
import { lineOptions, wholeLine } from "./render-lines.ts";
import type {
  InvocationDetails,
  InvocationSummary,
  LambdaInvocationResult as Result,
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
    paragraph(MATCHES[result.matched_by](formatRange(result.range))),
    unread && partial(unread),
    caveats(result),
    !asked.cursor && overview(result, invocation),
    section(
      `Log (${countOf(invocation.line_count, "line")}${asked.cursor ? ", continued" : ""})`,
      quotedLines(result.lines, {
        ...lineOptions(result, invocation, 4000),
        resume: (line) =>
          again({ request_id: id, time: invocation.start_time, cursor: cursorAt(line) }),
      }),
    ),
  ];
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
  const span = `within ${formatDuration(LAMBDA_RETRY_SPAN_MS)} of its start`;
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
      Error: ({ error }) => error && abbreviate(error, 120),
    },
  });
}

function duration(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : formatDuration(ms);
}
