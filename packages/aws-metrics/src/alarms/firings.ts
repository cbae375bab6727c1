import { sortBy } from "es-toolkit";
import type { Alarm, Transition } from "../client/alarms.ts";

/** One stay in ALARM. Times are epoch milliseconds. */
export interface Firing {
  /** Absent if it fired before the history that was read. */
  fired?: number;
  ended?: number;
  reason?: string;
  data?: Alarm["StateReasonData"];
}

/** One alarm's firings, oldest first. Its present state makes up for history that is late or gone. */
export function firingsOf(alarm: Alarm | undefined, history: readonly Transition[]): Firing[] {
  const firings: Firing[] = [];
  const open = (): Firing | undefined => (firings.at(-1)?.ended ? undefined : firings.at(-1));
  for (const { time, oldState, newState } of sortBy(history, ["time"])) {
    const current = open();
    if (newState.stateValue === "ALARM") {
      if (!current)
        firings.push({ fired: time, reason: newState.stateReason, data: newState.stateReasonData });
    } else if (current) current.ended = time;
    else if (oldState?.stateValue === "ALARM")
      firings.push({ ended: time, reason: oldState.stateReason, data: oldState.stateReasonData });
  }
  if (!alarm) return firings;
  const last = open();
  // The history's time for a change can differ a little from the alarm's own.
  const isPresent = alarm.StateValue === "ALARM" && (last?.fired ?? 0) > alarm.since - 5000;
  if (isPresent) return firings;
  if (last && alarm.since > (last.fired ?? 0)) last.ended = alarm.since;
  if (alarm.StateValue !== "ALARM" || (firings.at(-1)?.ended ?? 0) > alarm.since) return firings;
  return [
    ...firings,
    { fired: alarm.since, reason: alarm.StateReason, data: alarm.StateReasonData },
  ];
}

export function overlaps(
  { fired = 0, ended = Infinity }: Firing,
  start: number,
  end: number,
): boolean {
  return fired <= end && ended >= start;
}
