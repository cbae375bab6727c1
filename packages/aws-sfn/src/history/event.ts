import { isRecord } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { RecordedEvent } from "../client/executions.ts";
import { count, lenient, payload, text } from "../client/fields.ts";

const PAYLOADS = ["input", "output", "cause", "parameters"];

const detailsSchema = z
  .object({
    name: text,
    state: text,
    input: text,
    output: text,
    error: text,
    cause: text,
    location: text,
    resource: text,
    resourceType: text,
    parameters: text,
    /** The role of a task with `Credentials`, which may be of another account. */
    taskCredentials: lenient(z.object({ roleArn: text })),
    mapRunArn: text,
    index: count,
    length: count,
    timeoutInSeconds: count,
    heartbeatInSeconds: count,
    assignedVariables: lenient(z.record(z.string(), z.string())),
  })
  .partial()
  .catch({});

interface EventHeader {
  id: number;
  previousId?: number | undefined;
  /** As AWS names it, such as `TaskStateEntered`. */
  type: string;
  /** Epoch milliseconds. */
  time?: number | undefined;
}

/** One event with its details flattened, whether it came from the API or from a log group. */
export type HistoryEvent = EventHeader & z.output<typeof detailsSchema>;

/** `details` is the event's `…EventDetails` object, or the `details` of an Express log record. */
export function toHistoryEvent(header: EventHeader, details: unknown): HistoryEvent {
  return { ...header, ...detailsSchema.parse(details) };
}

const NAMED_STATE =
  /^An error occurred while \w+ the state '(.{1,200}?)'(?: \(entered at the event id #([^)]*)\)|\.)/;

/** The state that the service itself blames in a cause. It may have no event of its own. */
export function stateNamedIn(
  cause: string | undefined,
): { name: string; enteredId: number } | undefined {
  const [, name, enteredId] = NAMED_STATE.exec(cause ?? "") ?? [];
  return name === undefined ? undefined : { name, enteredId: Number(enteredId) };
}

/** Flattens events for a replay. One without an id takes its place in the history as that. */
export function toHistoryEvents(events: readonly RecordedEvent[]): HistoryEvent[] {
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
