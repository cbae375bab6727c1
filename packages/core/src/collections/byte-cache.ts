import { LRUCache } from "lru-cache";

/** What a value costs beyond its text. */
const OVERHEAD_BYTES = 16;

/** A cache of JSON-like values, bounded in bytes. The least recently used go first. */
export class ByteCache<Value extends NonNullable<unknown>> {
  readonly #values: LRUCache<string, Value>;

  constructor(maxBytes: number) {
    this.#values = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: (value, key) => key.length + bytesOf(value),
      // The default clock stops while a laptop sleeps, and old values would pass for fresh.
      perf: { now: () => Date.now() },
      ttlResolution: 0,
    });
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  /** Looks at every value, so it suits a cache of few, large ones. */
  find(matches: (value: Value) => boolean): Value | undefined {
    return this.#values.find(matches);
  }

  /** Replaces an earlier value. One with no lifetime, or larger than the cache, is not kept. */
  set(key: string, value: Value, lifetimeMs = Number.POSITIVE_INFINITY): void {
    if (lifetimeMs > 0) this.#values.set(key, value, { ttl: lifetimeMs });
    else this.delete(key);
  }

  delete(key: string): void {
    this.#values.delete(key);
  }
}

/** An estimate that, unlike serialising, makes no second copy of a large value. */
function bytesOf(value: unknown): number {
  if (typeof value === "string") return OVERHEAD_BYTES + value.length;
  if (typeof value !== "object" || value === null) return OVERHEAD_BYTES;
  return Object.entries(value).reduce(
    (sum, [key, child]) => sum + key.length + bytesOf(child),
    OVERHEAD_BYTES,
  );
}
