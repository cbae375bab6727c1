import {
  type ArgumentsOf,
  type Blocks,
  bullets,
  code,
  countOf,
  defineTool,
  fields,
  formatNumber,
  type Mask,
  paragraph,
  section,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import {
  buildTree,
  outlineTrace,
  readPayload,
  type StepNode,
  type StepPayload,
  type Trace,
  type TraceOutline,
} from "@faultline-mcp/traces";
import {
  errorLine,
  mayBeTraceId,
  offsetInput,
  outlineTool,
  ownTotals,
  payloadSection,
} from "@faultline-mcp/traces/internal";
import { sumBy } from "es-toolkit";
import { backend, openObservation } from "../backend.ts";
import { observationTotals } from "../client/model.ts";
import { idOrLinkInput, parseTrace } from "../client/references.ts";
import type { Langfuse } from "../service.ts";
import { type LangfuseAnnotations, readAnnotations, renderScores } from "../traces/annotations.ts";
import {
  type LangfuseTraceObservation,
  type LoadedTrace,
  summaryFields,
  topStep,
} from "../traces/loader.ts";

interface TraceFields {
  traceId: string;
  name?: string;
  /** Null when all of its usage is unpriced. */
  totalCost: number | null;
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
  /** In the order of the tree, from `offset` on. `totals.steps` counts all of them. */
  observations: LangfuseTraceObservation[];
}

const PAGE_OBSERVATIONS = 100;
const MOST_WARNINGS = 3;

const input = { traceId: idOrLinkInput, offset: offsetInput };

export const getTraceDetail = defineTool({
  name: "get_trace_detail",
  description:
    "Langfuse: outline a whole trace, failing step first, with time, tokens, cost, loops and scores. Use it to see why a trace failed or was slow.",
  input,
  follows: {
    trace: ({ id, vendor }) =>
      vendor === "langfuse" || (!vendor && mayBeTraceId(id)) ? { traceId: id } : undefined,
  },

  ...outlineTool(backend, {
    read: readDetail,
    renderOwnFields: (detail) => detail.offset === 0 && renderOverview(detail),
    nextCalls: ({ traceId, observationId }) =>
      observationId ? [openObservation(traceId, observationId)] : [],
  }),
});

async function readDetail(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<Langfuse>,
): Promise<{ trace: Trace; details: LangfuseTraceDetail }> {
  const { api, traces } = context.service;
  const { offset } = args;
  const { traceId, observationId } = parseTrace(args.traceId);
  const [loaded, annotations] = await Promise.all([
    traces.load(context, traceId, { recheck: offset === 0 }),
    readAnnotations(context, api, { traceId }, offset),
  ]);
  const trace = loaded.observations.length > 0 ? loaded.trace : { ...loaded.trace, steps: [] };
  const outline = outlineTrace(trace, { offset, mask: context.mask });
  const details = {
    ...traceFields(loaded),
    observationId,
    ...outline,
    ...(offset === 0 && traceOverview(loaded, context.mask)),
    ...annotations,
    observations: observationsFrom(loaded, offset),
  };
  return { trace, details };
}

function traceFields({ record, observations }: LoadedTrace): TraceFields {
  const { id, name, userId, sessionId, environment, release, tags, metadata } = record;
  const { totalCost: priced, totalTokens, unpriced } = observationTotals(observations);
  const totalCost = priced === 0 && unpriced > 0 ? null : priced;
  const timestamp = new Date(record.timestamp).toISOString();
  const context = { userId, sessionId, environment, release, tags, metadata };
  return { traceId: id, name, totalCost, totalTokens, timestamp, ...context };
}

function traceOverview({ trace }: LoadedTrace, mask: Mask): Overview {
  const { traceInput, traceOutput } = topStep(trace)?.details ?? {};
  return {
    caveats: outlineCaveats(trace),
    warnings: trace.steps
      .flatMap(({ id, name, warning }) => (warning ? { id, name, message: warning } : []))
      .slice(0, MOST_WARNINGS),
    trace_input: readPayload(traceInput, "brief", { mask }),
    trace_output: readPayload(traceOutput, "brief", { mask }),
  };
}

function observationsFrom(loaded: LoadedTrace, offset: number): LangfuseTraceObservation[] {
  const byId = new Map(loaded.observations.map((each) => [each.id, each]));
  const first = Math.max(offset - 1, 0);
  return buildTree(loaded.trace)
    .nodes.slice(first, first + PAGE_OBSERVATIONS)
    .flatMap(({ step }) => byId.get(step.id) ?? [])
    .map(summaryFields);
}

function renderOverview(detail: LangfuseTraceDetail): Blocks {
  const { traceId, name, userId, sessionId, environment, release, tags, warnings = [] } = detail;
  const whole = (path: string): ToolCall => backend.fieldCall({ traceId }, path);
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

function outlineCaveats(trace: Trace): string[] {
  const { roots, nodes } = buildTree(trace);
  const isRootless = roots.length === 1 && roots[0]?.detached === "orphan" && !trace.incomplete;
  return [
    isRootless &&
      "The top step's parent is not in Langfuse, so the outcome above is only that step's. " +
        "The parent may be in another service, or still running.",
    nestedUsage(nodes),
  ].filter((caveat) => typeof caveat === "string");
}

/** Some SDKs record an agent's usage on its span and again on its generations. */
function nestedUsage(nodes: StepNode[]): string | undefined {
  const tokensOf = ({ step }: StepNode): number => ownTotals(step).total_tokens;
  const outer = nodes.filter(
    (node) => tokensOf(node) > 0 && node.totals.total_tokens > tokensOf(node),
  );
  const [first] = outer;
  if (!first) return undefined;
  const outerTokens = sumBy(outer, tokensOf);
  const others = outer.length > 1 ? ` and ${countOf(outer.length - 1, "other step")}` : "";
  return (
    `Tokens and cost are summed over every observation, as Langfuse does. That may count some twice: ` +
    `${formatNumber(outerTokens)} tokens are on ${code(first.step.name)}${others}, above steps with usage of their own. ` +
    `Without those it is ${formatNumber(sumBy(nodes, tokensOf) - outerTokens)} tokens.`
  );
}
