// Errors of many traces, grouped by the pattern of their root exception.

import { findErrors } from "@faultline-mcp/clues";
import {
  abbreviate,
  type Blocks,
  type Continuation,
  cards,
  code,
  countOf,
  fields,
  formatNumber,
  formatTime,
  heading,
  paragraph,
  quote,
} from "@faultline-mcp/core";
import {
  finishMasks,
  groupBy,
  groupByPattern,
  maskByShape,
  oneLine,
} from "@faultline-mcp/core/internal";
import type { MaskOptions, Step, Trace } from "./model.ts";
import { buildTree } from "./tree/build.ts";
import { errorHeadline, findFailures } from "./tree/failures.ts";
import { withoutControlFlow } from "./tree/pauses.ts";

export interface TraceErrorExample {
  trace_id: string;
  step_id: string;
  step_name: string;
  /** The root exception's line. */
  error: string;
}

export interface TraceErrorGroup {
  /** The root exception, with `<*>` for what varies. */
  pattern: string;
  status_code?: number;
  count: number;
  trace_count: number;
  first_seen?: string;
  last_seen?: string;
  /** The names of the steps that failed, the most frequent first. */
  steps: { name: string; count: number }[];
  /** The latest one. */
  example: TraceErrorExample;
}

export interface TraceErrors {
  failure_count: number;
  trace_count: number;
  /** Steps that only passed on a failure from below, and are not counted. */
  propagated_count: number;
  group_count: number;
  groups: TraceErrorGroup[];
  offset: number;
  next_offset?: number;
}

export interface ErrorCalls {
  /** The vendor's call that opens the example. */
  open(example: TraceErrorExample): Continuation;
  /** The same summary, from this group on. */
  resume(offset: number): Continuation;
}

const PAGE_GROUPS = 20;
const NAMED_STEPS = 3;

interface Occurrence extends RootError {
  traceId: string;
  step: Step;
}

/** A trace may hold its failed steps alone. */
export function groupErrors(
  traces: readonly Trace[],
  offset = 0,
  { mask = maskByShape }: MaskOptions = {},
): TraceErrors {
  const occurrences = traces.flatMap((trace) =>
    findFailures(buildTree(trace)).map(({ node: { step } }) => ({
      traceId: trace.id,
      step,
      ...rootErrorOf(mask(step.error)),
    })),
  );
  const failedSteps = traces.flatMap(({ steps }) =>
    steps.map(withoutControlFlow).filter((s) => s.status === "error"),
  );
  // Patterns would take a status code for a variable, so they are found within each.
  const groups = groupBy(occurrences, ({ type, status }) => `${type} ${status}`)
    .flatMap((alike) => groupByPattern(alike, patternLine))
    .map(({ template, members }) => describeGroup(template, members))
    .sort((a, b) => b.count - a.count);
  const end = offset + PAGE_GROUPS;
  return {
    failure_count: occurrences.length,
    trace_count: countTraces(occurrences),
    propagated_count: failedSteps.length - occurrences.length,
    group_count: groups.length,
    groups: groups.slice(offset, end),
    offset,
    next_offset: end < groups.length ? end : undefined,
  };
}

function describeGroup(template: string, members: readonly Occurrence[]): TraceErrorGroup {
  const latest = members.reduce((a, b) => ((failedAt(b) ?? 0) >= (failedAt(a) ?? 0) ? b : a));
  const times = members.flatMap((member) => failedAt(member) ?? []).sort((a, b) => a - b);
  const { traceId, step, line, status } = latest;
  return {
    pattern: members.every((member) => member.line === line) ? line : template,
    status_code: status,
    count: members.length,
    trace_count: countTraces(members),
    first_seen: isoTime(times[0]),
    last_seen: isoTime(times.at(-1)),
    steps: groupBy(members, (member) => member.step.name)
      .map((named) => ({ name: named[0].step.name, count: named.length }))
      .sort((a, b) => b.count - a.count)
      .slice(0, NAMED_STEPS),
    example: { trace_id: traceId, step_id: step.id, step_name: step.name, error: line },
  };
}

/** Errors that differ only in their secrets are one error. */
function patternLine({ line }: Occurrence): string {
  return oneLine(finishMasks(line).data);
}

function countTraces(occurrences: readonly Occurrence[]): number {
  return new Set(occurrences.map(({ traceId }) => traceId)).size;
}

function failedAt({ step }: Occurrence): number | undefined {
  return step.end ?? step.start;
}

function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

interface RootError {
  /** The line of the exception at the bottom of the chain. */
  line: string;
  /** The class, without its module. */
  type?: string;
  status?: number;
}

const STATUS = new RegExp(
  [
    String.raw`\b(?:status(?:[ _]?code)?|error[ _]code|code|HTTP(?:/[\d.]+)?(?: error)?|returned|responded with)\W{0,4}([45]\d\d)\b(?![.,]?\d| ?[a-z]{0,6}s\b)`,
    String.raw`(?:^|(?:Error|Exception)\W{1,3})([45]\d\d)\b(?![.,]?\d| ?[a-z]{0,6}s\b)`,
    String.raw`\b([45]\d\d)\W{1,2}(?:Bad |Unauthorized|Forbidden|Not Found|Conflict|Unprocessable|Too Many|Internal|Service Un|Gateway|Client Error|Server Error|Overloaded)`,
  ].join("|"),
  "i",
);

function rootErrorOf(error = ""): RootError {
  const traced = findErrors(error).find(({ stackTrace }) => stackTrace !== undefined);
  const line = traced?.signature ?? (firstStatement(error) || "(no message)");
  // A client's own exception often has the status that its cause lacks.
  const status = statusIn(line) ?? statusIn(errorHeadline(error));
  return { line, type: /^(?:\w+\.)*(\w+(?:Error|Exception))\b/.exec(line)?.[1], status };
}

/** A first line such as `{` or `Failed:` says nothing without the rest. */
function firstStatement(error: string): string {
  const headline = errorHeadline(error);
  return /[[{:]$/.test(headline) ? error.trim() : headline;
}

function statusIn(line: string): number | undefined {
  const digits = STATUS.exec(line)?.slice(1).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

const ERROR_CHARS = 400;

/** Renders nothing when there is no failure: the server says where and when it looked. */
export function renderErrorGroups(errors: TraceErrors, calls: ErrorCalls): Blocks {
  const { failure_count, trace_count, propagated_count, groups, offset, next_offset } = errors;
  if (failure_count === 0) return [];
  const propagated =
    propagated_count > 0
      ? ` Not counted: ${countOf(propagated_count, "step")} that passed on a failure from below.`
      : "";
  return [
    paragraph(
      `${countOf(failure_count, "failure")} in ${countOf(trace_count, "trace")}, in ${countOf(errors.group_count, "group")}.${propagated}`,
    ),
    groups.length === 0 && paragraph(`Nothing at offset ${offset}.`),
    cards(groups, {
      noun: "groups",
      card: (group, index) => groupCard(group, offset + index + 1),
      whole: ({ example }) => calls.open(example),
      resume: (_group, index) => calls.resume(offset + index),
      more: next_offset !== undefined && calls.resume(next_offset),
    }),
  ];
}

function groupCard(group: TraceErrorGroup, rank: number): Blocks {
  const { pattern, status_code, count, first_seen, last_seen, example } = group;
  const status = status_code === undefined ? "" : `, status ${status_code}`;
  const lines = pattern === example.error ? [pattern] : [pattern, `e.g. ${example.error}`];
  const times = [...new Set([first_seen, last_seen])].flatMap((time) => time ?? []);
  return [
    heading(
      `${rank}. ${countOf(count, "failure")} in ${countOf(group.trace_count, "trace")}${status}`,
      3,
    ),
    quote(lines.map((line) => abbreviate(line, ERROR_CHARS)).join("\n")),
    fields({
      Steps: group.steps
        .map((step) => `${code(abbreviate(step.name, 80))} (${formatNumber(step.count)})`)
        .join(", "),
      Seen: times.map((time) => formatTime(Date.parse(time))).join(" to "),
      Latest: `step ${code(example.step_id)} of trace ${code(example.trace_id)}`,
    }),
  ];
}
