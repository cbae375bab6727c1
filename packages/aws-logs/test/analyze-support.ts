import { HOUR } from "@faultline-mcp/core/internal";
import type { LogAnalysis } from "../src/analyze/result.ts";
import { NOON, setUp } from "./support.ts";

export const TOOL = "analyze_log_group";
export const ELEVEN = NOON - HOUR;
export const TEN = ELEVEN - HOUR;
export const ASKED = {
  log_group_name: "/app",
  start_time: "2025-03-04T11:00:00Z",
  end_time: "2025-03-04T12:00:00Z",
};

/** Events spread evenly over an hour. */
export function spread(start: number, count: number, message: string | ((n: number) => string)) {
  return Array.from({ length: count }, (_, n) => ({
    timestamp: start + Math.floor(((n + 0.5) * HOUR) / count),
    message: typeof message === "string" ? message : message(n),
  }));
}

/** One event for each line, a millisecond apart. */
export function burst(start: number, lines: string[], stream = "main") {
  return lines.map((message, n) => ({ timestamp: start + n, message, stream }));
}

export async function setUpJson(...args: string[]) {
  const all = await setUp("--output", "json", "--max-output-chars", "200000", ...args);
  const analyze = (changes = {}) => all.client.json<LogAnalysis>(TOOL, { ...ASKED, ...changes });
  return { ...all, analyze };
}
