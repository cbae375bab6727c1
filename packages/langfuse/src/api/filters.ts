import type { OperationInput } from "@faultline-mcp/core";
import { formatTime } from "@faultline-mcp/core";
import { chunk } from "es-toolkit";
import type { ObservationQuery } from "./model.ts";

/** The most ids in one filter, which travels in the URL. */
const MAX_IDS = 50;

type Condition = [type: string, column: string, operator: string, value: unknown];

/** The `filter` parameter, without the conditions that have no value. */
export function filterOf(...conditions: Condition[]): string | undefined {
  const given = conditions
    .filter(([, , , value]) => value !== undefined)
    .map(([type, column, operator, value]) => ({ type, column, operator, value }));
  return given.length > 0 ? JSON.stringify(given) : undefined;
}

/** The parameters that both generations' lists of observations understand. */
export function observationParameters(query: ObservationQuery): OperationInput["query"] {
  const { window, traceId, type, level, name, userId, environment, tags } = query;
  return {
    ...{ traceId, type, level, name, userId, environment },
    fromStartTime: window && formatTime(window.start),
    toStartTime: window && formatTime(window.end),
    filter: filterOf(
      ["string", "id", "=", query.id],
      ["stringOptions", "traceId", "any of", query.traceIds],
      ["string", "traceName", "=", query.traceName],
      ["arrayOptions", "traceTags", "all of", tags?.length ? tags : undefined],
      ["string", "model", "contains", query.model],
      ["number", "totalCost", ">=", query.minCost],
      ["number", "totalCost", "<=", query.maxCost],
    ),
  };
}

/** Reads by id, in as many requests as the ids need. */
export async function inBatches<Item>(
  ids: string[],
  read: (ids: string[]) => Promise<Item[]>,
): Promise<Item[]> {
  const batches = chunk(ids, MAX_IDS).map((batch) => read(batch));
  return (await Promise.all(batches)).flat();
}
