import { formatTime } from "@faultline-mcp/core";
import type { Replay } from "../history/replay.ts";
import { formatPath, pathOf, type Visit } from "../history/visit.ts";

/** Every visit to one state, folded: a Map's iterations, and the turns of a loop. */
export interface TimelineEntry {
  state: string;
  type: string;
  /** The Map and Parallel states around it, outermost first. */
  inside: string[];
  visits: number;
  /** How many visits `succeeded`, `failed`, were `caught` or `aborted`, or are `running`. */
  outcomes: Partial<Record<Visit["outcome"], number>>;
  /** Attempts after the first, over all visits. */
  retries: number;
  first_entered?: string;
  /** Of the visits that have ended, waits between retries included. */
  shortest_ms?: number;
  longest_ms?: number;
  /** The errors that its own attempts raised, retried and caught ones too. */
  errors: { error: string; count: number; first_at: string }[];
}

/** One entry a state, in the order of first entry, each Map or Parallel before what is inside it. */
export function buildTimeline({ visits }: Replay): TimelineEntry[] {
  const byPath = new Map<string, TimelineEntry>();
  const inside = new Map<TimelineEntry | undefined, TimelineEntry[]>();
  const entryOf = new Map<Visit | undefined, TimelineEntry>();
  for (const visit of visits) {
    const parent = entryOf.get(visit.scope.parent);
    const around = parent ? [...parent.inside, parent.state] : [];
    const key = JSON.stringify([around, visit.name]);
    let entry = byPath.get(key);
    if (!entry) {
      entry = newEntry(visit, around);
      byPath.set(key, entry);
      inside.set(parent, [...(inside.get(parent) ?? []), entry]);
    }
    entryOf.set(visit, entry);
    addVisit(entry, visit);
  }
  const below = (parent?: TimelineEntry): TimelineEntry[] =>
    (inside.get(parent) ?? []).flatMap((entry) => [entry, ...below(entry)]);
  return below();
}

function newEntry({ name: state, type, enteredAt }: Visit, inside: string[]): TimelineEntry {
  const first_entered = enteredAt === undefined ? undefined : formatTime(enteredAt);
  return { state, type, inside, visits: 0, outcomes: {}, retries: 0, first_entered, errors: [] };
}

function addVisit(entry: TimelineEntry, visit: Visit): void {
  entry.visits += 1;
  entry.outcomes[visit.outcome] = (entry.outcomes[visit.outcome] ?? 0) + 1;
  entry.retries += Math.max(0, visit.attempts.length - 1);
  const ms = durationMs(visit);
  if (ms !== undefined) {
    entry.shortest_ms = Math.min(entry.shortest_ms ?? ms, ms);
    entry.longest_ms = Math.max(entry.longest_ms ?? ms, ms);
  }
  for (const { failure, culprit } of visit.attempts) {
    const error = culprit ? undefined : failure?.error;
    if (error === undefined) continue;
    const known = entry.errors.find((each) => each.error === error);
    if (known) known.count += 1;
    else entry.errors.push({ error, count: 1, first_at: formatVisitPath(visit) });
  }
}

export function durationMs({ enteredAt, endedAt }: Visit): number | undefined {
  if (enteredAt === undefined || endedAt === undefined) return undefined;
  return Math.max(0, endedAt - enteredAt);
}

/** `Orders[4] > Charge`. */
export function formatVisitPath(visit: Visit): string {
  return formatPath(pathOf(visit), visit.name);
}
