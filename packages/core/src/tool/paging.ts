import * as z from "zod";
import type { Arguments } from "../call/call.ts";
import { FaultlineError } from "../errors.ts";
import { again, type Continuation } from "../output/blocks.ts";
import { parseJson } from "../text/json.ts";

/** The `offset` argument: `offset: offsetArgument()`, or `offsetArgument(100_000)`. */
export function offsetArgument(max = 100_000_000): z.ZodDefault<z.ZodInt> {
  return z.int().min(0).max(max).default(0);
}

/** The `limit` or `max_results` argument: `limit: limitArgument({ byDefault: 50, max: 1000 })`. */
export function limitArgument(size: { byDefault: number; max: number }): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(size.max).default(size.byDefault);
}

/** The `cursor` argument, which `defineCursor` reads. */
export const cursorArgument = z.string().optional();

/** `takePage(["a", "b", "c"], { offset: 0, limit: 2 })` is `{ items: ["a", "b"], next_offset: 2 }`. */
export function takePage<Item>(
  all: readonly Item[],
  { offset, limit }: { offset: number; limit: number },
): { items: Item[]; next_offset: number | null } {
  const end = offset + limit;
  return { items: all.slice(offset, end), next_offset: end < all.length ? end : null };
}

/**
 * The `resume` and `more` of a list that is paged by `offset`:
 * `table(rows, { noun, columns, ...continueByOffset(args.offset, data.next_offset) })`.
 * `pinned` is repeated in each call, such as a time range that would otherwise move with the clock.
 */
export function continueByOffset(
  offset: number,
  nextOffset?: number | null,
  pinned: Arguments = {},
): { resume(item: unknown, index: number): Continuation; more: Continuation | false } {
  return {
    resume: (_item, index) => again({ ...pinned, offset: offset + index }),
    more: typeof nextOffset === "number" && again({ ...pinned, offset: nextOffset }),
  };
}

export interface Cursor<Position> {
  encode(position: Position): string;
  decode(cursor: string): Position;
  /** The same cursor with some fields changed. */
  move(cursor: string, change: (position: Position) => Partial<Position>): string;
}

/** The position that a cursor holds: `type Position = CursorPosition<typeof runsCursor>`. */
export type CursorPosition<Of> = Of extends Cursor<infer Position> ? Position : never;

/**
 * A cursor with named fields. Only their values are written, in this order, to keep it short.
 * A field that may be missing is `optional()`, not `nullable()`.
 *
 *     const runsCursor = defineCursor({ range: cursorRange, skip: z.int().min(0) });
 *     const from = args.cursor ? runsCursor.decode(args.cursor) : { range, skip: 0 };
 *     again({ cursor: runsCursor.move(first, ({ skip }) => ({ skip: skip + index })) });
 */
export function defineCursor<Shape extends z.ZodRawShape>(
  shape: Shape,
): Cursor<z.output<z.ZodObject<Shape>>> {
  type Position = z.output<z.ZodObject<Shape>>;
  const names = Object.keys(shape);
  const fields = z.object(shape);
  const values = z.array(z.unknown()).length(names.length);

  function encode(position: Position): string {
    const written = new Map(Object.entries(z.encode(fields, position)));
    return encodeCursor(names.map((name) => written.get(name)));
  }

  function decode(cursor: string): Position {
    const read = decodeCursor(cursor, values);
    // JSON wrote each missing field as null.
    const present = names.flatMap((name, at) => (read[at] === null ? [] : [[name, read[at]]]));
    return checkPosition(Object.fromEntries(present), fields);
  }

  function move(cursor: string, change: (position: Position) => Partial<Position>): string {
    const position = decode(cursor);
    return encode({ ...position, ...change(position) });
  }

  return { encode, decode, move };
}

const epochMs = z.int().min(0).max(8.64e15);

/** A cursor's field for a `TimeRange`, so that later pages read the same range as the first. */
export const cursorRange = z.codec(
  z.tuple([epochMs, epochMs]),
  z.object({ start: epochMs, end: epochMs }),
  {
    decode: ([start, end]) => ({ start, end }),
    encode: ({ start, end }): [number, number] => [start, end],
  },
);

/** A cursor holds its whole position, so it outlives the process. */
export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function decodeCursor<Position>(cursor: string, schema: z.ZodType<Position>): Position {
  return checkPosition(parseJson(Buffer.from(cursor, "base64url").toString()), schema);
}

function checkPosition<Position>(value: unknown, schema: z.ZodType<Position>): Position {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new FaultlineError(
    "invalid_input",
    "This cursor did not come from this tool, or was cut. Copy it whole, or leave it out to start again.",
  );
}
