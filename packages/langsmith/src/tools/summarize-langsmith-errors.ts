import {
  again,
  countOf,
  defineTool,
  type Failure,
  failed,
  paragraph,
  partial,
  type ToolContext,
} from "@faultline-mcp/core";
import { toIsoRange } from "@faultline-mcp/core/internal";
import { groupErrors, renderErrorGroups, type TraceErrors } from "@faultline-mcp/traces";
import { errorGroupClues } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { openRun } from "../calls.ts";
import { renderOrigin, timingOf } from "../describe.ts";
import { tracesOfFailures } from "../failed-traces.ts";
import { sharedInput } from "../input.ts";
import { advance, cursorOf, startOf } from "../position.ts";
import { readRuns } from "../read-runs.ts";
import type { LangSmith } from "../service.ts";
import { describeWindow, type LangSmithWindow } from "../window.ts";

export interface LangSmithErrorSummary extends LangSmithWindow, Omit<TraceErrors, "next_offset"> {
  failed_runs_read: number;
  /** Of the traces with a failure, those whose root run failed. The others recovered or still run. */
  failed_root_count: number;
  /** Traces where a parent's differing error was taken to wrap its child's, with no check. */
  unchecked_trace_count: number;
  /** Set when older failed runs were not read: the start of the oldest one that was. */
  read_back_to?: string | null;
  runs_failure?: Failure;
  /** The cursors of the first group and of the next page of groups. */
  first_cursor: string;
  next_cursor: string | null;
}

export const summarizeLangSmithErrors = defineTool({
  name: "summarize_langsmith_errors",
  description:
    "LangSmith: group a project's recent failures by pattern, each counted once at the step where it arose. Use it first, to see what is failing.",
  effect: "read",
  input: {
    environment: sharedInput.environment,
    project_name: sharedInput.project_name,
    hours_back: sharedInput.hours_back,
    limit: z.int().min(1).max(20_000).default(1000).describe("Failed runs to read."),
    cursor: sharedInput.cursor,
  },

  async run(args, context: ToolContext<LangSmith>): Promise<LangSmithErrorSummary> {
    const environment = context.service.environment(args.environment);
    // This cursor passes over groups, not runs.
    const { range, skip } = startOf(context, args);
    const from = { range, skip: 0 };
    const project = await environment.project(context, args.project_name);
    const query = { projectIds: [project.id], hasError: true };
    const read = await readRuns(context, environment.api, query, { from, limit: args.limit });
    const runs = read.runs.filter(({ status }) => status === "error");
    const { traces, unchecked } = await tracesOfFailures(context, environment.api, {
      ...query,
      from,
      failed: runs,
    });
    const { next_offset, ...errors } = groupErrors(traces, context.mask, skip);
    return {
      ...environment.origin(project),
      project: project.name,
      range: toIsoRange(range),
      ...errors,
      failed_runs_read: runs.length,
      failed_root_count: runs.filter(({ id, traceId }) => id === traceId).length,
      unchecked_trace_count: unchecked,
      read_back_to: read.next && timingOf(read.runs.at(-1) ?? {}).start_time,
      runs_failure: read.failure,
      first_cursor: cursorOf(from),
      next_cursor: next_offset === undefined ? null : cursorOf({ range, skip: next_offset }),
    };
  },

  render(summary) {
    const { failure_count, failed_runs_read, failed_root_count, read_back_to } = summary;
    const where = describeWindow(summary);
    const next_offset = summary.next_cursor ? summary.offset + summary.groups.length : undefined;
    return [
      renderOrigin(summary),
      failure_count === 0 && paragraph(`No failed runs at any depth ${where}.`),
      read_back_to !== undefined &&
        partial(
          `This counts the newest ${countOf(failed_runs_read, "failed run")}, back to ${read_back_to}. ` +
            "Raise limit to count the older ones.",
        ),
      summary.runs_failure && failed("the older runs", summary.runs_failure),
      renderErrorGroups(
        { ...summary, next_offset },
        {
          open: ({ step_id }) => openRun(summary, step_id),
          resume: (offset) => again({ cursor: advance(summary.first_cursor, offset) }),
        },
      ),
      failure_count > 0 &&
        paragraph(`Looked ${where}. ${countOf(failed_root_count, "trace")} failed at the root.`),
      summary.unchecked_trace_count > 0 &&
        partial(
          `In ${countOf(summary.unchecked_trace_count, "trace")} a step failed with other words than the step beneath it. ` +
            "That is counted as one failure, which is a guess; fewer hours_back has them checked.",
        ),
    ];
  },

  clues: ({ groups }) => errorGroupClues(groups, "langsmith"),
  found: ({ groups }) => groups,
});
