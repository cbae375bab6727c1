import type { Clue } from "@faultline-mcp/clues";
import {
  type Blocks,
  freeNameInput,
  paragraph,
  referenceInput,
  type ToolCall,
  type ToolContext,
} from "@faultline-mcp/core";
import { cursorArgument } from "@faultline-mcp/core/internal";
import { offsetInput, stepIdsFor, type TraceBackend } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { FIELD_NAMES } from "./client/run.ts";
import { type ResolvedRun, withRunFacts } from "./runs/summary.ts";
import type { LangSmith, LangSmithOrigin, LoadOptions } from "./service.ts";
import { DEFAULT_PROFILE } from "./settings.ts";

export interface RunAddress extends LangSmithOrigin {
  reference_id: string;
}

export const backend: TraceBackend<
  LangSmith,
  { reference_id: string; environment?: string; field_path?: string },
  LangSmithOrigin,
  RunAddress
> = {
  vendor: "langsmith",
  fields: FIELD_NAMES,
  async open(context, { reference_id, environment, field_path }) {
    const run = await resolveRun(context, reference_id, {
      environment,
      needs(trace, stepId) {
        const ids = stepIdsFor({ trace, stepId, names: FIELD_NAMES }, field_path);
        return { fetch: ids, covers: ids };
      },
    });
    const address = runAddress(run.origin, run.step.id);
    return { address, scope: run.scope, scopeForField: () => withRunFacts(run) };
  },
  embeddings: (service) => service.embeddings,
  stepCall: (origin, _traceId, runId) => openRun(origin, runId),
  fieldCall: ({ reference_id }, path) => ({
    tool: "get_run_field",
    arguments: { reference_id, field_path: path },
  }),
  stepAddress: (origin, _traceId, runId) => runAddress(origin, runId),
  note: (origin) => origin.environment_note,
};

/** Arguments that several tools share. */
export const sharedInput = {
  environment: z.string().optional().describe("A configured profile."),
  project_name: freeNameInput.optional().describe("Name, id or link."),
  hours_back: z.number().min(0.01).default(24),
  reference_id: referenceInput.min(1).describe("From get_langsmith_run_details, or a run id."),
  offset: offsetInput,
  cursor: cursorArgument,
};

/** It holds all that is needed to fetch the run again, so it outlives the cache and the process. */
export function referenceTo({ environment }: LangSmithOrigin, runId: string): string {
  return `${environment}:${runId}`;
}

/** Takes a `reference_id`, an id or a link. A reference's own environment wins. */
export async function resolveRun(
  context: ToolContext<LangSmith>,
  given: string,
  options: LoadOptions & { environment?: string },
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

/** It goes first, so that nobody takes what follows for the environment that they named. */
export function renderOrigin({ environment_note }: LangSmithOrigin): Blocks {
  return environment_note && paragraph(environment_note);
}

export function traceClue(id: string): Clue {
  return { kind: "trace", id, vendor: "langsmith" };
}

export function readRunField(origin: LangSmithOrigin, runId: string, path: string): ToolCall {
  return backend.fieldCall(runAddress(origin, runId), path);
}

export function runAddress(origin: LangSmithOrigin, runId: string): RunAddress {
  return { ...origin, reference_id: referenceTo(origin, runId) };
}
