import {
  type ArgumentsOf,
  again,
  attempt,
  type Call,
  countOf,
  defineTool,
  type Failure,
  failed,
  partial,
  type ToolContext,
} from "@faultline-mcp/core";
import { groupBy, limitArgument, toIsoRange } from "@faultline-mcp/core/internal";
import {
  buildTree,
  findFailures,
  type SignSummary,
  type Step,
  type Trace,
  type TraceErrors,
} from "@faultline-mcp/traces";
import {
  type ErrorCoverage,
  errorSummaryTool,
  type FailuresRead,
  type RecentTraces,
} from "@faultline-mcp/traces/internal";
import { sortBy } from "es-toolkit";
import { backend, sharedInput } from "../backend.ts";
import type { LangSmithApi } from "../client/api.ts";
import { inTraces, MOST_TRACES_NAMED, type RunQuery } from "../client/query.ts";
import { type Run, toStep } from "../client/run.ts";
import {
  advance,
  describeWindow,
  firstPosition,
  type LangSmithWindow,
  type Position,
  readRuns,
  runsCursor,
} from "../runs/read.ts";
import { timingFields } from "../runs/rows.ts";
import type { LangSmith } from "../service.ts";

export interface LangSmithErrorSummary
  extends LangSmithWindow,
    Omit<TraceErrors, "next_offset">,
    Partial<SignSummary> {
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

const input = {
  environment: sharedInput.environment,
  project_name: sharedInput.project_name,
  hours_back: sharedInput.hours_back,
  limit: limitArgument({ byDefault: 1000, max: 20_000 }).describe("Runs to read."),
  cursor: sharedInput.cursor,
};

export const summarizeLangSmithErrors = defineTool({
  name: "summarize_langsmith_errors",
  description:
    "LangSmith: group a project's recent failures by pattern, and count suspicious steps in runs that passed. Use it first, to see what is failing.",
  input,

  ...errorSummaryTool(backend, {
    read: readFailures,
    coverage,
    resume: ({ first_cursor }, offset) => again({ cursor: advance(first_cursor, offset) }),
  }),
});

async function readFailures(
  args: ArgumentsOf<typeof input>,
  context: ToolContext<LangSmith>,
): Promise<FailuresRead<LangSmithErrorSummary>> {
  const environment = context.service.environment(args.environment);
  const { api } = environment;
  // Here the cursor's `skip` counts groups. The runs are read from the start each time.
  const { range, skip } = firstPosition(context, args);
  const from = { range, skip: 0 };
  const project = await environment.project(context, args.project_name);
  const query = { projectIds: [project.id], hasError: true };
  const read = await readRuns(context, api, query, { from, limit: args.limit });
  const runs = read.runs.filter(({ status }) => status === "error");
  const { traces, unchecked } = await tracesOfFailures(context, api, {
    ...query,
    from,
    failed: runs,
  });
  const toResult = ({ next_offset, ...errors }: TraceErrors): LangSmithErrorSummary => ({
    ...environment.origin(project),
    project: project.name,
    range: toIsoRange(range),
    ...errors,
    failed_runs_read: runs.length,
    failed_root_count: runs.filter(({ id, traceId }) => id === traceId).length,
    unchecked_trace_count: unchecked,
    read_back_to: read.next && timingFields(read.runs.at(-1) ?? {}).start_time,
    runs_failure: read.failure,
    first_cursor: runsCursor.encode(from),
    next_cursor: next_offset === undefined ? null : runsCursor.encode({ range, skip: next_offset }),
  });
  const readRecent = async (): Promise<RecentTraces> => {
    const all = { projectIds: [project.id], content: true };
    const { runs, next, failure } = await readRuns(context, api, all, { from, limit: args.limit });
    const inOrder = groupBy(runs, ({ traceId }) => traceId).flatMap((own) =>
      sortBy(own, ["order"]),
    );
    return { traces: groupIntoTraces(inOrder), hasMore: next !== undefined, failure };
  };
  return { traces, offset: skip, readRecent, toResult };
}

function coverage(summary: LangSmithErrorSummary): ErrorCoverage {
  const { failed_runs_read, read_back_to, runs_failure, unchecked_trace_count } = summary;
  const where = describeWindow(summary);
  return {
    whenNone: `No failed runs at any depth ${where}.`,
    whenSome: `Looked ${where}. ${countOf(summary.failed_root_count, "trace")} failed at the root.`,
    unread: [
      read_back_to !== undefined &&
        partial(
          `This counts the newest ${countOf(failed_runs_read, "failed run")}, back to ${read_back_to}. ` +
            "Raise limit to count the older ones.",
        ),
      runs_failure && failed("the older runs", runs_failure),
    ],
    guessed:
      unchecked_trace_count > 0 &&
      `In ${countOf(unchecked_trace_count, "trace")} a step failed with other words than the step beneath it. ` +
        "That is counted as one failure, which is a guess; fewer hours_back has them checked.",
  };
}

const MOST_STEPS = 2000;

/**
 * The traces of some failed runs. Those runs alone tell how most errors were passed up. Where a
 * parent's error is not its child's, only the steps that succeeded tell whether it recovered, so
 * they are read too. `unchecked` counts the traces for which that was not done.
 */
async function tracesOfFailures(
  call: Call,
  api: LangSmithApi,
  { projectIds, from, failed }: Pick<RunQuery, "projectIds"> & { from: Position; failed: Run[] },
): Promise<{ traces: Trace[]; unchecked: number }> {
  const traces = groupIntoTraces(failed);
  const unclear = traces.filter(isUnclear).map(({ id }) => id);
  if (unclear.length === 0) return { traces, unchecked: 0 };
  const asked = unclear.slice(0, MOST_TRACES_NAMED);
  const query = { projectIds, filter: inTraces(asked) };
  const read = await attempt(() => readRuns(call, api, query, { from, limit: MOST_STEPS }));
  if (!read.ok) return { traces, unchecked: unclear.length };
  const { runs, next } = read.value;
  // Runs come newest first, so a trace whose root has come is whole.
  const whole = next ? runs.filter(({ id, traceId }) => id === traceId).length : asked.length;
  const others = runs.filter(({ status }) => status !== "error");
  return { traces: groupIntoTraces([...failed, ...others]), unchecked: unclear.length - whole };
}

function isUnclear(trace: Trace): boolean {
  return findFailures(buildTree(trace)).some(({ inferred }) => inferred);
}

/** Each run goes under the nearest of these runs that is above it. */
function groupIntoTraces(runs: Run[]): Trace[] {
  const ids = new Set(runs.map(({ id }) => id));
  const stepOf = (run: Run): Step => ({
    ...toStep(run),
    parentId: run.ancestorIds.findLast((id) => ids.has(id)) ?? run.parentId,
  });
  return groupBy(runs, ({ traceId }) => traceId).map((group) => ({
    id: group[0].traceId,
    steps: group.map(stepOf),
  }));
}
