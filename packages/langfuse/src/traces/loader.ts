import { attempt, type Call } from "@faultline-mcp/core";
import { isErrorOfKind, MINUTE } from "@faultline-mcp/core/internal";
import { type CachedTrace, TraceCache } from "@faultline-mcp/traces";
import { wasSettled } from "@faultline-mcp/traces/internal";
import type { LangfuseApi, Observation, TraceRecord, WholeTrace } from "../api/index.ts";
import { toTrace } from "./steps.ts";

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
