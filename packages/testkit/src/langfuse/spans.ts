import { readFileSync } from "node:fs";
import { groupBy, parseJson } from "@faultline-mcp/core/internal";
import * as z from "zod";
import { jsonText } from "./http.ts";
import { LEVELS, OBSERVATION_TYPES } from "./model.ts";
import { LangfuseData, type ObservationSpec } from "./store.ts";

const RECORDING = new URL("../../recordings/langfuse-python.jsonl", import.meta.url);
/** The server prices calls itself. This is a round price for the scripted model. */
const DOLLARS_A_TOKEN = 1e-5;

const payload = z
  .string()
  .transform((text) => parseJson(text) ?? text)
  .optional();

const Span = z.object({
  traceId: z.string(),
  spanId: z.string(),
  parentSpanId: z.string().nullable(),
  name: z.string(),
  startMs: z.number(),
  endMs: z.number(),
  attributes: z.object({
    "user.id": z.string().optional(),
    "session.id": z.string().optional(),
    "langfuse.trace.tags": z.array(z.string()).optional(),
    "langfuse.internal.is_app_root": z.boolean().default(false),
    "langfuse.observation.type": z.string().toUpperCase().pipe(z.enum(OBSERVATION_TYPES)),
    "langfuse.observation.level": z.enum(LEVELS).optional(),
    "langfuse.observation.status_message": z.string().optional(),
    "langfuse.observation.model.name": z.string().optional(),
    "langfuse.observation.usage_details": jsonText
      .pipe(z.record(z.string(), z.number()))
      .optional(),
    "langfuse.observation.input": payload,
    "langfuse.observation.output": payload,
  }),
});
type Span = z.output<typeof Span>;

/** The spans that Langfuse's Python SDK sent to `recordings/record.py`, moved to begin at `start`. */
export function loadLangfuseSdkData(start: number): LangfuseData {
  const lines = readFileSync(RECORDING, "utf8").trim().split("\n");
  const spans = lines.map((line) => Span.parse(JSON.parse(line)));
  const shift = start - Math.min(...spans.map(({ startMs }) => startMs));
  const data = new LangfuseData();
  for (const group of groupBy(spans, ({ traceId }) => traceId)) {
    const root = group.find(({ attributes }) => attributes["langfuse.internal.is_app_root"]);
    if (!root) throw new Error("A recorded trace has no root.");
    const trace = data.addTrace({
      ...toSpec(root, shift),
      id: root.traceId,
      rootId: root.spanId,
      userId: root.attributes["user.id"],
      sessionId: root.attributes["session.id"],
      tags: root.attributes["langfuse.trace.tags"],
      propagates: group.every(({ attributes }) => attributes["user.id"]) && "exceptName",
    });
    for (const span of group) if (span !== root) data.addObservation(trace, toSpec(span, shift));
  }
  return data;
}

function toSpec({ attributes, ...span }: Span, shift: number): ObservationSpec {
  const usageDetails = attributes["langfuse.observation.usage_details"];
  return {
    id: span.spanId,
    parentId: span.parentSpanId,
    name: span.name,
    start: span.startMs + shift,
    durationMs: span.endMs - span.startMs,
    type: attributes["langfuse.observation.type"],
    level: attributes["langfuse.observation.level"],
    statusMessage: attributes["langfuse.observation.status_message"],
    model: attributes["langfuse.observation.model.name"],
    usageDetails,
    costDetails: usageDetails && { total: (usageDetails.total ?? 0) * DOLLARS_A_TOKEN },
    input: attributes["langfuse.observation.input"],
    output: attributes["langfuse.observation.output"],
  };
}
