// Gin logs a recovered panic in an order of its own: a banner, the request, the cause, the frames.
import { type Frame, indentOf, type Line, type Trace } from "./error.ts";
import { readFrame } from "./frames.ts";

export const RECOVERY_BANNER = /\[Recovery\] [^a-z]{0,40}panic recovered:\s*$/;
/** How many lines the request and its headers may take. */
const LONGEST_REQUEST = 60;

/** The panic whose banner is the line at `start`. */
export function recoveryAt(lines: readonly Line[], start: number): Trace | undefined {
  if (!RECOVERY_BANNER.test(lines[start]?.text ?? "")) return undefined;
  const below = lines.slice(start + 1, start + LONGEST_REQUEST).map(({ text }) => text);
  const firstFrame = below.findIndex((text) => readFrame(text)?.runtime === "go");
  const message = below.slice(0, Math.max(firstFrame, 0)).findLast(Boolean)?.trim();
  if (!message) return undefined;
  const frames: Frame[] = [];
  let end = start + 1 + firstFrame;
  for (; end < lines.length; end++) {
    const text = lines[end]?.text ?? "";
    const frame = readFrame(text);
    // Each frame's source is indented below it.
    if (frame) frames.push(frame);
    else if (indentOf(text) === 0) break;
  }
  return { chain: [{ type: "panic", message, frames }], start, end };
}
