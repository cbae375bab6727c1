import type { NewEvent } from "./log-store.ts";

type Runtime = "python" | "node" | "java" | "dotnet";

export interface InvocationScript {
  requestId: string;
  start: number;
  durationMs?: number;
  stream?: string;
  runtime?: Runtime;
  format?: "text" | "json";
  version?: string;
  memoryMb?: number;
  /** Makes it a cold start, whose init prints these. */
  init?: string[];
  /** Spread over the run. A string is printed bare; a pair is a level and a message for the logger. */
  lines?: (string | [level: string, message: string])[];
  /** The `old_` forms are those without a Status on REPORT, which exist only as text. */
  ending?:
    | "return"
    | "exception"
    | "timeout"
    | "old_timeout"
    | "out_of_memory"
    | "old_out_of_memory"
    | "none";
}

type Script = Required<Omit<InvocationScript, "init">> & Pick<InvocationScript, "init">;

const INIT_MS = 240;

/** A stream's name. It holds the function's only in a custom log group. */
export function lambdaStream(environment = 0, functionName = "", version = "$LATEST"): string {
  return `2025/03/04/${functionName}[${version}]${environment.toString(16).padStart(32, "0")}`;
}

/** What Lambda and its runtime log for one invocation. */
export function invocationLog(given: InvocationScript): NewEvent[] {
  const script: Script = {
    durationMs: 100,
    stream: lambdaStream(),
    runtime: "python",
    format: "text",
    version: "$LATEST",
    memoryMb: 128,
    lines: [],
    ending: "return",
    ...given,
  };
  const { requestId, start, durationMs, stream, format, version, init, lines } = script;
  const at = (timestamp: number, messages: string[]): NewEvent[] =>
    messages.map((message) => ({ timestamp, stream, message: `${message}\n` }));
  const [initStart, opening] =
    format === "json"
      ? [
          platform(start - INIT_MS, "initStart", {
            initializationType: "on-demand",
            phase: "init",
          }),
          platform(start, "start", { requestId, version }),
        ]
      : [
          "INIT_START Runtime Version: python:3.13.v40",
          `START RequestId: ${requestId} Version: ${version}`,
        ];
  return [
    ...at(start - INIT_MS, init ? [initStart, ...init] : []),
    ...at(start, [opening]),
    ...lines.flatMap((line, index) => {
      const time = start + Math.floor((index * durationMs) / lines.length);
      return at(time, [typeof line === "string" ? line : logged(script, time, ...line)]);
    }),
    ...at(start + durationMs, closing(script)),
  ];
}

function iso(time: number): string {
  return new Date(time).toISOString();
}

function platform(time: number, type: string, record: object): string {
  return JSON.stringify({ time: iso(time), type: `platform.${type}`, record });
}

function logged(script: Script, time: number, level: string, message: string | object): string {
  const { requestId, runtime, format } = script;
  const timestamp = iso(time);
  const logger = runtime === "python" ? "root" : undefined;
  if (format === "json") return JSON.stringify({ timestamp, level, message, logger, requestId });
  return runtime === "python"
    ? `[${level}]\t${timestamp}\t${requestId}\t${message}`
    : `${timestamp}\t${requestId}\t${level}\t${message}`;
}

function exception(script: Script, time: number): string {
  const { requestId, runtime, format } = script;
  if (runtime === "node") {
    const error = { errorType: "TypeError", errorMessage: "order.items is not iterable" };
    const stack = [
      "TypeError: order.items is not iterable",
      "    at handler (/var/task/index.js:7:21)",
    ];
    // The JSON format drops the label, so the line is the same as `console.error(error)` writes.
    return format === "json"
      ? logged(script, time, "ERROR", { ...error, stackTrace: stack })
      : logged(script, time, "ERROR", `Invoke Error \t${JSON.stringify({ ...error, stack })}`);
  }
  if (runtime === "java") {
    const [type, reason] = ["java.lang.IllegalStateException", "no stock\nfor this item"];
    const message = `${reason}: ${type}\n${type}: ${reason}\n\tat shop.Handler.handle(Handler.java:9)\n`;
    const record = { timestamp: iso(time), message, level: "ERROR", AWSRequestId: requestId };
    return format === "json" ? JSON.stringify(record) : message;
  }
  if (runtime === "dotnet") {
    const [errorType, errorMessage] = ["System.InvalidOperationException", "No stock"];
    const stackTrace = [
      `${errorType}: ${errorMessage}`,
      "   at Shop.Function.Handle() in /src/Function.cs:line 9",
    ];
    const record = { timestamp: iso(time), level: "Error", requestId, message: errorMessage };
    return format === "json"
      ? JSON.stringify({ ...record, errorType, errorMessage, stackTrace })
      : logged(script, time, "fail", stackTrace.join("\n"));
  }
  const frame = ['  File "/var/task/app.py", line 12, in handler', '    return item["sku"]'];
  if (format === "text") {
    const indented = frame.map((line) => line.replace(/^ +/, (gap) => "\u00a0".repeat(gap.length)));
    return ["[ERROR] KeyError: 'sku'", "Traceback (most recent call last):", ...indented].join(
      "\r",
    );
  }
  const error = { errorMessage: "'sku'", errorType: "KeyError", stackTrace: [frame.join("\n")] };
  return JSON.stringify({ timestamp: iso(time), log_level: "ERROR", requestId, ...error });
}

function closing(script: Script): string[] {
  const { requestId, start, durationMs, ending, format } = script;
  if (ending === "none") return [];
  const end = start + durationMs;
  const killed = `RequestId: ${requestId} Error: Runtime exited with error: signal: killed\nRuntime.ExitError`;
  const timedOut = `${iso(end)} ${requestId} Task timed out after ${(durationMs / 1000).toFixed(2)} seconds`;
  return [
    ...(ending === "exception" ? [exception(script, end)] : []),
    ...(ending === "old_out_of_memory" ? [killed] : []),
    ...(format === "text" ? [`END RequestId: ${requestId}`] : []),
    report(script),
    ...(ending === "old_timeout" ? [timedOut] : []),
  ];
}

function report(script: Script): string {
  const { requestId, start, durationMs, ending, format, init, memoryMb } = script;
  const isMemory = ending === "out_of_memory";
  const status = isMemory ? "error" : ending === "timeout" ? "timeout" : undefined;
  const errorType = isMemory ? "Runtime.OutOfMemory" : undefined;
  const maxMemoryUsedMB = ending.endsWith("memory") ? memoryMb : 71;
  if (format === "json") {
    const times = { durationMs, billedDurationMs: durationMs, initDurationMs: init && INIT_MS };
    const metrics = { ...times, memorySizeMB: memoryMb, maxMemoryUsedMB };
    const record = { requestId, metrics, status: status ?? "success", errorType };
    return platform(start + durationMs, "report", record);
  }
  const fields = [
    `REPORT RequestId: ${requestId}`,
    `Duration: ${durationMs.toFixed(2)} ms`,
    `Billed Duration: ${durationMs} ms`,
    `Memory Size: ${memoryMb} MB`,
    `Max Memory Used: ${maxMemoryUsedMB} MB`,
    init && `Init Duration: ${INIT_MS.toFixed(2)} ms`,
    status && `Status: ${status}`,
    errorType && `Error Type: ${errorType}`,
  ];
  return fields.filter(Boolean).join("\t");
}
