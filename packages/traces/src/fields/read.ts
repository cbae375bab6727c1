import { FaultlineError } from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { isContainer } from "./leaves.ts";
import { resolvePath, StepLink } from "./resolve.ts";
import type { TraceField, TraceScope } from "./types.ts";

const PAGE_ENTRIES = 100;

/** JSON output cannot resume from a key that it drops, and keeps this many of a large object. */
const KEYS_KEPT = 20;
const SMALL_OBJECT_CHARS = 8000;

type Entry = [key: string, value: unknown];
type Page = Pick<TraceField, "value" | "size_info" | "next_offset">;

/** A miss throws `not_found` with the keys that exist. Spread the result into the tool's data. */
export function readField(scope: TraceScope, path: string, offset = 0): TraceField {
  const { value, name, path: field_path } = resolvePath(scope, path);
  const page = pageOf(value, offset);
  const { length = 0 } = page.size_info;
  if (offset > 0 && offset >= length) {
    throw new FaultlineError(
      "invalid_input",
      `The offset ${offset} is past the end of this ${page.size_info.type}, whose length is ${length}.`,
    );
  }
  return { field_path, name, ...page, offset, incomplete: scope.trace.incomplete };
}

function pageOf(value: unknown, offset: number): Page {
  if (typeof value === "string") {
    return { value, size_info: { type: "string", length: value.length } };
  }
  if (typeof value === "number") return { value, size_info: { type: "number" } };
  if (typeof value === "boolean") return { value, size_info: { type: "boolean" } };
  if (!isContainer(value)) return { value: null, size_info: { type: "null" } };
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const ahead = entries
    .slice(offset, offset + PAGE_ENTRIES)
    .map(([key, item]): Entry => [key, withoutLinks(item)]);
  const page = isRecord(value) ? keysThatFit(ahead) : ahead;
  const end = offset + page.length;
  return {
    value: isRecord(value) ? Object.fromEntries(page) : page.map(([, item]) => item),
    size_info: { type: isRecord(value) ? "object" : "array", length: entries.length },
    next_offset: end < entries.length ? end : undefined,
  };
}

function keysThatFit(entries: readonly Entry[]): Entry[] {
  let size = 0;
  return entries.filter((entry, index) => {
    if (size <= SMALL_OBJECT_CHARS) size += JSON.stringify(entry).length;
    return index < KEYS_KEPT || size <= SMALL_OBJECT_CHARS;
  });
}

/** Children are listed by name. With their content, the root would be the whole trace. */
function withoutLinks(value: unknown): unknown {
  if (Array.isArray(value) && value[0] instanceof StepLink) return value.map(withoutLinks);
  if (!(value instanceof StepLink)) return value;
  const { id, name, kind, status } = value.node.step;
  return { id, name, kind, status };
}
