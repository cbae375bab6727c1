import { isRecord } from "@faultline-mcp/core/internal";
import { type HistoryEvent, toHistoryEvent } from "../history/index.ts";
import type { RecordedEvent } from "./executions.ts";
import { payload } from "./fields.ts";

const PAYLOADS = ["input", "output", "cause", "parameters"];

/** Flattens events for a replay. One without an id takes its place in the history as that. */
export function historyEventsOf(events: readonly RecordedEvent[]): HistoryEvent[] {
  return events.map((event, index) => {
    const { id = index + 1, previousEventId: previousId, type, timestamp: time } = event;
    return toHistoryEvent({ id, previousId, type, time }, detailsOf(event));
  });
}

function detailsOf(event: RecordedEvent): Record<string, unknown> {
  const [, details] =
    Object.entries(event).find(([key, value]) => key.endsWith("Details") && isRecord(value)) ?? [];
  if (!isRecord(details)) return {};
  const notText = PAYLOADS.filter((key) => key in details && typeof details[key] !== "string");
  return {
    ...details,
    ...Object.fromEntries(notText.map((key) => [key, payload.parse(details[key])])),
  };
}
