import { isRecord } from "@faultline-mcp/core/internal";
import { decodePayload } from "@faultline-mcp/traces/internal";
import { sumBy } from "es-toolkit";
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
    usage: usageOf(wire.usageDetails),
    usageDetails: wire.usageDetails,
    costDetails: wire.costDetails,
    cost: costOf(wire),
    ...contentOf(wire, content),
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
  return { id, name, timestamp, ...context, totalCost, ...contentOf(wire, content) };
}

type Payloads = Pick<Observation, "input" | "output" | "metadata">;

function contentOf({ input, output, metadata }: Payloads, content: Content): Payloads {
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

function usageOf(details: Record<string, number>): Observation["usage"] {
  const total = details.total ?? sumOf(details, "");
  return { input: sumOf(details, "input"), output: sumOf(details, "output"), total };
}

/** Either generation may report a total of 0 for what has no price. Its details are then empty. */
function costOf({ costDetails, totalCost, calculatedTotalCost }: WireObservation): number | null {
  const total = costDetails.total ?? (totalCost || calculatedTotalCost || sumOf(costDetails, ""));
  return total > 0 || Object.keys(costDetails).length > 0 ? total : null;
}

function sumOf(details: Record<string, number>, partOfKey: string): number {
  return sumBy(Object.entries(details), ([key, value]) => (key.includes(partOfKey) ? value : 0));
}
