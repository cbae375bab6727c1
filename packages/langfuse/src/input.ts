import { type Call, resolveRange, type TimeRange } from "@faultline-mcp/core";
import { DAY } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** The arguments of every tool that reads a window of time. */
export const windowInput = {
  from: z.string().optional().describe("ISO time, or relative like 24h. Default: 7d."),
  to: z.string().optional(),
  environment: z.string().optional(),
};

/** As given, so that `24h` stays the same cache key while the window that it means moves on. */
export interface WindowArguments {
  from?: string;
  to?: string;
}

export function resolveWindow(call: Call, { from, to }: WindowArguments): TimeRange {
  return resolveRange(
    { start: from, end: to },
    { now: call.startedAt, defaultSpanMs: 7 * DAY, names: ["from", "to"] },
  );
}
