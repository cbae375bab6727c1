import { parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";

/** How Lambda itself ended an invocation or an init. A handler's exception is none of these. */
export type PlatformFault = "timeout" | "out_of_memory" | "runtime_error";

export interface LambdaMetrics {
  durationMs?: number;
  billedDurationMs?: number;
  memorySizeMB?: number;
  maxMemoryUsedMB?: number;
  /** Only on a cold start. With SnapStart, the time of the restore. */
  initDurationMs?: number;
}

/** No fault does not mean success: a handler's exception leaves no mark on these lines. */
interface ReportedFault {
  fault?: PlatformFault;
  /** Such as `Runtime.ExitError`. */
  errorType?: string;
}

/** A line that Lambda wrote, not the function. */
export type PlatformLine =
  | { type: "init_start" }
  /** In the `invoke` phase, an init that had failed or timed out is run again for a request. */
  | ({ type: "init_report"; phase?: string; durationMs?: number } & ReportedFault)
  | { type: "start"; requestId: string; version?: string }
  /** The older form of a fault. It can come before or after the REPORT, which may repeat it. */
  | { type: "fault"; requestId: string; fault: PlatformFault; errorType?: string }
  | ({ type: "end"; requestId: string } & ReportedFault)
  | ({ type: "report"; requestId: string; metrics: LambdaMetrics } & ReportedFault)
  /** About extensions, telemetry and the like. */
  | { type: "other" };

function reportedFault(status: string | undefined, errorType: string | undefined): ReportedFault {
  if (status === undefined || status === "success") return {};
  const named = errorType ? { errorType } : {};
  if (status === "timeout") return { fault: "timeout", ...named };
  const fault = errorType === "Runtime.OutOfMemory" ? "out_of_memory" : "runtime_error";
  return { fault, ...named };
}

const FRAME = /^(START|END|REPORT) RequestId: ([\w-]+)/;
const INIT = /^(?:INIT|RESTORE)_(START|REPORT)\b/;
const OTHER = /^(?:EXTENSION|TELEMETRY|LOGS)\s+Name: |^XRAY TraceId: /;
const TIMED_OUT =
  /^(?:\d{4}-\S{1,30} ([\w-]+)|RequestId: ([\w-]+) Error:) Task timed out after [\d.]+ seconds/;
const EXITED = /^RequestId: ([\w-]+) (Error: .*|Process exited before completing request)/;
const ERROR_TYPE = /\b(?:Runtime|Extension|Sandbox)\.[A-Z]\w+/;

/** Tabs part the fields, but logs that were copied or forwarded often have spaces instead. */
const FIELD =
  /\b((?:Billed |Init |Restore |Billed Restore )?Duration|Memory Size|Max Memory Used|Version|Phase|Status|Error Type): (\S+)/g;

/** Reads a line of Lambda's own, in the text or the JSON format. Undefined for any other line. */
export function parsePlatformLine(message: string): PlatformLine | undefined {
  if (message.startsWith("{")) return parseJsonPlatformLine(message);
  return frameLine(message) ?? initLine(message) ?? faultLine(message) ?? otherLine(message);
}

function frameLine(message: string): PlatformLine | undefined {
  const [, word, requestId] = FRAME.exec(message) ?? [];
  if (!requestId) return undefined;
  if (word === "END") return { type: "end", requestId };
  const fields = fieldsOf(message);
  if (word === "START") return { type: "start", requestId, version: fields.get("Version") };
  const verdict = reportedFault(fields.get("Status"), fields.get("Error Type"));
  return { type: "report", requestId, metrics: metricsOf(fields), ...verdict };
}

function initLine(message: string): PlatformLine | undefined {
  const [, word] = INIT.exec(message) ?? [];
  if (!word) return undefined;
  if (word === "START") return { type: "init_start" };
  const fields = fieldsOf(message);
  return {
    type: "init_report",
    phase: fields.get("Phase"),
    durationMs: metricsOf(fields).initDurationMs,
    ...reportedFault(fields.get("Status"), fields.get("Error Type")),
  };
}

function faultLine(message: string): PlatformLine | undefined {
  const [, afterTime, labelled] = TIMED_OUT.exec(message) ?? [];
  const timedOut = afterTime ?? labelled;
  if (timedOut) return { type: "fault", requestId: timedOut, fault: "timeout" };
  const [, requestId, reason = ""] = EXITED.exec(message) ?? [];
  if (!requestId) return undefined;
  const errorType = ERROR_TYPE.exec(message)?.[0];
  const isKilled = reason.includes("signal: killed");
  // A function can start a line of its own with its request id too.
  if (!errorType && !/Runtime exited|Process exited/.test(reason)) return undefined;
  const fault = isKilled ? "out_of_memory" : "runtime_error";
  return { type: "fault", requestId, fault, ...(errorType && { errorType }) };
}

function otherLine(message: string): PlatformLine | undefined {
  return OTHER.test(message) ? { type: "other" } : undefined;
}

function fieldsOf(message: string): Map<string, string> {
  return new Map([...message.matchAll(FIELD)].map(([, name = "", value = ""]) => [name, value]));
}

function metricsOf(fields: Map<string, string>): LambdaMetrics {
  const amount = (name: string): number | undefined => {
    const value = Number.parseFloat(fields.get(name) ?? "");
    return Number.isFinite(value) ? value : undefined;
  };
  return {
    durationMs: amount("Duration"),
    billedDurationMs: amount("Billed Duration"),
    memorySizeMB: amount("Memory Size"),
    maxMemoryUsedMB: amount("Max Memory Used"),
    initDurationMs: amount("Init Duration") ?? amount("Restore Duration"),
  };
}

const optionalNumber = z.number().optional();
const optionalText = z.string().optional();

const platformEvent = z.object({
  type: z.string().startsWith("platform."),
  record: z.object({
    requestId: optionalText,
    version: optionalText,
    phase: optionalText,
    status: optionalText,
    errorType: optionalText,
    metrics: z
      .object({
        durationMs: optionalNumber,
        billedDurationMs: optionalNumber,
        memorySizeMB: optionalNumber,
        maxMemoryUsedMB: optionalNumber,
        initDurationMs: optionalNumber,
        restoreDurationMs: optionalNumber,
      })
      .default({}),
  }),
});

function parseJsonPlatformLine(message: string): PlatformLine | undefined {
  // Most JSON lines are the function's own, and need not be parsed.
  if (!message.includes('"platform.')) return undefined;
  const event = platformEvent.safeParse(parseJson(message)).data;
  if (!event) return undefined;
  const { requestId, version, phase, status, errorType } = event.record;
  const { restoreDurationMs, ...metrics } = event.record.metrics;
  const verdict = reportedFault(status, errorType);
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
