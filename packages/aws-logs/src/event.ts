import type { AwsTarget, LogEvent, LogLine } from "@faultline-mcp/aws";
import {
  type AwsPlace,
  awsPlace,
  type Clue,
  describeClue,
  findClues,
  foundIn,
  parseArn,
} from "@faultline-mcp/clues";
import type { Continuation } from "@faultline-mcp/core";

export interface LineData {
  /** ISO 8601, in UTC. */
  timestamp: string;
  message: string;
}

/** A log event as results hold it. */
export interface EventData extends LineData {
  log_group: string;
  log_stream: string;
  event_id: string;
}

export function toLineData({ timestamp, message }: LogLine): LineData {
  return { timestamp: new Date(timestamp).toISOString(), message };
}

export function toEventData(event: LogEvent): EventData {
  return {
    ...toLineData(event),
    log_group: event.group,
    log_stream: event.stream,
    event_id: event.id,
  };
}

/** Further lines are indented, so that a message cannot pass for another event. */
export function indentMessage(message: string): string {
  return message.trimEnd().replace(/\r\n|[\r\n]/g, "\n    ");
}

/** The call that reads an event uncut. */
export function wholeEvent(
  event: Omit<EventData, "message">,
  { region, profile }: AwsTarget,
): Continuation {
  const { log_group: log_group_name, log_stream: log_stream_name, timestamp, event_id } = event;
  return {
    tool: "get_log_record",
    arguments: { log_group_name, log_stream_name, timestamp, event_id, region, profile },
  };
}

/** A group's name, account and region: from its label if that is an ARN, or else from `where`. */
export function placeOfGroup(label: string, where: AwsPlace): AwsPlace & { name: string } {
  const [clue] = label.startsWith("arn:") ? findClues(label) : [];
  const name = clue?.kind === "log_group" ? clue.name : label;
  return { name, ...awsPlace(where), ...awsPlace(parseArn(label) ?? {}) };
}

/** Errors come first. A request id gains the place and time that make it quick to look up. */
export function cluesInEvents(
  events: readonly { message: string; log_group: string; timestamp?: string }[],
  where: AwsPlace,
): Clue[] {
  const clues = events.flatMap(({ message, log_group: label, timestamp }) => {
    const group = placeOfGroup(label, where);
    return findClues(message).flatMap((found): Clue[] => {
      const clue = foundIn(group, found);
      if (clue.kind === "log_group") {
        const isItself = describeClue(clue) === describeClue({ kind: "log_group", ...group });
        return isItself ? [] : [clue];
      }
      // Elsewhere, a request id is that of a function which this program called.
      const isOwnRequest = clue.kind === "lambda_request" && group.name.startsWith("/aws/lambda/");
      return [isOwnRequest ? { ...clue, logGroup: group.name, time: timestamp } : clue];
    });
  });
  return clues.sort((a, b) => rank(a) - rank(b));
}

/** Every line of a Lambda has a request id, and they would crowd out the rarer clues. */
function rank({ kind }: Clue): number {
  if (kind === "error") return 0;
  return kind === "lambda_request" ? 2 : 1;
}
