import { expect, it } from "vitest";
import * as z from "zod";
import { encodeCursor } from "../src/index.ts";
import { continueByOffset, cursorRange, defineCursor, takePage } from "../src/internal.ts";

const cursor = defineCursor({
  range: cursorRange,
  token: z.string().optional(),
  skip: z.int().min(0),
});
const range = { start: 1000, end: 2000 };

it("reads back a cursor, with or without its optional fields", () => {
  for (const position of [
    { range, skip: 0 },
    { range, token: "next", skip: 3 },
  ]) {
    expect(cursor.decode(cursor.encode(position))).toStrictEqual(position);
  }
  const moved = cursor.move(cursor.encode({ range, skip: 3 }), ({ skip }) => ({ skip: skip + 2 }));
  expect(cursor.decode(moved)).toEqual({ range, skip: 5 });
});

it.each([
  cursor.encode({ range, skip: 0 }).slice(0, -3),
  encodeCursor([[1000, 2000], null, -1]),
  encodeCursor([[1000, 2000], null, 0, "extra"]),
])("refuses the cut or foreign cursor %s", (text) => {
  expect(() => cursor.decode(text)).toThrow("did not come from this tool");
});

it("pages by offset, and goes on from the first item not shown", () => {
  expect(takePage([1, 2, 3], { offset: 1, limit: 1 })).toEqual({ items: [2], next_offset: 2 });
  expect(takePage([1, 2, 3], { offset: 1, limit: 2 }).next_offset).toBeNull();
  const { resume, more } = continueByOffset(10, 20, { to: "2026-03-04" });
  expect(resume("item", 3).arguments).toEqual({ to: "2026-03-04", offset: 13 });
  expect(more).toEqual({ arguments: { to: "2026-03-04", offset: 20 } });
  expect(continueByOffset(10, null).more).toBe(false);
});
