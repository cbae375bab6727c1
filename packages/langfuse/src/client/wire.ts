import { formatTime, type OperationInput } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { decodePayload } from "@faultline-mcp/traces/internal";
import { chunk, sumBy } from "es-toolkit";
import * as z from "zod";
import type { Content, Observation, ObservationQuery, TraceRecord } from "./model.ts";

/** v2 sends an empty string where legacy sends null. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value || undefined);
const amount = z
  .union([z.number(), z.string()])
  .nullish()
  .transform((value) => (Number.isFinite(Number(value ?? "-")) ? Number(value) : undefined));
const amounts = z
  .record(z.string(), amount)
  .nullish()
  .transform((record) =>
    Object.fromEntries(
      Object.entries(record ?? {}).flatMap(([key, value]) =>
        value === undefined ? [] : [[key, value] as const],
      ),
    ),
  );
const time = z.string().transform(Date.parse).pipe(z.number());
const payload = z.unknown().optional();

const sharedFields = {
  id: z.string(),
  name: text,
  environment: text,
  version: text,
  release: text,
  userId: text,
  sessionId: text,
  tags: z
    .array(z.string())
    .nullish()
    .transform((tags) => tags?.toSorted() ?? []),
  totalCost: amount,
  input: payload,
  output: payload,
  metadata: payload,
};

export const wireObservation = z.object({
  ...sharedFields,
  traceId: text,
  traceName: text,
  parentObservationId: text,
  isRootObservation: z.boolean().nullish(),
  type: z.string(),
  startTime: time,
  endTime: time.nullish(),
  level: text,
  statusMessage: text,
  model: text,
  providedModelName: text,
  modelParameters: payload,
  promptName: text,
  promptVersion: amount,
  usageDetails: amounts,
  costDetails: amounts,
  calculatedTotalCost: amount,
});

export const wireTrace = z.object({ ...sharedFields, timestamp: time });

type WireObservation = z.output<typeof wireObservation>;

export function toObservation(wire: WireObservation, content: Content = "none"): Observation {
  return {
    id: wire.id,
    traceId: wire.traceId ?? "",
    parentId: wire.parentObservationId,
    isRoot: !wire.parentObservationId || wire.isRootObservation === true,
    type: wire.type,
    name: wire.name ?? "(unnamed)",
    start: wire.startTime,
    end: wire.endTime ?? undefined,
    level: wire.level ?? "DEFAULT",
    statusMessage: wire.statusMessage,
    environment: wire.environment,
    version: wire.version,
    traceName: wire.traceName,
    tags: wire.tags,
    userId: wire.userId,
    sessionId: wire.sessionId,
    release: wire.release,
    model: wire.providedModelName ?? wire.model,
    modelParameters: unlessEmpty(wire.modelParameters),
    promptName: wire.promptName,
    promptVersion: wire.promptVersion || undefined,
    usage: tokenUsage(wire.usageDetails),
    usageDetails: wire.usageDetails,
    costDetails: wire.costDetails,
    cost: observationCost(wire),
    ...requestedContent(wire, content),
  };
}

/** A row of a list. One that lacks its level has the level that it was selected by. */
export function toSelected(wire: WireObservation, query: ObservationQuery): Observation {
  return toObservation({ ...wire, level: wire.level ?? query.level }, query.content);
}

export function toTraceRecord(wire: z.output<typeof wireTrace>, content: Content): TraceRecord {
  const { id, name, timestamp, environment, version, release, userId, sessionId, tags } = wire;
  // It is -1 where the query left the metrics out.
  const totalCost = Math.max(0, wire.totalCost ?? 0);
  const context = { environment, version, release, userId, sessionId, tags };
  return { id, name, timestamp, ...context, totalCost, ...requestedContent(wire, content) };
}

type Payloads = Pick<Observation, "input" | "output" | "metadata">;

function requestedContent({ input, output, metadata }: Payloads, content: Content): Payloads {
  return {
    ...(content === "all" && { input: decoded(input), output: decoded(output) }),
    ...(content !== "none" && { metadata: unlessEmpty(metadata) }),
  };
}

function decoded(value: unknown): unknown {
  return value === null || value === "" ? undefined : decodePayload(value);
}

function unlessEmpty(given: unknown): unknown {
  const value = decoded(given);
  return isRecord(value) && Object.keys(value).length === 0 ? undefined : value;
}

function tokenUsage(details: Record<string, number>): Observation["usage"] {
  const total = details.total ?? sumDetails(details, "");
  return { input: sumDetails(details, "input"), output: sumDetails(details, "output"), total };
}

/** Either generation may report a total of 0 for what has no price. Its details are then empty. */
function observationCost({
  costDetails,
  totalCost,
  calculatedTotalCost,
}: WireObservation): number | null {
  const total =
    costDetails.total ?? (totalCost || calculatedTotalCost || sumDetails(costDetails, ""));
  return total > 0 || Object.keys(costDetails).length > 0 ? total : null;
}

function sumDetails(details: Record<string, number>, partOfKey: string): number {
  return sumBy(Object.entries(details), ([key, value]) => (key.includes(partOfKey) ? value : 0));
}

/** The most ids in one filter, which travels in the URL. */
export const MAX_IDS = 50;

type Condition = [type: string, column: string, operator: string, value: unknown];

/** The `filter` parameter, without the conditions that have no value. */
export function filterParameter(...conditions: Condition[]): string | undefined {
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
    filter: filterParameter(
      ["string", "id", "=", query.id],
      ["stringOptions", "traceId", "any of", query.traceIds],
      ["string", "traceName", "=", query.traceName],
      ["arrayOptions", "traceTags", "all of", tags?.length ? tags : undefined],
      ["string", "model", "contains", query.model],
      ["stringOptions", "model", "any of", query.models],
      ["number", "totalTokens", ">", query.hasTokens && 0],
      ["null", "totalCost", "is null", query.lacksCost && ""],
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
