import {
  again,
  type Block,
  type Blocks,
  type Continuation,
  code,
  countOf,
  FaultlineError,
  paragraph,
  partial,
  passage,
  quotedLines,
} from "@faultline-mcp/core";
import { continueByOffset, isRecord } from "@faultline-mcp/core/internal";
import { formatPath, resolvePath, StepLink } from "./path.ts";
import { isContainer, type TraceScope, type TraceValue } from "./scope.ts";

export interface TraceField extends TraceValue {
  field_path: string;
  size_info: {
    type: "string" | "number" | "boolean" | "null" | "array" | "object";
    /** The characters, items or keys of the whole value. */
    length?: number;
  };
  /** Counts characters of a string, which `value` has whole, and items or keys of a page. */
  offset: number;
  next_offset?: number;
  incomplete?: string;
}

export interface FieldCalls {
  /** The vendor's call that reads this path. */
  field(path: string, offset?: number): Continuation;
}

const PAGE_ENTRIES = 100;

/** JSON output cannot resume from a key that it drops, and keeps this many of a large object. */
const KEYS_KEPT = 20;
const SMALL_OBJECT_CHARS = 8000;

type Entry = [key: string, value: unknown];
type Page = Pick<TraceField, "value" | "size_info" | "next_offset">;

/** A miss throws `not_found` with the keys that exist. Spread the result into the tool's data. */
export function readField(scope: TraceScope, path: string, offset = 0): TraceField {
  const { value, name, path: field_path } = resolvePath(scope, path);
  const page = valuePage(value, offset);
  const { length = 0 } = page.size_info;
  if (offset > 0 && offset >= length) {
    throw new FaultlineError(
      "invalid_input",
      `The offset ${offset} is past the end of this ${page.size_info.type}, whose length is ${length}.`,
    );
  }
  return { field_path, name, ...page, offset, incomplete: scope.trace.incomplete };
}

function valuePage(value: unknown, offset: number): Page {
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

const UNITS: Record<string, string> = { string: "character", array: "item", object: "key" };

/** The tool must take an `offset` argument, by which its pages go on. */
export function renderField(field: TraceField, calls: FieldCalls): Blocks {
  const { field_path, value, size_info, incomplete } = field;
  const { type, length } = size_info;
  const what =
    length === undefined
      ? code(String(value))
      : `${type} of ${countOf(length, UNITS[type] ?? "item")}`;
  return [
    paragraph(`${field_path === "" ? "The step" : code(field_path)}: ${what}.`),
    incomplete && partial(incomplete),
    renderValue(field, calls),
  ];
}

function renderValue(field: TraceField, calls: FieldCalls): Blocks {
  const { value, offset } = field;
  if (typeof value === "string") {
    return passage(value, { offset, resume: (next) => again({ offset: next }) });
  }
  if (Array.isArray(value)) {
    return renderEntries(field, calls, value, (item, index) => [String(offset + index), item]);
  }
  return isRecord(value) && renderEntries(field, calls, Object.entries(value), (entry) => entry);
}

function renderEntries<Item>(
  { field_path, offset, next_offset, size_info }: TraceField,
  calls: FieldCalls,
  items: readonly Item[],
  entryOf: (item: Item, index: number) => [string, unknown],
): Block {
  return quotedLines(items, {
    noun: `${UNITS[size_info.type]}s`,
    line(item, index) {
      const [key, value] = entryOf(item, index);
      return `${formatPath([key])}: ${JSON.stringify(value)}`;
    },
    // A `calls.field` that uses `again` would otherwise keep this page's offset.
    whole: (item, index) => calls.field(formatPath([entryOf(item, index)[0]], field_path), 0),
    ...continueByOffset(offset, next_offset),
  });
}
