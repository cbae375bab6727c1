import { formatCall, type ToolCall } from "../call/call.ts";
import { characterBoundary, formatNumber } from "../text/format.ts";
import type { Continuation, ListBlock } from "./blocks.ts";

/** The largest share such that parts cut to it fit the room. Smaller parts stay whole. */
export function fairShare(sizes: readonly number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return Math.max(share, 0);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

/** How long one item of a list may be. `sizeOf` is asked only when the items are few. */
export function itemShare(
  count: number,
  room: number,
  list: Pick<ListBlock, "resume" | "whole"> | undefined,
  sizeOf: (index: number) => number,
): number {
  // An item that nothing returns whole is better left for the next page than cut.
  if (list?.resume && !list.whole) return room;
  const smallestUseful = Math.min(room, list?.resume ? 1200 : 400);
  if (count * smallestUseful > room) return smallestUseful;
  const sizes = Array.from({ length: count }, (_, index) => sizeOf(index));
  return Math.min(room, fairShare(sizes, room));
}

/**
 * Renders with less and less room until the result fits, since notes, fences and escapes add an
 * amount that is known only afterwards. The last try, with no room, may still be too long.
 */
export function shrinkToFit(budget: number, render: (room: number) => string): string {
  let room = Math.max(budget, 0);
  for (let step = 1; ; step *= 2) {
    const text = render(room);
    if (text.length <= budget || room === 0) return text;
    room = Math.max(room - Math.max(text.length - budget, step), Math.floor(room / 2));
  }
}

export interface MiddleCut {
  text: string;
  omitted: number;
}

/** Keeps both ends: an error is named at the start of a Java trace and the end of a Python one. */
export function cutMiddle(text: string, keep: number, howToFetch?: string): MiddleCut {
  const headEnd = characterBoundary(text, Math.ceil(keep * 0.6));
  const tailStart = characterBoundary(text, text.length - Math.floor(keep * 0.4));
  const omitted = tailStart - headEnd;
  const marker = `[… ${formatNumber(omitted)} characters cut${howToFetch ? `: ${howToFetch}` : ""} …]`;
  if (omitted <= marker.length) return { text, omitted: 0 };
  return { text: text.slice(0, headEnd) + marker + text.slice(tailStart), omitted };
}

/** Where a page ends: after a line if one ends near the limit, and always past `offset`. */
export function pageEnd(text: string, offset: number, room: number): number {
  const limit = offset + Math.max(room, 2);
  if (limit >= text.length) return text.length;
  const lineEnd = offset + text.slice(offset, limit).lastIndexOf("\n") + 1;
  return lineEnd > offset + room * 0.8 ? lineEnd : characterBoundary(text, limit);
}

/** Turns a block's continuations into calls, given the call that is being answered. */
export class Continuations {
  readonly #current: ToolCall;
  readonly #reach: (call: ToolCall) => ToolCall | undefined;
  readonly #longestCall: number;

  /** `reach` gives a call as the caller can make it, or nothing if its tool is off. */
  constructor(current: ToolCall, reach: (call: ToolCall) => ToolCall | undefined, budget: number) {
    this.#current = current;
    this.#reach = reach;
    this.#longestCall = Math.min(budget / 4, 1000);
  }

  /** A whole call, or only the changes to this one where repeating its arguments would be long. */
  resolve(continuation: Continuation | undefined): ToolCall | Repeat | undefined {
    if (!continuation) return undefined;
    const { tool, arguments: args } = continuation;
    if (tool !== undefined) return this.#reach({ tool, arguments: args });
    const call = this.#reach({
      ...this.#current,
      arguments: { ...this.#current.arguments, ...args },
    });
    return call && formatCall(call).length <= this.#longestCall ? call : { repeat_with: args };
  }

  isSameTool({ tool = this.#current.tool }: Continuation): boolean {
    return tool === this.#current.tool;
  }

  describe(continuation: Continuation | undefined): string | undefined {
    const call = this.resolve(continuation);
    if (!call) return undefined;
    if ("tool" in call) return formatCall(call);
    const { tool } = this.#current;
    // Made through another tool, "this call" would point at the wrong arguments.
    const subject =
      this.#reach(this.#current)?.tool === tool ? "this call" : `this call of ${tool}`;
    return `repeat ${subject} with ${JSON.stringify(call.repeat_with)}`;
  }
}

export interface Repeat {
  repeat_with: ToolCall["arguments"];
}
