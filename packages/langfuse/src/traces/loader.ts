import { isDeepStrictEqual } from "node:util";
import { attempt, type Call } from "@faultline-mcp/core";
import { isErrorOfKind, MINUTE } from "@faultline-mcp/core/internal";
import {
  buildTree,
  type CachedTrace,
  type FieldNames,
  type Step,
  type Trace,
  TraceCache,
} from "@faultline-mcp/traces";
import { wasSettled } from "@faultline-mcp/traces/internal";
import type { LangfuseApi } from "../client/api.ts";
import {
  isModelCall,
  type Observation,
  type TraceRecord,
  type WholeTrace,
  withContext,
} from "../client/model.ts";

export interface LoadedTrace extends CachedTrace {
  record: TraceRecord;
  observations: Observation[];
}

/** Nothing closes a Langfuse trace: any later request may add to it. */
const LIFETIME_MS = MINUTE;

/** Whole traces, kept for the next few calls about them. */
export class TraceLoader {
  readonly #api: LangfuseApi;
  readonly #cache = new TraceCache<LoadedTrace>();

  constructor(api: LangfuseApi) {
    this.#api = api;
  }

  /** `recheck` reads again a trace that was still active when it was last read. */
  async load(call: Call, traceId: string, { recheck = false } = {}): Promise<LoadedTrace> {
    const cached = this.#cache.get(traceId);
    if (cached && (!recheck || wasSettled(cached))) return cached;
    const loaded = toLoaded(call, await this.#read(call, traceId));
    this.#cache.put(loaded, LIFETIME_MS);
    return loaded;
  }

  /** An observation in its trace, or alone where the trace cannot be read. */
  async around(
    call: Call,
    id: string,
    traceId?: string,
  ): Promise<LoadedTrace & { observation: Observation }> {
    const cached = traceId === undefined ? this.#cache.withStep(id) : this.#cache.get(traceId);
    const known = cached?.observations.find((each) => each.id === id);
    if (cached && known?.end !== undefined) return { ...cached, observation: known };

    const observation = await this.#api.observation(call, id, traceId);
    const read = await attempt(() => this.#read(call, observation.traceId));
    const whole = read.ok ? read.value : alone(observation, read.failure.message);
    const others = whole.observations.filter((each) => each.id !== id);
    const isMissing = others.length === whole.observations.length;
    const loaded = toLoaded(
      call,
      isMissing ? { ...whole, observations: [...others, observation] } : whole,
    );
    this.#cache.put(loaded, LIFETIME_MS);
    return {
      ...loaded,
      observation: read.ok ? withContext(observation, whole.trace) : observation,
    };
  }

  async #read(call: Call, traceId: string): Promise<WholeTrace> {
    try {
      return await this.#api.trace(call, traceId);
    } catch (error) {
      // v3 refuses to send a large trace in one reply, but still lists its observations.
      const mayBeSize = isErrorOfKind(error, "upstream") || isErrorOfKind(error, "invalid_input");
      if (!mayBeSize || (await this.#api.generation(call)) !== "legacy") throw error;
      const [paged] = await this.#api.wholeTraces(call, [traceId], "all");
      if (!paged) throw error;
      return paged;
    }
  }
}

function toLoaded({ startedAt }: Call, whole: WholeTrace): LoadedTrace {
  const { trace: record, observations } = whole;
  return { trace: toTrace(whole), record, observations, loadedAt: startedAt };
}

function alone({ traceId, start }: Observation, reason: string): WholeTrace {
  return {
    trace: { id: traceId, timestamp: start, tags: [], totalCost: 0 },
    observations: [],
    incomplete: `The rest of the trace, with any children, could not be read. ${reason}`,
  };
}

export interface LangfuseObservationFields
  extends Omit<Observation, "start" | "end" | "parentId" | "isRoot"> {
  parentObservationId: string | null;
  startTime: string;
  endTime: string | null;
  /** In seconds. */
  latency: number | null;
}

export interface LangfuseTraceObservation
  extends Pick<
    LangfuseObservationFields,
    "id" | "type" | "name" | "startTime" | "endTime" | "model" | "cost"
  > {
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
  parentObservationId: string | null;
  level: string;
  statusMessage?: string;
}

export function apiFields(observation: Observation): LangfuseObservationFields {
  const { start, end, parentId, isRoot, input, output, metadata, ...rest } = observation;
  return {
    ...rest,
    parentObservationId: parentId ?? null,
    startTime: new Date(start).toISOString(),
    endTime: end === undefined ? null : new Date(end).toISOString(),
    latency: end === undefined ? null : (end - start) / 1000,
    ...{ input, output, metadata },
  };
}

export function summaryFields(observation: Observation): LangfuseTraceObservation {
  const { id, type, name, model, usage, cost, level, statusMessage } = observation;
  const { startTime, endTime, parentObservationId } = apiFields(observation);
  return {
    ...{ id, type, name, startTime, endTime, model },
    inputTokens: usage.input,
    outputTokens: usage.output,
    totalTokens: usage.total,
    ...{ cost, parentObservationId, level, statusMessage },
  };
}

/** Lets field paths reach times, tokens and context, which would be noise in a search or a diff. */
export function withAllFields({ trace, record, observations }: LoadedTrace): Trace {
  const fieldsById = new Map(observations.map((each) => [each.id, apiFields(each)]));
  const top = topStep(trace);
  const own = {
    traceInput: record.input ?? null,
    traceOutput: record.output ?? null,
    traceMetadata: record.metadata ?? null,
  };
  const steps = trace.steps.map((step) => ({
    ...step,
    details: { ...step.details, ...fieldsById.get(step.id), ...(step === top && own) },
  }));
  return { ...trace, steps };
}

/** As field paths name an observation's content. */
export const FIELD_NAMES: FieldNames = { input: "input", output: "output", error: "statusMessage" };

export function toStep(observation: Observation): Step {
  const { id, parentId, name, type, level, statusMessage, start, end, usage, cost } = observation;
  const { model, input, output, metadata, modelParameters, promptName, promptVersion } =
    observation;
  const isOver = end !== undefined || type === "EVENT";
  return {
    ...{ id, parentId, name, start, input, output },
    model: isModelCall(type, { cost, tokens: usage.total }) ? model : undefined,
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

/** Of a whole trace, where a root's parent is not lost: it was never meant to be exported. */
export function toSteps(observations: Observation[]): Step[] {
  return observations.map((each) => toStep(each.isRoot ? { ...each, parentId: undefined } : each));
}

/** A trace without observations, which v3 allows, gets one step to hold its own content. */
function toTrace({ trace, observations, incomplete }: WholeTrace): Trace {
  const { id, name = "(unnamed)" } = trace;
  const standIn: Step = { id, name, kind: "trace", status: "ok", details: {} };
  const steps = observations.length > 0 ? toSteps(observations) : [standIn];
  const top = topStep({ steps });
  if (top) top.details = { ...top.details, ...ownContent(trace, top) };
  return { id, steps, incomplete, errorsStayLocal: true };
}

/** The root, or what comes nearest to one. The trace's own fields are kept with it. */
export function topStep(trace: Pick<Trace, "steps">): Step | undefined {
  const id = buildTree(trace).roots[0]?.step.id;
  return trace.steps.find((step) => step.id === id);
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
