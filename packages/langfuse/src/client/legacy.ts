import { type Call, FaultlineError, formatTime } from "@faultline-mcp/core";
import * as z from "zod";
import {
  type Connection,
  MAX_NUMBERED_PAGE,
  numberedPage,
  numberedPages,
  unlessMissing,
} from "./connection.ts";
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
  type WholeTrace,
  wholeTrace,
  withContext,
} from "./model.ts";
import {
  filterParameter,
  inBatches,
  observationParameters,
  toObservation,
  toSelected,
  toTraceRecord,
  wireObservation,
  wireTrace,
} from "./wire.ts";

/** A server may refuse a list of traces that has no start, or give it a recent one. */
const EVER = "2000-01-01T00:00:00Z";

const observationList = numberedPage(wireObservation);
const traceList = numberedPage(wireTrace);
const fullTrace = wireTrace.extend({ observations: z.array(wireObservation) });

/** Self-hosted v3, where a trace is a record of its own and observations lack its context. */
export class LegacyAdapter implements Adapter {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async *observations(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void> {
    for await (const page of this.#barePages(call, query)) {
      const ids = query.traceContext ? page.observations.map(({ traceId }) => traceId) : [];
      const traces = await inBatches([...new Set(ids)], (some) =>
        this.#records(call, some, "none"),
      );
      const byId = new Map(traces.map((trace) => [trace.id, trace]));
      const observations = page.observations.map((each) =>
        withContext(each, byId.get(each.traceId)),
      );
      yield { ...page, observations };
    }
  }

  async *traces(call: Call, { window, ...filters }: TraceQuery): AsyncGenerator<TracePage, void> {
    const query = {
      ...filters,
      fromTimestamp: window ? formatTime(window.start) : EVER,
      toTimestamp: window && formatTime(window.end),
      orderBy: "timestamp.desc",
      fields: "core,metrics",
      limit: MAX_NUMBERED_PAGE,
    };
    const pages = numberedPages((page) =>
      this.#connection.get(call, "/traces", { query: { ...query, page } }, traceList),
    );
    for await (const { items, hasMore } of pages) {
      yield { traces: items.map((item) => toTraceRecord(item, "none")), hasMore };
    }
  }

  async trace(call: Call, id: string): Promise<WholeTrace | undefined> {
    const reply = this.#connection.get(call, "/traces/:id", { path: { id } }, fullTrace);
    const found = await unlessMissing(reply);
    const observations = found?.observations.map((each) => toObservation(each, "all")) ?? [];
    return found && wholeTrace(toTraceRecord(found, "all"), observations);
  }

  async wholeTraces(call: Call, traceIds: string[], content: Content): Promise<WholeTrace[]> {
    const [traces, all] = await Promise.all([
      this.#records(call, traceIds, content),
      allObservations(this.observations(call, { traceIds, content })),
    ]);
    const observationsOf = (id: string): Observation[] =>
      all.filter(({ traceId }) => traceId === id);
    return traces.map((trace) => wholeTrace(trace, observationsOf(trace.id)));
  }

  async *#barePages(call: Call, query: ObservationQuery): AsyncGenerator<ObservationPage, void> {
    const { id, sessionId, content } = query;
    if (id !== undefined) {
      const reply = this.#connection.get(
        call,
        "/observations/:id",
        { path: { id } },
        wireObservation,
      );
      const found = await unlessMissing(reply);
      const isWanted = found && (query.traceId ?? found.traceId) === found.traceId;
      yield { observations: isWanted ? [toObservation(found, content)] : [], hasMore: false };
    } else if (sessionId !== undefined) {
      yield { observations: await this.#inSession(call, query), hasMore: false };
    } else {
      const limit = Math.min(query.pageSize ?? MAX_NUMBERED_PAGE, MAX_NUMBERED_PAGE);
      const parameters = { ...observationParameters(query), limit };
      const pages = numberedPages((page) =>
        this.#connection.get(
          call,
          "/observations",
          { query: { ...parameters, page } },
          observationList,
        ),
      );
      for await (const { items, hasMore } of pages) {
        const observations = items.map((item) => toSelected(item, query));
        this.#requireFiltered(observations.every((each) => passesFilter(each, query)));
        yield { observations, hasMore };
      }
    }
  }

  /** Observations cannot be selected by session, but traces can. */
  async #inSession(call: Call, { sessionId, ...query }: ObservationQuery): Promise<Observation[]> {
    const ids: string[] = [];
    for await (const { traces } of this.traces(call, { sessionId })) {
      ids.push(...traces.map(({ id }) => id).filter((id) => query.traceIds?.includes(id) ?? true));
    }
    const observations = await inBatches(ids, (traceIds) =>
      allObservations(this.#barePages(call, { ...query, traceIds, pageSize: undefined })),
    );
    return observations.sort((a, b) => b.start - a.start);
  }

  async #records(call: Call, ids: string[], content: Content): Promise<TraceRecord[]> {
    const query = {
      filter: filterParameter(["stringOptions", "id", "any of", ids]),
      fromTimestamp: EVER,
      fields: content === "none" ? "core" : "core,io",
      limit: MAX_NUMBERED_PAGE,
    };
    const { data } = await this.#connection.get(call, "/traces", { query }, traceList);
    this.#requireFiltered(data.every(({ id }) => ids.includes(id)));
    return data.map((item) => toTraceRecord(item, content));
  }

  /** Early v3 servers ignore `filter`, and what they send instead would look like an answer. */
  #requireFiltered(isFiltered: boolean): void {
    if (isFiltered) return;
    throw new FaultlineError(
      "upstream",
      `Langfuse (${this.#connection.host}) ignored a filter, as early v3 servers do. Upgrade it.`,
    );
  }
}

function passesFilter({ traceId, model, cost }: Observation, query: ObservationQuery): boolean {
  const { traceIds, minCost = -Infinity, maxCost = Infinity } = query;
  const hasModel = (model ?? "").toLowerCase().includes(query.model?.toLowerCase() ?? "");
  const isInBounds = (cost ?? 0) >= minCost - 1e-9 && (cost ?? 0) <= maxCost + 1e-9;
  return (traceIds?.includes(traceId) ?? true) && hasModel && isInBounds;
}
