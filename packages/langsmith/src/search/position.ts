import { decodeCursor, encodeCursor } from "@faultline-mcp/core";
import * as z from "zod";
import { MOST_TRACES_NAMED } from "../client/index.ts";
import { fromTuple, type Position, toTuple } from "../position.ts";

export interface SearchPosition {
  roots: Position;
  /** Set when this many roots from there were read already, and their steps only in part. */
  inside?: { roots: number; token?: string };
}

const Cursor = z.tuple([
  fromTuple,
  z.int().min(0),
  z.int().min(1).max(MOST_TRACES_NAMED).optional(),
  z.string().optional(),
]);

/** `shown` is how many of the matches found from that position to pass over. */
export function searchCursorOf({ roots, inside }: SearchPosition, shown = 0): string {
  return encodeCursor([toTuple(roots), shown, ...[inside?.roots, inside?.token].filter(Boolean)]);
}

export function searchPositionOf(cursor: string): { from: SearchPosition; shown: number } {
  const [position, shown, roots, token] = decodeCursor(cursor, Cursor);
  return { from: { roots: position, inside: roots ? { roots, token } : undefined }, shown };
}

export function isFirstPage({ roots, inside }: SearchPosition): boolean {
  return roots.skip === 0 && roots.token === undefined && inside === undefined;
}
