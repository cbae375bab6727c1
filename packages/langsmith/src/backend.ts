import type { Clue } from "@faultline-mcp/clues";
import { type Blocks, paragraph, type ToolCall, type ToolContext } from "@faultline-mcp/core";
import type { FieldCalls, TraceScope } from "@faultline-mcp/traces";
import { offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { FIELD_NAMES } from "./client/run.ts";
import type { LangSmith, LangSmithOrigin, LoadedRun } from "./service.ts";
import { DEFAULT_PROFILE } from "./settings.ts";

/** Arguments that several tools share. */
export const sharedInput = {
  environment: z.string().optional().describe("A configured profile."),
  project_name: z.string().optional().describe("Name, id or link."),
  hours_back: z.number().min(0.01).default(24),
  reference_id: z.string().min(1).describe("From get_langsmith_run_details, or a run id."),
  offset: offsetInput,
  cursor: z.string().optional(),
};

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

export function openRun(
  { environment }: LangSmithOrigin,
  runId: string,
  more: ToolCall["arguments"] = {},
): ToolCall {
  return {
    tool: "get_langsmith_run_details",
    arguments: { ...(environment !== DEFAULT_PROFILE && { environment }), run_id: runId, ...more },
  };
}

export function readRunField(origin: LangSmithOrigin, runId: string, path: string): ToolCall {
  return fieldCall(referenceTo(origin, runId), path);
}

export function fieldCalls(referenceId: string): FieldCalls {
  return { field: (path, offset) => fieldCall(referenceId, path, offset) };
}

function fieldCall(referenceId: string, path: string, offset?: number): ToolCall {
  return {
    tool: "get_run_field",
    arguments: { reference_id: referenceId, field_path: path, ...(offset && { offset }) },
  };
}

/** It goes first, so that nobody takes what follows for the environment that they named. */
export function renderOrigin({ environment_note }: LangSmithOrigin): Blocks {
  return environment_note && paragraph(environment_note);
}

export function traceClue(id: string): Clue {
  return { kind: "trace", id, vendor: "langsmith" };
}
