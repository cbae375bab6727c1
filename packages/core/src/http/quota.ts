import pLimit, { type LimitFunction } from "p-limit";
import { sleep, untilAborted } from "../call/deadline.ts";

export interface QuotaLimits {
  /** Requests in flight at once. */
  concurrency: number;
  /** Requests a second, once `burst` of them have been used. */
  perSecond?: number;
  burst?: number;
}

/** Keeps the requests of all calls within a service's limits. */
export class Quota {
  readonly #inFlight: LimitFunction;
  readonly #perMs: number | undefined;
  readonly #burst: number;
  #tokens: number;
  #refilledAt = performance.now();

  constructor({ concurrency, perSecond, burst = perSecond ?? 1 }: QuotaLimits) {
    this.#inFlight = pLimit(concurrency);
    this.#perMs = perSecond && perSecond / 1000;
    this.#burst = burst;
    this.#tokens = burst;
  }

  async run<Result>(signal: AbortSignal, request: () => Promise<Result>): Promise<Result> {
    const { promise: started, resolve: start } = withResolvers();
    const result = this.#inFlight(async () => {
      start();
      signal.throwIfAborted();
      const waitMs = this.#takeToken();
      if (waitMs > 0) await sleep(waitMs, signal);
      return request();
    });
    // Only the queue is left on abort: a running request has a better error of its own.
    await untilAborted(Promise.race([started, result]), signal);
    return result;
  }

  /** Returns how long the token takes to exist. */
  #takeToken(): number {
    if (!this.#perMs) return 0;
    const now = performance.now();
    this.#tokens = Math.min(this.#burst, this.#tokens + (now - this.#refilledAt) * this.#perMs) - 1;
    this.#refilledAt = now;
    return -this.#tokens / this.#perMs;
  }
}

/** `Promise.withResolvers` needs Node 22. */
function withResolvers(): { promise: Promise<void>; resolve: () => void } {
  let resolve = (): void => undefined;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** Maps in order, with at most `concurrency` items under way. */
export function mapConcurrently<Item, Result>(
  items: Iterable<Item>,
  concurrency: number,
  map: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  return pLimit(concurrency).map(items, map);
}
