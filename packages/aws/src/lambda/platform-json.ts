import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { type PlatformLine, verdictOf } from "./platform-line.ts";

const amount = z.number().optional();
const word = z.string().optional();

const platformEvent = z.object({
  type: z.string().startsWith("platform."),
  record: z.object({
    requestId: word,
    version: word,
    phase: word,
    status: word,
    errorType: word,
    metrics: z
      .object({
        durationMs: amount,
        billedDurationMs: amount,
        memorySizeMB: amount,
        maxMemoryUsedMB: amount,
        initDurationMs: amount,
        restoreDurationMs: amount,
      })
      .default({}),
  }),
});

export function parseJsonPlatformLine(message: string): PlatformLine | undefined {
  // Most JSON lines are the function's own, and need not be parsed.
  if (!message.includes('"platform.')) return undefined;
  const event = platformEvent.safeParse(parseJson(message)).data;
  if (!event) return undefined;
  const { requestId, version, phase, status, errorType } = event.record;
  const { restoreDurationMs, ...metrics } = event.record.metrics;
  const verdict = verdictOf(status, errorType);
  switch (event.type) {
    case "platform.initStart":
    case "platform.restoreStart":
      return { type: "init_start" };
    case "platform.initReport":
    case "platform.restoreReport":
      return { type: "init_report", phase, durationMs: metrics.durationMs, ...verdict };
    case "platform.start":
      return requestId ? { type: "start", requestId, version } : undefined;
    case "platform.runtimeDone":
      return requestId ? { type: "end", requestId, ...verdict } : undefined;
    case "platform.report":
      metrics.initDurationMs ??= restoreDurationMs;
      return requestId ? { type: "report", requestId, metrics, ...verdict } : undefined;
    default:
      return { type: "other" };
  }
}
