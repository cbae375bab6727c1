import type { Call, TimeRange } from "@faultline-mcp/core";
import { DAY, resolveWindow, type WindowArguments } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** The arguments of every tool that reads a window of time. */
export const windowInput = {
  from: z.string().optional().describe("ISO time, or relative like 24h. Default: 7d."),
  to: z.string().optional(),
  environment: z.string().optional(),
};

export function requestedRange(call: Call, args: WindowArguments): TimeRange {
  return resolveWindow(call, args, { defaultSpanMs: 7 * DAY });
}
