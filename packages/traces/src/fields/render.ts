import {
  again,
  type Block,
  type Blocks,
  code,
  countOf,
  paragraph,
  partial,
  passage,
  quotedLines,
} from "@faultline-mcp/core";
import { isRecord } from "@faultline-mcp/core/internal";
import { formatPath } from "./path.ts";
import type { FieldCalls, TraceField } from "./types.ts";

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
    content(field, calls),
  ];
}

function content(field: TraceField, calls: FieldCalls): Blocks {
  const { value, offset } = field;
  if (typeof value === "string") {
    return passage(value, { offset, resume: (next) => again({ offset: next }) });
  }
  if (Array.isArray(value)) {
    return entries(field, calls, value, (item, index) => [String(offset + index), item]);
  }
  return isRecord(value) && entries(field, calls, Object.entries(value), (entry) => entry);
}

function entries<Item>(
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
    // The offset is named, so that a call which repeats this one does not inherit it.
    whole: (item, index) => calls.field(formatPath([entryOf(item, index)[0]], field_path), 0),
    resume: (_item, index) => again({ offset: offset + index }),
    more: next_offset !== undefined && again({ offset: next_offset }),
  });
}
