import { attempt, type Call, type Failure, formatTime } from "@faultline-mcp/core";
import type { Usage } from "@faultline-mcp/traces";
import type { LangSmithApi } from "../client/api.ts";
import type { Project } from "../client/projects.ts";
import type { Run } from "../client/run.ts";

export interface LangSmithTiming {
  start_time: string | null;
  end_time: string | null;
  latency_seconds: number | null;
}

/** With the run's descendants. Null where LangSmith has no figure. */
export interface LangSmithUsage {
  total_tokens: number | null;
  prompt_tokens: number | null;
  completion_tokens: number | null;
  total_cost: number | null;
}

export function timingFields({ start, end }: { start?: number; end?: number }): LangSmithTiming {
  return {
    start_time: start === undefined ? null : formatTime(start),
    end_time: end === undefined ? null : formatTime(end),
    latency_seconds: start === undefined || end === undefined ? null : (end - start) / 1000,
  };
}

export function usageFigures(usage: Usage = {}): LangSmithUsage {
  return {
    total_tokens: usage.totalTokens || null,
    prompt_tokens: usage.inputTokens || null,
    completion_tokens: usage.outputTokens || null,
    total_cost: usage.costUsd ?? null,
  };
}

export interface LangSmithRunRow extends LangSmithTiming, LangSmithUsage {
  id: string;
  name: string;
  run_type: string;
  status: Run["status"];
  error: boolean;
  error_message?: string;
  parent_run_id: string | null;
  trace_id: string;
  tags: string[];
  link: string;
}

/** Tokens and cost may take a request of their own, which may fail alone. */
export async function readRunRows(
  call: Call,
  api: LangSmithApi,
  project: Project,
  runs: Run[],
): Promise<{ rows: LangSmithRunRow[]; usageFailure?: Failure }> {
  const usage = await attempt(() => api.usageTotals(call, project, runs));
  const rows = runs.map((run) => ({
    id: run.id,
    name: run.name,
    run_type: run.type,
    status: run.status,
    ...timingFields(run),
    error: run.status === "error",
    error_message: run.status === "error" ? (run.error ?? "") : undefined,
    parent_run_id: run.parentId ?? null,
    trace_id: run.traceId,
    tags: run.tags,
    ...usageFigures(usage.ok ? usage.value.get(run.id) : undefined),
    link: api.linkTo(project, run.id),
  }));
  return { rows, usageFailure: usage.ok ? undefined : usage.failure };
}
