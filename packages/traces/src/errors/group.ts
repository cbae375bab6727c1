import type { Mask } from "@faultline-mcp/core";
import { finishMasks, groupBy, groupByPattern, oneLine } from "@faultline-mcp/core/internal";
import type { Step, Trace } from "../model.ts";
import { buildTree } from "../tree/build.ts";
import { findFailures } from "../tree/failures.ts";
import { type RootError, rootErrorOf } from "./root-error.ts";
import type { TraceErrorGroup, TraceErrors } from "./types.ts";

const PAGE_GROUPS = 20;
const NAMED_STEPS = 3;

interface Occurrence extends RootError {
  traceId: string;
  step: Step;
}

/** A trace may hold its failed steps alone. */
export function groupErrors(traces: readonly Trace[], mask: Mask, offset = 0): TraceErrors {
  const occurrences = traces.flatMap((trace) =>
    findFailures(buildTree(trace)).map(({ node: { step } }) => ({
      traceId: trace.id,
      step,
      ...rootErrorOf(mask(step.error)),
    })),
  );
  const failedSteps = traces.flatMap(({ steps }) => steps.filter((s) => s.status === "error"));
  // Patterns would take a status code for a variable, so they are found within each.
  const groups = groupBy(occurrences, ({ type, status }) => `${type} ${status}`)
    .flatMap((alike) => groupByPattern(alike, patternLine))
    .map(({ template, members }) => groupOf(template, members))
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

function groupOf(template: string, members: readonly Occurrence[]): TraceErrorGroup {
  const latest = members.reduce((a, b) => ((timeOf(b) ?? 0) >= (timeOf(a) ?? 0) ? b : a));
  const times = members.flatMap((member) => timeOf(member) ?? []).sort((a, b) => a - b);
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

function timeOf({ step }: Occurrence): number | undefined {
  return step.end ?? step.start;
}

function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}
