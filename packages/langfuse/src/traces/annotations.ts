// What Langfuse adds to a trace or an observation: its scores and its page.

import {
  abbreviate,
  attempt,
  type Blocks,
  type Call,
  type Failure,
  failed,
  section,
  table,
} from "@faultline-mcp/core";
import type { LangfuseApi } from "../client/api.ts";
import type { Score } from "../client/model.ts";
import type { LangfuseAddress } from "../client/references.ts";

export interface LangfuseAnnotations {
  link?: string;
  /** Absent when they could not be read, and on a later page. */
  scores?: Score[];
  scores_failure?: Failure;
}

/** Reads the link and the scores, on the first page only. The call succeeds without them. */
export async function readAnnotations(
  call: Call,
  api: LangfuseApi,
  { traceId, observationId }: LangfuseAddress,
  offset: number,
): Promise<LangfuseAnnotations> {
  if (offset > 0) return {};
  const [project, scores] = await Promise.all([
    attempt(() => api.project(call)),
    attempt(() => api.scores(call, traceId)),
  ]);
  const link = project.ok ? api.linkTo(project.value, traceId, observationId) : undefined;
  if (!scores.ok) return { link, scores_failure: scores.failure };
  const isWanted = (score: Score): boolean =>
    observationId === undefined || score.observationId === observationId;
  return { link, scores: scores.value.filter(isWanted) };
}

export function renderScores({ scores = [], scores_failure }: LangfuseAnnotations): Blocks {
  return [
    scores_failure && failed("the scores", scores_failure),
    section(
      "Scores",
      table(scores, {
        noun: "scores",
        columns: {
          Name: ({ name }) => name,
          Value: ({ value }) => abbreviate(String(value), 200),
          Of: ({ observationId }) => observationId ?? "the trace",
          Comment: ({ comment }) => comment && abbreviate(comment, 200),
        },
      }),
    ),
  ];
}
