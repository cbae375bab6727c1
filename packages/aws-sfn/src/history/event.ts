import * as z from "zod";
import { count, spare, text } from "../api/fields.ts";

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
    taskCredentials: spare(z.object({ roleArn: text })),
    mapRunArn: text,
    index: count,
    length: count,
    timeoutInSeconds: count,
    heartbeatInSeconds: count,
    assignedVariables: spare(z.record(z.string(), z.string())),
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
