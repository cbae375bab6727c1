import { attempt, type Failure } from "@faultline-mcp/core";
import { uniq, uniqBy } from "es-toolkit";
import type { TrailClient } from "../client/services.ts";
import type { TrailEvent } from "../client/trail-event.ts";
import { EVENTS_PER_PAGE, type Lookup, type TrailPages } from "../client/trail-pages.ts";
import type { Resource } from "../resource.ts";
import type { Search } from "./source.ts";

export interface TrailSearch extends Search {
  trailPages: TrailPages;
  maxEvents: number;
}

export interface TrailReading {
  events: TrailEvent[];
  /** Set when there were more events than were read: none is missing after this time. */
  completeFrom?: number;
  failure?: Failure;
}

const WRITES: Lookup = { AttributeKey: "ReadOnly", AttributeValue: "false" };
const EVENTS_PER_NARROW_LOOKUP = 2 * EVENTS_PER_PAGE;

/** The main change of each service whose events may not be listed under the resource's name. */
const MAIN_EVENT: Record<string, string> = {
  ecs: "UpdateService",
  events: "DisableRule",
  states: "UpdateStateMachine",
  sqs: "SetQueueAttributes",
};

/** Every write in a region, newest first. It is the same for every resource, so calls share it. */
export function readWrites(search: TrailSearch, trail: TrailClient): Promise<TrailReading> {
  return read(search, trail, WRITES, search.maxEvents);
}

/** Where there were too many writes to read, adds those that CloudTrail lists under `resources`. */
export async function addEventsOf(
  search: TrailSearch,
  trail: TrailClient,
  writes: TrailReading,
  resources: Resource[],
): Promise<TrailReading> {
  if (writes.completeFrom === undefined || writes.failure) return writes;
  // A role's ARN would list every time that it was assumed.
  const names = resources.flatMap(({ service, name, arn }) =>
    arn && service !== "iam" ? [name, arn] : [name],
  );
  const actions = resources.flatMap(({ service = "" }) => MAIN_EVENT[service] ?? []);
  const by = (AttributeKey: Lookup["AttributeKey"], values: string[]): Lookup[] =>
    uniq(values).map((AttributeValue) => ({ AttributeKey, AttributeValue }));
  const earlier = { ...search, range: { ...search.range, end: writes.completeFrom } };
  const readings = await Promise.all(
    [...by("ResourceName", names), ...by("EventName", actions)].map((lookup) =>
      read(earlier, trail, lookup, EVENTS_PER_NARROW_LOOKUP),
    ),
  );
  const events = [writes, ...readings].flatMap((reading) => reading.events);
  const failure = readings.find((reading) => reading.failure)?.failure;
  return { ...writes, events: uniqBy(events, ({ id }) => id), failure };
}

async function read(
  { trailPages, call, range }: TrailSearch,
  trail: TrailClient,
  lookup: Lookup,
  maxEvents: number,
): Promise<TrailReading> {
  const events: TrailEvent[] = [];
  const reading = await attempt(async () => {
    let pagesLeft = Math.ceil(maxEvents / EVENTS_PER_PAGE);
    for await (const page of trailPages.read(trail, call, lookup, range)) {
      events.push(...page.events);
      if (page.next && --pagesLeft === 0) return "cut";
    }
    return "whole";
  });
  const reached = Math.min(events.at(-1)?.change.time ?? range.end, range.end);
  const isCut = reading.ok ? reading.value === "cut" : events.length > 0;
  return {
    events: events.filter(({ change: { time } }) => time >= range.start && time <= range.end),
    completeFrom: isCut && reached >= range.start ? reached : undefined,
    failure: reading.ok ? undefined : reading.failure,
  };
}
