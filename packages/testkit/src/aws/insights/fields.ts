import { isRecord, parseJson } from "@faultline-mcp/core/internal";
import type { StoredEvent, StoredGroup } from "../log-store.ts";
import type { Row, Value } from "./expression.ts";

const REPORT_FIELDS: [field: string, shape: RegExp, scale: number][] = [
  ["@duration", /\tDuration: ([\d.]+)/, 1],
  ["@billedDuration", /Billed Duration: ([\d.]+)/, 1],
  ["@initDuration", /Init Duration: ([\d.]+)/, 1],
  ["@memorySize", /Memory Size: (\d+)/, 1e6],
  ["@maxMemoryUsed", /Max Memory Used: (\d+)/, 1e6],
];

/** An event with the fields that Logs Insights discovers in it. */
export function fieldsOf(group: StoredGroup, event: StoredEvent): Row {
  const { message } = event;
  return {
    ...(message.startsWith("{") && Object.fromEntries(flatten(parseJson(message)))),
    ...lambdaFields(message),
    "@timestamp": new Date(event.timestamp),
    "@message": message,
    "@logStream": event.logStreamName,
    "@log": `${group.account}:${group.name}`,
    "@ptr": Buffer.from(`${group.arn} ${event.eventId}`).toString("base64"),
  };
}

function flatten(json: unknown, path: string[] = []): [string, Value][] {
  if (isRecord(json) || Array.isArray(json)) {
    return Object.entries(json).flatMap(([key, child]) => flatten(child, [...path, key]));
  }
  return json === undefined || json === null ? [] : [[path.join("."), String(json)]];
}

function lambdaFields(message: string): Row {
  const [, type, id] = /^(START|END|REPORT) RequestId: (\S+)/.exec(message) ?? [];
  if (!type) return {};
  const figures = REPORT_FIELDS.flatMap(([field, shape, scale]) => {
    const [, figure] = shape.exec(message) ?? [];
    return figure ? [[field, Number(figure) * scale]] : [];
  });
  return { "@type": type, "@requestId": id, ...Object.fromEntries(figures) };
}

/** As a row shows it. A time is UTC, without a zone. */
export function formatValue(value: Value): string {
  return value instanceof Date ? value.toISOString().replace("T", " ").slice(0, -1) : String(value);
}
