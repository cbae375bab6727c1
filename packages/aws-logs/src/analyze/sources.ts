import {
  type LogEvent,
  type LogGroupRef,
  type LogsClient,
  logEventPages,
  readEventsByQuery,
  type ScanBudget,
} from "@faultline-mcp/aws";
import type { MaskingCall, TimeRange } from "@faultline-mcp/core";
import { SUSPECT } from "./level.ts";

export interface Place {
  logs: LogsClient;
  call: MaskingCall;
  group: LogGroupRef;
  budget: ScanBudget;
  allowBilling: boolean;
  filterPattern?: string;
}

/** One way to get a range's events, oldest first. It may end before the last page. */
export interface Source {
  engine: "direct" | "insights";
  /** Whether the server leaves out what cannot be an error or a warning. */
  onlySuspects: boolean;
  pages(range: TimeRange): AsyncIterable<{ events: LogEvent[]; isLast: boolean }>;
}

export function directSource(place: Place, onlySuspects: boolean): Source {
  const { logs, call, group } = place;
  const filterPattern = onlySuspects ? `%${SUSPECT.source}%` : place.filterPattern;
  return {
    engine: "direct",
    onlySuspects,
    async *pages(range) {
      for await (const page of logEventPages(logs, call, { group, range, filterPattern })) {
        yield { events: page.events, isLast: !page.next };
      }
    },
  };
}

/** One query for each range: a second would be billed for the same events again. */
export function insightsSource(
  { logs, call, group, budget }: Place,
  onlySuspects: boolean,
): Source {
  const conditions = onlySuspects ? [`@message like /${SUSPECT.source}/`] : [];
  return {
    engine: "insights",
    onlySuspects,
    async *pages(range) {
      const read = await readEventsByQuery(logs, call, { group, range, conditions }, budget);
      yield { events: read.events, isLast: !read.isCut };
    },
  };
}
