import { type Columns, columnsOf } from "./filter.ts";
import { TRACE_LABELS } from "./legacy-traces.ts";
import {
  attributesOn,
  millisecondsTo,
  type StoredObservation,
  type StoredScore,
  type StoredTrace,
  spanOf,
  sumOf,
} from "./model.ts";
import { AMOUNTS } from "./observations.ts";
import { SCORE_LABELS } from "./scores.ts";
import type { LangfuseData } from "./store.ts";

export interface Measure<Row> {
  type: "integer" | "decimal" | "string";
  read(row: Row): number | string | null;
}

/** What a query asks for: its window, and whether it names any of these fields. */
export interface Scope {
  covers(time: number): boolean;
  uses(...fields: string[]): boolean;
}

export interface View<Row> {
  /** The rows that are left after the joins which the query needs. */
  rows(data: LangfuseData, scope: Scope): Row[];
  timeColumn: string;
  timeOf(row: Row): number;
  metadataOf(row: Row): object;
  dimensions: Columns<Row>;
  measures: Record<string, Measure<Row>>;
}

const COUNT = { type: "integer", read: () => 1 } as const;

const OBSERVATIONS: Omit<View<StoredObservation>, "rows"> = {
  timeColumn: "start_time",
  timeOf: (o) => o.start,
  metadataOf: (o) => o.metadata,
  dimensions: {
    ...columnsOf<StoredObservation>("string", {
      id: (o) => o.id,
      traceId: (o) => o.trace.id,
      traceName: (o) => o.trace.name,
      environment: (o) => o.trace.environment,
      parentObservationId: (o) => o.parentId,
      type: (o) => o.type,
      name: (o) => o.name,
      level: (o) => o.level,
      version: (o) => o.trace.version,
      providedModelName: (o) => o.model,
      promptName: (o) => o.promptName,
      userId: (o) => o.trace.userId,
      sessionId: (o) => o.trace.sessionId,
      traceRelease: (o) => o.trace.release,
      traceVersion: (o) => o.trace.version,
      startTimeMonth: (o) => monthOf(o.start),
    }),
    promptVersion: { kind: "number", read: (o) => o.promptVersion },
    tags: { kind: "array", read: (o) => o.trace.tags },
  },
  measures: {
    ...Object.fromEntries(
      Object.entries(AMOUNTS).map(([name, read]) => [
        name,
        { type: name.endsWith("Cost") ? "decimal" : "integer", read },
      ]),
    ),
    count: COUNT,
    latency: { type: "integer", read: (o) => millisecondsTo(o.end, o) },
    timeToFirstToken: { type: "integer", read: (o) => millisecondsTo(o.completionStart, o) },
    toolCalls: { type: "integer", read: () => null },
  },
};

export const V2_OBSERVATIONS: View<StoredObservation> = {
  ...OBSERVATIONS,
  rows: ({ observations }) => observations,
  dimensions: {
    ...OBSERVATIONS.dimensions,
    ...columnsOf<StoredObservation>("string", {
      traceName: (o) => attributesOn(o).name,
      userId: (o) => attributesOn(o).userId,
      sessionId: (o) => attributesOn(o).sessionId,
      release: (o) => o.trace.release,
    }),
    tags: { kind: "array", read: (o) => attributesOn(o).tags },
    isRootObservation: { kind: "boolean", read: (o) => o.isRoot },
  },
  measures: {
    ...OBSERVATIONS.measures,
    traceId: { type: "string", read: (o) => o.trace.id },
    uniqueUserIds: { type: "string", read: (o) => attributesOn(o).userId },
    uniqueSessionIds: { type: "string", read: (o) => attributesOn(o).sessionId },
  },
};

const FROM_TRACES = ["traceName", "tags", "userId", "sessionId", "traceRelease", "traceVersion"];

/** A field of the trace joins that table, which drops rows whose trace began outside the window. */
function joinedToTraces<Row extends { trace: StoredTrace }>(rows: Row[], scope: Scope): Row[] {
  return scope.uses(...FROM_TRACES)
    ? rows.filter(({ trace }) => scope.covers(trace.timestamp))
    : rows;
}

export const LEGACY_OBSERVATIONS: View<StoredObservation> = {
  ...OBSERVATIONS,
  rows: ({ observations }, scope) => joinedToTraces(observations, scope),
  measures: {
    ...OBSERVATIONS.measures,
    totalCost: { type: "decimal", read: (o) => o.costDetails.total ?? null },
  },
};

/** A measure of observations joins that table, and sees only those that start in the window. */
export const LEGACY_TRACES: View<StoredTrace & { joinedRows?: number }> = {
  rows({ traces }, { covers, uses }) {
    if (!uses("observationsCount", "latency", "totalTokens", "totalCost")) return traces;
    return traces.flatMap((trace) => {
      const observations = trace.observations.filter(({ start }) => covers(start));
      return observations.length > 0
        ? { ...trace, observations, joinedRows: observations.length }
        : [];
    });
  },
  timeColumn: "timestamp",
  timeOf: (t) => t.timestamp,
  metadataOf: (t) => t.metadata,
  dimensions: {
    ...TRACE_LABELS,
    tags: { kind: "array", read: (t) => t.tags },
    timestampMonth: { kind: "string", read: (t) => monthOf(t.timestamp) },
  },
  measures: {
    // The service counts joined rows: beside a measure of observations, `sum` counts those.
    count: { type: "integer", read: (t) => t.joinedRows ?? 1 },
    observationsCount: { type: "integer", read: (t) => t.observations.length },
    uniqueUserIds: { type: "integer", read: (t) => Number(t.userId !== null) },
    uniqueSessionIds: { type: "integer", read: (t) => Number(t.sessionId !== null) },
    latency: { type: "integer", read: (t) => spanOf(t.observations) },
    totalTokens: { type: "integer", read: (t) => sumOf(t.observations.map(AMOUNTS.totalTokens)) },
    totalCost: {
      type: "decimal",
      read({ observations }) {
        const costs = observations.flatMap(({ costDetails }) => costDetails.total ?? []);
        return costs.length > 0 ? sumOf(costs) : null;
      },
    },
  },
};

const SCORE_TYPES: Record<string, string[]> = {
  "scores-numeric": ["number", "boolean"],
  "scores-boolean": ["boolean"],
  "scores-categorical": ["string"],
};

export function scoresView(name: string): View<StoredScore> {
  const isCategorical = name === "scores-categorical";
  return {
    rows: ({ scores }, scope) =>
      joinedToTraces(
        scores.filter(({ value }) => SCORE_TYPES[name]?.includes(typeof value)),
        scope,
      ),
    timeColumn: "timestamp",
    timeOf: (s) => s.timestamp,
    metadataOf: () => ({}),
    dimensions: {
      ...SCORE_LABELS,
      ...columnsOf<StoredScore>("string", {
        traceName: (s) => s.trace.name,
        userId: (s) => s.trace.userId,
        ...(isCategorical && { stringValue: (s) => s.value }),
      }),
      tags: { kind: "array", read: (s) => s.trace.tags },
    },
    measures: {
      count: COUNT,
      ...(!isCategorical && { value: { type: "decimal", read: (s) => Number(s.value) } }),
    },
  };
}

function monthOf(time: number): string {
  return new Date(time).toISOString().slice(0, 7);
}
