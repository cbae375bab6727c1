// When the trouble began, and which changes came just before.
import { type Clue, kindOf, mayBeSame } from "@faultline-mcp/clues";
import {
  type Evidence,
  formatDuration,
  formatTime,
  type IncidentWindow,
  type Signal,
} from "@faultline-mcp/core";
import { HOUR, MINUTE } from "@faultline-mcp/core/internal";
import { compact, minBy, sortBy, uniqWith } from "es-toolkit";
import type { Causes } from "./causes.ts";
import { arnsIn } from "./leads.ts";
import { isSameError, lineage, type Node } from "./tree.ts";

/** How far before the onset later calls look, and a change may have set it off. */
export const LEAD_IN_MS = HOUR;
/** A stray point just before a rise can make its onset seem this much earlier. */
const NOISE_MS = 2 * MINUTE;
/** An error that began longer before a figure moved is not what moved it. */
const LAG_MS = 30 * MINUTE;
/** Two sources seldom date one deployment further apart. */
const SAME_CHANGE_MS = 2 * MINUTE;

/** The window for the calls that a result leads to. The first onset narrows what was known. */
export function windowAfter(
  known: IncidentWindow,
  { window, findings = [] }: Evidence,
): IncidentWindow {
  const signal = findings.find((finding) => finding.role === "signal")?.signal;
  const onset = known.onset ?? window?.onset ?? signal?.onset;
  const end = known.end ?? window?.end;
  const onsetMs = Date.parse(onset ?? "");
  if (Number.isNaN(onsetMs) || onsetMs > Date.parse(end ?? "")) {
    return { start: known.start ?? window?.start, end };
  }
  const start = known.onset ? known.start : window?.start;
  return { start: start ?? formatTime(onsetMs - LEAD_IN_MS), end, onset };
}

/** A figure's onset is the start of a period, and the trouble began somewhere within it. */
function periodMs({ series = [] }: Signal): number {
  const times = series.map(({ time }) => Date.parse(time));
  const steps = times.slice(1).map((time, index) => time - (times[index] ?? time));
  return minBy(steps, (step) => step) ?? MINUTE;
}

/** The signal on the way to the cause that showed trouble first. An alarm dates it less well. */
function firstSignal(cause: Node | undefined): Signal | undefined {
  const all = lineage(cause).filter(({ role }) => role === "signal");
  const own = all.filter(({ asked }) => !kindOf(asked).watchesAnother);
  const signals = (own.length > 0 ? own : all).flatMap(({ finding }) =>
    finding.role === "signal" ? finding.signal : [],
  );
  return minBy(signals, (signal) => Date.parse(signal.onset) + periodMs(signal));
}

/** A rare error takes a while to move a figure, so its own first occurrence may date it better. */
export function onsetOf(cause: Node | undefined): string | undefined {
  const moved = firstSignal(cause)?.onset;
  if (!moved) return cause?.onset ?? cause?.extent?.ownOnset;
  const began = lineage(cause).find(
    ({ role, finding, ownOnset }) =>
      role === "failure" && ownOnset && isSameError(finding.error, cause?.finding.error),
  )?.ownOnset;
  const earlierMs = Date.parse(moved) - Date.parse(began ?? "");
  return earlierMs > NOISE_MS && earlierMs <= LAG_MS ? began : moved;
}

export interface NearChange {
  node: Node;
  /** How near, in words. */
  guess: string;
}

/** The changes on the way to the cause, just before the onset or the failure, the nearest first. */
export function findChanges(
  nodes: readonly Node[],
  { deepest: cause, beneath }: Causes,
): NearChange[] {
  if (!cause) return [];
  const [signal, onset] = [firstSignal(cause), onsetOf(cause)];
  const beganMs = Date.parse(onset ?? cause.finding.time ?? "");
  const roundingMs = signal ? periodMs(signal) : MINUTE;
  const ends = compact([cause, cause.extent, beneath]);
  const near = nodes.flatMap((node) => {
    if (node.finding.role !== "change" || !ends.some((end) => isOnChain(node, end))) return [];
    const { when, who, difference = [] } = node.finding.change;
    const beforeMs = beganMs - Date.parse(when);
    const detail = difference.length + Number(who !== undefined);
    const isNear = beforeMs >= -roundingMs - NOISE_MS && beforeMs <= LEAD_IN_MS;
    return isNear ? { node, beforeMs, detail } : [];
  });
  const eachOnce = uniqWith(
    sortBy(near, [({ detail }) => -detail]),
    (a, b) =>
      (a.node.finding.summary === b.node.finding.summary ||
        (a.node.source !== b.node.source && mayBeSame(a.node.subject, b.node.subject))) &&
      Math.abs(a.beforeMs - b.beforeMs) <= SAME_CHANGE_MS,
  );
  // One that seems to come later may be the rollback.
  const inOrder = sortBy(eachOnce, [
    ({ beforeMs }) => Number(beforeMs < -roundingMs),
    ({ beforeMs }) => Math.abs(beforeMs),
  ]);
  return inOrder.map(({ node, beforeMs }) => {
    const when = beforeMs > 0 ? `${formatDuration(beforeMs)} before` : "at about";
    return { node, guess: `it came ${when} the ${onset ? "onset" : "failure"}` };
  });
}

/** A change to something else, even in the same account, is no trigger. */
function isOnChain({ subject: changed, finding, edge }: Node, cause: Node): boolean {
  const isChanged = (clue: Clue | undefined): boolean =>
    clue !== undefined && mayBeSame(clue, changed);
  // What the cause leads to counts, though it shows no trouble of its own.
  if (edge.parent === cause && !finding.about && !edge.guess) return true;
  return lineage(cause)
    .flatMap((node) => [node.subject, node.asked, ...arnsIn(node.finding.error)])
    .some((clue) => isChanged(clue) || isChanged(kindOf(clue).owner?.(clue)));
}
