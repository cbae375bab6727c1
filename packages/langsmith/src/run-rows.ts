import { attempt, type Call, type Failure } from "@faultline-mcp/core";
import type { LangSmithApi, Project, Run } from "./client/index.ts";
import { type LangSmithTiming, type LangSmithUsage, timingOf, usageOf } from "./describe.ts";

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
export async function rowsOf(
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
    ...timingOf(run),
    error: run.status === "error",
    error_message: run.status === "error" ? (run.error ?? "") : undefined,
    parent_run_id: run.parentId ?? null,
    trace_id: run.traceId,
    tags: run.tags,
    ...usageOf(usage.ok ? usage.value.get(run.id) : undefined),
    link: api.linkTo(project, run.id),
  }));
  return { rows, usageFailure: usage.ok ? undefined : usage.failure };
}
