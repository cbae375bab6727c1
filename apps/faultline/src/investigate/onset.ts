// When the trouble began, and which change came just before.
import { describeClue, kindOf } from "@faultline-mcp/clues";
import {
  type Evidence,
  formatDuration,
  formatTime,
  type IncidentWindow,
} from "@faultline-mcp/core";
import { HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { minBy } from "es-toolkit";
import { lineage, type Node } from "./tree.ts";

/** How far before the onset later calls look, and a change may have set it off. */
const LEAD_IN_MS = HOUR;
/** A metric's onset is the start of its period, so its trigger can seem to come just after. */
const ROUNDING_MS = MINUTE;

/** The window for the calls that a result leads to. What was known before it holds. */
export function windowAfter(
  known: IncidentWindow,
  { window, findings = [] }: Evidence,
): IncidentWindow {
  const signal = findings.find((finding) => finding.role === "signal")?.signal;
  const merged = { onset: signal?.onset, ...window, ...known };
  const onsetMs = Date.parse(merged.onset ?? "");
  const isOutside = Number.isNaN(onsetMs) || onsetMs > Date.parse(merged.end ?? "");
  return isOutside
    ? { ...window, ...known }
    : { start: formatTime(onsetMs - LEAD_IN_MS), ...merged };
}

/** The onset of the first signal on the way to the cause, or else of the cause's window. */
export function onsetOf(cause: Node | undefined): string | undefined {
  const onsets = lineage(cause).flatMap(({ finding }) =>
    finding.role === "signal" ? finding.signal.onset : [],
  );
  return onsets.at(-1) ?? cause?.window.onset;
}

/** The change on the way to the cause that came closest before the onset, or before the failure. */
export function findTrigger(
  nodes: readonly Node[],
  cause: Node | undefined,
): { node: Node; guess: string } | undefined {
  const onset = onsetOf(cause);
  const beganMs = Date.parse(onset ?? cause?.finding.time ?? "");
  const changes = nodes.flatMap((node) => {
    if (node.finding.role !== "change" || !isOnChain(node, lineage(cause))) return [];
    const beforeMs = beganMs - Date.parse(node.finding.change.when);
    return beforeMs >= -ROUNDING_MS && beforeMs <= LEAD_IN_MS ? { node, beforeMs } : [];
  });
  const nearest = minBy(changes, ({ beforeMs }) => Math.abs(beforeMs));
  if (!nearest) return undefined;
  const when = nearest.beforeMs > 0 ? `${formatDuration(nearest.beforeMs)} before` : "at";
  return { node: nearest.node, guess: `it came ${when} the ${onset ? "onset" : "failure"}` };
}

/** A change to something else, even in the same account, is no trigger. */
function isOnChain({ subject: changed }: Node, chain: readonly Node[]): boolean {
  return chain.some(
    ({ subject }) =>
      describeClue(subject) === describeClue(changed) ||
      kindOf(subject).belongsTo?.(subject, changed),
  );
}
