import { afterEach, expect, it, vi } from "vitest";
import { ByteCache } from "../src/internal.ts";

afterEach(() => vi.useRealTimers());

it("drops the least recently used values, and never keeps one that is too large", () => {
  const cache = new ByteCache(2500);
  for (const key of ["a", "b"]) cache.set(key, key.repeat(1000));
  cache.get("a");
  cache.set("c", "c".repeat(1000));
  cache.set("huge", "x".repeat(3000));
  expect(["a", "b", "c", "huge"].filter((key) => cache.get(key))).toEqual(["a", "c"]);
});

it("forgets a value once its lifetime is over, however often it is read", () => {
  vi.useFakeTimers();
  const cache = new ByteCache(1000);
  cache.set("a", 1, 60_000);
  vi.advanceTimersByTime(60_000);
  expect(cache.get("a")).toBe(1);
  vi.advanceTimersByTime(1);
  expect(cache.get("a")).toBeUndefined();
});

it.each([
  ["too large", "x".repeat(3000), undefined],
  ["without a lifetime", "new", 0],
])("drops the earlier value for one that is %s", (_, value, lifetimeMs) => {
  const cache = new ByteCache(1000);
  cache.set("a", "old");
  cache.set("a", value, lifetimeMs);
  expect(cache.get("a")).toBeUndefined();
});
