import * as z from "zod";
import { Refusal, type Routes } from "../routes.ts";
import { type Columns, type Condition, select } from "./filter.ts";
import { commaList, count, cursorPage, flag, groups, queryOf, text } from "./http.ts";
import { asText, attributesOn, iso, type StoredObservation, secondsTo } from "./model.ts";
import {
  AMOUNTS,
  conditionsOf,
  newestFirst,
  OBSERVATION_COLUMNS,
  OBSERVATION_PARAMETERS,
} from "./observations.ts";
import type { LangfuseData } from "./store.ts";

const METADATA_CUT = 200;
const SCAN_START = btoa("nothing found yet");

const COLUMNS: Columns<StoredObservation> = {
  ...OBSERVATION_COLUMNS,
  traceName: { kind: "string", read: (o) => attributesOn(o).name },
  userId: { kind: "string", read: (o) => attributesOn(o).userId },
  sessionId: { kind: "string", read: (o) => attributesOn(o).sessionId },
  traceTags: { kind: "array", read: (o) => attributesOn(o).tags },
  providedModelName: { kind: "string", read: (o) => o.model },
  isRootObservation: { kind: "boolean", read: (o) => o.isRoot },
  tags: { kind: "array", read: (o) => attributesOn(o).tags },
  input: { kind: "string", read: (o) => o.input, isIndexed: true },
  output: { kind: "string", read: (o) => o.output, isIndexed: true },
  metadata: { kind: "object", read: (o) => o.metadata, isIndexed: true },
};

/** Text that was never set is an empty string, and a cost that was never set is 0. */
const GROUPS: Record<string, (o: StoredObservation, expanded: string[]) => object> = {
  core: (o) => ({
    id: o.id,
    traceId: o.trace.id,
    startTime: iso(o.start),
    endTime: iso(o.end),
    parentObservationId: o.parentId,
    type: o.type,
    modelId: null,
    inputPrice: null,
    outputPrice: null,
    totalPrice: null,
  }),
  basic: (o) => ({
    name: o.name,
    level: o.level,
    statusMessage: o.statusMessage ?? "",
    version: o.trace.version ?? "",
    environment: o.trace.environment,
    bookmarked: false,
    public: false,
    userId: attributesOn(o).userId ?? "",
    sessionId: attributesOn(o).sessionId ?? "",
    isRootObservation: o.isRoot,
  }),
  time: (o) => ({
    completionStartTime: iso(o.completionStart),
    createdAt: iso(o.start),
    updatedAt: iso(o.end ?? o.start),
  }),
  io: (o) => ({ input: asText(o.input ?? ""), output: asText(o.output ?? "") }),
  metadata: (o, expanded) => ({ metadata: cut(o.metadata, expanded) }),
  model: (o) => ({
    model: o.model ?? "",
    internalModelId: "",
    modelParameters: o.modelParameters,
  }),
  usage: (o) => ({
    usageDetails: o.usageDetails,
    costDetails: o.costDetails,
    totalCost: AMOUNTS.totalCost(o),
    usagePricingTierName: null,
  }),
  prompt: (o) => ({ promptId: "", promptName: o.promptName ?? "", promptVersion: o.promptVersion }),
  metrics: (o) => ({
    latency: secondsTo(o.end, o),
    timeToFirstToken: secondsTo(o.completionStart, o),
  }),
  trace_context: (o) => ({
    tags: attributesOn(o).tags,
    release: o.trace.release ?? "",
    traceName: attributesOn(o).name ?? "",
  }),
};

const PARAMETERS = {
  ...OBSERVATION_PARAMETERS,
  sessionId: text,
  isRootObservation: flag.optional(),
  fields: groups(...Object.keys(GROUPS)).default(["basic"]),
  expandMetadata: commaList.default([]),
  limit: count.max(1000).default(50),
  cursor: text,
  parseIoAsJson: z.literal("false").optional(),
};

export function observationsV2Routes(data: LangfuseData, hasEmptyPages: boolean): Routes {
  return {
    "GET /api/public/v2/observations": (request) => {
      const {
        fields,
        expandMetadata,
        limit,
        cursor,
        parseIoAsJson: _,
        ...query
      } = queryOf(request, PARAMETERS);
      requireIndexedSearch(query.filter);
      if (hasEmptyPages && cursor === undefined) return { data: [], meta: { cursor: SCAN_START } };
      const page = { limit, cursor: cursor === SCAN_START ? undefined : cursor };
      const all = select(data.observations, COLUMNS, conditionsOf(query), "").sort(newestFirst);
      return cursorPage(all, page, (observation) => {
        // Payloads come from the full table, where metadata is whole too.
        const expanded = fields.includes("io") ? Object.keys(observation.metadata) : expandMetadata;
        return Object.assign(
          { projectId: data.project.id },
          ...["core", ...fields].map((name) => GROUPS[name]?.(observation, expanded)),
        );
      });
    },
  };
}

function requireIndexedSearch(filter: Condition[]): void {
  const onText = filter.filter(({ column }) => column === "input" || column === "output");
  if (onText.length > 0 && !onText.some(({ operator }) => ["=", "matches"].includes(operator))) {
    throw new Refusal(400, "Filters on input or output need at least one '=' or 'matches' filter");
  }
}

function cut(metadata: Record<string, unknown>, expanded: string[]): object {
  const entries = Object.entries(metadata).map(([key, value]) => {
    const whole = asText(value ?? null);
    const isWhole = whole.length <= METADATA_CUT || expanded.includes(key);
    return [key, isWhole ? value : whole.slice(0, METADATA_CUT)];
  });
  return Object.fromEntries(entries);
}
