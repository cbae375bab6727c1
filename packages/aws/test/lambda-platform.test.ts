import fc from "fast-check";
import { expect, it } from "vitest";
import { parsePlatformLine } from "../src/internal.ts";

const requestId = "8f507cfc-4a3b-4c1d-9e2f-0123456789ab";
const REPORT = `REPORT RequestId: ${requestId}\tDuration: 3000.00 ms\tBilled Duration: 3001 ms\tMemory Size: 128 MB\tMax Memory Used: 90 MB`;
const metrics = {
  durationMs: 3000,
  billedDurationMs: 3001,
  memorySizeMB: 128,
  maxMemoryUsedMB: 90,
};
const report = { type: "report", requestId, metrics };
const json = (type: string, record: object) => JSON.stringify({ type: `platform.${type}`, record });

it.each([
  [`START RequestId: ${requestId} Version: 7\n`, { type: "start", requestId, version: "7" }],
  [`END RequestId: ${requestId}\n`, { type: "end", requestId }],
  [`${REPORT}\t\nXRAY TraceId: 1-a-b\tSampled: true`, report],
  [REPORT.replaceAll("\t", " "), report],
  [`${REPORT}\tStatus: timeout`, { ...report, fault: "timeout" }],
  [
    `${REPORT}\tRestore Duration: 410.5 ms\tBilled Restore Duration: 80 ms`,
    { ...report, metrics: { ...metrics, initDurationMs: 410.5 } },
  ],
  [
    `${REPORT}\tStatus: error\tError Type: Runtime.OutOfMemory`,
    { ...report, fault: "out_of_memory", errorType: "Runtime.OutOfMemory" },
  ],
  [
    "INIT_REPORT Init Duration: 9999.5 ms\tPhase: init\tStatus: timeout",
    { type: "init_report", phase: "init", durationMs: 9999.5, fault: "timeout" },
  ],
  [
    `2025-03-04T12:00:00.000Z ${requestId} Task timed out after 3.00 seconds`,
    { type: "fault", requestId, fault: "timeout" },
  ],
  [
    `RequestId: ${requestId} Error: Runtime exited with error: exit status 1\nRuntime.ExitError`,
    { type: "fault", requestId, fault: "runtime_error", errorType: "Runtime.ExitError" },
  ],
  [json("report", { requestId, metrics, status: "success" }), report],
  [
    json("runtimeDone", { requestId, status: "timeout" }),
    { type: "end", requestId, fault: "timeout" },
  ],
  [json("extension", { name: "agent" }), { type: "other" }],
  [`RequestId: ${requestId} Error: card declined`, undefined],
  [`the worker said: Task timed out after 3.00 seconds`, undefined],
  ['{"type":"platform.report"', undefined],
])("reads %j", (line, expected) => {
  expect(parsePlatformLine(line)).toEqual(expected);
});

it("gives only finite numbers for a REPORT that was cut or garbled", () => {
  const garbled = fc.tuple(fc.integer({ min: 20, max: REPORT.length }), fc.string());
  fc.assert(
    fc.property(garbled, ([length, rest]) => {
      const line = parsePlatformLine(REPORT.slice(0, length) + rest);
      const values = line?.type === "report" ? Object.values(line.metrics) : [Number.NaN];
      return values.every((value) => value === undefined || Number.isFinite(value));
    }),
    { seed: 3 },
  );
});
