import { again, type ToolCall, type ToolContext } from "@faultline-mcp/core";
import type { FieldCalls, TraceLinks, TraceScope } from "@faultline-mcp/traces";
import * as z from "zod";
import {
  type LangfuseAddress,
  parseObservation,
  parseTrace,
  referenceInput,
} from "./client/references.ts";
import type { Langfuse } from "./service.ts";
import type { LoadedTrace } from "./traces/loader.ts";
import { FIELD_NAMES } from "./traces/steps.ts";

export const placeInput = {
  traceId: referenceInput,
  observationId: z.string().trim().optional().describe("Start here, not at the root."),
};

/** The observation is the one given, or else the one that the trace's link has open. */
export async function resolvePlace(
  context: ToolContext<Langfuse>,
  given: LangfuseAddress,
): Promise<{ place: LangfuseAddress; loaded: LoadedTrace; scope: TraceScope }> {
  const { traceId, observationId: inLink } = parseTrace(given.traceId);
  const stepId = given.observationId ? parseObservation(given.observationId).observationId : inLink;
  const loaded = await context.service.traces.load(context, traceId);
  return {
    place: { traceId, observationId: stepId },
    loaded,
    scope: { trace: loaded.trace, names: FIELD_NAMES, stepId },
  };
}

export function openTrace(traceId: string): ToolCall {
  return { tool: "get_trace_detail", arguments: { traceId } };
}

export function openObservation(traceId: string, observationId: string): ToolCall {
  return { tool: "get_observation_detail", arguments: { observationId, traceId } };
}

export function readTraceField(
  { traceId, observationId }: LangfuseAddress,
  path: string,
  offset?: number,
): ToolCall {
  const ids = { traceId, ...(observationId && { observationId }) };
  return {
    tool: "get_trace_field",
    arguments: { ...ids, field_path: path, ...(offset && { offset }) },
  };
}

export function fieldCalls(ids: LangfuseAddress): FieldCalls {
  return { field: (path, offset) => readTraceField(ids, path, offset) };
}

export function linksIn(traceId: string): TraceLinks {
  return {
    fields: FIELD_NAMES,
    step: (id) => openObservation(traceId, id),
    page: (offset) => again({ offset }),
    field: (observationId, path) => readTraceField({ traceId, observationId }, path),
  };
}
