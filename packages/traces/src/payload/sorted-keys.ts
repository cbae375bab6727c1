import { isRecord } from "@faultline-mcp/core/internal";

/** A replacer for `JSON.stringify`, so that the order of an object's keys makes no difference. */
export function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
