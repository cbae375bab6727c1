import { attempt, type Call } from "@faultline-mcp/core";
import { isErrorOfKind, MINUTE } from "@faultline-mcp/core/internal";
import { type CachedTrace, type Trace, TraceCache } from "@faultline-mcp/traces";
import { wasSettled } from "@faultline-mcp/traces/internal";
import type { LangfuseApi } from "../client/api.ts";
import type { Observation, TraceRecord, WholeTrace } from "../client/model.ts";
import { topStep, toTrace } from "./steps.ts";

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
    return { ...loaded, observation };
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

export interface LangfuseObservationFields extends Omit<Observation, "start" | "end" | "parentId"> {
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
  const { start, end, parentId, input, output, metadata, ...rest } = observation;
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
