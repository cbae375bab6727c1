// Pointers to traces: which ids may be one, and which traces of a result failed.

import { type Clue, type ClueOf, findClues } from "@faultline-mcp/clues";
import type { TraceDiff } from "./diff/diff.ts";
import type { TraceErrorGroup } from "./error-groups.ts";
import { outlineClues, type TraceView } from "./outline/evidence.ts";
import type { SignCount } from "./signs/summary.ts";

export type Vendor = ClueOf<"trace">["vendor"];

const MOST_TRACES = 3;

/** A UUID or OpenTelemetry's 32 digits. Trace ids of other systems, such as X-Ray's, are neither. */
export function mayBeTraceId(id: string): boolean {
  return /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(id);
}

/** The first few traces that have an error, each with what its error points to. */
export function failedTraceClues(
  traces: readonly { id: string; error_message?: string }[],
  vendor: Vendor,
): Clue[] {
  return traces
    .filter(({ error_message }) => error_message !== undefined)
    .slice(0, MOST_TRACES)
    .flatMap(({ id, error_message = "" }) => [
      { kind: "trace", id, vendor },
      ...findClues(error_message),
    ]);
}

export function errorGroupClues(groups: readonly TraceErrorGroup[], vendor: Vendor): Clue[] {
  return failedTraceClues(
    groups.map(({ example }) => ({ id: example.trace_id, error_message: example.error })),
    vendor,
  );
}

export function signClues(counts: readonly SignCount[], vendor: Vendor): Clue[] {
  return counts
    .slice(0, MOST_TRACES)
    .map(({ example }) => ({ kind: "trace", id: example.trace_id, vendor }));
}

export function diffClues({ a, b }: TraceDiff, vendor: Vendor): Clue[] {
  return [b, a].flatMap(({ id, failed_steps }) =>
    failed_steps ? { kind: "trace", id, vendor } : [],
  );
}

/** The clues in a view's errors. A step that is not the root also points to its trace. */
export function viewClues(view: TraceView, vendor: Vendor): Clue[] {
  const isInner = "step" in view && view.step.id !== view.trace_id;
  const whole: Clue = { kind: "trace", id: view.trace_id, vendor };
  return [...outlineClues(view), ...(isInner ? [whole] : [])];
}
