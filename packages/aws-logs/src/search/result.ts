import type { AwsTarget } from "@faultline-mcp/aws";
import type { Failure, IsoRange } from "@faultline-mcp/core";
import { cursorRange, defineCursor } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { EventData, LineData } from "../event.ts";
import type { Billed, FailedGroup } from "./search-groups.ts";
import type { GroupSpan } from "./sweep.ts";

export interface Match extends EventData {
  /** Neighbours in the same stream, oldest first. */
  before?: LineData[];
  after?: LineData[];
  context_failure?: Failure;
  /** Set where `message` joins the events of one record, such as the lines of a stack trace. */
  record?: IsoRange & { events: number };
  /** The Lambda invocation that logged it, where that had to be looked up. */
  request_id?: string;
  /** Why the rest of its record, if it has one, was not read. */
  record_failure?: Failure;
}

export interface SearchResult extends AwsTarget {
  /** The groups that were read. */
  log_groups: string[];
  /** Set where the groups were searched the likeliest first, for as long as there was time. */
  sweep?: GroupSpan & {
    total_groups: number;
    groups_left: number;
    /** Of `log_groups`, how many failed part of the way. */
    unfinished?: number;
  };
  range: IsoRange;
  /** What a console link added to the search. */
  from_link?: { filter_pattern?: string; log_stream?: string };
  /** Newest first, with none missing between them. */
  events: Match[];
  billed?: Billed;
  failed_log_groups?: FailedGroup[];
  /** At least so many groups could not be read on earlier pages, whose matches are missing. */
  failed_earlier?: number;
  /** Why the search stopped early, and the time back to which it is complete. */
  partial?: Failure & { complete_from?: string };
  /** Matches seen in the part that was not finished. A continuation returns them again, in order. */
  stray_events?: EventData[];
  next_cursor?: string;
}

/** Holds the range, which would otherwise move with the clock, the groups, and the first event to show. */
export const searchCursor = defineCursor({
  range: cursorRange,
  timestamp: z.int().min(0).max(8.64e15),
  id: z.string().optional(),
  group: z.string().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
  failed: z.int().min(0).optional(),
});

/** No page goes back for a group that failed. One may fail on each page, so this is the least number. */
export function failedSoFar(
  page: Pick<SearchResult, "failed_log_groups" | "failed_earlier">,
): number | undefined {
  return Math.max(page.failed_log_groups?.length ?? 0, page.failed_earlier ?? 0) || undefined;
}
