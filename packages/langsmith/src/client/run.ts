import { isRecord } from "@faultline-mcp/core/internal";
import type { FieldNames, Step, Usage } from "@faultline-mcp/traces";
import { isControlFlow } from "@faultline-mcp/traces/internal";
import * as z from "zod";

/** One run, the same from either generation of the API. */
export interface Run {
  id: string;
  traceId: string;
  projectId: string;
  parentId?: string;
  /** From the root down to the parent. */
  ancestorIds: string[];
  /** Sorts a trace's runs as a tree, with siblings in order to the microsecond. */
  order: string;
  name: string;
  /** In lower case, such as `llm`. */
  type: string;
  status: "success" | "error" | "pending";
  /** Epoch milliseconds. */
  start?: number;
  end?: number;
  error?: string;
  tags: string[];
  /** Its own in v2, and with its descendants' in v1. Use `usageTotals` or a trace's steps. */
  reportedUsage: Usage;
  /** Present when the query asked for content. */
  inputs?: unknown;
  outputs?: unknown;
  metadata?: Record<string, unknown>;
  serialized?: unknown;
  feedback?: unknown;
  events?: unknown;
  invocationParams?: Record<string, unknown>;
}

const text = z.string().nullish();
const record = z.record(z.string(), z.unknown()).nullish();
/** Costs are decimal strings in v1. */
const amount = z
  .union([z.number(), z.string()])
  .nullish()
  .transform((value) => Number(value) || undefined);
/** A time without a zone is UTC. */
const time = text.transform((value) => {
  const zoned = value && (/(?:Z|[+-]\d\d:?\d\d)$/i.test(value) ? value : `${value}Z`);
  return Date.parse(zoned || "") || undefined;
});

export const usageFields = {
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  total_cost: amount,
};

const wireRun = z.object({
  id: z.string(),
  trace_id: text,
  project_id: text,
  session_id: text,
  parent_run_id: text,
  parent_run_ids: z.array(z.string()).nullish(),
  dotted_order: text,
  name: text,
  run_type: text,
  status: text,
  start_time: time,
  end_time: time,
  error: text,
  tags: z.array(z.string()).nullish(),
  inputs: z.unknown().optional(),
  outputs: z.unknown().optional(),
  metadata: record,
  extra: record,
  manifest: z.unknown().optional(),
  serialized: z.unknown().optional(),
  feedback_stats: z.unknown().optional(),
  events: z.unknown().optional(),
  ...usageFields,
});

/** Without any of these, a run that failed would pass for one that is still going. */
const runWithOutcome = wireRun.refine(
  ({ status, error, end_time }) => status || error || end_time,
  {
    path: ["status"],
    error: "missing",
  },
);

export const runReply: z.ZodType<Run> = runWithOutcome.transform((run) => ({
  id: run.id,
  traceId: run.trace_id ?? run.parent_run_ids?.[0] ?? run.id,
  projectId: run.project_id ?? run.session_id ?? "",
  parentId: run.parent_run_id ?? run.parent_run_ids?.at(-1),
  ancestorIds: run.parent_run_ids ?? [],
  order: run.dotted_order ?? "",
  name: run.name ?? "(unnamed)",
  type: run.run_type?.toLowerCase() ?? "chain",
  status: statusOf(run),
  start: run.start_time,
  end: run.end_time,
  error: run.error || undefined,
  tags: run.tags ?? [],
  reportedUsage: {
    inputTokens: run.prompt_tokens,
    outputTokens: run.completion_tokens,
    totalTokens: run.total_tokens,
    costUsd: run.total_cost,
  },
  inputs: run.inputs ?? undefined,
  outputs: run.outputs ?? undefined,
  metadata: run.metadata ?? recordOrNone(run.extra?.metadata),
  serialized: run.manifest ?? run.serialized ?? undefined,
  feedback: run.feedback_stats ?? undefined,
  events: run.events ?? undefined,
  invocationParams: recordOrNone(run.extra?.invocation_params),
}));

function statusOf({ status, error, end_time }: z.output<typeof wireRun>): Run["status"] {
  const reported = status?.toLowerCase();
  // LangGraph pauses for a person by raising, and v1 calls that run "interrupted".
  if (isControlFlow(error ?? undefined)) return "success";
  if (reported === "error" || (error && reported !== "interrupted")) return "error";
  return reported === "pending" || (!reported && end_time === undefined) ? "pending" : "success";
}

function recordOrNone(value: unknown): Record<string, unknown> | undefined {
  return isRecord(value) ? value : undefined;
}

/** As field paths name a run's content. */
export const FIELD_NAMES: FieldNames = {
  input: "inputs",
  output: "outputs",
  error: "error_message",
};

const STEP_STATUSES = { success: "ok", error: "error", pending: "running" } as const;

export function toStep(run: Run, usage: Usage = {}): Step {
  const { metadata, invocationParams: params } = run;
  const details = {
    run_type: run.type,
    trace_id: run.traceId,
    parent_run_id: run.parentId ?? null,
    tags: run.tags,
    metadata,
    invocation_params: params,
    serialized: run.serialized,
    feedback_stats: run.feedback,
    events: run.events,
  };
  const model = [metadata?.ls_model_name, params?.model, params?.model_name].find(
    (name) => typeof name === "string",
  );
  return {
    id: run.id,
    parentId: run.parentId,
    name: run.name,
    kind: run.type,
    status: STEP_STATUSES[run.status],
    start: run.start,
    end: run.end,
    ...(run.status === "error" ? { error: run.error } : { warning: run.error }),
    // Children inherit metadata, so a model's name there says something only of a model call.
    model: run.type === "llm" || run.type === "embedding" ? model : undefined,
    usage: Object.values(usage).some(Boolean) ? usage : undefined,
    input: run.inputs,
    output: run.outputs,
    details: Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined)),
  };
}
