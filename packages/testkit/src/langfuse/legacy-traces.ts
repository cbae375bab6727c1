import * as z from "zod";
import { Refusal, type Routes } from "../routes.ts";
import type { StandInRequest } from "../stand-in.ts";
import {
  between,
  type Columns,
  columnsOf,
  equalTo,
  filterParameter,
  overridden,
  select,
} from "./filter.ts";
import {
  compare,
  found,
  groups,
  numberedPage,
  paging,
  queryOf,
  repeated,
  text,
  time,
} from "./http.ts";
import { legacyObservation } from "./legacy-observations.ts";
import { iso, LEVELS, type StoredObservation, type StoredTrace, spanOf, sumOf } from "./model.ts";
import { AMOUNTS } from "./observations.ts";
import { legacyScore } from "./scores.ts";
import type { LangfuseData } from "./store.ts";

export const TRACE_LABELS = columnsOf<StoredTrace>("string", {
  id: (t) => t.id,
  name: (t) => t.name,
  userId: (t) => t.userId,
  sessionId: (t) => t.sessionId,
  environment: (t) => t.environment,
  version: (t) => t.version,
  release: (t) => t.release,
});

function total(read: (o: StoredObservation) => number): (trace: StoredTrace) => number {
  return ({ observations }) => sumOf(observations.map(read));
}

const COLUMNS: Columns<StoredTrace> = {
  ...TRACE_LABELS,
  ...columnsOf<StoredTrace>("number", {
    ...Object.fromEntries(Object.entries(AMOUNTS).map(([name, read]) => [name, total(read)])),
    ...Object.fromEntries(
      LEVELS.map((level) => [
        `${level.toLowerCase()}Count`,
        total((o) => Number(o.level === level)),
      ]),
    ),
    tokens: total(AMOUNTS.totalTokens),
    latency: (t) => spanOf(t.observations) / 1000,
  }),
  level: {
    kind: "string",
    read: (t) => LEVELS.findLast((level) => t.observations.some((o) => o.level === level)),
  },
  timestamp: { kind: "datetime", read: (t) => t.timestamp },
  tags: { kind: "array", read: (t) => t.tags },
  bookmarked: { kind: "boolean", read: () => false },
  metadata: { kind: "object", read: (t) => t.metadata },
};

const GROUPS = ["core", "io", "scores", "observations", "metrics"];
const FIELDS = { fields: groups(...GROUPS).default(GROUPS) };
const SCOPE = {
  ...paging,
  fromTimestamp: time.optional(),
  toTimestamp: time.optional(),
  environment: repeated.optional(),
};
const PARAMETERS = {
  ...SCOPE,
  ...FIELDS,
  userId: text,
  name: text,
  sessionId: text,
  version: text,
  release: text,
  tags: repeated.default([]),
  filter: filterParameter,
  orderBy: z
    .string()
    .regex(/^(id|timestamp|name|userId|release|version|public|bookmarked|sessionId)\.(asc|desc)$/)
    .default("timestamp.desc"),
};

export function legacyTraceRoutes(data: LangfuseData, requiresDateRange: boolean): Routes {
  return {
    "GET /api/public/traces": (request) => listTraces(data, request, requiresDateRange),
    "GET /api/public/traces/{id}": (request, id) => {
      const { fields } = queryOf(request, FIELDS);
      return detailed(
        data,
        found(
          data.traces.find((t) => t.id === id),
          `Trace ${id}`,
        ),
        fields,
        "whole",
      );
    },
    "GET /api/public/sessions": (request) => {
      const { fromTimestamp, toTimestamp, environment, ...page } = queryOf(request, SCOPE);
      const firsts = new Map(
        data.traces.toSorted((a, b) => b.timestamp - a.timestamp).map((t) => [t.sessionId, t]),
      );
      firsts.delete(null);
      const conditions = [
        ...equalTo({ environment }),
        ...between("timestamp", fromTimestamp, toTimestamp),
      ];
      return numberedPage(select([...firsts.values()], COLUMNS, conditions), page, (first) =>
        session(data, first),
      );
    },
    "GET /api/public/sessions/{id}": (request, id) => {
      queryOf(request, {});
      const traces = data.traces.filter(({ sessionId }) => sessionId === id);
      return {
        ...session(data, found(traces[0], "Session")),
        traces: traces.map((t) => plain(t, true)),
      };
    },
  };
}

function listTraces(
  data: LangfuseData,
  request: StandInRequest,
  requiresDateRange: boolean,
): object {
  const { page, limit, fields, orderBy, filter, tags, fromTimestamp, toTimestamp, ...labels } =
    queryOf(request, PARAMETERS);
  if (requiresDateRange && fromTimestamp === undefined) {
    throw new Refusal(
      400,
      "fromTimestamp is required: this server rejects lists with no date range",
    );
  }
  const conditions = overridden(
    [
      ...equalTo(labels),
      ...between("timestamp", fromTimestamp, toTimestamp),
      { type: "arrayOptions", column: "tags", operator: "all of", value: tags },
    ],
    filter,
  );
  const [field = "", direction = ""] = orderBy.split(".");
  const all = select(data.traces, COLUMNS, conditions).sort((a, b) =>
    compare(COLUMNS[field]?.read(a), COLUMNS[field]?.read(b), direction),
  );
  return numberedPage(all, { page, limit }, (trace) => detailed(data, trace, fields, "ids"));
}

function session({ project }: LangfuseData, first: StoredTrace): object {
  return {
    id: first.sessionId,
    createdAt: iso(first.timestamp),
    projectId: project.id,
    environment: first.environment,
  };
}

function plain(stored: StoredTrace, hasIo: boolean): object {
  const { observations: _, propagates: __, timestamp, ...trace } = stored;
  const withheld = !hasIo && { input: null, output: null, metadata: {} };
  return { ...trace, ...withheld, timestamp: iso(timestamp), public: false };
}

function detailed(
  data: LangfuseData,
  trace: StoredTrace,
  fields: string[],
  parts: "ids" | "whole",
): object {
  const observations = fields.includes("observations") ? trace.observations : [];
  const scores = fields.includes("scores") ? data.scores.filter((s) => s.trace === trace) : [];
  const hasMetrics = fields.includes("metrics");
  return {
    ...plain(trace, fields.includes("io")),
    htmlPath: `/project/${data.project.id}/traces/${trace.id}`,
    latency: hasMetrics ? spanOf(trace.observations) / 1000 : -1,
    totalCost: hasMetrics ? total(AMOUNTS.totalCost)(trace) : -1,
    observations: observations.map((o) => (parts === "ids" ? o.id : legacyObservation(o))),
    scores: scores.map((score) => (parts === "ids" ? score.id : legacyScore(score))),
  };
}
