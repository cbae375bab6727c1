// Memory is no metric, so it comes from the REPORT line that Lambda logs for each invocation.
import { cloudWatchLogs, readNewestEvents } from "@faultline-mcp/aws";
import { functionOfStream, parsePlatformLine } from "@faultline-mcp/aws/internal";
import { formatTime } from "@faultline-mcp/core";
import { toError } from "@faultline-mcp/core/internal";
import type { FunctionSettings } from "../client/lambda.ts";
import type { Reading } from "../client/reading.ts";

const SAMPLE_SIZE = 200;
const REPORT_LINES = '?"REPORT RequestId" ?"platform.report"';

/** What the latest invocations of the range reported. */
export interface ReportSample {
  invocations: number;
  /** The one that came closest to its own memory size, which may have changed since. */
  fullest?: { used_mb: number; size_mb: number };
  timeouts: number;
  out_of_memory: number;
  /** The latest that timed out or ran out of memory. */
  latest_fault?: { request_id: string; time: string };
}

export function readReports(
  reading: Reading,
  { name, log_group }: FunctionSettings,
): Promise<ReportSample | undefined> {
  return reading.optional("memory use in the log", cloudWatchLogs, async (logs) => {
    const { events, failure } = await readNewestEvents(logs, reading.call, {
      group: { name: log_group },
      range: reading.range,
      filterPattern: REPORT_LINES,
      wanted: SAMPLE_SIZE,
      // Several functions can share a group.
      keep: (event) => functionOfStream(event).functionName === name,
    });
    // A function has no group until it first runs.
    if (failure && failure.kind !== "not_found") throw toError(failure);
    const reports = events.slice(0, SAMPLE_SIZE).flatMap(({ message, timestamp }) => {
      const line = parsePlatformLine(message);
      return line?.type === "report" ? { ...line, time: formatTime(timestamp) } : [];
    });
    const [fullest] = reports
      .flatMap(({ metrics: { maxMemoryUsedMB: used_mb, memorySizeMB: size_mb } }) =>
        used_mb && size_mb ? { used_mb, size_mb } : [],
      )
      .sort((a, b) => b.used_mb / b.size_mb - a.used_mb / a.size_mb);
    const latest = reports.find(({ fault }) => fault === "timeout" || fault === "out_of_memory");
    return {
      invocations: reports.length,
      fullest,
      timeouts: reports.filter(({ fault }) => fault === "timeout").length,
      out_of_memory: reports.filter(({ fault }) => fault === "out_of_memory").length,
      latest_fault: latest && { request_id: latest.requestId, time: latest.time },
    };
  });
}
