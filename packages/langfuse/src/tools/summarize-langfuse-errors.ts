import {
  again,
  attempt,
  type Call,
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
import { formatRange, groupBy, toError, toIsoRange } from "@faultline-mcp/core/internal";
import {
  buildTree,
  findFailures,
  groupErrors,
  renderErrorGroups,
  type Step,
  type Trace,
  type TraceErrors,
} from "@faultline-mcp/traces";
import { errorGroupClues, offsetInput } from "@faultline-mcp/traces/internal";
import * as z from "zod";
import { openObservation } from "../backend.ts";
import type { LangfuseApi } from "../client/api.ts";
import type { Observation, ObservationQuery } from "../client/model.ts";
import { observationKey } from "../client/whole-trace.ts";
import { resolveWindow, windowInput } from "../input.ts";
import type { Langfuse } from "../service.ts";
import { toStep } from "../traces/steps.ts";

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
    const window = resolveWindow(context, args);
    const read = await readErrors(context, api, { window, environment, name }, args.limit);
    const { traces, unchecked } = await tracesOfErrors(context, api, read.errors);
    const oldest = read.hasMore ? read.errors.at(-1) : undefined;
    return {
      range: toIsoRange(window),
      environment,
      name,
      ...groupErrors(traces, args.offset, context),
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

const MOST_TRACES_CHECKED = 200;

interface ErrorsRead {
  /** Newest first. */
  errors: Observation[];
  hasMore: boolean;
  /** Why the reading stopped early. */
  failure?: Failure;
}

async function readErrors(
  call: Call,
  api: LangfuseApi,
  query: ObservationQuery,
  limit: number,
): Promise<ErrorsRead> {
  // A list by page number repeats rows when new ones arrive.
  const found = new Map<string, Observation>();
  const read = await attempt(async () => {
    for await (const page of api.observations(call, {
      ...query,
      level: "ERROR",
      pageSize: limit,
    })) {
      for (const each of page.observations) found.set(observationKey(each), each);
      if (found.size >= limit) return page.hasMore || found.size > limit;
    }
    return false;
  });
  const errors = [...found.values()].slice(0, limit);
  if (read.ok) return { errors, hasMore: read.value };
  if (errors.length === 0) throw toError(read.failure);
  return { errors, hasMore: true, failure: read.failure };
}

/**
 * The traces of some errors. Where the errors alone do not tell whether one is another passed up,
 * the steps around them are read too. `unchecked` counts the traces for which that was not done.
 */
async function tracesOfErrors(
  call: Call,
  api: LangfuseApi,
  errors: Observation[],
): Promise<{ traces: Trace[]; unchecked: number }> {
  const traces = groupBy(errors, ({ traceId }) => traceId).map((group) => ({
    id: group[0].traceId,
    steps: group.map(toStep),
  }));
  const unclear = traces.filter(isUnclear).map(({ id }) => id);
  const read = await attempt(() => api.wholeTraces(call, unclear.slice(0, MOST_TRACES_CHECKED)));
  const whole = new Map((read.ok ? read.value : []).map((each) => [each.trace.id, each]));
  return {
    traces: traces.map(({ id, steps }) => ({
      id,
      steps: [...steps, ...stepsAround(steps, whole.get(id)?.observations)],
    })),
    unchecked: unclear.length - whole.size,
  };
}

function isUnclear(trace: Trace): boolean {
  const tree = buildTree(trace);
  return tree.roots.length > 1 || findFailures(tree).some(({ inferred }) => inferred);
}

/** They only give the tree its shape: an error outside the query must not be counted. */
function stepsAround(errors: Step[], observations: Observation[] = []): Step[] {
  const ids = new Set(errors.map(({ id }) => id));
  return observations
    .filter(({ id }) => !ids.has(id))
    .map((each) => ({ ...toStep(each), status: "ok" }));
}
