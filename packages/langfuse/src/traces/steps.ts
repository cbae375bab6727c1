import { isDeepStrictEqual } from "node:util";
import { buildTree, type FieldNames, type Step, type Trace } from "@faultline-mcp/traces";
import type { Observation, TraceRecord, WholeTrace } from "../client/model.ts";

/** As field paths name an observation's content. */
export const FIELD_NAMES: FieldNames = { input: "input", output: "output", error: "statusMessage" };

export function toStep(observation: Observation): Step {
  const { id, parentId, name, type, level, statusMessage, start, end, usage, cost } = observation;
  const { model, input, output, metadata, modelParameters, promptName, promptVersion } =
    observation;
  const isOver = end !== undefined || type === "EVENT";
  return {
    ...{ id, parentId, name, start, model, input, output },
    kind: type === "GENERATION" ? "llm" : type.toLowerCase(),
    status: level === "ERROR" ? "error" : isOver ? "ok" : "running",
    end: isOver ? (end ?? start) : undefined,
    error: level === "ERROR" ? statusMessage : undefined,
    warning: level === "WARNING" ? (statusMessage ?? "(no message)") : undefined,
    usage: {
      inputTokens: usage.input,
      outputTokens: usage.output,
      totalTokens: usage.total,
      costUsd: cost ?? undefined,
    },
    details: defined({ statusMessage, metadata, modelParameters, promptName, promptVersion }),
  };
}

/** A trace without observations, which v3 allows, gets one step to hold its own content. */
export function toTrace({ trace, observations, incomplete }: WholeTrace): Trace {
  const { id, name = "(unnamed)" } = trace;
  const standIn: Step = { id, name, kind: "trace", status: "ok", details: {} };
  const steps = observations.length > 0 ? observations.map(toStep) : [standIn];
  const top = topStep({ steps });
  if (top) top.details = { ...top.details, ...ownContent(trace, top) };
  return { id, steps, incomplete, errorsStayLocal: true };
}

/** The root, or what comes nearest to one. The trace's own fields are kept with it. */
export function topStep(trace: Pick<Trace, "steps">): Step | undefined {
  return buildTree(trace).roots[0]?.step;
}

/** On v3 a trace has content of its own, which mostly repeats its root's. */
function ownContent({ input, output, metadata }: TraceRecord, top: Step): Step["details"] {
  const unless = (own: unknown, repeated: unknown): unknown =>
    isDeepStrictEqual(own, repeated) ? undefined : own;
  return defined({
    traceInput: unless(input, top.input),
    traceOutput: unless(output, top.output),
    traceMetadata: unless(metadata, top.details.metadata),
  });
}

function defined(fields: Step["details"]): Step["details"] {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
