import type { FieldNames, Step, Usage } from "@faultline-mcp/traces";
import type { Run } from "./run.ts";

/** As field paths name a run's content. */
export const FIELD_NAMES: FieldNames = {
  input: "inputs",
  output: "outputs",
  error: "error_message",
};

const STATUSES = { success: "ok", error: "error", pending: "running" } as const;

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
    status: STATUSES[run.status],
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
