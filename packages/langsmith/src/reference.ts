import type { ToolContext } from "@faultline-mcp/core";
import type { TraceScope } from "@faultline-mcp/traces";
import { FIELD_NAMES } from "./client/index.ts";
import type { LangSmithOrigin, LoadedRun } from "./environment.ts";
import type { LangSmith } from "./service.ts";

/** It holds all that is needed to fetch the run again, so it outlives the cache and the process. */
export function referenceTo({ environment }: LangSmithOrigin, runId: string): string {
  return `${environment}:${runId}`;
}

export interface ResolvedRun extends LoadedRun {
  origin: LangSmithOrigin;
  scope: TraceScope;
  linkTo(runId: string): string;
}

/** Takes a `reference_id`, an id or a link. A reference's own environment wins. */
export async function resolveRun(
  context: ToolContext<LangSmith>,
  given: string,
  options: { environment?: string; project?: string; recheck?: boolean } = {},
): Promise<ResolvedRun> {
  const [, label = options.environment, run = given] =
    /^(?!https?:\/\/)(.+):([^:]+)$/i.exec(given.trim()) ?? [];
  const environment = context.service.environment(label);
  const loaded = await environment.load(context, run, options);
  return {
    ...loaded,
    origin: environment.origin(loaded.project),
    scope: { trace: loaded.trace, names: FIELD_NAMES, stepId: loaded.step.id },
    linkTo: (runId) => environment.api.linkTo(loaded.project, runId),
  };
}
