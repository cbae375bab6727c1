import {
  type Blocks,
  bullets,
  code,
  defineTool,
  fields,
  type Mask,
  paragraph,
  section,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  buildTree,
  outlineClues,
  outlineTrace,
  readPayload,
  renderOutline,
  type StepPayload,
  type TraceOutline,
  type TraceTimings,
} from "@faultline-mcp/traces";
import {
  errorLine,
  evidenceInTrace,
  mayBeTraceId,
  offsetInput,
  payloadSection,
  timingsOf,
} from "@faultline-mcp/traces/internal";
import { totalsOf } from "../api/index.ts";
import type { Langfuse } from "../service.ts";
import { type LangfuseAnnotations, readAnnotations, renderScores } from "../traces/annotations.ts";
import { linksIn, openObservation, readTraceField } from "../traces/calls.ts";
import { caveatsOf } from "../traces/caveats.ts";
import { briefFieldsOf, type LangfuseTraceObservation } from "../traces/fields.ts";
import type { LoadedTrace } from "../traces/loader.ts";
import { parseTrace, referenceInput } from "../traces/references.ts";
import { topOf } from "../traces/steps.ts";

interface TraceFields {
  traceId: string;
  name?: string;
  totalCost: number;
  totalTokens: number;
  timestamp: string;
  userId?: string;
  sessionId?: string;
  environment?: string;
  release?: string;
  tags: string[];
  metadata?: unknown;
}

interface Overview {
  caveats?: string[];
  /** The first few observations of the level WARNING. */
  warnings?: { id: string; name: string; message: string }[];
  /** A v3 trace's own, where it is not its root's. */
  trace_input?: StepPayload;
  trace_output?: StepPayload;
}

export interface LangfuseTraceDetail
  extends TraceFields,
    TraceOutline,
    Overview,
    LangfuseAnnotations {
  /** The observation that the given link had open. */
  observationId?: string;
  /** Never in a result. */
  evidence_only?: TraceTimings;
  /** In the order of the tree, from `offset` on. `totals.steps` counts all of them. */
  observations: LangfuseTraceObservation[];
}

const PAGE_OBSERVATIONS = 100;
const MOST_WARNINGS = 3;

export const getTraceDetail = defineTool({
  name: "get_trace_detail",
  description:
    "Langfuse: outline a whole trace, failing step first, with time, tokens, cost, loops and scores. Use it to see why a trace failed or was slow.",
  effect: "read",
  input: { traceId: referenceInput, offset: offsetInput },
  follows: {
    trace: ({ id, vendor }) =>
      vendor === "langfuse" || (!vendor && mayBeTraceId(id)) ? { traceId: id } : undefined,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseTraceDetail> {
    const { api, traces } = context.service;
    const { offset } = args;
    const { traceId, observationId } = parseTrace(args.traceId);
    const [loaded, annotations] = await Promise.all([
      traces.load(context, traceId, { recheck: offset === 0 }),
      readAnnotations(context, api, { traceId }, offset),
    ]);
    const trace = loaded.observations.length > 0 ? loaded.trace : { ...loaded.trace, steps: [] };
    const outline = outlineTrace(trace, context.mask, { offset });
    return {
      ...traceFieldsOf(loaded),
      observationId,
      ...outline,
      evidence_only: timingsOf(trace, outline),
      ...(offset === 0 && overviewOf(loaded, context.mask)),
      ...annotations,
      observations: observationsFrom(loaded, offset),
    };
  },

  render: (detail) => [
    renderOutline(detail, linksIn(detail.traceId)),
    detail.offset === 0 && renderOverview(detail),
  ],

  evidence: evidenceInTrace,
  clues: (detail) => outlineClues(detail),
  suggest: ({ traceId, observationId }) =>
    observationId ? [openObservation(traceId, observationId)] : [],
});

function traceFieldsOf({ record, observations }: LoadedTrace): TraceFields {
  const { id, name, userId, sessionId, environment, release, tags, metadata } = record;
  const { totalCost, totalTokens } = totalsOf(observations);
  const timestamp = new Date(record.timestamp).toISOString();
  const context = { userId, sessionId, environment, release, tags, metadata };
  return { traceId: id, name, totalCost, totalTokens, timestamp, ...context };
}

function overviewOf({ trace }: LoadedTrace, mask: Mask): Overview {
  const { traceInput, traceOutput } = topOf(trace)?.details ?? {};
  return {
    caveats: caveatsOf(trace),
    warnings: trace.steps
      .flatMap(({ id, name, warning }) => (warning ? { id, name, message: warning } : []))
      .slice(0, MOST_WARNINGS),
    trace_input: readPayload(traceInput, "brief", mask),
    trace_output: readPayload(traceOutput, "brief", mask),
  };
}

function observationsFrom(loaded: LoadedTrace, offset: number): LangfuseTraceObservation[] {
  const byId = new Map(loaded.observations.map((each) => [each.id, each]));
  const first = Math.max(offset - 1, 0);
  return buildTree(loaded.trace)
    .nodes.slice(first, first + PAGE_OBSERVATIONS)
    .flatMap(({ step }) => byId.get(step.id) ?? [])
    .map(briefFieldsOf);
}

function renderOverview(detail: LangfuseTraceDetail): Blocks {
  const { traceId, name, userId, sessionId, environment, release, tags, warnings = [] } = detail;
  const whole = (path: string): ToolCall => readTraceField({ traceId }, path);
  return [
    detail.caveats?.map((caveat) => paragraph(caveat)),
    payloadSection("The trace's own input", detail.trace_input, whole("traceInput")),
    payloadSection("The trace's own output", detail.trace_output, whole("traceOutput")),
    section(
      warnings.length < MOST_WARNINGS ? "Warnings" : "The first warnings",
      bullets(warnings, {
        noun: "warnings",
        line: (step) => `${code(step.name)} (id ${step.id}): ${code(errorLine(step.message))}`,
      }),
    ),
    renderScores(detail),
    fields({
      Name: name && code(name),
      User: userId && code(userId),
      Session: sessionId && code(sessionId),
      Environment: environment && code(environment),
      Release: release && code(release),
      Tags: tags.map(code).join(", "),
      Link: detail.link,
    }),
  ];
}
