import {
  again,
  code,
  countOf,
  defineTool,
  type Failure,
  failed,
  formatTime,
  type IsoRange,
  paragraph,
  partial,
  type ToolContext,
} from "@faultline-mcp/core";
import { formatRange, toIsoRange } from "@faultline-mcp/core/internal";
import { groupErrors, renderErrorGroups, type TraceErrors } from "@faultline-mcp/traces";
import { errorGroupClues, offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { windowInput, windowOf } from "../input.ts";
import type { Langfuse } from "../service.ts";
import { openObservation } from "../traces/calls.ts";
import { readErrors, tracesOfErrors } from "../traces/failures.ts";

export interface LangfuseErrorSummary extends TraceErrors {
  range: IsoRange;
  environment?: string;
  name?: string;
  observations_read: number;
  /** Traces with several errors, of which one may have been counted wrongly as passed up or not. */
  unchecked_trace_count: number;
  /** Set when older errors were not read: the start of the oldest one that was. */
  read_back_to?: string;
  observations_failure?: Failure;
}

export const summarizeLangfuseErrors = defineTool({
  name: "summarize_langfuse_errors",
  description:
    "Langfuse: group recent ERROR observations by pattern, each counted once at the step where it arose. Use it first, to see what is failing.",
  effect: "read",
  input: {
    ...windowInput,
    name: z.string().optional().describe("An observation's exact name."),
    limit: z.int().min(1).max(20_000).default(1000).describe("Errors to read."),
    offset: offsetInput,
  },

  async run(args, context: ToolContext<Langfuse>): Promise<LangfuseErrorSummary> {
    const { api } = context.service;
    const { environment, name } = args;
    const window = windowOf(context, args);
    const read = await readErrors(context, api, { window, environment, name }, args.limit);
    const { traces, unchecked } = await tracesOfErrors(context, api, read.errors);
    const oldest = read.hasMore ? read.errors.at(-1) : undefined;
    return {
      range: toIsoRange(window),
      environment,
      name,
      ...groupErrors(traces, context.mask, args.offset),
      observations_read: read.errors.length,
      unchecked_trace_count: unchecked,
      read_back_to: oldest && formatTime(oldest.start),
      observations_failure: read.failure,
    };
  },

  render(summary) {
    const { range, failure_count, read_back_to, observations_failure } = summary;
    const errors = countOf(summary.observations_read, "ERROR observation");
    const advice = observations_failure ? "" : " Raise limit to count the older ones.";
    return [
      failure_count === 0 && paragraph(`No ERROR observations ${coverage(summary)}.`),
      read_back_to &&
        partial(`This counts the newest ${errors}, back to ${read_back_to}.${advice}`),
      observations_failure && failed("the older errors", observations_failure),
      renderErrorGroups(summary, {
        open: ({ trace_id, step_id }) => openObservation(trace_id, step_id),
        // The window is pinned, so that new errors do not reorder the groups.
        resume: (offset) => again({ from: range.start, to: range.end, offset }),
      }),
      failure_count > 0 && paragraph(`Read ${errors} ${coverage(summary)}.`),
      summary.unchecked_trace_count > 0 &&
        partial(
          `For ${countOf(summary.unchecked_trace_count, "trace")} with several errors, the steps between them were not read. ` +
            "Which of those errors were passed up is a guess; a narrower window has them checked.",
        ),
    ];
  },

  clues: ({ groups }) => errorGroupClues(groups, "langfuse"),
  found: ({ groups }) => groups,
});

function coverage({ name, environment, range }: LangfuseErrorSummary): string {
  const named = name ? `named ${code(name)} ` : "";
  const where = environment ? `environment ${code(environment)}` : "any environment";
  return `${named}in ${where}, ${formatRange(range)}`;
}
