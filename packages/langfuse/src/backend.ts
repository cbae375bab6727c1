import type { ToolCall } from "@faultline-mcp/core";
import { referenceInput } from "@faultline-mcp/core";
import type { TraceBackend } from "@faultline-mcp/traces/internal";
import {
  idOrLinkInput,
  type LangfuseAddress,
  parseObservation,
  parseTrace,
} from "./client/references.ts";
import type { Langfuse } from "./service.ts";
import { FIELD_NAMES, topStep, withAllFields } from "./traces/loader.ts";

export const addressInput = {
  traceId: idOrLinkInput,
  observationId: referenceInput.optional().describe("Start here, not at the root."),
};

/** These fields belong to the trace, so their paths ignore the observation that was given. */
const TRACE_FIELD = /^trace(?:Input|Output|Metadata)\b/;

/** The keys belong to one project, so a result needs no origin. */
export const backend: TraceBackend<Langfuse, LangfuseAddress, object, LangfuseAddress> = {
  vendor: "langfuse",
  fields: FIELD_NAMES,

  /** The observation is the one given, or else the one that the trace's link has open. */
  async open(context, given) {
    const { traceId, observationId: inLink } = parseTrace(given.traceId);
    const stepId = given.observationId
      ? parseObservation(given.observationId).observationId
      : inLink;
    const loaded = await context.service.traces.load(context, traceId);
    return {
      address: { traceId, observationId: stepId },
      scope: { trace: loaded.trace, names: FIELD_NAMES, stepId },
      scopeForField(path) {
        const trace = withAllFields(loaded);
        const start = TRACE_FIELD.test(path) ? topStep(trace)?.id : stepId;
        return { trace, names: FIELD_NAMES, stepId: start };
      },
    };
  },

  embeddings: (service) => service.embeddings,
  stepCall: (_origin, traceId, observationId) => openObservation(traceId, observationId),
  fieldCall: ({ traceId, observationId }, path) => ({
    tool: "get_trace_field",
    arguments: { traceId, ...(observationId && { observationId }), field_path: path },
  }),
  stepAddress: (_origin, traceId, observationId) => ({ traceId, observationId }),
};

export function openObservation(traceId: string, observationId: string): ToolCall {
  return { tool: "get_observation_detail", arguments: { observationId, traceId } };
}
