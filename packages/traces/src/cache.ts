import { ByteCache, MINUTE } from "@faultline-mcp/core/internal";
import type { Trace } from "./model.ts";

const MAX_BYTES = 128 * 1024 * 1024;

/** SDKs send steps in batches, so a trace may gain some for a while after its end. */
const SETTLING_MS = MINUTE;

export interface CachedTrace {
  trace: Trace;
  /** Epoch milliseconds. */
  loadedAt: number;
}

/** Traces by their own id or any step's. `owner` keeps those of different accounts apart. */
export class TraceCache<Loaded extends CachedTrace> {
  readonly #entries: ByteCache<{ owner: string; loaded: Loaded }>;

  constructor(maxBytes = MAX_BYTES) {
    this.#entries = new ByteCache(maxBytes);
  }

  get(traceId: string, owner = ""): Loaded | undefined {
    return this.#entries.get(keyOf(owner, traceId))?.loaded;
  }

  withStep(stepId: string, owner = ""): Loaded | undefined {
    return this.#entries.find(
      (entry) => entry.owner === owner && entry.loaded.trace.steps.some(({ id }) => id === stepId),
    )?.loaded;
  }

  /** Replaces an earlier copy. A trace that was not read whole is not kept. */
  put(loaded: Loaded, lifetimeMs: number, owner = ""): void {
    const key = keyOf(owner, loaded.trace.id);
    if (loaded.trace.incomplete || lifetimeMs === 0) this.#entries.delete(key);
    else this.#entries.set(key, { owner, loaded }, lifetimeMs);
  }
}

/** Whether every step was long over when the trace was read. */
export function wasSettled({ trace, loadedAt }: CachedTrace): boolean {
  return trace.steps.every(
    ({ status, end = 0 }) => status !== "running" && end + SETTLING_MS < loadedAt,
  );
}

function keyOf(owner: string, traceId: string): string {
  return JSON.stringify([owner, traceId]);
}
