import { attempt, type Call, paginate } from "@faultline-mcp/core";
import { DAY, isRecord, toError } from "@faultline-mcp/core/internal";
import { chunk } from "es-toolkit";
import * as z from "zod";
import type { Connection } from "./connection.ts";
import {
  type Adapter,
  allObservations,
  type Content,
  type Observation,
  type ObservationPage,
  type ObservationQuery,
  type TracePage,
  type TraceQuery,
  type TraceRecord,
  traceFrom,
  type WholeTrace,
} from "./model.ts";
import {
  inBatches,
  MAX_IDS,
  observationParameters,
  text,
  toSelected,
  wireObservation,
} from "./wire.ts";

const LIGHT_FIELDS = "core,basic,model,usage,prompt,trace_context";
const FIELDS: Record<Content, string> = {
  none: LIGHT_FIELDS,
  metadata: `${LIGHT_FIELDS},metadata`,
  all: `${LIGHT_FIELDS},metadata,io`,
};
const MAX_PAGE = 1000;
const MAX_PAGE_WITH_CONTENT = 200;
const METADATA_CUT_AT = 200;

const listReply = z.object({
  data: z.array(wireObservation.extend({ traceId: z.string() })),
  meta: z.object({ cursor: text }).nullish(),
});

/** Cloud and self-hosted v4, where there are only observations. */
export class V2Adapter implements Adapter {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async *observations(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void> {
    const { userId, window, traceId, environment } = query;
    if (userId === undefined) return yield* this.#matching(call, query);
    // Only a root may name the user, and it may have begun before the window.
    const widened = window && { ...window, start: window.start - DAY };
    const named = this.#matching(call, { userId, window: widened, traceId, environment });
    for await (const { ids, frontier } of traceIdBatches(named)) {
      const batches = chunk(ids, MAX_IDS);
      for (const traceIds of batches) {
        const isLast = frontier === undefined && traceIds === batches.at(-1);
        for await (const page of this.#matching(call, { ...query, userId: undefined, traceIds })) {
          yield { ...page, hasMore: page.hasMore || !isLast };
        }
      }
    }
  }

  /** The observations that themselves have what the query asks for. */
  async *#matching(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void> {
    const pages = paginate("Langfuse", async (cursor) => {
      let reply = await this.#page(call, query, cursor);
      // Beside the payloads, metadata comes whole.
      const cut = query.content === "metadata" ? cutKeys(reply.data) : "";
      if (cut) reply = await this.#page(call, query, cursor, cut);
      return { rows: reply.data, next: reply.meta?.cursor };
    });
    for await (const { rows, next } of pages) {
      const observations = rows.map((row) => toSelected(row, query));
      yield { observations, hasMore: next !== undefined };
    }
  }

  traces(call: Call, { name, ...query }: TraceQuery): AsyncGenerator<TracePage, void> {
    const pages = this.#matching(call, { ...query, traceName: name });
    return tracesFromObservations(pages, query.window?.start ?? 0, (ids) =>
      inBatches(ids, (batch) => this.wholeTraces(call, batch, "none")),
    );
  }

  async trace(call: Call, id: string): Promise<WholeTrace | undefined> {
    const observations: Observation[] = [];
    const read = await attempt(async () => {
      for await (const page of this.observations(call, { traceId: id, content: "all" })) {
        observations.push(...page.observations);
        if (page.hasMore) call.progress(`Read ${observations.length} observations`);
      }
    });
    if (read.ok) return observations.length > 0 ? traceFrom(id, observations) : undefined;
    if (observations.length === 0) throw toError(read.failure);
    const incomplete = `Only the latest ${observations.length} observations were read. ${read.failure.message}`;
    return { ...traceFrom(id, observations), incomplete };
  }

  async wholeTraces(call: Call, traceIds: string[], content: Content): Promise<WholeTrace[]> {
    const all = await allObservations(this.observations(call, { traceIds, content }));
    return traceIds.flatMap((id) => {
      const observations = all.filter(({ traceId }) => traceId === id);
      return observations.length > 0 ? [traceFrom(id, observations)] : [];
    });
  }

  #page(
    call: Call,
    query: ObservationQuery,
    cursor: string | undefined,
    expandMetadata?: string,
  ): Promise<z.output<typeof listReply>> {
    const { content = "none", pageSize = MAX_PAGE, sessionId } = query;
    const limit = Math.min(pageSize, content === "all" ? MAX_PAGE_WITH_CONTENT : MAX_PAGE);
    const own = { sessionId, fields: FIELDS[content], limit, cursor, expandMetadata };
    const parameters = {
      ...observationParameters(query),
      ...own,
      isRootObservation: query.rootsOnly,
    };
    return this.#connection.get(call, "/v2/observations", { query: parameters }, listReply);
  }
}

/** The keys of metadata whose values the server may have cut, perhaps inside a secret. */
function cutKeys(rows: { metadata?: unknown }[]): string {
  const entries = rows.flatMap(({ metadata }) =>
    isRecord(metadata) ? Object.entries(metadata) : [],
  );
  const cut = entries.filter(
    ([, value]) => typeof value === "string" && value.length >= METADATA_CUT_AT,
  );
  return [...new Set(cut.map(([key]) => key))].join(",");
}

/** Most lists are left after their first page, so few traces are read at first. */
const FIRST_BATCH = 50;
const LATER_BATCH = 300;

interface Batch {
  ids: string[];
  /** No trace of a later batch began after this. Absent on the last batch. */
  frontier?: number;
}

/** The traces that began at `since` or later, newest first, from observations in that order. */
async function* tracesFromObservations(
  pages: AsyncIterable<ObservationPage>,
  since: number,
  read: (ids: string[]) => Promise<WholeTrace[]>,
): AsyncGenerator<TracePage, void> {
  let held: TraceRecord[] = [];
  for await (const { ids, frontier } of traceIdBatches(pages)) {
    held = [...held, ...(await read(ids)).map(({ trace }) => trace)]
      .filter(({ timestamp }) => timestamp >= since)
      .sort((a, b) => b.timestamp - a.timestamp || (a.id < b.id ? 1 : -1));
    const traces = held.filter(({ timestamp }) => timestamp > (frontier ?? -Infinity));
    held = held.slice(traces.length);
    yield { traces, hasMore: frontier !== undefined };
  }
}

async function* traceIdBatches(pages: AsyncIterable<ObservationPage>): AsyncGenerator<Batch, void> {
  const seen = new Set<string>();
  let size = FIRST_BATCH;
  for await (const { observations, hasMore } of pages) {
    let ids: string[] = [];
    for (const { traceId, start } of observations) {
      if (seen.has(traceId)) continue;
      if (ids.length === size) {
        yield { ids, frontier: start };
        [ids, size] = [[], LATER_BATCH];
      }
      seen.add(traceId);
      ids.push(traceId);
    }
    yield { ids, frontier: hasMore ? (observations.at(-1)?.start ?? Infinity) : undefined };
  }
}
