import { code, defineTool, fields, referenceInput, type ToolContext } from "@faultline-mcp/core";
import { type OpenedStep, openStep, outlineClues, renderStep } from "@faultline-mcp/traces";
import { offsetInput, traceLinks } from "@faultline-mcp/traces/internal";
import { backend } from "../backend.ts";
import { idOrLinkInput, parseObservation, parseTrace } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { type LangfuseAnnotations, readAnnotations, renderScores } from "../traces/annotations.ts";
import { apiFields, type LangfuseObservationFields } from "../traces/loader.ts";

export interface LangfuseObservationDetail extends LangfuseObservationFields, LangfuseAnnotations {
  /** `cost`, under its name in the legacy API. */
  calculatedTotalCost: number | null;
  /** Its place in the trace, its children, and its content read as a conversation. */
  outline: OpenedStep;
}

export const getObservationDetail = defineTool({
  name: "get_observation_detail",
  description:
    "Langfuse: open one observation: its error, input, output, children and scores. Use it on an id from a trace's outline.",
  effect: "read",
  input: {
    observationId: idOrLinkInput,
    traceId: referenceInput.optional().describe("Speeds up the look-up."),
    offset: offsetInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseObservationDetail> {
    const { api, traces } = context.service;
    const { observationId, traceId: inLink } = parseObservation(args.observationId);
    const given = args.traceId ? parseTrace(args.traceId).traceId : inLink;
    const { trace, observation } = await traces.around(context, observationId, given);
    return {
      ...apiFields(observation),
      calculatedTotalCost: observation.cost,
      ...(await readAnnotations(context, api, { traceId: trace.id, observationId }, args.offset)),
      outline: openStep(trace, observationId, { offset: args.offset, mask: context.mask }),
    };
  },

  render(detail) {
    const { traceId, outline, promptName, promptVersion, link } = detail;
    const version = promptVersion === undefined ? "" : `, version ${promptVersion}`;
    return [
      renderStep(outline, traceLinks(backend, detail, traceId)),
      renderScores(detail),
      fields({ Prompt: promptName && code(promptName) + version, Link: link }),
    ];
  },

  clues: ({ outline, traceId }) => [
    ...outlineClues(outline),
    { kind: "trace", id: traceId, vendor: "langfuse" },
  ],
});
