import { type Call, paginate, type TimeRange } from "@faultline-mcp/core";
import { ByteCache, MINUTE, Once, SECOND } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { TrailClient } from "./services.ts";
import { type TrailEvent, trailEvent } from "./trail-event.ts";

export const EVENTS_PER_PAGE = 50;

/** Long enough for one investigation, and short beside CloudTrail's own delay. */
const PAGE_LIFETIME_MS = 30 * SECOND;
const CACHE_BYTES = 16 * 1024 * 1024;

/** CloudTrail takes one of these in a request. */
export interface Lookup {
  AttributeKey: "ReadOnly" | "ResourceName" | "EventName";
  AttributeValue: string;
}

interface Page {
  events: TrailEvent[];
  next?: string;
}

const page = z
  .object({ Events: z.array(trailEvent), NextToken: z.string().optional() })
  .transform(({ Events, NextToken }): Page => ({ events: Events, next: NextToken }));

/** CloudTrail's pages, shared among calls, so that asking about four resources costs one reading. */
export class TrailPages {
  readonly #kept = new ByteCache<Page>(CACHE_BYTES);
  readonly #pending = new Map<string, Once<Page>>();

  /** Newest first. The range is widened to whole minutes, so that calls ask for the same pages. */
  read(trail: TrailClient, call: Call, lookup: Lookup, range: TimeRange): AsyncGenerator<Page> {
    const end = Math.ceil(range.end / MINUTE) * MINUTE;
    const query = {
      LookupAttributes: [lookup],
      StartTime: new Date(Math.floor(range.start / MINUTE) * MINUTE),
      EndTime: end < call.startedAt ? new Date(end) : undefined,
      MaxResults: EVENTS_PER_PAGE,
    };
    return paginate(trail.source, (NextToken) => this.#page(trail, call, { ...query, NextToken }));
  }

  async #page(trail: TrailClient, call: Call, input: object): Promise<Page> {
    const keyNow = (): string => {
      const { region, profile, account } = trail.target;
      return JSON.stringify([region, profile, account, input]);
    };
    const key = keyNow();
    const kept = this.#kept.get(key);
    if (kept) return kept;
    const reading =
      this.#pending.get(key) ??
      new Once((shared) => trail.send(shared, "LookupEvents", input, page));
    this.#pending.set(key, reading);
    try {
      const read = await reading.get(call);
      // The reply may have shown the account, which later calls will have in their keys.
      this.#kept.set(keyNow(), read, PAGE_LIFETIME_MS);
      return read;
    } finally {
      if (this.#pending.get(key) === reading) this.#pending.delete(key);
    }
  }
}
